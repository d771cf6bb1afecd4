"""MiniZinc models, and the FlatZinc that they are flattened to."""
