"""Looking for one small edit of a record that turns a model."""
