"""Count the routes from city 1 to city n that visit every city once, modulo 10^9 + 7. (CSES 1690)

The input is n and m, then m one-way flights. A flight that is listed twice makes two routes.
"""

from itertools import pairwise
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, graph_figure, read_edges, write_rows

GOAL = "count"
MOD = 10**9 + 7
SIZES = range(2, 21)
TIME_LIMIT = 1
EXAMPLE = "5 10\n1 2\n1 3\n2 3\n2 4\n3 2\n3 4\n3 4\n4 2\n2 5\n4 5"

Flight = tuple[int, int, int]  # from where, to where, and its number in the input
Network = tuple[int, list[Flight]]  # the number of cities, and the flights


def read(numbers: Numbers) -> Network:
    """The cities and the flights, which are numbered from 1."""
    cities = numbers.take("the number of cities", 2, 200)
    count = numbers.take("the number of flights", 0, 10**5)
    ends = read_edges(numbers, count, cities, loops=True)
    return cities, [(start, end, number) for number, (start, end) in enumerate(ends, 1)]


def route(flown: set[Flight]) -> list[int]:
    """The cities that the flights lead through, from city 1."""
    onward, cities = {start: end for start, end, _ in flown}, [1]
    while cities[-1] in onward:
        cities.append(onward.pop(cities[-1]))
    return cities


def score(network: Network, flown: set[Flight]) -> int:
    """0, if the flights make one such route. A count needs no other value."""
    (count, flights), cities = network, route(flown)
    if not flown <= set(flights):
        raise ValueError("there is no such flight")
    if not len(flown) + 1 == len(set(cities)) == count or cities[-1] != count:
        raise ValueError(f"the flights are not one route from 1 to {count} through every city")
    return 0


def model(network: Network) -> tuple[CpModel, dict[Flight, IntVar]]:
    """A boolean for each flight. A way back from n to 1 makes the route a circuit."""
    (count, flights), m = network, CpModel()
    fly = {
        (start, end, number): m.new_bool_var(f"fly[{start},{end},{number}]")
        for start, end, number in flights
        if start not in (end, count) and end != 1
    }
    arcs = [(start, end, flown) for (start, end, _), flown in fly.items()]
    # A loop that is never taken keeps a city with no flights in the circuit.
    arcs += [(city, city, m.new_constant(0)) for city in range(1, count + 1)]
    m.add_circuit([*arcs, (count, 1, True)]).with_name("route")
    return m, fly


def generate(rng: Random, size: int) -> str:
    """Many flights pass the modulus. Repeated ones catch a table that only says yes or no."""
    order, cities = [1, *rng.sample(range(2, size), size - 2), size], range(1, size + 1)
    flights = list(pairwise(order)) if rng.random() < 0.9 else []
    more = rng.choice([size, size * size // 2, size * size]) - len(flights)
    flights += [(start, end) for start, end in (rng.sample(cities, 2) for _ in range(more))]
    return write_rows([(size, len(flights)), *rng.sample(flights, len(flights))])


def show(network: Network, flown: set[Flight]) -> str:
    """The cities in the order of the route."""
    return " → ".join(map(str, route(flown)))


def illustrate(network: Network) -> Figure:
    """The cities and the flights. A choice is drawn between its first two numbers."""
    count, flights = network
    ends = [flight[:2] for flight in flights]
    return graph_figure(range(1, count + 1), ends, "city", directed=True, where=lambda key: key[:2])
