"""Paths and operators: the language of assertions and of Gate rules."""
