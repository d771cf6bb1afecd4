import json
import sys

from ortools.sat.python import cp_model

size = int(sys.argv[1])
puzzle, lines = cp_model.CpModel(), range(size)
board = [[puzzle.new_bool_var(f"on_{r}_{c}") for c in lines] for r in lines]
for line in [*board, *zip(*board, strict=True)]:
    puzzle.add_exactly_one(line)
for k in range(-size, 2 * size):
    puzzle.add_at_most_one(board[r][r + k] for r in lines if r + k in lines)
    puzzle.add_at_most_one(board[r][k - r] for r in lines if k - r in lines)

solver = cp_model.CpSolver()
solver.solve(puzzle)
print(json.dumps({"board": [[solver.value(square) for square in row] for row in board]}))
