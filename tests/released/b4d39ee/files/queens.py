import sys

from ortools.sat.python import cp_model

n = int(sys.argv[1])
model = cp_model.CpModel()
queen = [model.new_int_var(0, n - 1, f"queen[{row}]") for row in range(n)]
model.add_all_different(queen)
model.add_all_different(queen[row] + row for row in range(n))
model.add_all_different(queen[row] - row for row in range(n))

solver = cp_model.CpSolver()
solver.solve(model)
print([solver.value(column) for column in queen])
