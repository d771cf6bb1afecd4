import random
import sys
from itertools import permutations

from ortools.sat.python import cp_model

n, draw = int(sys.argv[1]), random.Random(int(sys.argv[2]))
towns = [complex(draw.randrange(100), draw.randrange(100)) for _ in range(n)]

model = cp_model.CpModel()
goes = {(a, b): model.new_bool_var(f"goes[{a},{b}]") for a, b in permutations(range(n), 2)}
place = [model.new_int_var(0, n - 1, f"place[{a}]") for a in range(n)]
for a in range(n):
    model.add_exactly_one(goes[a, b] for b in range(n) if a != b)
    model.add_exactly_one(goes[b, a] for b in range(n) if a != b)
for (a, b), arc in goes.items():
    if b != 0:
        model.add(place[b] >= place[a] + 1).only_enforce_if(arc)
model.minimize(sum(round(abs(towns[a] - towns[b])) * arc for (a, b), arc in goes.items()))
cp_model.CpSolver().solve(model)
