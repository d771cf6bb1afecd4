"""What two models have in common, so that only the rest need be searched."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, cast

from cpsolve.models.constraints import minus, renamed, with_renamed
from cpsolve.models.data import Constraint, Domain, ModelData, Sum
from cpsolve.models.determined import determined

_FEW = 2  # constraints that differ
_ROUNDS = 4  # of telling auxiliaries apart by those that are matched already
_UNORDERED = ("bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor", "all_diff")


class Twins(NamedTuple):
    """Variables of a target that can always take the values of some of a source's."""

    variables: Mapping[int, int]  # the source's, by the target's
    met: set[int]  # the target's constraints that then hold, since the source has them
    novel: Sequence[int]  # those that have no like in the source
    likely: Mapping[int, int]  # as `variables`, with those that only play the same part


def twins(
    source: ModelData, target: ModelData, decisions: Mapping[int, int], worths: tuple[Sum, Sum]
) -> Twins:
    """`decisions` are known to be the same.

    An auxiliary is a twin if it is defined alike, or if all around it is alike.
    """
    ours, past = set(map(form, source.constraints)), len(source.domains)

    def tried(matched: dict[int, int]) -> tuple[list[int], dict[int, int], list[int]]:
        names = [matched.get(variable, past + variable) for variable in range(len(target.domains))]
        forms = (form(with_renamed(own, names)) for own in target.constraints)
        return [place for place, own in enumerate(forms) if own not in ours], matched, names

    novel, matched, names = tried(_with_the_rest(source, target, decisions))
    if len(novel) > _FEW:  # then its auxiliaries may be in another order
        by_looks = tried(_by_looks(source, target, decisions))
        novel, matched, names = min((novel, matched, names), by_looks, key=lambda own: len(own[0]))
    mentions = defaultdict(list)
    for place, own in enumerate(target.constraints):
        for variable in own.variables:
            mentions[variable].append(place)

    unlike = {
        variable
        for variable, twin in matched.items()
        if not _includes(target.domains[variable], source.domains[twin])
    }
    unmet = {*novel, *(place for variable in unlike for place in mentions[variable])}
    repriced = {variable for _, variable in minus(renamed(worths[1], names), worths[0]).terms}
    waiting = [variable for variable, twin in matched.items() if twin in repriced]
    waiting += (variable for place in unmet for variable in target.constraints[place].variables)
    alike = [own for place, own in enumerate(target.constraints) if place not in unmet]
    settled = determined(target._replace(constraints=alike), decisions) if waiting else ()
    loose = set[int]()
    while waiting:  # an auxiliary beside what differs may need another value
        if (variable := waiting.pop()) not in settled and variable not in loose:
            loose.add(variable)
            for place in set(mentions[variable]) - unmet:
                unmet.add(place)
                waiting += target.constraints[place].variables
    kept = {variable: matched[variable] for variable in matched.keys() - unlike - loose}
    return Twins(kept, set(range(len(target.constraints))) - unmet, novel, matched)


def form(constraint: Constraint) -> Hashable:
    """What two constraints share if they differ only in their names and their terms' order."""
    arguments = [(frozenset(part.terms), part.constant) for part in constraint.arguments]
    ordered = (
        frozenset(Counter(arguments).items()) if constraint.kind in _UNORDERED else tuple(arguments)
    )
    constants = cast(Hashable, constraint.data)  # as all are but our own `conflicts`
    return constraint.kind, ordered, constants, frozenset(constraint.when)


def _by_looks(source: ModelData, target: ModelData, decisions: Mapping[int, int]) -> dict[int, int]:
    """A guess at each auxiliary's twin, by its constraints."""
    matched = dict(decisions)
    for is_last in [False] * _ROUNDS + [True]:
        if len(matched) == len(target.domains):
            break
        ours = _looks(source, {twin: twin for twin in matched.values()})
        for look, own in _looks(target, matched).items():
            if len(own) == len(ours.get(look, ())) and (is_last or len(own) == 1):
                matched |= zip(own, ours[look], strict=True)
    return _with_the_rest(source, target, matched)


def _with_the_rest(
    source: ModelData, target: ModelData, matched: Mapping[int, int]
) -> dict[int, int]:
    """Those that are left are matched in order, if each model has as many."""
    left = sorted(set(range(len(source.domains))).difference(matched.values()))
    spare = [variable for variable in range(len(target.domains)) if variable not in matched]
    return {**matched, **dict(zip(spare, left, strict=True) if len(spare) == len(left) else ())}


def _looks(data: ModelData, known: Mapping[int, int]) -> dict[Hashable, list[int]]:
    """The other variables, by their constraints, in which only the known ones have names."""
    looks: dict[int, list[int]] = {v: [] for v in range(len(data.domains)) if v not in known}
    for own in data.constraints:
        if unknown := [variable for variable in own.variables if variable in looks]:
            parts = [
                (sorted((a, known.get(v, -1)) for a, v in terms), constant)
                for terms, constant in (*own.when, *own.arguments)
            ]
            look = hash((own.kind, repr(parts), cast(Hashable, own.data)))
            for variable in unknown:
                looks[variable].append(look)
    alike = defaultdict[Hashable, list[int]](list)
    for variable, own_looks in looks.items():
        alike[data.domains[variable], tuple(sorted(own_looks))].append(variable)
    return alike


def _includes(outer: Domain, inner: Domain) -> bool:
    return outer == inner or all(
        any(a <= low and high <= b for a, b in outer) for low, high in inner
    )
