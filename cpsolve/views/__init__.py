"""Renderings of what the jobs return. Views compute nothing about a problem."""
