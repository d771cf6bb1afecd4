"""Right models and their mutants: python -m tests.benchmarks.auditing [SECTION...]"""

import time
from functools import partial

import cpsolve
from tests.benchmarks.measure import main, report
from tests.styles import STYLES


def timed(problem, model):
    start = time.perf_counter()
    return cpsolve.audit(problem, model), time.perf_counter() - start


def right():
    own = [(it, None) for it in ("seating", "bishops", "paper", "queens", "count-cornfields")]
    for problem, style in [*own, *((problem, style) for style, (problem, _) in STYLES.items())]:
        found, seconds = timed(problem, style)
        covered = f"{found.boards} boards, {found.coverage.undecided} undecided"
        report(
            f"{problem} `{found.model}`",
            f"{found.verdict} in {seconds:.1f} s; {covered}",
            "",
            found,
        )


def mutants():
    caught = []
    for style, (problem, faults) in STYLES.items():
        for fault in faults:
            found, seconds = timed(problem, partial(style, fault=fault))
            size = found.shown_on.size if found.shown_on else ""
            caught.append(not found)
            report(f"`{style.__name__}`, {fault}", f"{found.verdict} {size} in {seconds:.1f} s")
    report("mutants caught", f"{sum(caught)} of {len(caught)}")


if __name__ == "__main__":
    main([right, mutants])
