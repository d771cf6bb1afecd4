import sys
from itertools import combinations

from ortools.sat.python import cp_model

n = int(sys.argv[1])
model = cp_model.CpModel()
queen = [model.new_int_var(0, n - 1, f"queen[{row}]") for row in range(n)]
for upper, lower in combinations(range(n), 2):
    model.add(queen[upper] != queen[lower])
    model.add(queen[upper] - queen[lower] != lower - upper)
    model.add(queen[lower] - queen[upper] != lower - upper)

cp_model.CpSolver().solve(model)
