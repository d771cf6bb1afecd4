"""A model's structure in the field's words, from what it states and what it hides alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cpsolve.core.text import listing, more_such, plural
from cpsolve.derive import structure
from cpsolve.derive.structure import cover, separations
from cpsolve.derive.structure.all_different import AllDifferent
from cpsolve.derive.structure.circuit import Circuit
from cpsolve.derive.structure.equivalence import Equivalence
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.interchangeable import Interchangeable
from cpsolve.derive.structure.no_overlap import NoOverlap
from cpsolve.derive.structure.normal import NormalForm, Point
from cpsolve.derive.structure.order import Order
from cpsolve.derive.structure.packing import Packing
from cpsolve.derive.structure.rows import as_sum
from cpsolve.models import scheduling
from cpsolve.models.data import ModelData, Origin, Sum, total
from cpsolve.models.families import family
from cpsolve.models.overview import Box, Machine, Overview, Share, Task
from cpsolve.models.scheduling import Span


def overview_of(data: ModelData, declared: Mapping[int, Origin]) -> Overview:
    """`declared` has the line that made each variable, where that is known."""
    form = NormalForm(data)
    found = structure.findings(form)
    machines = [list(map(_span, own.tasks)) for own in found if isinstance(own, NoOverlap)]
    machines += (scheduling.spans(own) for own in data.constraints if own.kind == "no_overlap")
    resources = [scheduling.spans(own) for own in data.constraints if own.kind == "cumulative"]
    packings = [
        list(zip(map(_span, own.x.sides), map(_span, own.y.sides), strict=True))
        for own in found
        if isinstance(own, Packing)
    ]
    packings += (scheduling.boxes(own) for own in data.constraints if own.kind == "no_overlap_2d")
    if packings:  # then its lines and slices are no machines
        machines = resources = []

    shop = _Shop(form, machines, resources)
    titles = [
        *shop.titles(),
        *(f"a packing of {plural(len(own), 'rectangle')}" for own in packings),
    ]
    titles += _tours(data, found)
    titles = titles or list(_other_titles(found))[:1]
    return Overview(
        list(dict.fromkeys(titles)),
        list(_hidden(form, found)),
        shop.lanes(),
        [[Box(_name(data, x), x, y) for x, y in boxes] for boxes in packings],
        _shares(data, declared),
    )


class _Shop:
    """Tasks on machines, and the jobs into which their precedences chain them."""

    def __init__(
        self, form: NormalForm, machines: list[list[Span]], resources: list[list[Span]]
    ) -> None:
        self.form, self.machines, self.resources = form, machines, resources
        self.visits = defaultdict[Point, list[int]](list)  # the machines of each start
        for place, spans in enumerate([*machines, *resources]):
            for span in spans:
                self.visits[self._point(span)].append(place)
        self.precedences = [
            (first, second)
            for (first, second), gaps in form.gaps.items()
            if first in self.visits and second in self.visits
            if any(not gap.guard and gap.size > 0 for gap in gaps)
        ]
        self.jobs = sorted(
            cover.components([*self.precedences, *((at, at) for at in self.visits)]), key=min
        )

    def titles(self) -> Iterator[str]:
        machines, tasks = plural(len(self.machines), "machine"), plural(len(self.visits), "task")
        if self.resources:
            resources = plural(len(self.machines) + len(self.resources), "resource")
            yield f"a project: {tasks}, {resources}"
        elif self._is_job_shop():
            kind = "flow" if self._has_one_route() else "job"
            yield f"a {kind} shop: {machines}, {plural(len(self.jobs), 'job')}"
        elif self.machines:
            yield f"a schedule: {machines}, {tasks}"

    def lanes(self) -> list[Machine]:
        job_of = {point: number for number, job in enumerate(self.jobs) for point in job}
        if len(self.jobs) == 1:  # one colour would tell nothing apart
            job_of = {point: number for number, point in enumerate(self.visits)}
        return [
            Machine(
                f"{noun} {number}",
                [Task(_name(self.form.data, own), own, job_of[self._point(own)]) for own in spans],
            )
            for noun, lanes in (("machine", self.machines), ("resource", self.resources))
            for number, spans in enumerate(lanes)
        ]

    def _is_job_shop(self) -> bool:
        """Whether each task is on one machine, and in a chain of tasks."""
        is_chained = all(
            max(Counter(ends).values()) == 1 for ends in zip(*self.precedences, strict=True)
        )
        is_placed = all(len(own) == 1 for own in self.visits.values())
        return len(self.machines) > 1 and bool(self.precedences) and is_chained and is_placed

    def _has_one_route(self) -> bool:
        """Whether every job passes all the machines in the same order."""
        legs = {
            (self.visits[first][0], self.visits[second][0]) for first, second in self.precedences
        }
        is_by_all = len(self.precedences) == len(legs) * len(self.jobs)
        return len(legs) == len(self.machines) - 1 and is_by_all

    def _point(self, span: Span) -> Point:
        return self.form.plain(span.start).terms


def _span(task: separations.Task) -> Span:
    absent = Sum() if task.present is None else as_sum(~task.present)
    return Span(task.start, task.start.times(1, task.length), absent)


def _name(data: ModelData, span: Span) -> str:
    """That of its start, which is a variable or a one-hot row."""
    return data.variable_name(span.start.terms[0][1]) if span.start.terms else "fixed"


def _tours(data: ModelData, found: Sequence[Finding]) -> Iterator[str]:
    graphs = [(own.is_one_tour, [*own.arcs]) for own in found if isinstance(own, Circuit)]
    graphs += (
        (own.kind == "circuit", [*own.arcs])
        for own in data.constraints
        if own.kind in ("circuit", "routes")
    )
    for is_one_tour, arcs in graphs:
        nodes = len({node for arc in arcs for node in arc})
        if is_one_tour:
            yield f"a tour of {plural(nodes, 'node')}"
        else:
            yield f"tours from one depot through {plural(nodes - 1, 'stop')}"


def _other_titles(found: Sequence[Finding]) -> Iterator[str]:
    for finding in found:
        match finding:
            case Order(places=places):
                yield f"an order of {plural(len(places), 'item')}"
            case Equivalence(points=points, one_hots=one_hots):
                yield f"a grouping of {plural(len(points or one_hots), 'item')}"
            case Interchangeable(items=[first, *others]):
                groups = plural(len(first.nodes), "interchangeable group")
                yield f"a split of {plural(1 + len(others), 'item')} into at most {groups}"
    different = [finding for finding in found if isinstance(finding, AllDifferent)]
    if len(different) == 1:
        yield f"an assignment of different values to {plural(len(different[0].numbers), 'item')}"


def _hidden(form: NormalForm, found: Sequence[Finding]) -> Iterator[str]:
    """The first finding of each kind, with its lines."""
    by_kind = defaultdict(list)
    for finding in found:
        by_kind[finding.kind].append(finding)
    for first, *others in by_kind.values():
        origins = (form.data.constraints[source].origin for source in first.sources)
        lines = sorted({origin for origin in origins if origin})
        where = f" ({listing(map(str, lines))})" if 0 < len(lines) <= 4 else ""
        yield f"{first.text(form)}{where}{more_such(len(others))}"


def _shares(data: ModelData, declared: Mapping[int, Origin]) -> list[Share]:
    """The objective by where its variables come from, unless that is all one place."""
    objective = _spelt_out(data)
    terms = defaultdict(list)
    for weight, variable in sorted(objective.terms, key=lambda term: term[1]):
        if origin := declared.get(variable):
            terms[f"{origin}  {origin.text}"].append((weight, variable))
        else:
            terms[family(data.names[variable]) or "other variables"].append((weight, variable))
    shares = [Share(source, Sum(tuple(own))) for source, own in terms.items()]
    constant = [Share("a constant", Sum((), objective.constant))] if objective.constant else []
    return [*shares, *constant] if len(shares) > 1 else []


def _spelt_out(data: ModelData) -> Sum:
    """The objective; or if that is one variable, the sum that an equation makes it."""
    objective = data.objective or Sum()
    if len(objective.terms) != 1:
        return objective
    [(weight, variable)] = objective.terms
    for own in data.constraints:
        if own.kind == "linear" and not own.when and len(own.domain) == 1:
            quantity, [(low, high)] = own.arguments[0], own.domain
            sign = sum(a for a, v in quantity.terms if v == variable)
            if low == high and abs(sign) == 1:
                return total([objective, quantity.times(1, -low).times(-sign * weight)])
    return objective
