"""What follows from a model alone. Nothing here knows any problem."""
