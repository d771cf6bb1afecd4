"""Find the cheapest tour that visits every city once and comes home. (Baekjoon 2098)

The input is n, then n×n costs of the roads, where 0 is no road.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, permutations
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Matrix, graph_figure, read_matrix, simpler_matrices, write_matrix

GOAL = "min"
SIZES = range(2, 17)
TIME_LIMIT = 1
EXAMPLE = "4\n0 3 8 5\n4 0 2 7\n0 6 0 3\n9 1 4 0"

Road = tuple[int, int]


def parse(text: str) -> Matrix:
    """The cost of the road from each city to each other."""
    return read_matrix(text, "a cost", 10**12, range(2, 201))


def score(costs: Matrix, roads: set[Road]) -> int:
    """The cost of the roads, if they all exist and make one tour of all the cities."""
    for start, end in roads:
        if start == end or not costs[start][end]:
            raise ValueError(f"there is no road from {start} to {end}")
    cities = route(roads)
    if not len(roads) == len(set(cities[1:])) == len(costs) or cities[-1] != 0:
        raise ValueError("the roads are not one tour of all the cities")
    return sum(costs[start][end] for start, end in roads)


def route(roads: set[Road]) -> list[int]:
    """The cities that the roads lead through, from city 0."""
    onward, cities = dict(roads), [0]
    while cities[-1] in onward:
        cities.append(onward.pop(cities[-1]))
    return cities


def model(costs: Matrix) -> tuple[CpModel, dict[Road, IntVar]]:
    """A boolean for each road, and a circuit through the roads that are true."""
    m, pairs = CpModel(), list(permutations(range(len(costs)), 2))
    take = {(a, b): m.new_bool_var(f"take[{a},{b}]") for a, b in pairs if costs[a][b]}
    # A missing road is listed as false, or a city with no roads would be left out of the circuit.
    m.add_circuit([(a, b, take.get((a, b), False)) for a, b in pairs]).with_name("tour")
    m.minimize(sum(costs[a][b] * taken for (a, b), taken in take.items()))
    return m, take


def candidates(costs: Matrix) -> Iterator[set[Road]]:
    """The tour for each order of the cities, whether its roads exist or not."""
    return (set(pairwise((0, *order, 0))) for order in permutations(range(1, len(costs))))


def generate(rng: Random, size: int) -> str:
    """Few roads catch a missing road home and a bad memo; dear ones, a bad infinity."""
    order, chance = rng.sample(range(size), size), rng.choice([0.2, 0.5, 0.8, 1])
    tour = set(pairwise([*order, order[0]]))
    least, most = rng.choice([(1, 9), (1, 10**6), (10**6 - 9, 10**6)])
    roads = tour | {road for road in permutations(range(size), 2) if rng.random() < chance}
    costs = [[rng.randint(least, most) for _ in range(size)] for _ in range(size)]
    return write_matrix(
        [[costs[a][b] if (a, b) in roads else 0 for b in range(size)] for a in range(size)]
    )


def simpler(text: str) -> Iterator[str]:
    """The input less a city or a road, or with one cost lowered, so long as a tour is left."""
    smaller = simpler_matrices(parse(text), 0, together=True)
    return (write_matrix(costs) for costs in smaller if len(costs) > 1 and has_tour(costs))


def has_tour(costs: Matrix) -> bool:
    """Whether any tour exists. The judge promises one."""

    @cache
    def leads_home(here: int, left: frozenset[int]) -> bool:
        if not left:
            return costs[here][0] > 0
        return any(costs[here][city] and leads_home(city, left - {city}) for city in left)

    return leads_home(0, frozenset(range(1, len(costs))))


def show(costs: Matrix, roads: set[Road]) -> str:
    """The cities in the order of the tour."""
    return " → ".join(map(str, route(roads)))


def illustrate(costs: Matrix) -> Figure:
    """The cities, and each road with its cost."""
    roads = {(a, b): costs[a][b] for a, b in permutations(range(len(costs)), 2) if costs[a][b]}
    return graph_figure(range(len(costs)), roads, "city", directed=True)
