"""What a generator draws from its `rng`, recorded, and replayed with fewer and smaller draws.

Any draws at all are ones that chance could have given. So whatever the generator makes of them
keeps the judge's promises.
"""

import random
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from math import nextafter
from typing import Any

Site = tuple[str, int, int, str]  # a call in the generator's code, and the kind that it draws
Stream = tuple[float, ...]  # what one call drew, each time that it ran
# Kept apart by call, draws stay with their own part of the input when another part gets shorter.
Draws = tuple[tuple[Site, Stream], ...]

_NEARLY_ONE = nextafter(1, 0)


class Replay(random.Random):
    """Gives the draws that it was handed, and past those the ones of `Random(seed)`."""

    def __init__(self, seed: int, draws: Draws = ()) -> None:
        super().__init__(seed)
        self._fresh = random.Random(seed)
        self._left = {site: deque(stream) for site, stream in draws}
        self._given: defaultdict[Site, list[float]] = defaultdict(list)

    @property
    def draws(self) -> Draws:
        """All that it has given."""
        return tuple((site, tuple(stream)) for site, stream in self._given.items())

    # Every other method of `Random` draws through these three.

    def random(self) -> float:
        """The next fraction."""
        return float(self._next("fraction", _NEARLY_ONE, self._fresh.random))

    def getrandbits(self, bits: int, /) -> int:
        """The next number of so many bits."""
        return int(self._next("bits", 2**bits - 1, lambda: self._fresh.getrandbits(bits)))

    def _randbelow(self, limit: int) -> int:
        return int(self._next("number", limit - 1, lambda: self._fresh.randrange(limit)))

    def _next(self, kind: str, most: float, fresh: Callable[[], float]) -> float:
        frame: Any = sys._getframe()
        while frame.f_code.co_filename in (__file__, random.__file__):
            frame = frame.f_back
        site = (frame.f_code.co_name, frame.f_lineno, frame.f_lasti, kind)
        left = self._left.get(site)
        self._given[site].append(min(left.popleft(), most) if left else fresh())
        return self._given[site][-1]


def smaller(size: int, draws: Draws, sizes: Sequence[int]) -> Iterator[tuple[int, Draws]]:
    """Other sizes and draws that may give a simpler input, the biggest steps first."""
    below = [other for other in sizes if other < size]
    for other in dict.fromkeys([*below[:1], *below[len(below) // 2 :][:1], *below[-1:]]):
        yield other, draws
    for changes in (_plainer_runs, _lower_draws):
        for place, (site, stream) in enumerate(draws):
            for changed in changes(stream):
                yield size, (*draws[:place], (site, changed), *draws[place + 1 :])


def _plainer_runs(stream: Stream) -> Iterator[Stream]:
    """With all of it, a half, a quarter and so on at an extreme, or left out."""
    # A high fraction is what leaves an edge out, in `rng.random() < chance`.
    extremes = (_NEARLY_ONE, 0.0) if isinstance(stream[0], float) else (0,)
    length = len(stream)
    while length:
        for start in range(0, len(stream), length):
            before, run, after = stream[:start], stream[start:][:length], stream[start + length :]
            for extreme in extremes:
                if set(run) != {extreme}:
                    yield (*before, *[extreme] * len(run), *after)
            if after:
                yield before + after
        length //= 2


def _lower_draws(stream: Stream) -> Iterator[Stream]:
    for place, draw in enumerate(stream):
        for lower in dict.fromkeys((draw // 10, draw // 2, draw - 1)):
            if isinstance(draw, int) and lower > 0:
                yield (*stream[:place], lower, *stream[place + 1 :])
