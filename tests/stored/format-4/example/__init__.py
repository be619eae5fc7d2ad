"""The worked example's own code: an application, and checks in Python."""
