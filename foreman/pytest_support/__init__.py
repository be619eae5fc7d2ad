"""The part of the pytest plugin that only a Foreman project loads."""
