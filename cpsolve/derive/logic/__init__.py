"""What follows from a model: why it has no solution, and whether another is the same."""
