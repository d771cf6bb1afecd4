"""Boards: their formats, how they are read, made and shrunk, and how solutions are drawn."""
