import random
import sys
from itertools import permutations

from ortools.sat.python import cp_model

n, draw = int(sys.argv[1]), random.Random(int(sys.argv[2]))
towns = [complex(draw.randrange(100), draw.randrange(100)) for _ in range(n)]

model = cp_model.CpModel()
goes = {(a, b): model.new_bool_var(f"goes[{a},{b}]") for a, b in permutations(range(n), 2)}
model.add_circuit([(a, b, arc) for (a, b), arc in goes.items()])
model.minimize(sum(round(abs(towns[a] - towns[b])) * arc for (a, b), arc in goes.items()))
cp_model.CpSolver().solve(model)
