"""A model of booleans as weighted clauses."""

from collections.abc import Iterator
from itertools import accumulate

from cpsolve.core.errors import ReachError
from cpsolve.models.answer import Reformulation
from cpsolve.models.data import BOOLEAN, ModelData
from cpsolve.models.linear import Linear, Row
from cpsolve.views.exports.written import Header, Written, commented, decided_by, linear_of

_MOST_CLAUSES = 5_000_000
_MOST_LITERALS = 3 * _MOST_CLAUSES


def wcnf(header: Header, built: Reformulation) -> Written:
    """The model as weighted MaxSAT. Raises `ReachError` if it is not boolean, or far too large."""
    model = linear_of(built)
    assert built.model is not None
    hard = _hard(model, built.model.data)
    variables = len(model.variables)
    if () in hard:  # readers differ on an empty clause
        variables = max(variables, 1)
        hard = [(1,), (-1,)]
    # Each term of the objective is a soft clause, which asks for its variable's better value.
    soft = [
        (abs(coefficient), index + 1 if coefficient * model.sense > 0 else -(index + 1))
        for coefficient, index in model.objective.terms
    ]
    least, most = model.objective.span([BOOLEAN] * len(model.bounds))
    best = most if model.sense > 0 else least
    top = sum(weight for weight, _ in soft) + abs(model.objective.constant) + 1
    clauses = [f"{top} {' '.join(map(str, clause))} 0" for clause in hard]
    clauses += [f"{weight} {literal} 0" for weight, literal in soft]
    answer = f"{best} {'-' if model.sense > 0 else '+'} the least cost"
    if (denominator := built.model.data.denominator) > 1:
        answer = f"({answer}) / {denominator}"
    comments = [header.title, f"answer = {answer}"]
    if header.counts:
        comments.append(header.meaning)
    comments += [f"variable {index} is {name}" for index, name in enumerate(model.variables, 1)]
    if (own := decided_by(built, len(model.variables))) is not None:
        comments.append(" ".join(["p show", *(str(index + 1) for index in own), "0"]))
    return commented("c", comments, [f"p wcnf {variables} {len(clauses)} {top}", *clauses])


def _hard(model: Linear, data: ModelData) -> list[tuple[int, ...]]:
    """The clauses that say what the bounds and the rows do."""
    hard: list[tuple[int, ...]] = []
    for index, (low, high) in enumerate(model.bounds, 1):
        if low < 0 or high > 1:
            name = model.variables[index - 1]
            raise ReachError(f"clauses hold only booleans, and {name} runs from {low} to {high}")
        if low == high:  # a fixed variable is a clause of one literal
            hard.append((index if low else -index,))
    literals = 0
    for row in model.rows:
        for clause in _clauses(row):
            hard.append(clause)
            literals += len(clause)
            if len(hard) > _MOST_CLAUSES or literals > _MOST_LITERALS:
                where = data.constraint_name(row.source)
                raise ReachError(f"at {where} it passes the limit of {_MOST_CLAUSES:,} clauses")
    return hard


def _clauses(row: Row) -> Iterator[tuple[int, ...]]:
    """Of each least set of literals that together pass the row's bound, one must be false."""
    for _, terms, bound in row.upper_bounds():
        room = bound - sum(coefficient for coefficient, _ in terms if coefficient < 0)
        heavy = sorted(
            (
                (abs(coefficient), -variable - 1 if coefficient > 0 else variable + 1)
                for coefficient, variable in terms
            ),
            key=lambda weighted: -weighted[0],
        )
        rest = list(accumulate((weight for weight, _ in reversed(heavy)), initial=0))[::-1]
        pending: list[tuple[int, int, tuple[int, ...]]] = [(0, room, ())]
        while pending:
            start, left, clause = pending.pop()
            if left < 0:
                yield clause
            elif rest[start] > left:
                weight, literal = heavy[start]
                pending += [
                    (start + 1, left, clause),
                    (start + 1, left - weight, (*clause, literal)),
                ]
