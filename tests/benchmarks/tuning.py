"""What each of CP-SAT's tuned parameters buys: the same models with it left at its default."""

from statistics import median

from ortools.sat.sat_parameters_pb2 import SatParameters

import cpsolve
from cpsolve.solvers.parameters import TUNED, written

SECONDS = 5
BOARDS = [
    ("seating", cpsolve.generate("seating", 10)),
    ("seating", cpsolve.generate("seating", 40)),
    ("bishops", cpsolve.generate("bishops", 60)),
    ("paper", ["9" * 16] * 16),
]


def cell(problem, board, method):
    times = []
    while len(times) < 3 and sum(times) < 1:
        result = cpsolve.solve(problem, board, method, time_limit=SECONDS)
        if not result.final:
            return "unproved"
        times.append(result.seconds)
    return f"{median(times):.2f} s"


if __name__ == "__main__":
    methods = {"as tuned": "cpsat"}
    for key, tuned in zip(TUNED, written(TUNED), strict=True):
        default = written({key: getattr(SatParameters(), key)})[0]
        methods[f"without `{tuned}`"] = f"cpsat:{default}"
    for title, method in (methods | {"`cpsat:default`": "cpsat:default"}).items():
        print(f"| {title} | {' | '.join(cell(*it, method) for it in BOARDS)} |", flush=True)
