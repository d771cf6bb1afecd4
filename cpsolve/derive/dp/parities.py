"""Gaussian elimination on a model's xors, which finds what the last ones say of the first."""

from collections.abc import Iterator, Sequence

from cpsolve.models.data import Constraint, Domain, Sum, single, total

_FEWEST = 150  # xors; fewer are quick enough as their author wrote them
_MOST_VARIABLES, _MOST_ADDITIONS = 20_000, 2_000_000


def implied(
    constraints: Sequence[tuple[int, Constraint]], domains: Sequence[Domain]
) -> Iterator[tuple[int, Constraint]]:
    """Xors that follow from these, each with the source of the one that it was reduced from.

    They spare the DP the states that only the last xors would rule out. None reaches across more
    variables than one of the model's does, so they do not widen it for long.
    """
    xors = [(source, own) for source, own in constraints if own.kind == "bool_xor" and not own.when]
    mentioned = {variable for _, xor in xors for variable in xor.variables}
    if len(xors) < _FEWEST or len(mentioned) > _MOST_VARIABLES:
        return
    fixed = {v: domains[v][0][0] for v in mentioned if domains[v][0][0] == domains[v][-1][1]}
    variables = sorted(mentioned - fixed.keys())
    # A row has a bit for each variable, above one for the parity of their sum.
    bit = {variable: place for place, variable in enumerate(variables, 1)}
    rows = [_row(total(xor.given(fixed).arguments), bit) for _, xor in xors]
    by_highest, longest, room = dict[int, int](), max(map(_reach, rows)), _MOST_ADDITIONS
    for (source, _), given in zip(xors, rows, strict=True):
        row = given
        while row > 1 and row.bit_length() in by_highest:
            row ^= by_highest[row.bit_length()]
            if not (room := room - 1):
                return
        by_highest[row.bit_length()] = row
        if row not in (0, given) and _reach(row) <= longest:
            last = row.bit_length()
            among = variables[max(last - 1 - longest, 0) : last]
            literals = [single(variable) for variable in among if row >> bit[variable] & 1]
            yield source, Constraint("bool_xor", [*literals, Sum((), 1 - (row & 1))])


def _row(literals: Sum, bit: dict[int, int]) -> int:
    odd = sum(1 << bit[variable] for coefficient, variable in literals.terms if coefficient % 2)
    return odd | (1 - literals.constant) % 2


def _reach(row: int) -> int:
    """How many variables lie from its first to its last."""
    variables = row >> 1
    return variables.bit_length() - (variables & -variables).bit_length() + 1
