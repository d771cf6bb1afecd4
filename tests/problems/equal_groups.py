"""Can the numbers be split into k groups of equal sum? (LeetCode 698)

The input is n and k, then n numbers. The output is true or false.
"""

from ortools.sat.python.cp_model import CpModel

from cpsolve.kit import read_row, write_rows

GOAL = "any"
SIZES = range(1, 17)


def read(numbers):
    n = numbers.take("n", 1, 16)
    k = numbers.take("k", 1, n)
    return k, read_row(numbers, "a number", n, 1, 10**4)


def score(inst, chosen):
    k, a = inst
    if sorted(i for i, _ in chosen) != list(range(len(a))):
        raise ValueError("each number goes in one group")
    if any(k * sum(a[i] for i, h in chosen if h == g) != sum(a) for g in range(k)):
        raise ValueError("the sums differ")
    return 0


def model(inst):
    (k, a), m = inst, CpModel()
    x = {(i, g): m.new_bool_var(f"x[{i},{g}]") for i in range(len(a)) for g in range(k)}
    for i in range(len(a)):
        m.add_exactly_one(x[i, g] for g in range(k))
    for g in range(k):
        m.add(k * sum(a[i] * x[i, g] for i in range(len(a))) == sum(a))
    return m, x


def write_answer(inst, value, chosen, case):
    return "false\n" if chosen is None else "true\n"


def read_answer(inst, numbers):
    word = numbers.word("true or false")
    if word not in ("true", "false"):
        raise ValueError("neither true nor false")
    return (0, None) if word == "true" else (None, None)


def generate(rng, size):
    k = rng.randint(1, min(size, 5))
    a = [rng.randint(1, 10) for _ in range(size)]
    a[-1] += -sum(a) % k
    return write_rows([(size, k), a])
