"""Conformance to a contract, and its Gate. Nothing here knows a provider or a flow."""
