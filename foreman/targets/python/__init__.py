"""`x-call`: a user's function, run in a process of its own with its HTTP recorded or replayed.

`running` is the side that asks. `child`, `invoking` and `tapes` are that process.
"""
