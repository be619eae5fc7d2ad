"""What a model is sent: the generated instruction and message, or a team's own templates."""
