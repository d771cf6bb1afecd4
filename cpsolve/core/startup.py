"""What makes a process of ours start sooner. Both must be set before NumPy is imported."""

# Nothing here multiplies large matrices, and idle threads spin for as long as the import takes.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
# Objects between collections. Imports and models are many small objects, and hardly any garbage.
RARE_COLLECTIONS = 100_000
