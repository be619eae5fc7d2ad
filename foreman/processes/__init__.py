"""Running the user's code in processes of its own, so that a hang or an exit costs one case and not the run."""
