"""How long it takes to take in a script or a file."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import cpsolve
from tests.benchmarks.measure import main, median_seconds, report

SCRIPT = """
import os, sys
from ortools.sat.python import cp_model

n = int(sys.argv[1])
m = cp_model.CpModel()
x = {(i, j): m.new_bool_var(f"x[{i},{j}]") for i in range(n) for j in range(n)}
for i, j in x:
    m.add(x[i, j] + x[(i + 1) % n, j] + x[i, (j + 1) % n] <= 2)
    m.add_bool_or(x[i, j], ~x[j, i], x[(i + 2) % n, j])
if len(sys.argv) > 2:
    os._exit(0)
cp_model.CpSolver().solve(m)
"""
READ = """
import psutil, sys, time
from cpsolve import intake
from cpsolve.running.limits import Limits

start = time.perf_counter()
bare = intake.take(sys.argv[1], intake.Call(), Limits())
print(time.perf_counter() - start, psutil.Process().memory_info().rss / 2**20)
"""


def scripts():
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:
        print(SCRIPT, file=file, flush=True)

        def alone(side):
            command = [sys.executable, file.name, str(side), "stop"]
            return median_seconds(lambda: subprocess.run(command, check=True), 3)

        def loaded(side):
            return median_seconds(lambda: cpsolve.load(file.name, side), 3)

        start_up = loaded(2)
        for side in (100, 300):
            own, ours = alone(side), loaded(side)
            measured = f"{ours:.2f} s; {own:.2f} s alone, and {start_up:.2f} s of start-up"
            work = f"`load` of a script of {2 * side**2:,} constraints"
            report(work, measured, "1.5×, plus start-up", ours <= 1.5 * own + start_up)


def formulas():
    rng = random.Random(1)
    for clauses in (100_000, 1_000_000):
        variables = clauses // 4
        literals = [*range(-variables, 0), *range(1, variables + 1)]
        lines = ("{} {} {} 0\n".format(*rng.choices(literals, k=3)) for _ in range(clauses))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "random.cnf")
            path.write_text(f"p cnf {variables} {clauses}\n{''.join(lines)}")
            printed = subprocess.check_output([sys.executable, "-c", READ, path], text=True)
        seconds, megabytes = map(float, printed.split())
        measured = f"{seconds:.2f} s, {megabytes:,.0f} MB"
        report(f"a CNF of {clauses:,} clauses", measured, "5 s a million", seconds <= clauses / 2e5)


if __name__ == "__main__":
    main([scripts, formulas])
