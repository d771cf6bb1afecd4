"""Why a model has no solution. Each step gives its findings, so that a stop loses none."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path

from cpsolve.core.errors import InputError
from cpsolve.core.exact import ratio
from cpsolve.core.reach import require
from cpsolve.core.text import plural, quoted
from cpsolve.derive.logic import adjustments, bounds, oracle, repairs
from cpsolve.derive.logic.conflicts import LostSolutionError, Pool, Witness, minimal, shrinking
from cpsolve.derive.logic.findings import Asked, Bound, Cited, Findings
from cpsolve.derive.logic.sums import dual_proof
from cpsolve.models import evaluate, families, wording
from cpsolve.models.constraints import at_least, equal
from cpsolve.models.data import Constraint, ModelData, Origin, Sum, single
from cpsolve.models.linearise import whole_objective

_MOST_LINES_TRIED = 12


def why(
    data: ModelData,
    asked: Asked,
    shown: Sequence[int],
    is_wary: bool = False,
    declared: Mapping[int, Origin] = {},
) -> Iterator[Findings]:
    """Ever fuller findings, up to one with nothing `doing`. `shown` variables give values.

    `declared` has the line that made each variable.
    """
    require(evaluate.unchecked(data))
    with oracle.inquiring(is_wary):
        yield from Inquiry(data, asked).findings(shown, declared)


class Inquiry:
    """One model's constraints, which may be dropped, beside what is asked, which may not."""

    def __init__(self, data: ModelData, asked: Asked) -> None:
        self.data, self.asked, self.found = data, asked, Findings()
        self.in_proto = len(data.constraints) - data.implicit
        self.pool = Pool(data.domains, _one_by_one(data))
        self.members = list(range(len(self.pool.constraints)))
        givens = (equal(self._sum(key), value) for key, value in asked.given)
        self.givens = [self.pool.add(each._replace(name="the given values")) for each in givens]
        self.fixed = list(self.givens)
        self.needed: list[int] = []  # of those, the ones that take part in the conflict

    def findings(self, shown: Sequence[int], declared: Mapping[int, Origin]) -> Iterator[Findings]:
        """Every step of the inquiry."""
        kept = self._kept(declared)
        yield self.found
        if self.asked.better:
            self._ask_for_better()
        conflict = yield from self.conflict()
        if conflict is None:
            values = self.pool.solution([*self.members, *self.fixed])
            if values is None:
                raise LostSolutionError
            named = {self.data.variable_name(index): values[index] for index in shown}
            self.found = self.found._replace(values=named, confirmed_by="solution")
            if self.asked.redundant:
                yield from self._redundant()
            yield self.found._replace(doing="", verdict="feasible")
            return
        yield self._now("seeing which bounds take part")
        yield self._now("looking for the smallest repair", bounds=self.bounds(conflict))
        yield from self._repairs(conflict, *kept, declared)

    def _repairs(
        self,
        conflict: list[int],
        rows: set[int],
        variables: set[int],
        declared: Mapping[int, Origin],
    ) -> Iterator[Findings]:
        """What to drop, and what numbers to change, apart from these constraints and variables."""
        members, suspects = (
            [number for number in own if number not in rows] for own in (self.members, conflict)
        )
        repair, is_proved = repairs.smallest_repair(
            self.pool, members, [*self.fixed, *rows], suspects
        )
        cited = None if repair is None else self.cited(repair)
        yield self._now("looking for numbers to change", repair=cited, repair_is_proved=is_proved)
        asked = self.data._replace(constraints=self.pool.listed([*self.members, *self.fixed]))
        others = set(range(len(asked.domains))) - variables
        changes, are_least = adjustments.least_changes(asked, members, others, declared)
        yield self._now("", adjustments=changes, are_least=are_least)

    def _kept(self, declared: Mapping[int, Origin]) -> tuple[set[int], set[int]]:
        """The constraints and the variables that a repair may not touch."""
        rows, variables = set[int](), set[int]()
        for word in self.asked.keep:
            constraints = enumerate(self.pool.listed(self.members))
            own_rows = {at for at, own in constraints if _is_meant(word, own.name, own.origin)}
            names = enumerate(self.data.names)
            own_variables = {at for at, name in names if _is_meant(word, name, declared.get(at))}
            if not (own_rows or own_variables):
                raise InputError(
                    f"there is nothing to keep at {quoted(word)}; give FILE:LINE, or the name of "
                    "a constraint or a variable"
                )
            rows, variables = rows | own_rows, variables | own_variables
        return rows, variables

    def conflict(self) -> Generator[Findings, None, list[int] | None]:
        """Members of which none can be spared, or None if there is a solution."""
        pool = self.pool
        intervals = [
            number for number in self.members if pool.constraints[number].kind == "interval"
        ]
        plain = sorted(set(self.members) - set(intervals))
        fixed, witnesses = [*self.fixed, *intervals], dict[int, Witness]()
        members = yield from self._shrunk(plain, fixed, intervals, witnesses)
        if members is None:
            return None
        members, witnesses = self._on_fewer_lines(members, witnesses, plain, fixed)

        used = pool.used_by(members)
        spare = [number for number in intervals if number not in used]
        members = sorted([*members, *minimal(pool, spare, [*self.fixed, *members], witnesses)])
        others = [number for number in self.fixed if number not in self.givens]
        self.needed = [*others, *self._needed_givens([*others, *members])]
        self._confirm(members)
        given = [pool.constraints[number] for number in self.needed if number in self.givens]
        self._learn(
            constraints=self.cited(members),
            intervals=self.cited(sorted(used - set(members))),
            minimal=all(number in witnesses for number in members),
            given=[wording.constraint(self.data, constraint) for constraint in given],
        )
        return members

    def _needed_givens(self, conflict: list[int]) -> list[int]:
        """Where a given value and a bound rule out the same, it is the value that takes part."""
        if not self.givens:
            return []
        domains = bounds.loosest(self.data, self.pool.listed([*conflict, *self.givens]))
        return minimal(Pool(domains, self.pool.constraints), self.givens, conflict, {})

    def bounds(self, conflict: list[int]) -> list[Bound]:
        """The declared bounds that take part in the conflict."""
        return bounds.taking_part(self.data, self.pool.listed([*conflict, *self.needed]))

    def cited(self, numbers: Sequence[int]) -> list[Cited]:
        """These constraints in their author's terms."""
        return [
            Cited.of(self.data, self.pool.constraints[at], at if at < self.in_proto else None)
            for at in sorted(numbers)
        ]

    def _now(self, doing: str, **known: object) -> Findings:
        self._learn(doing=doing, **known)
        return self.found

    def _learn(self, **known: object) -> None:
        self.found = self.found._replace(**known)  # type: ignore[arg-type]

    def _sum(self, key: str | Sum) -> Sum:
        if isinstance(key, Sum):
            return key
        return single(
            families.index_of(key, map(self.data.variable_name, range(len(self.data.names))))
        )

    def _ask_for_better(self) -> None:
        if not self.data.has_objective:
            raise InputError("the model has no objective, so no solution is better than another")
        goal = whole_objective(self.data)
        gain, constraints = (
            goal.times(self.data.sense),
            self.pool.listed([*self.members, *self.fixed]),
        )
        if (best := oracle.solution(self.data.domains, constraints, gain)) is not None:
            scale = f", times {self.data.denominator}" if self.data.denominator > 1 else ""
            better = at_least(gain, gain.value(best) + 1)._replace(
                name=f"a better objective{scale}"
            )
            self.fixed.append(self.pool.add(better))
            self._learn(optimum=ratio(goal.value(best), self.data.denominator))

    def _shrunk(
        self,
        members: list[int],
        fixed: list[int],
        intervals: list[int],
        witnesses: dict[int, Witness],
    ) -> Generator[Findings, None, list[int] | None]:
        """A minimal conflict among these members, or None. A solver's core is only a start."""
        core = self.pool.core(members, fixed)
        if core is None and self.pool.solution([*members, *fixed]) is not None:
            return None
        at_once = max(len(members) // 2, 1) if core is None else 1
        smallest = members if core is None else core
        told = len(smallest)
        yield self._so_far([*smallest, *intervals])
        for fewer in shrinking(self.pool, smallest, fixed, witnesses, at_once):
            smallest = fewer
            if len(smallest) < 0.9 * told:
                told = len(smallest)
                yield self._so_far([*smallest, *intervals])
        return smallest

    def _so_far(self, conflict: list[int]) -> Findings:
        doing = f"looking for a smaller conflict than {plural(len(conflict), 'constraint')}"
        return self._now(doing, verdict="conflict", constraints=self.cited(conflict))

    def _on_fewer_lines(
        self, conflict: list[int], witnesses: dict[int, Witness], plain: list[int], fixed: list[int]
    ) -> tuple[list[int], dict[int, Witness]]:
        """People think in lines, so take a conflict on fewer of them, unless it is far larger."""
        constraints = self.pool.constraints

        def lines_of(numbers: list[int]) -> set[object]:
            return {constraints[number].origin for number in numbers}

        lines = lines_of(conflict)
        if not 2 <= len(lines) <= _MOST_LINES_TRIED:
            return conflict, witnesses
        for line in sorted(lines, key=str):
            others = lines_of(conflict) - {line}
            rest = [number for number in plain if constraints[number].origin in others]
            if len(others) < len(lines_of(conflict)) and (core := self.pool.core(rest, fixed)):
                own: dict[int, Witness] = {}
                other = minimal(self.pool, core, fixed, own)
                if len(other) * len(lines_of(other)) <= len(conflict) * len(lines_of(conflict)):
                    conflict, witnesses = other, own
        return conflict, witnesses

    def _confirm(self, conflict: list[int]) -> None:
        """That they cannot hold is so far one search's word. Find a proof, or ask another way."""
        constraints = self.pool.listed([*conflict, *self.needed])
        if (proof := dual_proof(self.data, constraints)) is not None:
            self._learn(confirmed_by="certificate", proof=proof)
        else:
            self._learn(confirmed_by=self.pool.confirm([*conflict, *self.needed]))

    def _redundant(self) -> Iterator[Findings]:
        spare: list[int] = []
        yield self._now("trying each constraint against the others")
        for number in repairs.redundant(self.pool, self.members, self.fixed):
            spare.append(number)
            doing = f"trying each constraint against the others; {len(spare):,} can go"
            yield self._now(doing, redundant=[*self.cited([number]), *self.found.redundant])


def _is_meant(word: str, name: str, origin: Origin | None) -> bool:
    """Whether a user's word picks this name, this line, or the line that called its function."""
    lines = (str(origin), origin.caller.partition("  ")[0]) if origin else ()
    is_there = any(Path(word).name == Path(line).name for line in lines if line)
    return is_there or (bool(name) and families.picks([word], name))


def _one_by_one(data: ModelData) -> Iterator[Constraint]:
    """The constraints in order, with one for each assumption, since any may be the culprit."""
    in_proto = len(data.constraints) - data.implicit
    yield from data.constraints[:in_proto]
    for constraint in data.constraints[in_proto:]:
        if constraint.kind == "bool_and":
            yield from (
                constraint._replace(arguments=[one], name="assumed") for one in constraint.arguments
            )
        else:
            yield constraint
