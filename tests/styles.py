"""Right models in many styles, and mutants of them. A style takes the mutation to suffer."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np
from ortools.sat.python import cp_model

AHEAD = {"beside": (0, 1), "left": (1, -1), "right": (1, 1)}


def _seats(board, fault):
    m = cp_model.CpModel()
    usable = board[:-1] if fault == "last row" else board[:, :9] if fault == "nine bits" else board
    x = {(r, c): m.new_bool_var("") for r, c in np.argwhere(usable).tolist()}
    offsets = {name: it for name, it in AHEAD.items() if fault != f"no {name}"}
    offsets |= {"front": {"front": (1, 0)}, "far": {"beside": (0, 2)}}.get(fault, {})
    pairs = [
        (name, a, b)
        for a in x
        for name, (down, right) in offsets.items()
        if (b := (a[0] + down, a[1] + right)) in x and not (fault == "first column" and a[1] == 0)
    ]
    return m, x, pairs


def _most(m, x, fault):
    total = sum(x.values())
    if fault == "cap":
        m.add(total <= 27).with_name("cap")
    if fault == "minimise":
        m.minimize(total)
    elif fault != "no objective":
        m.maximize(total + {"plus one": 1, "minus one": -1}.get(fault, 0))
    return m, x


def inequalities(board, fault=None):
    m, x, pairs = _seats(board, fault)
    for name, a, b in pairs:
        m.add(x[a] + x[b] <= {"bound up": 2, "bound down": 0}.get(fault, 1)).with_name(name)
    return _most(m, x, fault)


def clauses(board, fault=None):
    m, x, pairs = _seats(board, fault)
    for _, a, b in pairs:
        m.add_bool_or(~x[a], x[b] if fault == "sign" else ~x[b])
    return _most(m, x, fault)


def big_m(board, fault=None):
    m, x, pairs = _seats(board, fault)
    near = defaultdict(list)
    for _, a, b in pairs:
        near[a].append(x[b])
        near[b].append(x[a])
    for seat, others in near.items():
        m.add(sum(others) <= (5 if fault == "small M" else 6) * (1 - x[seat]))
    return _most(m, x, fault)


def products(board, fault=None):
    m, x, pairs = _seats(board, fault)
    for _, a, b in pairs:
        m.add_multiplication_equality(0, [x[a], x[b]])
    return _most(m, x, fault)


def full_grid(board, fault=None):
    """A 0..1 integer on every seat, in nested lists, with the objective as a variable."""
    m, (rows, columns) = cp_model.CpModel(), board.shape
    x = [[m.new_int_var(0, 1, "s") for _ in range(columns)] for _ in range(rows)]
    for r, c in product(range(rows), range(columns)):
        if not board[r, c] and fault != "broken seats":
            m.add(x[r][c] == 0)
        for down, right in AHEAD.values():
            if (
                r + down < rows
                and 0 <= c + right < columns
                and board[r, c]
                and board[r + down, c + right]
            ):
                m.add(x[r + down][c + right] == 0).only_enforce_if(x[r][c])
    total = m.new_int_var(0, 31 if fault == "five bits" else board.size, "total")
    m.add(total == sum(x[r][c] for r, c in np.argwhere(board)))
    m.maximize(total)
    return m, x


def fewest_empty(board, fault=None):
    m, empty, pairs = _seats(board, fault)
    for _, a, b in pairs:
        m.add(empty[a] + empty[b] >= 1)
    m.minimize(sum(list(empty.values())[fault == "skips one" :]))
    return m, {seat: 1 - it for seat, it in empty.items()}


def mirror_broken(board, fault=None):
    """Symmetry breaking, which is right only where the room is its own mirror image."""
    m, x = inequalities(board)
    last = board.shape[1] - 1
    if (board == board[:, ::-1]).all() or fault == "always":
        sides = [sum(it for (_, c), it in x.items() if c == column) for column in (0, last)]
        m.add(sides[0] >= sides[1]).with_name("mirror")
    return m, x


def lines(board, fault=None):
    m = cp_model.CpModel()
    x = np.array([[m.new_bool_var("") if it else 0 for it in row] for row in board], dtype=object)
    side = len(board) - (fault == "short range")
    for grid in (x, x[::-1])[: 1 if fault == "one way" else 2]:
        for offset in range(2 - side, side - 1):
            line = sum(grid.diagonal(offset))
            m.add(line == 1 if fault == "exactly" else line <= 1)
    m.maximize(x.sum())
    return m, x


def diagonal_pairs(board, fault=None):
    m = cp_model.CpModel()
    x = {(r, c): m.new_bool_var("") for r, c in np.argwhere(board).tolist()}
    for a, b in combinations(x, 2):
        if abs(a[0] - b[0]) == abs(a[1] - b[1]) <= (6 if fault == "short sight" else 99):
            m.add_implication(x[a], ~x[b])
    return _most(m, x, fault)


def running_values(board, fault=None):
    """Paper with an integer for the number that each cell ends."""
    m, grid = cp_model.CpModel(), list(np.ndindex(board.shape))
    across, gains = {cell: m.new_bool_var("") for cell in grid}, []
    top = 999 if fault == "three digits" else 10 ** max(board.shape)
    for down, right in ((0, 1), (1, 0)):
        so_far = {}
        for r, c in grid:
            along = across[r, c] if right else ~across[r, c]
            before = so_far.get((r - down, c - right), 0)
            so_far[r, c], gain = m.new_int_var(0, top, ""), m.new_int_var(0, top, "")
            base = 9 if fault == "base nine" else 10
            m.add(so_far[r, c] == base * before + board[r, c]).only_enforce_if(along)
            m.add(gain == so_far[r, c] - before * (fault != "twice")).only_enforce_if(along)
            m.add(so_far[r, c] + gain == 0).only_enforce_if(~along)
            gains.append(gain)
    m.maximize(sum(gains))
    return m, {cell: ~it for cell, it in across.items()} if fault == "turned" else across


def rooks(board, fault=None):
    m = cp_model.CpModel()
    x = {(r, c): m.new_bool_var("") for r, c in np.argwhere(board).tolist()}
    for a, b in combinations(x, 2):
        between = board.walls[a[0] : b[0] + 1, a[1] : b[1] + 1]
        if (a[0] == b[0] or a[1] == b[1]) and (fault == "through walls" or not between.any()):
            m.add_at_most_one(x[a], x[b])
    m.maximize(sum(board[cell] * it for cell, it in x.items()))
    return m, x


_RULES = ["no beside", "no left", "no right", "front", "far", "first column", "last row"]
_GOALS = ["cap", "minimise", "no objective", "plus one", "minus one"]
STYLES = {
    inequalities: ("seating", [*_RULES, *_GOALS, "bound up", "bound down", "nine bits"]),
    clauses: ("seating", [*_RULES, "sign"]),
    big_m: ("seating", [*_RULES, "small M", "cap"]),
    products: ("seating", _RULES),
    full_grid: ("seating", ["broken seats", "five bits"]),
    fewest_empty: ("seating", [*_RULES, "skips one"]),
    mirror_broken: ("seating", ["always"]),
    lines: ("bishops", ["short range", "one way", "exactly"]),
    diagonal_pairs: ("bishops", ["short sight", *_GOALS[1:]]),
    running_values: ("paper", ["three digits", "base nine", "twice", "turned"]),
    rooks: ("rooks", ["through walls"]),
}
