"""The default `solve` beside OR-Tools as it comes, and the cost of recognising structure.

`scripts` takes a folder of them from $CPSOLVE_SCRIPTS, beside any in the manual.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.startup import collect_rarely
from cpsolve.derive import structure
from cpsolve.solvers import proto
from tests import drafts as drafted_problems
from tests.benchmarks.measure import CPSOLVE, main, median_seconds, report
from tests.drafts import DRAFTS, STYLES, drafted
from tests.support import EXAMPLES

LIMIT = 20  # seconds; a run that is cut off counts as that long


def timed(work):
    start = time.perf_counter()
    value = work()
    return value, min(time.perf_counter() - start, LIMIT)


def both_ways(m):
    """Whether each proves the optimum, and in what time."""
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = LIMIT
    status, theirs = timed(lambda: solver.solve(m))
    result, ours = timed(lambda: cpsolve.solve(m, time_limit=LIMIT))
    assert (
        not (status == cp_model.OPTIMAL and result.final) or result.value == solver.objective_value
    )
    return status == cp_model.OPTIMAL, theirs, result.final, ours


def drafts():
    cpsolve.solve(drafted(drafted_problems.job_shop, STYLES[0], 1, 6))  # for the imports
    gains = []
    for problem, size in DRAFTS.items():
        runs = [both_ways(drafted(problem, it, seed, size)) for it in STYLES for seed in (1, 2, 3)]
        they_proved, theirs, we_proved, ours = zip(*runs, strict=True)
        gains += (one / other for one, other in zip(theirs, ours, strict=True))
        report(
            f"{problem.__name__} of {size}",
            f"OR-Tools proves {sum(they_proved)} in {statistics.geometric_mean(theirs):.1f} s, "
            f"and the default {sum(we_proved)} in {statistics.geometric_mean(ours):.1f} s",
        )
    gain = statistics.geometric_mean(gains)
    report("all drafts", f"{gain:.1f} times as quick", "5", gain >= 5)


def seconds_of(*command):
    def run():
        try:
            subprocess.run(command, capture_output=True, timeout=LIMIT)
        except subprocess.TimeoutExpired:
            return

    return timed(run)[1]


def scripts():
    paths = sorted(Path(os.environ.get("CPSOLVE_SCRIPTS", EXAMPLES)).glob("**/*.py"))
    start_up = median_seconds(lambda: seconds_of(CPSOLVE, "solve", EXAMPLES / "roster.py"), 5)
    start_up -= median_seconds(lambda: seconds_of(sys.executable, EXAMPLES / "roster.py"), 5)
    ratios, slow = [], 0
    for path in paths:
        alone, ours = seconds_of(sys.executable, path), seconds_of(CPSOLVE, "solve", path)
        ratios.append(ours / alone)
        if ours > 2 * alone + start_up:
            slow += 1
            report(path.name, f"{alone:.1f} s alone, {ours:.1f} s by default", "twice", met=False)
    measured = f"{statistics.geometric_mean(ratios):.2f} times the script; {slow} miss the target"
    report(f"{len(paths)} scripts", measured, f"twice, and {start_up:.2f} s", not slow)


def recognising():
    collect_rarely()  # as a worker does
    for machines in (10, 100):
        m, building = timed(
            lambda count=machines: drafted(drafted_problems.job_shop, "big M", 1, 32, count)
        )
        data = proto.read(m)
        _, finding = timed(lambda data=data: structure.findings(structure.NormalForm(data), True))
        work = f"a job shop of {len(data.constraints):,} constraints"
        report(work, f"{finding:.2f} s", f"{building:.2f} s, to build it", finding <= building)


if __name__ == "__main__":
    main([drafts, scripts, recognising])
