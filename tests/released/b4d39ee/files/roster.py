from ortools.sat.python import cp_model

nurses, days = range(3), range(4)
cost = [[1.5, 2, 2, 1], [2, 1.25, 1, 2], [1, 1, 2.5, 2]]
model = cp_model.CpModel()
shift = {(n, d): model.new_bool_var(f"shift[{n},{d}]") for n in nurses for d in days}
for d in days:
    model.add(sum(shift[n, d] for n in nurses) >= 2)
for n in nurses:
    model.add(sum(shift[n, d] for d in days) <= 3)
model.minimize(sum(cost[n][d] * shift[n, d] for n, d in shift))

solver = cp_model.CpSolver()
solver.solve(model)
print(solver.objective_value)
