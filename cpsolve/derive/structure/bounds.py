"""Bounds that are far too loose: a horizon, a unit of time, and a big M."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd

from typing_extensions import override

from cpsolve.core.text import plural
from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import NormalForm, sides
from cpsolve.derive.structure.refutation import FAR, refuted
from cpsolve.derive.structure.rows import SAID_BY_ROWS, Row, Rows, as_sum
from cpsolve.models import scheduling
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_most, enforced, equal, minus
from cpsolve.models.data import Constraint, Sum, single
from cpsolve.models.evaluate import MEANINGS

_LOOSE_HORIZON, _LOOSE_M = 4, 10  # times what is needed
_LEAST_M, _MOST_SWITCHES = 100, 4


@dataclass(frozen=True, eq=False)
class Horizon(Finding):
    """Times that are only pushed later, each by a bounded amount, and are best when early.

    With all else fixed, they can each be as early as the others allow. Then each is at the end of
    a chain of pushes, and so within their sum, and a multiple of any factor that they all share.
    """

    kind, keeps = "bounds", "optimum"

    pushes: Mapping[int, int]  # for each time, the most by which another must be later
    release: int  # no time must be later than this by itself
    unit: int
    is_loose: bool  # its declared bounds are far past the horizon
    said_by: Sequence[int]

    @property
    def horizon(self) -> int:
        """The latest that any time need be."""
        return self.release + sum(self.pushes.values())

    @property
    @override
    def sources(self) -> list[int]:
        return list(self.said_by)

    @property
    @override
    def usually_helps(self) -> bool:
        return self.is_loose

    @property
    @override
    def moves(self) -> set[int]:
        return set(self.pushes)

    @override
    def holds(self, model: Rows) -> bool:
        data, times = model.data, self.pushes
        gain = model.plain(data.objective or Sum()).times(data.sense)
        if data.objective is None or any(weight > 0 and v in times for weight, v in gain.terms):
            return False
        for variable, domain in enumerate(data.domains):
            if len(domain) > 1 and self._mentions(model, single(variable)):
                return False
        starts = [model.bounds[time][0] for time in times]
        return (
            min(times.values()) >= 0
            and not any(model.is_boolean[time] for time in times)
            and all(start <= self.release and not start % self.unit for start in starts)
            and all(self._allows_row(model, row) for row in model.rows)
            and all(self._allows(model, constraint) for constraint in data.constraints)
        )

    @override
    def text(self, model: Rows) -> str:
        claims = []
        if self.is_loose:
            declared = max(model.bounds[time][1] for time in self.pushes)
            claims.append(f"none need pass {self.horizon:,} (their bounds allow {declared:,})")
        if self.unit > 1:
            claims.append(f"each can be a multiple of {self.unit:,}")
        return f"of these {len(self.pushes):,} times, {' and '.join(claims)}"

    @override
    def add_to(self, builder: Builder) -> None:
        for time in map(single, self.pushes):
            builder.add([at_most(time, self.horizon)])
            if self.unit > 1:
                ends = builder.span(time)[0] // self.unit, self.horizon // self.unit
                units = builder.variable((ends,))
                builder.add([equal(minus(time, units.times(self.unit)))])

    @override
    def code(self, writer: Writer) -> list[str]:
        model, time, times = writer.model, writer.fresh("moment"), list(map(single, self.pushes))
        lines = [
            f"for {time} in {writer.sums(times)}:",
            f"    {model}.add({time} <= {self.horizon})",
        ]
        if self.unit > 1:
            earliest = min(each.span(writer.domains)[0] for each in times) // self.unit
            units = f'{model}.new_int_var({earliest}, {self.horizon // self.unit}, "")'
            lines.append(f"    {model}.add({time} == {self.unit} * {units})")
        return lines

    def _mentions(self, model: Rows, quantity: Sum) -> bool:
        return any(variable in self.pushes for _, variable in model.plain(quantity).terms)

    def _allows_row(self, model: Rows, row: Row) -> bool:
        """Whether a row on times only compares two, or bounds one, and pushes no more than said."""
        own = sorted(term for term in row.terms if term[1] in self.pushes)
        others = [term for term in row.terms if term[1] not in self.pushes]
        if not own:
            return True
        if [weight for weight, _ in own] not in ([-1], [1], [-1, 1]):
            return False
        if len(others) > _MOST_SWITCHES or not all(model.is_boolean[v] for _, v in others):
            return False
        plus, less = (dict(own).get(sign) for sign in (1, -1))
        # The row is plus − less + rest, where each way to set its booleans gives one rest.
        rests = set(map(sum, product(*((0, weight) for weight, _ in others))))
        return all(
            self._allows_push(model, plus, less, rest - high)
            and self._allows_push(model, less, plus, low - rest)
            for (low, high), rest in product(row.domain, rests)
        )

    def _allows_push(self, model: Rows, first: int | None, second: int | None, size: int) -> bool:
        """Whether `first + size ≤ second` is within what was said. None stands for the time 0."""
        if second is None:
            return True  # a deadline, which an earlier time meets too
        latest = 0 if first is None else min(model.bounds[first][1], self.horizon)
        can_bind = latest + size > model.bounds[second][0]
        most = self.release if first is None else self.pushes[first]
        return size <= most and not (can_bind and size % self.unit)

    def _allows(self, model: Rows, constraint: Constraint) -> bool:
        """Whether all that a constraint asks of the times is how some of its arguments compare."""
        if constraint.kind in SAID_BY_ROWS:
            return True
        compared = _compared(model, constraint)
        with_times = [each for each in constraint.arguments if self._mentions(model, each)]
        if not with_times:
            return constraint.kind in MEANINGS
        ends = [(each.variable if each.terms else None, at) for each, at in compared]
        if len([time for time, _ in ends if time in self.pushes]) != len(with_times):
            return False
        if any(own.terms and own.variable not in self.pushes for own, _ in compared):
            return False
        earliest = min(offset for _, offset in ends)
        return all(
            offset - earliest <= (self.release if time is None else self.pushes[time])
            and not offset % self.unit
            for time, offset in ends
        )


@dataclass(frozen=True, eq=False)
class LooseM(Finding):
    """Rows whose big M is many times what it takes to switch them off."""

    kind = "bounds"

    # Each with its literal, and the bound on the rest of it that holds when that is true.
    switched: Sequence[tuple[Row, Literal, Sum, int]]
    given: int  # the largest M
    needed: int

    @property
    @override
    def usually_helps(self) -> bool:
        return False  # CP-SAT's presolve tightens it too

    @override
    def rows(self) -> list[Row]:
        return [row for row, *_ in self.switched]

    @override
    def holds(self, model: Rows) -> bool:
        return all(
            refuted(model, [row], [(rest, limit + 1, FAR)], [literal])
            for row, literal, rest, limit in self.switched
        )

    @override
    def text(self, model: Rows) -> str:
        count = plural(len(self.sources), "constraint")
        return f"in {count} a big M is up to {self.given:,}, where {self.needed:,} is enough"

    @override
    def add_to(self, builder: Builder) -> None:
        builder.add(self._enforced())

    @override
    def code(self, writer: Writer) -> list[str]:
        return list(map(writer.constraint, self._enforced()))

    def _enforced(self) -> Iterator[Constraint]:
        for _, literal, rest, limit in self.switched:
            yield enforced(at_most(rest, limit), as_sum(literal))


def find(form: NormalForm) -> Iterator[Horizon | LooseM]:
    """A horizon for each set of times that push each other, and then the loose big Ms."""
    pushes = [
        (first[0][1], second[0][1], gap.size, gap.row.source)
        for (first, second), gaps in form.gaps.items()
        for gap in gaps
        if len(first) == 1
    ]
    for (first, second), holes in form.holes.items():
        for _, low, high, row in holes if len(first) == 1 else ():
            one, other = first[0][1], second[0][1]
            pushes += [(one, other, 1 - low, row.source), (other, one, high + 1, row.source)]
    releases: dict[int, int] = {}
    for source, constraint in enumerate(form.data.constraints):
        ends = [(own.variable, offset) for own, offset in _compared(form, constraint)]
        times = [(time, offset) for time, offset in ends if time is not None]
        earliest = min((offset for _, offset in ends), default=0)
        pushes += ((time, times[0][0], offset - earliest, source) for time, offset in times)
        fixed = [offset - earliest for time, offset in ends if time is None]
        if fixed and times:
            releases[times[0][0]] = max(releases.get(times[0][0], 0), *fixed)
    parts = list(cover.components((first, second) for first, second, *_ in pushes))
    place = {time: at for at, part in enumerate(parts) for time in part}
    by_part = defaultdict(list)
    for push in pushes:
        by_part[place[push[0]]].append(push)
    for at, own in by_part.items():
        if len(parts[at]) >= cover.FEWEST and (horizon := _horizon(form, own, releases)):
            yield horizon
    if loose := _loose_ms(form):
        yield loose


def _compared(model: Rows, constraint: Constraint) -> list[tuple[Sum, int]]:
    """The arguments of which only the order matters, each as its terms and its constant."""
    if constraint.kind in SAID_BY_ROWS:
        return []
    spans = scheduling.spans(constraint)
    ends = [end for span in spans for end in (span.start, span.end)]
    plain = map(model.plain, constraint.arguments if constraint.kind == "lin_max" else ends)
    return [(Sum(terms), constant) for terms, constant in plain]


def _horizon(
    form: NormalForm, pushes: Sequence[tuple[int, int, int, int]], releases: Mapping[int, int]
) -> Horizon | None:
    times = {time for push in pushes for time in push[:2]}
    most = dict.fromkeys(sorted(times), 0)
    for first, _, size, _ in pushes:
        most[first] = max(most[first], size)
    release = max(0, *(max(form.bounds[time][0], releases.get(time, 0)) for time in times))
    unit = gcd(*(size for _, _, size, _ in pushes), *(form.bounds[time][0] for time in times))
    horizon = release + sum(most.values())
    is_loose = (
        horizon > 0 and min(form.bounds[time][1] for time in times) > _LOOSE_HORIZON * horizon
    )
    sources = sorted({source for *_, source in pushes})
    found = Horizon(most, release, max(unit, 1), is_loose, sources)
    return found if is_loose or unit > 1 else None


def _loose_ms(form: NormalForm) -> LooseM | None:
    switched, given, needed = [], 0, 0
    for row in form.rows:
        large = [v for weight, v in row.terms if abs(weight) >= _LEAST_M and form.is_boolean[v]]
        if len(large) != 1 or len(row.terms) < 2 or len(row.domain) != 1 or row.when:
            continue
        for terms, limit in sides(row):
            [weight] = [weight for weight, variable in terms if variable == large[0]]
            rest = Sum(tuple([term for term in terms if term[1] != large[0]]))
            limit -= max(weight, 0)  # on the rest, when its switch is on
            if 0 < _LOOSE_M * (excess := form.span(rest)[1] - limit) <= abs(weight):
                switched.append((row, large[0] if weight > 0 else ~large[0], rest, limit))
                given, needed = max(given, abs(weight)), max(needed, excess)
    return LooseM(switched, given, needed) if switched else None
