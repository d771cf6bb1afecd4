"""The vocabulary that every problem shares, and the reading of boards."""
