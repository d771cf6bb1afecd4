"""What users can see of whole models, as the manual shows it. It is recorded as `observe.py` is:

PYTHONPATH=CHECKOUT python -P tests/released/observe_models.py tests/released/COMMIT
"""

import json
import runpy
import sys
from pathlib import Path

import cpsolve

# Its neighbour by path, since `tests` is the release's own while a release is recorded.
observe = runpy.run_path(str(Path(__file__).with_name("observe.py")))

PRINTED = [
    "why short_staffed.py --json",
    "why queens.py --given queen[0]=0 --given queen[1]=1 --json -- 8",
    "why roster.py --better --json",
    "why roster.py --redundant",
    "audit queens.py queens_pairs.py --json -- 5",
    "audit roster.py longer.py --json",
    "sample queens.py -n 3 --seed 2 -- 7",
    "count roster.py --over shift[0,*]",
    "count roster.py --spectrum --json",
    "count queens.py --marginals --json -- 6",
    "solve trucks.mps",
    "solve pigeons.cnf",
    "generate black_nodes.py --size 4 --seed 2",
]
SAVED = {
    "solve roster.py --json": "check roster.py",
    "solve trucks.mps --json": "check trucks.mps",
    "solve pigeons.cnf --json": "check pigeons.cnf",
    "solve short_staffed.py --json": "check short_staffed.py",
    "solve black_nodes.py black_nodes.in --json": "check black_nodes.py black_nodes.in",
}
SWEEPS = {
    "solved": "bench pigeons.cnf roster.py trucks.mps --method bitmask --method cpsat",
    "counted": "bench pigeons.cnf roster.py trucks.mps --count --method bitmask --method cpsat",
    "cases": "bench black_nodes.py --sizes 2,3 --method cpsat",
}


def verbs():
    """What the Python verbs give, as JSON would hold it."""
    queens = cpsolve.load("queens.py", 6)
    trucks = cpsolve.solve("trucks.mps")
    conflict = cpsolve.why("short_staffed.py")
    same = cpsolve.audit(queens, cpsolve.load("queens_pairs.py", 6), over=["queen"])
    found = {
        "load": [variable.name for variable in queens.proto.variables],
        "count": [cpsolve.count(queens), cpsolve.count(queens, over=["queen[0]"])],
        "solve": [str(trucks.value), trucks.values, trucks["lorry"]],
        "why": [conflict.verdict, conflict.minimal, conflict.constraints, conflict.domains],
        "audit": [same.verdict, same.exact, same.values, same.lines],
        "sample": cpsolve.sample(queens, k=3, seed=1),
    }
    return json.loads(json.dumps(found))


if __name__ == "__main__":
    observe["record"](Path(sys.argv[1]).absolute(), PRINTED, SAVED, SWEEPS, verbs)
