"""Strict readers, atomic writes and errors that name their place."""
