"""The derived DP's speed: python -m tests.benchmarks.deriving [SECTION...]

`ganak` needs `pip install pyganak`. Times include building the model and reading it.
"""

import gc
import resource
from itertools import combinations
from statistics import geometric_mean

import numpy as np

from cpsolve.core.question import Question
from cpsolve.core.startup import RARE_COLLECTIONS
from cpsolve.core.task import Task
from cpsolve.derive.by_bitmask import by_bitmask
from cpsolve.derive.dp import diagrams
from cpsolve.intake.objects import bare_of
from cpsolve.problems import find, methods
from tests import grids
from tests.benchmarks.measure import main, median_seconds, report


def counted(kind, rows, columns=None, modulus=None):
    diagrams._diagram.cache_clear()
    diagrams.forbidden_pairs.cache_clear()
    m, _ = grids.model(kind, rows, columns)
    return by_bitmask(bare_of(m).model, Question("count", modulus=modulus)).solve(None).claimed


def by_ganak(kind, side):
    import pyganak

    keys, limits = grids.groups(kind, side)
    number, counter = {key: index for index, key in enumerate(keys, 1)}, pyganak.Counter()
    for name, own in limits:
        literals = [number[it] for it in own]
        if name != "at_most_one":
            counter.add_clause(literals)
        for one, other in combinations(literals, 2) if name != "bool_or" else ():
            counter.add_clause([-one, -other])
    return counter.count()


def seconds_for(count, kind, side, repeats):
    def run():
        assert count(kind, side) == grids.COUNTS[kind, side]

    return median_seconds(run, repeats)


def ganak():
    ratios = []
    for kind, side in list(grids.COUNTS)[:7]:
        ours, theirs = seconds_for(counted, kind, side, 5), seconds_for(by_ganak, kind, side, 1)
        ratios.append(theirs / ours)
        measured = f"{theirs / ours:.0f}× ({ours * 1000:.0f} ms, {theirs:.2f} s)"
        report(f"{kind} {side}×{side}, over Ganak", measured, "1×", theirs >= ours)
    report("geometric mean", f"{geometric_mean(ratios):.0f}×", "10×", geometric_mean(ratios) >= 10)


def others():
    for kind, side in list(grids.COUNTS)[7:]:
        report(f"{kind} {side}×{side}", f"{seconds_for(counted, kind, side, 3):.2f} s")


def seating():
    for broken in (0, 0.1):
        board = np.random.default_rng(1).random((20, 20)) >= broken
        builds = [
            methods.named(Task.of(find("seating")), it).load()
            for it in ("cpsat/bitmask", "bitmask-fast")
        ]
        ours, hand = (
            median_seconds(lambda it=it, board=board: it(board).solve(None), 5) for it in builds
        )
        measured = f"{ours / hand:.1f}× ({ours * 1000:.0f} ms, {hand * 1000:.0f} ms)"
        report(
            f"seating 20×20, {broken:.0%} broken, against `bitmask-fast`",
            measured,
            "3×",
            ours <= 3 * hand,
        )


def scale():
    short, long = (
        median_seconds(lambda it=it: counted("squares", 10, it), 3) for it in (100, 1000)
    )
    measured = f"{long / short:.1f}× ({long:.2f} s, {short:.2f} s)"
    report("squares 10×1000 against 10×100", measured, "10×", long <= 13 * short)
    took = median_seconds(lambda: counted("squares", 24), 1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    report("squares 24×24", f"{took:.1f} s, {megabytes} MB", "15 s, 1,000 MB", took <= 15)


if __name__ == "__main__":
    gc.set_threshold(RARE_COLLECTIONS)  # as in a worker
    main([scale, seating, others, ganak])
