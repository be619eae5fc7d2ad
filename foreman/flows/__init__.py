"""The flow language and the simulated world that runs it."""
