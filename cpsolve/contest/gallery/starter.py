"""Pack the most value into a bag that holds only so much weight.

The input is the number of items and the bag's capacity, then each item's weight and value.
"""

from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, graph_figure, write_rows

GOAL = "max"  # or "min", "count", or "any" if every valid solution is right
CASES = "one"  # or "count" if their number comes first, "until-zero" or "until-end"
INTEGERS = False  # if True, choices are integers, and `score` gets a dict of their values
SIZES = range(1, 21)  # that `generate` is given

Items = list[tuple[int, int]]
Bag = tuple[int, Items]


def read(numbers: Numbers) -> Bag:
    """One case, as any instance that you like. A ValueError means bad input."""
    count = numbers.take("the number of items", 1, 1000)
    capacity, items = numbers.take("the capacity", 0, 10**9), []
    for _ in range(count):
        items.append((numbers.take("a weight", 1, 10**9), numbers.take("a value", 1, 10**9)))
    return capacity, items


def score(bag: Bag, packed: set[int]) -> int:
    """The rules. A ValueError names the one that these choices break."""
    capacity, items = bag
    if (weight := sum(items[item][0] for item in packed)) > capacity:
        raise ValueError(f"the items weigh {weight}, and the bag holds {capacity}")
    return sum(items[item][1] for item in packed)


def model(bag: Bag) -> tuple[CpModel, dict[int, IntVar]]:
    """The model and its choices, whose keys are what `score` is given."""
    (capacity, items), m = bag, CpModel()
    pack = {index: m.new_bool_var(f"pack[{index}]") for index in range(len(items))}
    m.add(sum(items[index][0] * x for index, x in pack.items()) <= capacity).with_name("capacity")
    m.maximize(sum(items[index][1] * x for index, x in pack.items()))
    return m, pack


def generate(rng: Random, size: int) -> str:
    """A random case with `size` items. A failure is shrunk by replaying what `rng` gave."""
    items = [(rng.randint(1, 20), rng.randint(1, 20)) for _ in range(size)]
    return write_rows([(size, rng.randint(0, 10 * size)), *items])


def show(bag: Bag, packed: set[int]) -> str:
    """Optional: a solution as text."""
    return "\n".join(
        "item {}: weight {}, value {}".format(item, *bag[1][item]) for item in sorted(packed)
    )


def illustrate(bag: Bag) -> Figure:
    """Optional: a picture for `explain`. The kit also has grid_figure and matrix_figure."""
    labels = {item: "{}: weight {}, value {}".format(item, *own) for item, own in enumerate(bag[1])}
    return graph_figure(labels, [], "item")


# If the judge's output is more than a number, as with a label or the solution itself, add these.
# `cpsolve new FILE.py --from colouring` has both.
#
#   write_answer(bag, value, packed, case) gives the text of one case's output.
#   read_answer(bag, numbers) takes a program's output for one case, and gives (value, packed).
