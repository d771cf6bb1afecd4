"""A model in which tasks follow one another in time, on a machine or along a tour."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import permutations

from cpsolve.derive.dp.schemes.clock import Clock
from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.orders import Orders
from cpsolve.derive.dp.schemes.plain import Plain
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS
from cpsolve.derive.dp.schemes.tasks import HOME, Arcs, Tasks
from cpsolve.derive.structure import NormalForm, circuit, cover, order
from cpsolve.derive.structure.normal import Point, difference
from cpsolve.derive.structure.refutation import refuted
from cpsolve.derive.structure.rows import as_sum, variable_of
from cpsolve.derive.structure.separations import Separations, Spot
from cpsolve.models import scheduling
from cpsolve.models.data import Constraint, Sum


def read(plain: Plain, normal_form: Callable[[], NormalForm]) -> Orders:
    """A tour with a time at each stop, or else one machine. It is only for an optimum."""
    if plain.is_exact or plain.numbers < FEWEST_THINGS:
        raise MisfitError
    form = normal_form()
    if not all(row.domain for row in form.rows):
        raise MisfitError
    for make in (_tour, _stated_machine, _found_machine):
        with suppress(MisfitError):
            tasks = make(plain, form)
            tasks.sort_rows()
            return Clock(tasks).orders
    raise MisfitError


def _tour(plain: Plain, form: NormalForm) -> Tasks:
    arcs, said = _arcs(form)
    nodes = sorted({node for ends in arcs for node in ends})
    ends_of = {(arc,): ends for ends, arc in arcs.items()}
    # A stop's time is the variable that arcs into it push, and with which arcs out of it push.
    pushed, pushing = defaultdict[int, Counter[Point]](Counter), defaultdict(set)
    for (first, second), gaps in form.gaps.items():
        for tail, head in (ends_of[gap.guard] for gap in gaps if gap.guard in ends_of):
            pushed[head][second] += 1
            pushing[tail].add(first)
    times = {
        node: max(own, key=lambda at: (at in pushing[node], own[at]))
        for node, own in pushed.items()
    }
    homes = [node for node in nodes if node not in times]
    homes = homes or [node for node in nodes if times[node] not in pushing[node]][:1]
    if len(homes) != 1:
        raise MisfitError
    nodes.remove(homes[0])
    item = {homes[0]: HOME} | {node: at for at, node in enumerate(nodes)}
    tasks = Tasks(plain, form, [Sum(times[node]) for node in nodes], said)
    tasks.take_arcs({(item[tail], item[head]): arc for (tail, head), arc in arcs.items()})
    return tasks


def _arcs(form: NormalForm) -> tuple[Arcs, list[Constraint]]:
    """Those of one tour through every node, each with a boolean of its own; and what says so."""
    said = [own for own in form.data.constraints if own.kind == "circuit" and not own.when][:1]
    tours = (own for own in circuit.find(form) if own.is_one_tour and own.holds(form))
    if said:
        taken = list(zip(said[0].arcs, map(form.plain, said[0].arguments), strict=True))
    elif found := next(tours, None):
        taken = [(ends, as_sum(arc)) for ends, arc in found.arcs.items()]
        said = [form.data.constraints[source] for source in found.sources]
    else:
        raise MisfitError
    arcs = {ends: ~v if arc.constant else v for ends, arc in taken for _, v in arc.terms}
    possible = [ends for ends, arc in taken if arc != Sum()]
    has_loops = any(tail == head for tail, head in possible)
    if has_loops or len(set(map(variable_of, arcs.values()))) < len(possible):
        raise MisfitError
    return arcs, said


def _stated_machine(plain: Plain, form: NormalForm) -> Tasks:
    said = [own for own in form.data.constraints if own.kind == "no_overlap" and not own.when]
    spans = scheduling.spans(said[0]) if len(said) == 1 else []
    lengths = [form.plain(span.length) for span in spans]
    is_optional = any(form.plain(span.absent) != Sum() for span in spans)
    if is_optional or any(own.terms or own.constant <= 0 for own in lengths):
        raise MisfitError
    tasks = Tasks(plain, form, [form.plain(span.start) for span in spans], said)
    tasks.gap[:] = [[length.constant] for length in lengths]
    return tasks


def _found_machine(plain: Plain, form: NormalForm) -> Tasks:
    separations = Separations(form)
    near = cover.neighbours(separations.on_a_line)
    spots = {spot for pair in separations.by_choice for spot in pair}
    if not spots or any(spot.present is not None for spot in spots):
        raise MisfitError
    # A task with a fixed side of all the others has no choice to show, but unlike a makespan,
    # something follows it.
    followed = {first for first, _ in form.gaps}
    spots |= {spot for spot in near if spots <= near[spot] and spot.point in followed}
    points = sorted({spot.point for spot in spots})
    tasks = Tasks(plain, form, list(map(Sum, points)), [])
    for (i, one), (j, other) in permutations(enumerate(points), 2):
        if (apart := separations.between(Spot(one), Spot(other))) is None:
            raise MisfitError
        ahead, behind = (apart.sizes.get(way, 2 * FAR) for way in ((one, other), (other, one)))
        if not refuted(form, apart.rows, [(difference(other, one), 1 - behind, ahead - 1)]):
            raise MisfitError
        tasks.said += (form.data.constraints[row.source] for row in apart.rows[:1])
        if ahead < FAR >> 8:
            tasks.gap[i, j] = ahead
        elif (one, other) in apart.sizes:
            raise MisfitError
        else:
            tasks.placing.needs[i] |= 1 << j
    for found in order.find(form):
        if found.is_weighed and found.holds(form):
            tasks.take_order(found)
    return tasks
