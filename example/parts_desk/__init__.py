"""A small application of the repair shop. It knows nothing of Foreman, which tests it as it stands."""
