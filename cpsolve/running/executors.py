"""Where a sweep's tasks run. Here or on a cluster, they go through `concurrent.futures`."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.running import threads


class Venue(NamedTuple):
    executor: Executor
    at_once: Callable[[], int]  # the most runs that one machine may have going together
    is_cluster: bool = False


@contextmanager
def local(jobs: int) -> Iterator[Venue]:
    """The threads only wait: each run is in a child process."""
    with threads.pool(jobs) as executor:
        yield Venue(executor, lambda: jobs)


@contextmanager
def cluster(address: str) -> Iterator[Venue]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: in a clone, run pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None

    def at_once() -> int:
        by_host: dict[str, int] = {}
        for worker, count in client.nthreads().items():
            host = worker.rpartition(":")[0]
            by_host[host] = by_host.get(host, 0) + count
        return max(by_host.values(), default=0)

    try:
        # Without pure=False, Dask would merge the repeats of a run into one.
        yield Venue(client.get_executor(pure=False), at_once, is_cluster=True)
    finally:
        client.close()
