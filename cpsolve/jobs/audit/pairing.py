"""Which decisions of two models are the same: by name, by what their scripts read, or by shape."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, quoted
from cpsolve.derive.logic.findings import Pair, Shared
from cpsolve.jobs.audit import partners
from cpsolve.jobs.audit.partners import Family
from cpsolve.models import families
from cpsolve.models.bare import Bare
from cpsolve.models.data import Sum, single
from cpsolve.models.determined import determined, is_equation

_MOST_TRIED = 24  # pairings
_MOST_NAMED = 5


class Pairings(NamedTuple):
    """The ways to compare two models. A conviction must hold in all that are `possible`."""

    possible: Sequence[Sequence[Pair]]  # the likeliest first
    sure: Sequence[Pair]  # which all of them have
    are_all: bool = True  # or there are more
    lacking: str = ""  # the old model's decisions that have no partner, in words


def as_given(pairs: Sequence[Pair]) -> Pairings:
    """Just these, which a user has picked."""
    return Pairings([pairs], pairs)


def paired(
    old: Bare, new: Bare, over: Sequence[str] = (), given: Mapping[str, str] = {}
) -> Pairings:
    """`over` picks the old model's decisions by patterns, and `given` names some partners."""
    _refuse_duplicates(old, new, over)
    pairer = _Pairer(old, new, over)
    found = _paired_by(pairer, bool(over), given)
    if found.lacking and pairer.regroup():
        regrouped = _paired_by(pairer, bool(over), given)
        return found if regrouped.lacking else regrouped
    return found


def _paired_by(pairer: "_Pairer", are_picked: bool, given: Mapping[str, str]) -> Pairings:
    slots = pairer.slots(given)
    tried = list(islice(_distinct(slots), _MOST_TRIED + 1))
    sure = [own[0] for own in slots if len(own) == 1 and not own[0].is_guess]
    possible, are_all = tried[:_MOST_TRIED] or [sure], len(tried) <= _MOST_TRIED
    lacking = pairer.lacking(possible[0])
    if are_picked and lacking:
        raise InputError(f"the new model has no variable for {lacking}; name one with --pair")
    if not are_picked:
        sure, *possible = (
            _without_helpers(pairer.old, pairer.new, own) for own in (sure, *possible)
        )
    return Pairings(possible, sure, are_all, lacking)


class _Pairer:
    """Finds the old model's decisions, and the options for each family of them."""

    def __init__(self, old: Bare, new: Bare, over: Sequence[str]) -> None:
        self.old, self.new = old, new
        self.same = _same_names(old, new)
        self.ours, self.theirs = partners.by_names(old), partners.by_names(new)
        self.their_reads, reads = partners.by_reads(new), partners.by_reads(old)
        earning = _earning(old)
        is_an_edit = self.same.keys() >= {variable for variable, _ in old.named} and bool(self.same)
        tells_more = any(not earning.issuperset(own.variables) for own in reads)
        # Between two authors, a name that is not reported may mean anything.
        self.goes_by_reads = not over and tells_more and not is_an_edit
        if over:
            wanted = set(families.matching(over, old.named))
            self.ours = [
                own for own in (_within(each, wanted) for each in self.ours) if own.variables
            ]
        self.decisions = reads if self.goes_by_reads else self.ours

    def regroup(self) -> bool:
        """Take what the old script reads one by one as the families that it is. True if any is."""
        read = {variable for own in self.decisions for variable in own.variables}
        whole = [own for own in self.ours if read.issuperset(own.variables)]
        covered = {variable for own in whole for variable in own.variables}
        others = [own for own in self.decisions if not covered.issuperset(own.variables)]
        is_new = len(whole) + len(others) < len(self.decisions)
        self.decisions = [*whole, *others]
        return is_new

    def slots(self, given: Mapping[str, str]) -> list[list[Pair]]:
        """For each family that has any, its options."""
        slots = [self._given(ours, theirs) for ours, theirs in given.items()]
        used = {v for own in slots for v in _variables(own[0].shared, "old")}
        left = [own for own in self.decisions if used.isdisjoint(own.variables)]
        told = [(own, self._by_label(own) or self._by_name(own)) for own in left]
        slots += (options for _, options in told if options)
        taken = {v for own in slots for v in _variables(own[0].shared, "new")}
        known = determined(
            self.old.model.data, (v for own in slots for v in _variables(own[0].shared, "old"))
        )
        untold = [own for own, options in told if not options]
        if not self.goes_by_reads:  # a helper needs no partner, and to guess one could only mislead
            untold = self._free(
                [own for own in untold if not known.issuperset(own.variables)], known
            )
        return slots + list(filter(None, (self._guesses(own, taken) for own in untold)))

    def lacking(self, pairs: Sequence[Pair]) -> str:
        """The decisions that have no partner, and that those with one do not settle."""
        held = (v for pair in pairs for v in _variables(pair.shared, "old"))
        known = determined(self.old.model.data, held) | _pushed(self.old)
        spare = [own.name for own in self.decisions if not known.issuperset(own.variables)]
        if not pairs:
            return some([own.name for own in self.decisions]) or "variables, which have no names,"
        return some(spare)

    def _free(self, candidates: list[Family], known: set[int]) -> list[Family]:
        """Those that earlier ones do not settle."""
        free, pushed = [], _pushed(self.old)
        for own in candidates:
            if not (known | pushed).issuperset(own.variables):
                free.append(own)
                known = determined(self.old.model.data, {*known, *own.variables})
        return free

    def _given(self, ours: str, theirs: str) -> list[Pair]:
        one = _called(ours, [*self.ours, *partners.by_reads(self.old)], "old")
        other = _called(theirs, [*self.theirs, *self.their_reads], "new")
        if not (options := self._options(one, other, "user")):
            sizes = f"{len(one.variables):,} variables and {len(other.variables):,}"
            raise InputError(
                f"{ours} and {theirs} cannot be paired: they have {sizes}, and the larger has "
                "no rows in which its model makes exactly one boolean true"
            )
        return options

    def _by_label(self, one: Family) -> list[Pair]:
        alike = [own for own in self.their_reads if one.label and own.label == one.label]
        same_label = [own for own in self.decisions if own.label == one.label]
        if len(alike) != 1 or len(same_label) != 1:
            return []
        return self._options(
            one, alike[0], "name" if alike[0].name == one.name else "read", is_told=True
        )

    def _by_name(self, one: Family) -> list[Pair]:
        data = self.old.model.data
        name = one.name if one.keys else families.family(data.names[one.variables[0]])
        if all(variable in self.same for variable in one.variables):
            theirs = [self.same[variable] for variable in one.variables]
            return self._options(
                one._replace(keys=()),
                Family(name or one.name, theirs, one.shape),
                "name",
                is_told=True,
            )
        for other in [*self.theirs, *self.their_reads]:
            if other.name in (name, one.name) and (
                options := self._options(one, other, "name", is_told=True)
            ):
                return options
        shared = [
            Shared(data.names[v], single(v), single(self.same[v]))
            for v in one.variables
            if v in self.same
        ]
        return (
            [Pair(one.name, one.name, "name", shared, "where both have the index")]
            if shared
            else []
        )

    def _guesses(self, one: Family, taken: set[int]) -> list[Pair]:
        """By the order in which the scripts read them, and failing that by their shape."""
        reads = [own for own in self.their_reads if taken.isdisjoint(own.variables)]
        order = [own.name for own in self.decisions]
        reads.sort(key=lambda own: abs(self.their_reads.index(own) - order.index(one.name)))
        by_read = [
            pair
            for own in reads
            for pair in self._options(one, own, "read" if self.goes_by_reads else "shape")
        ]
        if by_read and self.goes_by_reads:
            return by_read
        others = (own for own in self.theirs if taken.isdisjoint(own.variables))
        by_shape = [pair for own in others for pair in self._options(one, own, "shape")] or by_read
        return [pair for pair in by_shape if self._has_like_domains(pair)] or by_shape

    def _options(self, one: Family, other: Family, by: Any, is_told: bool = False) -> list[Pair]:
        """If a name or a label has told of them, a square table is taken as it is written."""
        old, new = self.old.model.data, self.new.model.data
        found = list(partners.by_keys(old, new, one, other)) if is_told else []
        found = found or list(partners.ways(old, new, one, other))
        if is_told and found and "swapped" not in found[0].how:
            found = [own for own in found if "swapped" not in own.how]
        is_guess = not is_told and by != "user"
        return [Pair(one.name, other.name, by, shared, how, is_guess) for shared, how in found]

    def _has_like_domains(self, pair: Pair) -> bool:
        ours, theirs = self.old.model.data.domains, self.new.model.data.domains
        return bool(pair.how) or all(
            own.old.span(ours) == own.new.span(theirs) for own in pair.shared
        )


def some(names: Sequence[str]) -> str:
    """The first few of these."""
    return (
        listing([*names[:_MOST_NAMED], *(["others"] if len(names) > _MOST_NAMED else [])])
        if names
        else ""
    )


def _distinct(slots: Sequence[Sequence[Pair]]) -> Iterator[list[Pair]]:
    """An option for each slot, so that none of the new model's variables is used twice."""
    fixed = [own[0] for own in slots if len(own) == 1 and own[0].by in ("name", "user")]
    open_slots = [own for own in slots if not (len(own) == 1 and own[0].by in ("name", "user"))]

    def extended(chosen: list[Pair], taken: set[int]) -> Iterator[list[Pair]]:
        if len(chosen) == len(open_slots):
            yield [*fixed, *chosen]
            return
        for pair in open_slots[len(chosen)]:
            if taken.isdisjoint(own := _variables(pair.shared, "new")):
                yield from extended([*chosen, pair], taken | own)

    offered = {pair.new for own in open_slots for pair in own}
    return extended([], set()) if len(offered) >= len(open_slots) else iter(())


def _without_helpers(old: Bare, new: Bare, pairs: Sequence[Pair]) -> list[Pair]:
    """Less what only carries the objective, if one model defines it and the other just bounds it.

    A makespan is such. It is then compared as the objective. One in an equation is a decision.
    """
    earning = [_earning(model) - _in_equations(model) for model in (old, new)]
    suspects = [
        pair
        for pair in pairs
        if pair.by != "user"
        and earning[0] >= _variables(pair.shared, "old")
        and earning[1] >= _variables(pair.shared, "new")
    ]
    if not suspects:
        return list(pairs)
    others = [own for pair in pairs if pair not in suspects for own in pair.shared]
    ours, theirs = (
        determined(model.model.data, _variables(others, role))
        for model, role in ((old, "old"), (new, "new"))
    )
    return [
        pair
        for pair in pairs
        if pair not in suspects
        or (ours >= _variables(pair.shared, "old")) == (theirs >= _variables(pair.shared, "new"))
    ]


def _earning(model: Bare) -> set[int]:
    return {variable for _, variable in (model.model.data.objective or Sum()).terms}


def _in_equations(model: Bare) -> set[int]:
    equations = (own for own in model.model.data.constraints if is_equation(own) and not own.when)
    return {variable for own in equations for variable in own.variables}


def _pushed(model: Bare) -> set[int]:
    """Variables of the objective that other variables hold up, as a penalty or a makespan is."""
    earning, held, tangled = _earning(model), set[int](), set[int]()
    for constraint in model.model.data.constraints:
        own = earning.intersection(variables := constraint.variables)
        (held if len(own) == 1 and len(variables) > 1 else tangled).update(
            own if len(variables) > 1 else ()
        )
    return held - tangled


def _variables(shared: Sequence[Shared], role: str) -> set[int]:
    return {variable for own in shared for _, variable in getattr(own, role).terms}


def _within(family: Family, wanted: set[int]) -> Family:
    kept = [variable for variable in family.variables if variable in wanted]
    return family if len(kept) == len(family.variables) else Family(family.name, kept, (len(kept),))


def _called(name: str, candidates: Sequence[Family], role: str) -> Family:
    for own in candidates:
        if own.name == name:
            return own
    known = some(list(dict.fromkeys(own.name for own in candidates))) or "no named variables"
    raise InputError(f"the {role} model has no family {quoted(name)}; it has {known}")


def _same_names(old: Bare, new: Bare) -> dict[int, int]:
    """The new model's variable for each of the old that has the very same name."""
    ours, theirs = _names(old, new), _names(new, old)
    return {index: theirs[name] for name, index in ours.items() if name in theirs}


def _names(model: Bare, other: Bare) -> dict[str, int]:
    """Each variable by the name that the other model would know it by. An export changes them."""
    if model.remarks.exported:
        return {name: index for index, name in model.remarks.exported.items()}
    data = model.model.data
    if other.remarks.exported:
        names = families.for_export(map(data.variable_name, range(len(data.names))))
        return {name: index for index, name in enumerate(names)}
    return {name: index for index, name in model.named if not _is_numbered(name, model)}


def _is_numbered(name: str, model: Bare) -> bool:
    """Whether its author gave no name of its own: CPMpy made one up, or several share one."""
    return bool(re.fullmatch(r"[BI]V\d+|.*#\d+", name)) and bool(model.remarks.reads)


def _refuse_duplicates(old: Bare, new: Bare, patterns: Sequence[str]) -> None:
    """Unless its script tells its decisions by reading them."""
    for model, role in ((old, "old"), (new, "new")):
        for name in () if model.remarks.reads and not patterns else model.remarks.duplicates:
            if not patterns or families.picks(patterns, name):
                raise InputError(
                    f"the {role} model has several variables named {quoted(name)}; "
                    "name them apart, or pick other decisions with --over"
                )
