"""A project: its settings, its scenarios, and choosing among them."""
