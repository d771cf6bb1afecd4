"""MiniZinc models against Gecode: python -m tests.benchmarks.minizinc FOLDER [SECONDS]

FOLDER has a folder for each problem, with its models and their data. Its first model gets its
smallest data file. One with an objective is solved by both; of any other, both count solutions.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.benchmarks.measure import CPSOLVE, report


def run(command, seconds):
    try:
        return subprocess.run(
            list(map(str, command)), capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return None


def data_for(model):
    """The smallest data file that it can be flattened with, or none if it needs none."""
    files = sorted(model.parent.rglob("*.dzn"), key=lambda path: (path.stat().st_size, path.name))
    for data in ([], *([file] for file in files[:4])):
        checked = run(["minizinc", "-G", "std", "--instance-check-only", model, *data], 20)
        if checked and checked.returncode == 0:
            return data
    return None


def by_gecode(model, data, counts, seconds):
    """Its answer if it is complete; and else its best value, or whether it found a solution."""
    flags = ["-a"] if counts else ["--output-objective"]
    flags += ["--output-mode", "dzn", "--time-limit", seconds * 1000]
    done = run(["minizinc", "--solver", "gecode", "-G", "std", *flags, model, *data], 3 * seconds)
    output = done.stdout if done else ""
    if "=====UNSATISFIABLE" in output:
        return (0 if counts else "impossible"), True
    values = re.findall(r"_objective = (-?\d+)", output)
    found = output.count("----------") if counts else int(values[-1]) if values else None
    return found, "==========" in output


def outcome(model, data, seconds):
    asked = json.loads(
        run(["minizinc", "-G", "std", "--model-interface-only", model, *data], 20).stdout
    )
    counts, limit = (
        asked["method"] == "sat",
        ["--time-limit", seconds, "--memory-limit", 4000, "--json"],
    )
    done = run([CPSOLVE, "count" if counts else "solve", model, *limit, "--", *data], 8 * seconds)
    if done is None or not done.stdout:
        said = done.stderr.strip().splitlines()[-1] if done else "no end"
        return (
            "refused"
            if done and done.returncode == 2
            else "failed"
            if done and done.returncode == 4
            else "too large",
            said,
        )
    ours = json.loads(done.stdout)
    value = "impossible" if ours["status"] == "impossible" else ours["value"] and int(ours["value"])
    is_final = done.returncode == 0
    if ours["status"] == "error" and "memory" not in ours["reason"]:
        return "failed", ours["reason"]
    if value is None:
        return "taken", ours["reason"]
    theirs, is_complete = by_gecode(model, data, counts, seconds)
    both = f"{value} and {theirs}"
    if is_final and is_complete:
        return "agrees" if value == theirs else "differs", both
    if theirs is None or not (is_final or is_complete):
        return "taken", both
    final, found = (value, theirs) if is_final else (theirs, value)
    sign = -1 if asked["method"] == "min" else 1
    return "differs" if final == "impossible" or sign * found > sign * final else "consistent", both


def main(folder, seconds=4):
    tally = Counter()
    firsts = {own.parent: own for own in sorted(Path(folder).glob("*/*.mzn"), reverse=True)}
    for model in sorted(firsts.values()):
        if (
            re.search(r"(?m)^\s*solve\b", model.read_text(errors="replace"))
            and (data := data_for(model)) is not None
        ):
            kind, said = outcome(model, data, int(seconds))
            tally[kind] += 1
            print(f"{kind}: {model.relative_to(folder)}: {said[:200]}", flush=True)
    taken = tally.total() - tally["refused"] - tally["too large"] - tally["failed"]
    report("taken", f"{taken} of {tally.total()}", "90%", taken >= 0.9 * tally.total())
    report("against Gecode", str(dict(tally)), "none differs", not tally["differs"])


if __name__ == "__main__":
    main(*sys.argv[1:])
