"""What is running just now, so that a long wait can say what it is waiting for."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cpsolve.core.text import plural

_FIRST_SECONDS = 4.0  # of work, before anything is said
_LEAST_GAP, _MOST_GAP = 5.0, 60.0  # seconds between announcements, growing with the wait
_LOOK_SECONDS = 0.5


@dataclass
class Activity:
    """One piece of work that may take a while."""

    what: str  # such as "running cpsat"
    news: str = ""  # how far it has got
    found: Any = None  # what it has so far, which outlasts a stop: an answer, a count or a model

    def __str__(self) -> str:
        return f"{self.what}; {self.news}" if self.news else self.what


_by_thread: dict[int, list[Activity]] = {}  # each thread's activities, the outermost first
_hushes: list[None] = []  # one entry for each `unannounced` block that is open


def at_least(listed: int) -> str:
    """The lower bound that an unfinished count gives, in words."""
    return f"it has listed {plural(listed, 'solution')}, so there are at least that many"


@contextmanager
def doing(what: str) -> Iterator[Activity]:
    """Mark the block as a piece of work. If it is interrupted, its news is not lost."""
    activity, thread = Activity(what), threading.get_ident()
    _by_thread.setdefault(thread, []).append(activity)
    try:
        yield activity
    except (KeyboardInterrupt, SystemExit) as interruption:
        if activity.news:
            interruption.add_note(f"Stopped while {activity}.")
        raise
    finally:
        _by_thread[thread].pop()
        if not _by_thread[thread]:
            del _by_thread[thread]


def _report_here(news: str, found: Any) -> None:
    if activities := _by_thread.get(threading.get_ident()):
        activities[-1].news, activities[-1].found = news, found


# Says how far the work in hand has got. A worker replaces it, to tell its parent.
report: Callable[[str, Any], None] = _report_here


def current() -> str:
    """What is running, from the job down to its step, or nothing if this process is idle."""
    activities = [activity for own in list(_by_thread.values()) for activity in list(own)]
    return ", ".join(filter(None, dict.fromkeys(map(str, activities))))


@contextmanager
def announced(tell: Callable[[str], None]) -> Iterator[None]:
    """While the block runs, `tell` what any long wait is for, now and then."""
    done = threading.Event()

    def watch() -> None:
        start, due = time.monotonic(), _FIRST_SECONDS
        while not done.wait(_LOOK_SECONDS):
            waited, what = time.monotonic() - start, current()
            if not what and due == _FIRST_SECONDS:  # as while the user types the input
                start = time.monotonic()
            elif what and waited >= due and not _hushes:
                tell(f"Still working after {waited:.0f} s: {what}.")
                due = waited + min(max(waited / 2, _LEAST_GAP), _MOST_GAP)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def unannounced() -> Iterator[None]:
    """Announce nothing in this block: something else shows the work, or the stream is taken."""
    _hushes.append(None)
    try:
        yield
    finally:
        _hushes.pop()
