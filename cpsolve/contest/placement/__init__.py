"""Placement problems, made from a description: pieces that must not attack each other."""
