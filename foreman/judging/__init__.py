"""From a recorded reply to a verdict."""
