"""Which variables a model leaves no choice about, once some others have their values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cpsolve.models.constraints import complement, minus
from cpsolve.models.data import Constraint, ModelData, Sum, negated, total

_FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod", "element")  # with the target first


def determined(data: ModelData, given: Iterable[int]) -> set[int]:
    """The given variables, and those that are plainly functions of them."""
    known = {*given, *(v for v, own in enumerate(data.domains) if own[0][0] == own[-1][1])}
    rules = list(_rules(data))
    waiting, lacking = defaultdict(list), [len(inputs - known) for _, inputs in rules]
    for place, (_, inputs) in enumerate(rules):
        for variable in inputs - known:
            waiting[variable].append(place)
    ready = [place for place, count in enumerate(lacking) if count <= 1]
    while ready:
        outputs, inputs = rules[ready.pop()]
        for variable in (inputs - known) & outputs if len(inputs - known) == 1 else ():
            known.add(variable)
            for place in waiting[variable]:
                lacking[place] -= 1
                ready += [place] if lacking[place] == 1 else []
    return known


def _rules(data: ModelData) -> Iterator[tuple[set[int], set[int]]]:
    """Some variables, of which each is decided by all the others of the second set."""
    enforced = defaultdict[Sum, list[Constraint]](list)
    for own in data.constraints:
        if len(own.when) == 1 and own.kind == "linear":
            enforced[own.when[0]].append(own)
        elif own.when:
            continue
        elif own.kind in _FUNCTIONS:
            target, *operands = ({v for _, v in part.terms} for part in own.arguments)
            yield target.difference(*operands), set(own.variables)
        elif own.kind == "interval":  # one of fixed size has its start in its end, and says nothing
            start, size, end = own.arguments
            linked = {variable for _, variable in minus(total([start, size]), end).terms}
            yield linked, linked
        elif own.kind == "exactly_one" or is_equation(own):
            yield set(own.variables), set(own.variables)
    for literal, own_rows in enforced.items():
        opposites = {
            (row.arguments[0], complement(row.domain)) for row in enforced.get(negated(literal), ())
        }
        for row in own_rows:
            if (row.arguments[0], complement(complement(row.domain))) in opposites:
                yield {v for _, v in literal.terms}, set(row.variables)


def is_equation(constraint: Constraint) -> bool:
    """Whether it gives a sum one value, apart from what enforces it."""
    return constraint.kind == "linear" and constraint.domain[0][0] == constraint.domain[-1][1]
