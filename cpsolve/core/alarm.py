"""A time limit on Python code in this process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_LONGEST = 1e8  # seconds that a timer takes


class Overtime(BaseException):
    """Not an Exception, so that the code's own handlers let it through."""

    where = ""  # the user's line that was running, if one was


def is_set() -> bool:
    """Whether an alarm is already counting down in this process."""
    return signal.getitimer(signal.ITIMER_REAL)[0] > 0


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    """Interrupt the block on time. Python allows this in the main thread only."""
    if seconds is None or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(number: int, frame: FrameType | None) -> None:
        raise Overtime(seconds)

    handler = signal.signal(signal.SIGALRM, ring)
    timer = signal.getitimer(signal.ITIMER_REAL)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(max(seconds, 1e-3), _LONGEST))
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


# Only a worker may be ended so: its parent then goes on by another route.
is_expendable = False
HUNG = signal.SIGVTALRM


def end_process_after(cpu_seconds: float) -> None:
    """End a worker by the signal `HUNG`, once it has computed for so much longer.

    This reaches native code, which is deaf to an alarm, and a busy machine does not set it off.
    """
    if is_expendable:
        signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds if cpu_seconds < _LONGEST else 0)
