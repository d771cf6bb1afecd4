"""What makes a process of ours start sooner. Both settings are made before NumPy is imported."""

import os
import sys

# Nothing here multiplies large matrices, and idle threads spin for as long as the import takes.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
# Objects between collections. Imports and models are many small objects, and hardly any garbage.
RARE_COLLECTIONS = 100_000


def bind_on_first_use() -> None:
    """Look up a native library's functions only as they are called.

    Looking up all of OR-Tools' takes a tenth of a small solve. This is for the command's own
    process: a worker binds at import, while its method's clock is stopped.
    """
    sys.setdlopenflags(os.RTLD_LAZY)


def bind_at_import() -> None:
    """Go back to Python's way, in which a missing function is an `ImportError` and no crash."""
    sys.setdlopenflags((sys.getdlopenflags() & ~os.RTLD_LAZY) | os.RTLD_NOW)
