"""Requests, their fingerprints, and the cassettes that hold their replies."""
