"""Constraint models as text. OR-Tools' own LP and MPS writers keep only six digits."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import comb

from cpsolve.core.errors import NoVerdictError
from cpsolve.core.legend import Legend
from cpsolve.core.linear import LinearModel, Row
from cpsolve.views.exports.written import Written, commented

_SAME = "The optimum is the answer. In a name, r2c3 is row 2, column 3, from 0."
_MOST_CLAUSES = 5_000_000


def lp(legend: Legend, title: str) -> Written:
    model = _without_constant(_linear(legend))

    def wrapped(words: list[str]) -> str:
        return "\n   ".join(" ".join(words[i : i + 3]) for i in range(0, len(words), 3))

    body = ["Maximize", f" answer: {wrapped(model.words(model.objective))}", "Subject To"]
    for name, row in _named_rows(model):
        body.append(f" {name}: {wrapped(model.words(row.terms))} {row.relation} {row.bound}")
    body += ["Binary", *(f" {name}" for name in model.variables), "End"]
    return commented("\\", [title, _SAME], body, _float_warning(model))


def mps(legend: Legend, title: str) -> Written:
    model = _without_constant(_linear(legend))
    rows, objective = list(_named_rows(model)), {index: it for it, index in model.objective}
    entries = defaultdict(list)
    for name, row in rows:
        for coefficient, index in row.terms:
            entries[index].append((name, coefficient))
    body = ["NAME cpsolve", "OBJSENSE", "    MAX", "ROWS", " N  answer"]
    body += [f" {'E' if row.relation == '=' else 'L'}  {name}" for name, row in rows]
    body += ["COLUMNS", "    MARKER 'MARKER' 'INTORG'"]
    for index, variable in enumerate(model.variables):
        column = [("answer", objective.get(index, 0)), *entries[index]]
        body += [f"    {variable} {name} {coefficient}" for name, coefficient in column]
    body += ["    MARKER 'MARKER' 'INTEND'", "RHS"]
    body += [f"    RHS {name} {row.bound}" for name, row in rows]
    body += ["BOUNDS", *(f" BV BOUND {variable}" for variable in model.variables), "ENDATA"]
    return commented("*", [title, _SAME, "Free MPS, to be maximised."], body, _float_warning(model))


def minizinc(legend: Legend, title: str) -> Written:
    model = _linear(legend)
    body = [f"var 0..1: {name};" for name in model.variables]
    for row in model.rows:
        terms = " ".join(model.words(row.terms, " * "))
        body.append(f"constraint {terms} {row.relation} {row.bound};  % {row.family}")
    terms = "\n  ".join(
        [str(model.constant), *(f"+ {model.words([it], ' * ')[0]}" for it in model.objective)]
    )
    body += [
        f"var int: answer = {terms};",
        "solve maximize answer;",
        'output ["answer = \\(answer)\\n"];',
    ]
    warning = None
    if model.total >= 2**31 - 1:
        warning = (
            "the objective can pass 32 bits, which Gecode cannot hold; "
            "use a 64-bit back end such as CP-SAT"
        )
    return commented("%", [title, _SAME], body, warning)


def wcnf(legend: Legend, title: str) -> Written:
    model = _linear(legend)
    if (pairs := sum(comb(len(row.terms), 2) for row in model.rows)) > _MOST_CLAUSES:
        raise NoVerdictError(f"this model takes {pairs:,} clauses; the limit is {_MOST_CLAUSES:,}")
    top = model.total + 1
    clauses = [f"{top} {' '.join(map(str, it))} 0" for row in model.rows for it in _clauses(row)]
    clauses += [f"{weight} {index + 1} 0" for weight, index in model.objective]
    header = [title, f"answer = {model.total} - the least cost"]
    header += [f"variable {index} is {name}" for index, name in enumerate(model.variables, 1)]
    return commented("c", header, [f"p wcnf {len(model.variables)} {len(clauses)} {top}", *clauses])


def cpsat(legend: Legend, title: str) -> Written:
    assert legend.native is not None
    warning = None
    if _linear(legend).total > 2**53:
        warning = (
            "the objective can pass 2^53, where CP-SAT reports it rounded and may stop early; "
            "set absolute_gap_limit:0 and add up the solution yourself"
        )
    return commented("#", [title, _SAME], [legend.native()], warning)


def _linear(legend: Legend) -> LinearModel:
    assert legend.linear is not None
    return legend.linear


def _without_constant(model: LinearModel) -> LinearModel:
    """Readers disagree on constants and on empty sections, so a variable fixed at 1 stands in."""
    if model.rows and model.objective and not model.constant:
        return model
    one = len(model.variables)
    rows = [*model.rows, Row("constant", [(1, one)], "=", 1)]
    return LinearModel(
        [*model.variables, "one"], rows, [*model.objective, (model.constant, one)], 0
    )


def _named_rows(model: LinearModel) -> Iterator[tuple[str, Row]]:
    return ((f"{row.family}_{number}", row) for number, row in enumerate(model.rows))


def _float_warning(model: LinearModel) -> str | None:
    if model.total > 2**53:
        return "the numbers are exact here, but solvers read doubles, which round past 2^53"
    if model.total > 10**9:  # solvers' tolerances are usually 10^−9 of a value, or more
        return "the coefficients are so large that a MIP solver's tolerances may hide the optimum"
    return None


def _clauses(row: Row) -> Iterator[tuple[int, ...]]:
    """Every row allows at most one of its literals, where −1·x stands for "not x"."""
    literals = [coefficient * (index + 1) for coefficient, index in row.terms]
    yield from combinations([-literal for literal in literals], 2)
    if row.relation == "=":
        yield tuple(literals)
