"""Threads that wait on child processes, and give them up when their pool is left."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

_local = threading.local()


@contextmanager
def pool(size: int) -> Iterator[ThreadPoolExecutor]:
    """Leaving the block, as by Ctrl-C, stops the work in hand instead of waiting for it."""
    leaving = threading.Event()
    executor = ThreadPoolExecutor(size, initializer=setattr, initargs=(_local, "leaving", leaving))
    try:
        yield executor
    finally:
        leaving.set()
        executor.shutdown(cancel_futures=True)


def raise_if_cancelled() -> None:
    """Called by whatever waits on a child."""
    if hasattr(_local, "leaving") and _local.leaving.is_set():
        raise CancelledError


def map_ahead(
    function: Callable[[Item], Value], items: Iterable[Item], threads: int
) -> Generator[Value, None, None]:
    """`map`, in order, with the next values worked out in the background. Close it when done."""
    with pool(threads) as executor:
        pending: deque[Future[Value]] = deque()
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
