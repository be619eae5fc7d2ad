"""Random contracts, each beside a small edit of itself, drawn from all that a contract can hold."""
