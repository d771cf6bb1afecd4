"""How well `stress` finds and shrinks: python -m tests.benchmarks.stressing [SECTION...]"""

import subprocess
import time
from contextlib import chdir
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cpsolve.contest.catalogue import find
from cpsolve.contest.generating import Judge
from cpsolve.contest.programs.building import Submission, built
from cpsolve.contest.programs.tools import Typed
from cpsolve.contest.subjects import Outcome, run_program
from cpsolve.jobs.generate import planned_case, resized, solved_case
from cpsolve.jobs.stress import stress
from cpsolve.jobs.stress.duel import duel
from cpsolve.jobs.stress.program import Asked, Listeners
from cpsolve.running.limits import Limits
from tests.benchmarks.measure import CPSOLVE, main, report
from tests.support import BUILT_IN, EXAMPLES, ROOT

SEEDS = range(1, 21)


def smallest_counterexample(problem, way):
    """Its cells, by enumeration. Past four cells, paper's digits are 0, 1 and 9 only."""

    def boards(cells):
        values = [0, 1] if problem.name != "paper" else range(10) if cells <= 4 else [0, 1, 9]
        for shape in product(range(1, cells + 1), repeat=2):
            if shape[0] * shape[1] == cells and problem.judge.allows(shape):
                for flat in product(values, repeat=cells):
                    yield np.array(flat, dtype=problem.reader.format.dtype).reshape(shape)

    for cells in range(1, 17):
        files = ([board] for board in boards(cells))
        if problem.judge.boards > 1 and cells <= 6:
            pairs = (product(boards(first), boards(cells - first)) for first in range(1, cells))
            files = [*files, *(pair for group in pairs for pair in group)]
        if any(
            way(file) != solved_case(problem, resized(problem, None), file).expected
            for file in files
        ):
            return cells
    raise AssertionError("no counterexample of up to 16 cells")


def mistakes():
    for problem in BUILT_IN:
        for mistake in problem.mistakes():
            most_runs = most_ratio = named = 0
            for way in mistake.ways:
                least = smallest_counterexample(problem, way)
                for seed in SEEDS:
                    found = stress(
                        problem,
                        lambda it, way=way: Outcome(way(it)),
                        resized(problem, None),
                        seed=seed,
                    )
                    most_runs = max(most_runs, found.runs)
                    most_ratio = max(most_ratio, found.failure.trial.cells / least)
                    named += found.diagnosis == mistake.description
            tries = len(SEEDS) * len(mistake.ways)
            measured = f"{most_runs} runs, {most_ratio:.2f}×, {named} of {tries} named"
            met = most_runs <= 100 and most_ratio <= 1.5
            report(f"{problem.name} `{mistake.name}`", measured, "100 runs, 1.5×", met)


def right_programs():
    """The default run, compiling included; a right program must never be accused."""
    for name in ("seating.cpp", "bishops.cpp", "paper.cpp", "bishops.py"):
        times, accused = [], 0
        for seed in SEEDS[:5]:
            start = time.perf_counter()
            command = [CPSOLVE, "stress", name.split(".")[0], EXAMPLES / name, "--seed", str(seed)]
            accused += subprocess.run(command, stdout=subprocess.DEVNULL).returncode != 0
            times.append(time.perf_counter() - start)
        measured = f"{max(times):.1f} s, accused on {accused} of {len(times)} seeds"
        report(
            f"default run on `{name}`",
            measured,
            "about 15 s, never",
            max(times) < 20 and not accused,
        )


def rate():
    """The same inputs to the same binary. Boards are kept small, so that the program is trivial."""
    runs = 3000
    for name, judge in (
        ("seating", Judge((4, 4), 2, boards=20)),
        ("bishops", Judge((4, 4), 2, square=True)),
        ("paper", Judge((3, 3), 2)),
    ):
        problem = find(name)
        inputs = [
            problem.reader.format.write(planned_case(problem, judge, 1, run).boards).encode()
            for run in range(runs)
        ]
        with built(Submission.of_text(str(EXAMPLES / f"{name}.cpp"))) as program:
            start = time.perf_counter()
            for given in inputs:
                subprocess.run(program.recipe.run, input=given, capture_output=True)
            middle = time.perf_counter()
            assert stress(
                problem, partial(run_program, problem, program, Limits(2)), judge, runs=runs
            )
            bare, ours = runs / (middle - start), runs / (time.perf_counter() - middle)
        measured = f"{ours / bare:.0%} ({ours:,.0f} and {bare:,.0f} runs a second)"
        report(f"{name}: one job against a bare spawn loop", measured, "60%", ours >= 0.6 * bare)


SOURCES = {
    "gen.cpp": "int main(int, char **v) { srand(atoi(v[1])); "
    'printf("%d %d\\n", rand() % 999, rand() % 999); }',
    "sum.cpp": 'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }',
    "gen.py": "import random, sys; random.seed(sys.argv[1]); print(*random.sample(range(999), 2))",
    "sum.py": "print(sum(map(int, input().split())))",
}


def duel_rate():
    """Against `gen > in; brute < in > a; program < in > b; cmp a b`. Compiling is not timed."""
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in SOURCES.items():
            is_cpp = name.endswith(".cpp")
            Path(name).write_text(
                "#include <cstdio>\n#include <cstdlib>\n" + text if is_cpp else text
            )
            if is_cpp:
                subprocess.run(["g++", "-O2", "-w", name, "-o", name[:-4]], check=True)
        for maker, brute, runs in (("gen.cpp", "sum.cpp", 3000), ("gen.py", "sum.py", 200)):
            one, other = (
                f"python3 {own}" if own.endswith(".py") else f"./{own[:-4]}"
                for own in (maker, brute)
            )
            body = f"{one} $i > in; {other} < in > a; ./sum < in > b; cmp a b"
            loop = f"for i in $(seq {runs}); do {body}; done"
            start = time.perf_counter()
            subprocess.run(["bash", "-c", loop], check=True)
            bare, times = runs / (time.perf_counter() - start), []
            asked = Asked(runs=runs, reference=brute, tools=Typed(maker))
            listeners = Listeners(
                progress=lambda *_, times=times: times.append(time.perf_counter())
            )
            assert duel(Submission.of_text("sum.cpp"), asked, listeners)
            ours = runs / (times[-1] - times[0])
            measured = f"{ours / bare:.0%} ({ours:,.0f} and {bare:,.0f} runs a second)"
            report(
                f"{maker} and {brute}, against a shell loop", measured, "60%", ours >= 0.6 * bare
            )


def rare_fault():
    """A greedy program that fails on about one input in 250, under the default search."""
    command = [
        CPSOLVE,
        "stress",
        "equal_groups.py",
        "equal_groups_greedy.cpp",
        "--shrink-limit",
        "0.1",
    ]
    codes = [
        subprocess.run(
            [*command, "--seed", str(seed)], cwd=ROOT / "tests/problems", capture_output=True
        ).returncode
        for seed in SEEDS
    ]
    report(
        "a rare fault is caught",
        f"on {codes.count(1)} of {len(codes)} seeds",
        "90%",
        codes.count(1) >= 0.9 * len(codes),
    )


if __name__ == "__main__":
    main([mistakes, right_programs, rate, duel_rate, rare_fault])
