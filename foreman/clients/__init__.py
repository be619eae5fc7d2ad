"""What a target talks to: a live model, a recording in the making, or a replay."""
