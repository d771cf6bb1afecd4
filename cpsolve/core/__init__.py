"""The vocabulary that every problem shares. It knows no grid and no particular problem."""
