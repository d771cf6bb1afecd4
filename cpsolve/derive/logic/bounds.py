"""Which of the variables' declared bounds take part in a conflict."""

from collections import defaultdict
from collections.abc import Sequence

from cpsolve.core.errors import ReachError
from cpsolve.derive.logic.conflicts import Pool, minimal
from cpsolve.derive.logic.findings import Bound
from cpsolve.models import scheduling
from cpsolve.models.constraints import among, at_least
from cpsolve.models.data import BOOLEAN, ENDLESS, Constraint, Domain, ModelData, single
from cpsolve.solvers.proto_text import LITERAL_KINDS

_WORK = 0.5  # for each search
FAR = 2**40  # a bound past this is no real one


def taking_part(data: ModelData, conflict: Sequence[Constraint]) -> list[Bound]:
    """Some variables whose domains keep the conflict one, though all the others' are made wide.

    Booleans and nameless constants are taken as they are.
    """
    _, needed = _widened(data, conflict)
    return [_bound(data, variable, sides) for variable, sides in needed.items()]


def loosest(data: ModelData, conflict: Sequence[Constraint]) -> list[Domain]:
    """The domains, with those made wide that take no part."""
    wide, needed = _widened(data, conflict)
    return [data.domains[at] if at in needed else domain for at, domain in enumerate(wide)]


def _widened(
    data: ModelData, conflict: Sequence[Constraint]
) -> tuple[list[Domain], dict[int, str]]:
    """Wide domains; and the variables that must keep their own, each with the sides that matter."""
    mentioned = sorted({variable for each in conflict for variable in each.variables})
    margin, least = room(data, conflict, mentioned), floors(conflict)
    literals = _literals(conflict)
    wide = list(data.domains)
    for variable in mentioned:
        low, high = data.domains[variable][0][0], data.domains[variable][-1][1]
        if (low == high and not data.names[variable]) or wide[variable] == BOOLEAN:
            continue
        if variable in literals:
            wide[variable] = BOOLEAN
        elif variable not in least:
            wide[variable] = ((low - margin, high + margin),)
        elif low >= least[variable]:
            wide[variable] = ((least[variable], high + margin),)

    pool = Pool(wide, conflict)
    pool.work, fixed = _WORK, range(len(conflict))
    widened = [variable for variable in mentioned if wide[variable] != data.domains[variable]]
    of_number = {}
    for variable in widened:
        (low, first_end), *others = data.domains[variable]
        of_number[pool.add(at_least(single(variable), low))] = variable, "≥"
        of_number[pool.add(among(single(variable), ((-ENDLESS, first_end), *others)))] = (
            variable,
            "≤",
        )
    try:
        needed = minimal(pool, list(of_number), fixed, {})
    except ReachError:  # so wide, a product passes 64 bits; then any of them may matter
        needed = list(of_number)
    sides = defaultdict[int, str](str)
    for variable, side in map(of_number.__getitem__, needed):
        sides[variable] += side
    return wide, sides


def room(data: ModelData, conflict: Sequence[Constraint], mentioned: Sequence[int]) -> int:
    """How far to move a bound: more than all the numbers in the conflict come to."""
    numbers = [end for variable in mentioned for part in data.domains[variable] for end in part]
    for constraint in conflict:
        numbers += (argument.constant for argument in constraint.arguments)
        if constraint.kind == "linear":
            numbers += (end for part in constraint.domain for end in part)
        elif constraint.kind == "table":
            numbers += {value for row in constraint.table.rows for value in row}
    return 10 + 2 * sum(abs(number) for number in numbers if abs(number) < FAR)


def floors(conflict: Sequence[Constraint]) -> dict[int, int]:
    """The least that CP-SAT allows a variable in a size, a demand or a divisor to be."""
    least: dict[int, int] = {}
    for constraint in conflict:
        if constraint.kind in ("int_div", "int_mod"):
            least |= {variable: 1 for _, variable in constraint.arguments[2].terms}
        parts = constraint.arguments[1:2] if constraint.kind == "interval" else []
        if constraint.kind == "cumulative":
            parts = [demand for _, demand in scheduling.tasks(constraint)]
        least = {variable: 0 for part in parts for _, variable in part.terms} | least
    return least


def _literals(conflict: Sequence[Constraint]) -> set[int]:
    parts = [part for constraint in conflict for part in constraint.when]
    for constraint in conflict:
        if constraint.kind in (*LITERAL_KINDS, "circuit", "routes"):
            parts += constraint.arguments
        elif constraint.kind == "reservoir":
            parts += (active for _, _, active in scheduling.events(constraint))
    return {variable for part in parts for _, variable in part.terms}


def _bound(data: ModelData, variable: int, sides: str) -> Bound:
    name, domain = data.variable_name(variable), data.domains[variable]
    low, high = domain[0][0], domain[-1][1]
    if low == high:
        return Bound(name, f"{name} = {low}")
    if sides == "≤" and len(domain) == 1:
        return Bound(name, f"{name} ≤ {high}")
    if sides == "≥":
        return Bound(name, f"{name} ≥ {low}")
    return Bound(name, f"{name} in {_written(domain)}")


def _written(domain: Domain) -> str:
    parts = [str(low) if low == high else f"{low}..{high}" for low, high in domain]
    return ", ".join(parts if len(parts) <= 6 else [*parts[:5], "…", parts[-1]])
