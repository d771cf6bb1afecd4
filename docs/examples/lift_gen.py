"""One random input for lift rides, from a seed."""

import random
import sys

random.seed(sys.argv[1])
people, limit = random.randint(1, 10), random.randint(1, 20)
print(people, limit)
print(*(random.randint(1, limit) for _ in range(people)))
