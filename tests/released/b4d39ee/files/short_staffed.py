from ortools.sat.python import cp_model

nurses, days = range(3), range(5)
model = cp_model.CpModel()
shift = {(n, d): model.new_bool_var(f"shift[{n},{d}]") for n in nurses for d in days}
for d in days:
    model.add(sum(shift[n, d] for n in nurses) >= 2)
for n in nurses[1:]:
    model.add(sum(shift[n, d] for d in days) <= 3)
model.add(sum(shift[0, d] for d in days) <= 2)
model.add(shift[0, 0] + shift[1, 0] <= 2)

cp_model.CpSolver().solve(model)
