"""Whole processes, timed beside a baseline. Run it with `make bench`."""
