"""Integers that are only labels: what matters is which are equal, and not how large they are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpsolve.derive.structure import cover
from cpsolve.derive.structure.normal import NormalForm
from cpsolve.derive.structure.rows import as_sum
from cpsolve.models.constraints import enforced, equal
from cpsolve.models.data import BOOLEAN, Constraint, Domain, ModelData, single, within

_MOST_VALUES = 200


class Ceiling(NamedTuple):
    """That `top` is at least each of some labels plus an offset, or is just the most of those."""

    top: int
    offset: int
    is_exact: bool


class Labels(NamedTuple):
    """Variables that take their labels from one list of values."""

    variables: Sequence[int]
    values: Sequence[int]
    # Over every one of them, as when colours are counted by the highest. To relabel them in the
    # order that they are met can only lower it.
    ceilings: Sequence[Ceiling]


class Labelled(NamedTuple):
    """A model's constraints, less the ceilings of the labels that it has."""

    constraints: Sequence[Constraint]
    labels: Sequence[Labels]


def labelled(form: NormalForm) -> Labelled:
    """The sets of labels, among constraints in which each one-hot channel is spelt out."""
    data = form.data
    constraints = [each for own in data.constraints for each in _unchannelled(form, own)]
    uses = Counter(variable for constraint in constraints for variable in constraint.variables)
    numbers = {variable for _, variable in (data.objective.terms if data.objective else ())}
    links: list[tuple[int, int]] = []
    under = defaultdict[Ceiling, list[tuple[int, list[int]]]](list)  # by which constraints
    for place, constraint in enumerate(constraints):
        integers = [variable for variable in constraint.variables if not form.is_boolean[variable]]
        if found := _ceiling(data, constraint, uses):
            under[found[0]].append((place, found[1]))
            numbers.add(found[0].top)
        elif not compares_labels(data, constraint):
            numbers.update(integers)
        elif integers and (len(integers) > 1 or constraint.when):
            links += ((integers[0], variable) for variable in integers)
    below = {top: {v for _, own in found for v in own} for top, found in under.items()}
    links += ((min(own), variable) for own in below.values() for variable in own)
    over = defaultdict(list)
    for ceiling, own in below.items():
        for variable in own:
            over[variable].append(ceiling)

    labels, dropped = [], set[int]()
    for part in cover.components(links):
        domain, *others = {data.domains[variable] for variable in part}
        if others or not could_be_of_labels(domain) or not numbers.isdisjoint(part):
            continue
        ceilings = list(dict.fromkeys(ceiling for v in sorted(part) for ceiling in over[v]))
        if all(below[ceiling] == part for ceiling in ceilings):
            values = [value for low, high in domain for value in range(low, high + 1)]
            labels.append(Labels(sorted(part), values, ceilings))
            dropped.update(place for ceiling in ceilings for place, _ in under[ceiling])
    return Labelled([own for at, own in enumerate(constraints) if at not in dropped], labels)


def could_be_of_labels(domain: Domain) -> bool:
    """Whether it is a short list of values, and no boolean's."""
    return domain != BOOLEAN and 1 < sum(high - low + 1 for low, high in domain) <= _MOST_VALUES


def compares_labels(data: ModelData, constraint: Constraint) -> bool:
    """Whether it says only that integers are equal, or differ, or which values one may take."""
    arguments = constraint.arguments
    if constraint.kind == "all_diff":
        return all(_is_integer(data, each.variable) for each in arguments)
    if constraint.kind != "linear" or arguments[0].constant:
        return False
    terms = arguments[0].terms
    if not all(_is_integer(data, variable) for _, variable in terms):
        return False
    if sorted(weight for weight, _ in terms) != [-1, 1]:
        return len(terms) == 1
    least, most = arguments[0].span(data.domains)
    attained = [
        (max(a, least), min(b, most)) for a, b in constraint.domain if a <= most and least <= b
    ]
    return attained in ([(0, 0)], [(least, -1), (1, most)])


def allowed(constraint: Constraint, values: Sequence[int]) -> list[int]:
    """The values that a constraint on one label lets it take."""
    [(weight, _)] = constraint.arguments[0].terms
    return [value for value in values if within(constraint.domain, weight * value)]


def _is_integer(data: ModelData, variable: int | None) -> bool:
    return variable is not None and data.domains[variable] != ((0, 1),)


def _ceiling(
    data: ModelData, constraint: Constraint, uses: Counter[int]
) -> tuple[Ceiling, list[int]] | None:
    """The ceiling that a constraint puts over some variables, and those."""
    if constraint.when or not all(_is_integer(data, v) for v in constraint.variables):
        return None
    if constraint.kind == "lin_max":
        return _maximum(data, constraint, uses)
    if constraint.kind != "linear" or len(constraint.domain) != 1:
        return None
    quantity, [(low, high)] = constraint.arguments[0], constraint.domain
    if sorted(weight for weight, _ in quantity.terms) != [-1, 1]:
        return None
    (_, less), (_, plus) = sorted(quantity.terms)
    least, most = quantity.span(data.domains)
    if low <= least and high < most:
        return Ceiling(less, quantity.constant - high, is_exact=False), [plus]
    if least < low and most <= high:
        return Ceiling(plus, low - quantity.constant, is_exact=False), [less]
    return None


def _maximum(
    data: ModelData, constraint: Constraint, uses: Counter[int]
) -> tuple[Ceiling, list[int]] | None:
    """A maximum is a ceiling if nothing keeps it from falling, and that would do no harm."""
    target, *parts = constraint.arguments
    variables = [each._replace(constant=0).variable for each in (target, *parts)]
    if None in variables or len({each.constant for each in parts}) != 1:
        return None
    top, *labels = (variable for variable in variables if variable is not None)
    offset, domain = parts[0].constant - target.constant, data.domains[top]
    lowest = min(data.domains[label][0][0] for label in labels) + offset
    gain = sum(weight for weight, v in (data.objective or single(top)).terms if v == top)
    if uses[top] > 1 or len(domain) > 1 or domain[0][0] > lowest or gain * data.sense > 0:
        return None
    return Ceiling(top, offset, is_exact=True), labels


def _unchannelled(form: NormalForm, constraint: Constraint) -> Iterator[Constraint]:
    """The constraint; or for `label = Σ v·is[v]` over an exact group, that each is[v] sets it."""
    match constraint:
        case Constraint("linear", [(terms, constant)], [(value, same)], []) if value == same:
            integers = [term for term in terms if not form.is_boolean[term[1]]]
            weights = {variable: weight for weight, variable in terms if form.is_boolean[variable]}
            if len(integers) == 1 and abs(integers[0][0]) == 1 and len(weights) > 1:
                [(sign, label)] = integers
                for place in form.exact_groups.get(min(weights), ()):
                    literals = form.groups[place].literals
                    if weights.keys() <= set(literals) and min(literals) >= 0:
                        for literal in literals:
                            own = sign * (value - constant - weights.get(literal, 0))
                            yield enforced(equal(single(label), own), as_sum(literal))
                        return
    yield constraint
