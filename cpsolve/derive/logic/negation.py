"""The ways in which each kind of constraint can fail, as constraints. `evaluate` is the judge.

A case may use new variables, which are free unless that case is the one that is picked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from math import prod

from cpsolve.core.errors import ReachError
from cpsolve.models import scheduling
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import (
    Case,
    among,
    at_least,
    at_most,
    complement,
    enforced,
    equal,
    minus,
    unequal,
)
from cpsolve.models.data import Automaton, Constraint, Sum, Table, negated, total
from cpsolve.models.scheduling import Span

FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod")  # whose first argument is their result
_MOST_MOVES = 200_000  # of an automaton, once every label has one from every state


def failures(builder: Builder, constraint: Constraint) -> list[Case]:
    """Cases of which some can hold exactly when the constraint does not."""
    if constraint.kind not in _FAILURES:
        raise ReachError(f"a constraint of the kind {constraint.kind} cannot be negated")
    binds = [Constraint("bool_and", constraint.when)] if constraint.when else []
    return [[*binds, *case] for case in _FAILURES[constraint.kind](builder, constraint)]


def result_of(builder: Builder, function: Constraint) -> tuple[Sum, Constraint]:
    """A new variable with room for any result, and the function with that for its target."""
    operands = function.arguments[1:]
    sizes = [max(map(abs, builder.span(operand))) for operand in operands]
    largest = prod(sizes) if function.kind == "int_prod" else max(sizes)
    result = builder.variable(((-largest, largest),))
    return result, Constraint(function.kind, [result, *operands])


def _linear(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    yield [among(constraint.arguments[0], complement(constraint.domain))]


def _counted(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    literals = constraint.arguments
    match constraint.kind:
        case "bool_or":
            yield [Constraint("bool_and", list(map(negated, literals)))]
        case "bool_and":
            yield [Constraint("bool_or", list(map(negated, literals)))]
        case "at_most_one":
            yield [at_least(total(literals), 2)]
        case "exactly_one":
            yield [unequal(total(literals), 1)]
        case "bool_xor":
            yield [equal(minus(total(literals), builder.variable(((0, len(literals)),)).times(2)))]


def _function(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    if constraint.kind == "lin_max" and len(constraint.arguments) == 1:  # of nothing
        yield []
    else:
        result, definition = result_of(builder, constraint)
        builder.add([definition])  # it always has a result, so it need not wait to be picked
        yield [unequal(minus(result, constraint.arguments[0]))]


def _all_different(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    return ([equal(minus(*pair))] for pair in combinations(constraint.arguments, 2))


def _element(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    target, index, *entries = constraint.arguments
    yield [at_most(index, -1)]
    yield [at_least(index, len(entries))]
    for place, entry in enumerate(entries):
        yield [equal(index, place), unequal(minus(target, entry))]


def _table(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    rows, is_negated = constraint.table
    if constraint.arguments:
        yield [Constraint("table", constraint.arguments, Table(rows, not is_negated))]


def _automaton(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    """The same machine, with a dead end for each move that it lacks, accepts all the rest."""
    start, accepting, moves = constraint.automaton
    heads = dict(moves)
    states = {start, *accepting, *heads.values(), *(state for state, _ in heads)}
    dead = max(states) + 1
    spans = [builder.span(label) for label in constraint.arguments]
    if not spans:
        yield from [] if start in accepting else [[]]
        return
    labels = range(min(low for low, _ in spans), max(high for _, high in spans) + 1)
    if (labels.stop - labels.start) * len(states) > _MOST_MOVES:
        raise ReachError("an automaton's labels range too widely for it to be negated")
    states.add(dead)
    every = tuple(((at, label), heads.get((at, label), dead)) for at in states for label in labels)
    yield [
        Constraint(
            "automaton",
            constraint.arguments,
            Automaton(start, frozenset(states - accepting), every),
        )
    ]


def _inverse(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    size = constraint.direct_size
    direct, back = constraint.arguments[:size], constraint.arguments[size:]
    for place, image in enumerate(direct):
        yield [at_most(image, -1)]
        yield [at_least(image, len(back))]
        for value, returned in enumerate(back):
            yield [equal(image, value), unequal(returned, place)]


def _cycles(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    """A node is not entered and left once, or some nodes make a cycle that misses the others."""
    arcs = list(zip(constraint.arcs, constraint.arguments, strict=True))
    nodes = sorted({node for ends in constraint.arcs for node in ends})
    depot = 0 if constraint.kind == "routes" else None
    leaving, entering = defaultdict(list), defaultdict(list)
    for (tail, head), taken in arcs:
        leaving[tail].append(taken)
        entering[head].append(taken)
    for node in (node for node in nodes if node != depot):
        yield [unequal(total(leaving[node]), 1)]
        yield [unequal(total(entering[node]), 1)]

    inside = {node: builder.variable() for node in nodes}
    moves = [(inside[tail], inside[head], taken) for (tail, head), taken in arcs if tail != head]
    closed = [Constraint("bool_and", [head], when=[tail, taken]) for tail, head, taken in moves]
    closed += _some_move(builder, [[tail, taken] for tail, _, taken in moves])
    if depot is None:
        closed += _some_move(builder, [[negated(tail), taken] for tail, _, taken in moves])
    elif depot in inside:
        closed.append(equal(inside[depot]))
    yield closed


def _some_move(builder: Builder, moves: list[list[Sum]]) -> Case:
    """That all the literals of some one of these are true."""
    picks = [builder.variable() for _ in moves]
    each = [
        Constraint("bool_and", own, when=[pick]) for own, pick in zip(moves, picks, strict=True)
    ]
    return [*each, Constraint("bool_or", picks)]


def _reservoir(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    events = scheduling.events(constraint)
    for now, _, _ in events:
        shares = []
        for time, change, active in events:
            is_past = builder.truth_of(minus(now, time), at_least(Sum(), 0).domain)
            counts = builder.truth_of(total([is_past, active]), ((2, 2),))
            shares.append(_share(builder, change, counts))
        yield [among(total(shares), complement((constraint.levels,)))]


def _share(builder: Builder, amount: Sum, counts: Sum) -> Sum:
    """A new variable that is the amount if the literal is true, and else 0."""
    least, most = builder.span(amount)
    share = builder.variable(((min(least, 0), max(most, 0)),))
    builder.add([equal(minus(share, amount))], counts)
    builder.add([equal(share)], negated(counts))
    return share


def _interval(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    start, size, end = constraint.arguments
    yield [at_most(size, -1)]
    yield [unequal(minus(total([start, size]), end))]


def overlapping(one: Span, other: Span) -> Case:
    """That both intervals are present, and that each ends after the other starts."""
    return [
        equal(total([one.absent, other.absent])),
        at_least(minus(one.end, other.start), 1),
        at_least(minus(other.end, one.start), 1),
    ]


def _no_overlap(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    spans = [span for span, _ in scheduling.tasks(constraint)]
    return (overlapping(*pair) for pair in combinations(spans, 2))


def _no_overlap_2d(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    for (x, y), (other_x, other_y) in combinations(scheduling.boxes(constraint), 2):
        yield [*overlapping(x, other_x), *overlapping(y, other_y)]


def _cumulative(builder: Builder, constraint: Constraint) -> Iterator[Case]:
    """Some tasks are under way at one time, and need too much. No demand is negative."""
    tasks = scheduling.tasks(constraint)
    starts = [end for span, _ in tasks for end in builder.span(span.start)]
    now = builder.variable(((min(starts, default=0), max(starts, default=0)),))
    case, shares = list[Constraint](), []
    for (start, end, absent), demand in tasks:
        counts = builder.variable()
        under_way = [equal(absent), at_least(minus(now, start), 0), at_least(minus(end, now), 1)]
        case += (enforced(condition, counts) for condition in under_way)
        shares.append(_share(builder, demand, counts))
    yield [*case, at_least(minus(total(shares), constraint.arguments[0]), 1)]


_FAILURES: dict[str, Callable[[Builder, Constraint], Iterator[Case]]] = {
    **dict.fromkeys(("bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor"), _counted),
    **dict.fromkeys(FUNCTIONS, _function),
    "linear": _linear,
    "all_diff": _all_different,
    "element": _element,
    "table": _table,
    "automaton": _automaton,
    "inverse": _inverse,
    "circuit": _cycles,
    "routes": _cycles,
    "reservoir": _reservoir,
    "interval": _interval,
    "no_overlap": _no_overlap,
    "no_overlap_2d": _no_overlap_2d,
    "cumulative": _cumulative,
}
