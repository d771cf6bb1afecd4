"""Take everybody up in the fewest lift rides, with no ride over the limit. (CSES 1653)

The input is n and the limit x, then the n people's weights.
"""

from collections import Counter
from itertools import product
from random import Random
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, matrix_figure, read_row, write_rows

GOAL = "min"
SIZES = range(1, 21)
TIME_LIMIT = 1
EXAMPLE = "4 10\n4 8 6 1"

Seat = tuple[int, int]  # a person and a ride


class Queue(NamedTuple):
    """The people who wait, and what the lift can take."""

    weights: list[int]
    limit: int


def read(numbers: Numbers) -> Queue:
    """Nobody is too heavy to ride alone."""
    people, limit = numbers.take("n", 1, 200), numbers.take("the limit", 1, 10**9)
    return Queue(read_row(numbers, "a weight", people, 1, limit), limit)


def score(queue: Queue, seats: set[Seat]) -> int:
    """The number of rides, if everybody is in exactly one and none is too heavy."""
    if sorted(person for person, _ in seats) != list(range(len(queue.weights))):
        raise ValueError("not everybody is in exactly one ride")
    loads = Counter[int]()
    for person, ride in seats:
        loads[ride] += queue.weights[person]
    for ride, load in loads.items():
        if load > queue.limit:
            raise ValueError(f"ride {ride} weighs {load}, and the limit is {queue.limit}")
    return len(loads)


def model(queue: Queue) -> tuple[CpModel, dict[Seat, IntVar]]:
    """A boolean for each person and ride. There need be no more rides than people."""
    m, everyone = CpModel(), range(len(queue.weights))
    goes = {(p, r): m.new_bool_var(f"goes[{p},{r}]") for p, r in product(everyone, repeat=2)}
    used = [m.new_bool_var(f"used[{ride}]") for ride in everyone]
    for person in everyone:
        m.add_exactly_one(goes[person, ride] for ride in everyone).with_name(f"person[{person}]")
    for ride in everyone:
        load = sum(weight * goes[person, ride] for person, weight in enumerate(queue.weights))
        m.add(load <= queue.limit * used[ride]).with_name(f"load[{ride}]")
    m.minimize(sum(used))
    return m, goes


def generate(rng: Random, size: int) -> str:
    """Rides that are exactly full catch a greedy fit, and large weights a sum in 32 bits."""
    limit = rng.choice([10, 20, 100, 10**9])
    if rng.random() < 0.5:
        least, most = rng.choice([(1, limit), (limit // 5, limit // 2), (1, limit // 3)])
        return write_rows([(size, limit), [rng.randint(least, most) for _ in range(size)]])
    weights: list[int] = []
    while len(weights) < size:
        one, other = (rng.randint(limit // 5, 2 * limit // 5) for _ in range(2))
        weights += one, other, limit - one - other
    return write_rows([(size, limit), rng.sample(weights[:size], size)])


def show(queue: Queue, seats: set[Seat]) -> str:
    """The weights in each ride."""
    rides = sorted({ride for _, ride in seats})
    return write_rows(
        [f"ride {ride}:", *(queue.weights[person] for person, own in sorted(seats) if own == ride)]
        for ride in rides
    )


def illustrate(queue: Queue) -> Figure:
    """Each person's weight, in whichever ride they take."""
    return matrix_figure([[own] * len(queue.weights) for own in queue.weights], "person", "ride")
