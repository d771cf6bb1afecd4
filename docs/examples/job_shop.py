"""A job shop as it is often first written: a big M for each two jobs on a machine."""

import random
import sys
from itertools import combinations, pairwise

from ortools.sat.python import cp_model

jobs, machines = (range(int(word)) for word in sys.argv[1:] or (13, 7))
rng = random.Random(1)
lasts = {(j, k): rng.randint(1, 99) for j in jobs for k in machines}
M = sum(lasts.values())

model = cp_model.CpModel()
start = {(j, k): model.new_int_var(0, M, f"start[{j},{k}]") for j, k in lasts}
makespan = model.new_int_var(0, M, "makespan")
for j in jobs:
    route = rng.sample(machines, len(machines))
    for k, after in pairwise(route):
        model.add(start[j, k] + lasts[j, k] <= start[j, after])
    model.add(start[j, route[-1]] + lasts[j, route[-1]] <= makespan)
for k in machines:
    for i, j in combinations(jobs, 2):
        first = model.new_bool_var(f"first[{k},{i},{j}]")
        model.add(start[i, k] + lasts[i, k] <= start[j, k] + M * (1 - first))
        model.add(start[j, k] + lasts[j, k] <= start[i, k] + M * first)
model.minimize(makespan)

solver = cp_model.CpSolver()
status = solver.solve(model)
print(solver.status_name(status), solver.value(makespan))
