"""`why` beside CPMpy's `mus`, on the same constraints; and `audit` of one model by another."""

import multiprocessing
import random
import statistics
import time
from functools import partial
from itertools import combinations, pairwise

import cpmpy as cp
from cpmpy.tools.explain import mus
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.derive.logic.findings import Asked
from cpsolve.derive.logic.why import Inquiry
from cpsolve.solvers import proto
from tests.benchmarks.measure import main, median_seconds, report
from tests.support import EXAMPLES

PATIENCE = 30  # seconds for `mus`; a run that is stopped counts as this


def roster(nurses, days):
    """Three shifts a day, and so much leave on one day that it cannot be covered."""
    works = cp.boolvar(shape=(nurses, days, 3), name="works")
    need, rng = nurses // 4, random.Random(1)
    for day in range(days):
        yield from (cp.sum(works[:, day, shift]) >= need for shift in range(3))
        yield from (cp.sum(works[nurse, day]) <= 1 for nurse in range(nurses))
        if day:
            yield from (~own[day - 1, 2] | ~own[day, 0] for own in works)
    yield from (cp.sum(own) <= days - 1 for own in works)
    for nurse in rng.sample(range(nurses), nurses - 3 * need + 1):
        yield cp.sum(works[nurse, days // 2]) == 0


def job_shop(jobs, machines):
    """Three jobs are due so early that they cannot all be done."""
    rng = random.Random(1)
    lasts = [[rng.randint(2, 9) for _ in range(machines)] for _ in range(jobs)]
    routes = [[0, *rng.sample(range(1, machines), machines - 1)] for _ in range(jobs)]
    start = cp.intvar(0, sum(map(sum, lasts)), shape=(jobs, machines), name="start")
    for job, route in enumerate(routes):
        for before, after in pairwise(route):
            yield start[job, before] + lasts[job][before] <= start[job, after]
    for machine in range(machines):
        for one, other in combinations(range(jobs), 2):
            ours, theirs = start[one, machine], start[other, machine]
            yield (ours + lasts[one][machine] <= theirs) | (theirs + lasts[other][machine] <= ours)
    urgent = rng.sample(range(jobs), 3)
    for job in urgent:
        slack = max(lasts[other][0] for other in urgent if other != job)
        last = routes[job][-1]
        yield start[job, last] + lasts[job][last] <= sum(lasts[job]) + slack


def colouring(vertices, edges):
    """Four colours for a sparse graph that hides a wheel of seven spokes with a double hub."""
    rng = random.Random(1)
    colour = cp.intvar(0, 3, shape=vertices, name="colour")
    left, right, *rim = rng.sample(range(vertices), 9)
    pairs = [(left, right), *zip(rim, [*rim[1:], rim[0]], strict=True)]
    pairs += [(hub, vertex) for hub in (left, right) for vertex in rim]
    pairs += [rng.sample(range(vertices), 2) for _ in range(edges - len(pairs))]
    return [
        colour[one] != colour[other]
        for one, other in sorted(set(map(frozenset, pairs)), key=sorted)
    ]


def sudoku(box, in_pairs):
    """Six cells in ten are given, and one wrongly, though it repeats no other."""
    rng, side = random.Random(1), box * box
    cells = [(row, column) for row in range(side) for column in range(side)]
    digit = cp.intvar(1, side, shape=(side, side), name="digit")
    units = {}
    for row, column in cells:
        for unit in (("row", row), ("column", column), (row // box, column // box)):
            units.setdefault(unit, []).append((row, column))
    peers = sorted({pair for unit in units.values() for pair in combinations(unit, 2)})
    right = {(r, c): (r * box + r // box + c) % side + 1 for r, c in cells}
    given = {cell: right[cell] for cell in rng.sample(cells, len(cells) * 6 // 10)}
    if in_pairs:
        rules = [digit[one] != digit[other] for one, other in peers]
    else:
        rules = [cp.AllDifferent([digit[cell] for cell in unit]) for unit in units.values()]
    rules += [digit[cell] == value for cell, value in given.items()]
    for cell in (cell for cell in cells if cell not in given):
        seen = {given.get(other) for unit in units.values() if cell in unit for other in unit}
        for value in sorted(set(range(1, side + 1)) - seen - {right[cell]}):
            if not cp.Model([*rules, digit[cell] == value]).solve("ortools", num_workers=1):
                return [*rules, digit[cell] == value]
    raise AssertionError("every cell can take any digit that it does not see")


CASES = [
    (roster, 8, 7),
    (roster, 16, 28),
    (roster, 24, 200),
    (job_shop, 7, 4),
    (job_shop, 15, 9),
    (job_shop, 45, 10),
    (colouring, 50, 100),
    (colouring, 400, 1000),
    (colouring, 4000, 10_000),
    (sudoku, 4, False),
    (sudoku, 3, True),
    (sudoku, 4, True),
]


def as_cp_sat(constraints):
    """CPMpy's own translation, and which of its constraints each of CP-SAT's comes from."""
    solver = cp.SolverLookup.get("ortools")
    owners = []
    for number, constraint in enumerate(constraints):
        solver += constraint
        owners += [number] * (len(solver.ort_model.proto.constraints) - len(owners))
    return solver.ort_model, owners


def timed_mus(constraints, answer):
    start = time.perf_counter()
    size = len(mus(constraints))
    answer.send((time.perf_counter() - start, size))


def peer(constraints):
    """The seconds that `mus` takes and the size of its conflict, or None for a size if stopped."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=timed_mus, args=(constraints, theirs))
    process.start()
    found = ours.recv() if ours.poll(PATIENCE) else (PATIENCE, None)
    process.kill()
    return found


def conflicts():
    ratios = []
    for make, *sizes in CASES:
        constraints = list(make(*sizes))
        model, owners = as_cp_sat(constraints)
        start = time.perf_counter()
        inquiry = Inquiry(proto.read(model), Asked())
        for _ in inquiry.conflict():
            pass
        seconds = time.perf_counter() - start
        assert inquiry.found.minimal
        whole = median_seconds(partial(cpsolve.why, model), 1)
        size = len({owners[cited.index] for cited in inquiry.found.constraints})
        their_seconds, their_size = peer(constraints)
        ratios.append((their_seconds / seconds, their_seconds / whole))
        theirs = f"{their_size} in {their_seconds:.2f} s" if their_size else "stopped"
        work = f"{make.__name__} of {len(constraints):,} constraints"
        measured = f"{size} in {seconds:.2f} s, all of `why` in {whole:.2f} s; `mus` {theirs}"
        report(work, measured, "no larger", size <= (their_size or size))
    mean, of_whole = map(statistics.geometric_mean, zip(*ratios, strict=True))
    report("geometric mean, of the conflict", f"{mean:.1f}× as quick", "3×", mean >= 3)
    report("and with the bounds and the repair", f"{of_whole:.1f}× as quick")


def queens():
    old, new = (cpsolve.load(EXAMPLES / name, 20) for name in ("queens.py", "queens_pairs.py"))
    start = time.perf_counter()
    assert cpsolve.audit(old, new).verdict == "passed"
    seconds = time.perf_counter() - start
    report("20 queens, by `all_different` and in pairs", f"{seconds:.1f} s", "30 s", seconds <= 30)


def long_roster(people, rest=2):
    m = cp_model.CpModel()
    works = [[m.new_bool_var(f"w[{p},{d}]") for d in range(28)] for p in range(people)]
    costs = []
    for person, row in enumerate(works):
        for day in range(25):
            short = m.new_int_var(0, 7, "")
            wanted = rest if (person, day) == (3, 3) else 2
            m.add_max_equality(short, [sum(row[day : day + 4]) - wanted, 0])
            costs.append(short)
    for column in zip(*works, strict=True):
        m.add(sum(column) >= people // 3)
    m.minimize(sum(costs))
    return m


def edits():
    start = time.perf_counter()
    old = long_roster(400)
    report("building a roster of 10,028 constraints", f"{time.perf_counter() - start:.1f} s")
    for title, new, right in (
        ("against itself", long_roster(400), "passed"),
        ("with one number changed", long_roster(400, rest=3), "misvalued"),
    ):
        start = time.perf_counter()
        assert cpsolve.audit(old, new).verdict == right
        report(title, f"{time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main([conflicts, queens, edits])
