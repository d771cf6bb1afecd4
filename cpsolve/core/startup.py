"""What makes a process of ours quick: NumPy's threads, and Python's collector of garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Nothing here multiplies large matrices, and idle threads spin for as long as the import takes.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def collect_rarely() -> None:
    """For a process of our own: imports and models are many small objects, and little garbage."""
    gc.set_threshold(100_000)


def set_aside() -> None:
    """Keep later collections away from all that exists now, such as libraries."""
    gc.freeze()


@contextmanager
def no_collections() -> Iterator[None]:
    """For a block that makes millions of objects and no garbage, perhaps in a caller's process."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.freeze()  # with the next line, this files them as old without a look at each
            gc.unfreeze()
            gc.enable()
