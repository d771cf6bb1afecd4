"""Solving speed: python -m tests.benchmarks.solving [SECTION...]"""

import subprocess
import sys
from functools import partial

import networkx as nx
import numpy as np

from cpsolve.contest.catalogue import find
from cpsolve.contest.placement.rules import HOLE, WALL
from cpsolve.contest.seating.rules import conflicts
from tests.benchmarks.measure import CPSOLVE, main, median_seconds, report, report_command
from tests.support import attempt


def usable(rows, columns, broken, seed=1):
    return np.random.default_rng(seed).random((rows, columns)) >= broken


def digits(side, zeros=0.0):
    drawn = np.random.default_rng(1).integers(0, 10, (side, side), dtype=np.uint8)
    return drawn * usable(side, side, zeros, seed=2)


def solve_command(work, name, boards, seconds=None, megabytes=None, method="flow"):
    text = find(name).reader.format.write(boards)
    report_command(f"{name} {work}", text, ["solve", name, "--method", method], seconds, megabytes)


def solver_seconds(name, method, board, repeats):
    """Building the model and solving it."""
    problem = find(name)
    return median_seconds(lambda: attempt(problem, method, board).solve(None), repeats)


def report_ratio(work, slow, fast, target):
    measured = f"{slow / fast:,.0f}× ({slow * 1000:,.0f} ms, {fast * 1000:,.1f} ms)"
    report(work, measured, f"{target}×", slow / fast >= target)


def start():
    run = partial(subprocess.run, stdout=subprocess.DEVNULL, check=True, text=True)
    bare = median_seconds(lambda: run([sys.executable, "-c", "import numpy"]), 21)
    small = {"seating": usable(10, 10, 0.1), "bishops": usable(10, 10, 0.1), "paper": digits(4)}
    for name, board in small.items():
        text = find(name).reader.format.write([board])
        took = median_seconds(partial(run, [CPSOLVE, "solve", name], input=text), 21)
        measured = f"{took / bare:.1f}× ({took * 1000:.0f} ms, {bare * 1000:.0f} ms)"
        report(f"judge-sized {name}, against `import numpy`", measured, "2.5×", took <= 2.5 * bare)


def seating():
    for percent in (0, 0.2, 1, 2, 5, 10, 30, 50):
        board = usable(1000, 1000, percent / 100)
        solve_command(f"1000×1000, {percent}% broken", "seating", [board], 2, 1500)
    boards = [usable(10, 10, seed % 5 / 10, seed) for seed in range(10_000)]
    solve_command("10×10, 10,000 boards in a file", "seating", boards, 5)


def bishops():
    for allowed in (100, 90, 50, 1, 0.1):
        board = usable(2000, 2000, 1 - allowed / 100)
        solve_command(f"2000×2000, {allowed}% allowed", "bishops", [board], 3, 1000)


def paper():
    upper = np.triu(digits(100))
    for kind, board in {
        "random digits": digits(100),
        "80% zeros": digits(100, 0.8),
        "all nines": np.full((100, 100), 9, dtype=np.uint8),
        "symmetric": upper + np.triu(upper, 1).T,
    }.items():
        solve_command(f"100×100, {kind}", "paper", [board], 10, 1000)


def ratios():
    board = usable(300, 300, 0.1)
    graph = nx.Graph(conflicts(board))
    even = [seat for seat in graph if seat[1] % 2 == 0]
    sys.setrecursionlimit(len(graph))
    slow = median_seconds(lambda: nx.bipartite.hopcroft_karp_matching(graph, even), 1)
    fast = solver_seconds("seating", "flow", board, 5)
    report_ratio("seating 300×300, 10% broken: `flow` over Hopcroft–Karp alone", slow, fast, 10)
    slow, fast = (
        solver_seconds("paper", *it)
        for it in (("networkx", digits(30), 1), ("flow", digits(30), 5))
    )
    report_ratio("paper 30×30: `flow` over `networkx`", slow, fast, 50)
    for name, board, target in (
        ("seating", usable(10, 10, 0), 10),
        ("bishops", usable(10, 10, 0), 100),
        ("paper", digits(4), 200),
    ):
        slow = solver_seconds(name, "bitmask", board, 5)
        fast = solver_seconds(name, "bitmask-fast", board, 51)
        work = f"{name} {len(board)}×{len(board)}: `bitmask-fast` over `bitmask`"
        report_ratio(work, slow, fast, target)


def reach():
    full = usable(22, 22, 0)
    for name, board in (("seating", full), ("bishops", full), ("paper", digits(5))):
        work = f"{len(board)}×{len(board)} by `bitmask-fast`"
        solve_command(work, name, [board], 10, 1000, "bitmask-fast")


def placement():
    blocked = ~usable(200, 200, 0.15)
    for name, kind, value in (("knights", "holes", HOLE), ("rooks", "walls", WALL)):
        solve_command(f"200×200, 15% {kind}", name, [np.where(blocked, value, 1)], 2)
    weights = np.random.default_rng(1).integers(0, 10**6, blocked.shape)
    for name in ("knights", "rooks"):
        solve_command("200×200, weighted, 15% walls", name, [np.where(blocked, WALL, weights)])
    room = find("seating").reader.format.write([usable(14, 14, 0)])
    report_command("`count` the seatings of an unbroken 14×14", room, ["count", "seating"], 2)


def shapes():
    """Awkward boards at two sizes ten times apart, to show how the cost grows."""
    for cells in (100_000, 1_000_000):
        for rows, columns in ((1, cells), (cells, 1), (2, cells // 2), (cells // 2, 2)):
            for name in ("seating", "bishops"):
                solve_command(f"{rows}×{columns}, 10% unusable", name, [usable(rows, columns, 0.1)])
        # One path, whose second seat is the leftmost: the greedy start is wrong all along it.
        path = np.zeros((3, cells // 3 | 1), dtype=bool)
        path[0, 1:] = path[1, 0] = path[2, 1] = True
        solve_command(f"3×{path.shape[1]}, one long augmenting path", "seating", [path])
    for side in (316, 1000):
        # Half of the first column and the other half of the last: every path crosses the room.
        room = usable(side, side, 0)
        room[side // 2 :, 0] = room[: side // 2, -1] = False
        solve_command(f"{side}×{side}, hundreds of paths from wall to wall", "seating", [room], 5)
    solve_command("316×316, 5% broken", "seating", [usable(316, 316, 0.05)])


if __name__ == "__main__":
    main([start, seating, bishops, paper, ratios, reach, placement, shapes])
