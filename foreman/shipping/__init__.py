"""What is safe to ship: the loosest bound for a Gate, and the cheapest model."""
