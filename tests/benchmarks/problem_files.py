"""`stress` on the shipped problem files: its own time, and shrinking with no `simpler`."""

import tempfile
import time
from functools import partial
from pathlib import Path

import cpsolve
from cpsolve.contest.catalogue import find, gallery_files
from cpsolve.contest.subjects import Outcome
from cpsolve.jobs.generate import resized
from cpsolve.jobs.stress import stress
from tests.benchmarks.measure import main, report
from tests.problems import textbook
from tests.problems.test_gallery import SLIPS


class AlwaysRight(Outcome):
    """Stands for a right program that takes no time, so that only our own is measured."""

    def verdict(self, expected):
        return "passed"


def clean():
    for name in gallery_files():
        problem, start = find(name), time.perf_counter()
        covered = stress(problem, lambda cases: AlwaysRight([0]), resized(problem, None)).coverage
        seconds = time.perf_counter() - start
        assert covered.largest[0] == problem.judge.largest[0]
        measured = f"{seconds:.1f} s, searching up to {covered.largest_planned_in_words}"
        report(f"a clean `stress {name}`", measured, "about 15 s", seconds <= 18)


def shrinking():
    for name, slips in SLIPS.items():
        text, solution = (
            gallery_files()[name].read_text(),
            getattr(textbook, name.replace("-", "_")),
        )
        if "def simpler" not in text:
            continue
        with tempfile.TemporaryDirectory() as folder:
            without = Path(folder, "without.py")
            without.write_text(text.replace("def simpler", "def unused"))
            for slip in slips:
                wrong = partial(solution, slip=slip)
                found = [
                    cpsolve.stress(each, wrong, time_limit=60, shrink_limit=10)
                    for each in (name, without)
                ]
                assert {each.verdict for each in found} == {"wrong-answer"}, (name, slip)
                own, guessed = (len(each.input) for each in found)
                measured = f"{guessed} characters, and {own} with `simpler`"
                report(f"{name}, {slip}", measured, "2×", guessed <= 2 * own)


if __name__ == "__main__":
    main([clean, shrinking])
