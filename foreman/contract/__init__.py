"""A contract: its instruction, its message, conformance to it, and its Gate."""
