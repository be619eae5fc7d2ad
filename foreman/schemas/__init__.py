"""JSON Schema as people write it, brought to one dialect and one shape."""
