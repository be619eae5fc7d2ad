"""Recorded calls: their fingerprints, their files, the secrets that stay out of them, and why they go stale."""
