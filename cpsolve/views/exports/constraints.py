"""Constraint models as text. OR-Tools' own LP and MPS writers keep only six digits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cpsolve.core.exact import Number, decimal_places, ratio
from cpsolve.core.text import decimal
from cpsolve.models.answer import Reformulation
from cpsolve.models.data import Sum
from cpsolve.models.linear import Linear, Row, words
from cpsolve.views.exports.written import Header, Written, commented, decision_lines, linear_of

_MPS_RELATIONS = {"<=": "L", ">=": "G", "=": "E"}

Costs = Sequence[tuple[Number, int]]  # each with the index of its variable


def lp(header: Header, built: Reformulation) -> Written:
    """The model's linear form in the LP format, with every number exact."""
    model = _without_constants(linear_of(built))

    costs, header = _costs(model, built, header)

    def wrapped(terms: Costs) -> str:
        parts = words(model.variables, terms)
        return "\n   ".join(" ".join(parts[i : i + 3]) for i in range(0, len(parts), 3))

    goal = "Maximize" if model.sense > 0 else "Minimize"
    # SCIP refuses a variable that is declared but stands nowhere else.
    mentioned = {
        index
        for terms in (model.objective.terms, *(row.terms for row in model.rows))
        for _, index in terms
    }
    idle = [(0, index) for index in range(len(model.variables)) if index not in mentioned]
    body = [goal, f" answer: {wrapped([*costs, *idle])}", "Subject To"]
    for name, row in _named_rows(model):
        body.append(f" {name}: {wrapped(row.terms)} {row.relation} {row.bound}")
    variables = list(zip(model.variables, model.bounds, strict=True))
    if general := [(name, bounds) for name, bounds in variables if bounds != (0, 1)]:
        body += ["Bounds", *(f" {low} <= {name} <= {high}" for name, (low, high) in general)]
        body += ["General", *(f" {name}" for name, _ in general)]
    if binary := [f" {name}" for name, bounds in variables if bounds == (0, 1)]:
        body += ["Binary", *binary]
    return commented(
        "\\", [*header.comments(), *_decisions(built)], [*body, "End"], _float_warning(model)
    )


def mps(header: Header, built: Reformulation) -> Written:
    """The model's linear form in free MPS, with every number exact."""
    model = _without_constants(linear_of(built))
    rows = list(_named_rows(model))
    costs, header = _costs(model, built, header)
    objective = {index: decimal(cost) for cost, index in costs}
    entries = defaultdict(list)
    for name, row in rows:
        for coefficient, index in row.terms:
            entries[index].append((name, str(coefficient)))
    goal = "max" if model.sense > 0 else "min"
    body = ["NAME cpsolve", "OBJSENSE", f"    {goal.upper()}", "ROWS", " N  answer"]
    body += [f" {_MPS_RELATIONS[row.relation]}  {name}" for name, row in rows]
    body += ["COLUMNS", "    MARKER 'MARKER' 'INTORG'"]
    for index, variable in enumerate(model.variables):
        column = [("answer", objective.get(index, "0")), *entries[index]]
        body += [f"    {variable} {name} {coefficient}" for name, coefficient in column]
    body += ["    MARKER 'MARKER' 'INTEND'", "RHS"]
    body += [f"    RHS {name} {row.bound}" for name, row in rows] + ["BOUNDS"]
    for variable, (low, high) in zip(model.variables, model.bounds, strict=True):
        ranged = [f" LO BOUND {variable} {low}", f" UP BOUND {variable} {high}"]
        body += [f" BV BOUND {variable}"] if (low, high) == (0, 1) else ranged
    comments = [*header.comments(), *_decisions(built), f"Free MPS, to be {goal}imised."]
    return commented("*", comments, [*body, "ENDATA"], _float_warning(model))


def cpsat(header: Header, built: Reformulation) -> Written:
    """The model as CP-SAT's own protocol buffer, in text."""
    from cpsolve.solvers.proto import cp_of  # late: the other formats do without CP-SAT

    assert built.model is not None
    data, warning = built.model.data, None
    if data.objective and max(map(abs, data.objective.span(data.domains))) > 2**53:
        warning = (
            "the objective can pass 2^53, where CP-SAT reports it rounded and may stop early; "
            "set absolute_gap_limit:0 and add up the solution yourself"
        )
    decisions = decision_lines(built, [f"v{index}" for index in range(len(data.names))])
    return commented(
        "#", [*header.comments(), *decisions], [str(cp_of(built.model).proto)], warning
    )


def _decisions(built: Reformulation) -> list[str]:
    return decision_lines(built, linear_of(built).variables)


def _costs(model: Linear, built: Reformulation, header: Header) -> tuple[Costs, Header]:
    """The objective in its author's decimals; or if those never end, whole, as the header says."""
    assert built.model is not None
    denominator = built.model.data.denominator
    if decimal_places(denominator) is None:
        return model.objective.terms, header.over(denominator)
    return [(ratio(cost, denominator), index) for cost, index in model.objective.terms], header


def _without_constants(model: Linear) -> Linear:
    """Readers disagree on constants and on empty sections, so a variable fixed at 1 stands in."""
    terms, constant = model.objective
    if model.rows and terms and not constant and all(row.terms for row in model.rows):
        return model
    one = len(model.variables)
    rows = [row if row.terms else row._replace(terms=[(0, one)]) for row in model.rows]
    rows.append(Row("constant", [(1, one)], "=", 1))
    objective = Sum((*terms, (constant, one)))
    return Linear([*model.variables, "one"], [*model.bounds, (0, 1)], rows, objective, model.sense)


def _named_rows(model: Linear) -> Iterator[tuple[str, Row]]:
    return ((f"{row.family}_{number}", row) for number, row in enumerate(model.rows))


def _float_warning(model: Linear) -> str | None:
    if (largest := model.largest) > 2**53:
        return "the numbers are exact here, but solvers read doubles, which round past 2^53"
    if largest > 10**9:  # solvers' tolerances are usually 10^−9 of a value, or more
        return "the coefficients are so large that a MIP solver's tolerances may hide the optimum"
    return None
