"""A CP-SAT model read back from its proto, so that what is explained is what is solved."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError
from cpsolve.core.legend import Legend, Part, group, meaning
from cpsolve.core.linear import LinearModel, Row, Terms

_MOST_TERMS = 8


def linear_form(model: cp_model.CpModel) -> LinearModel:
    goal = model.proto.objective
    # CP-SAT stores a maximisation negated. The constant is a float there, but a small one.
    constant = int(goal.offset * goal.scaling_factor)
    objective = [
        (-coefficient, index) for coefficient, index in zip(goal.coeffs, goal.vars, strict=True)
    ]
    variables = [variable.name for variable in model.proto.variables]
    return LinearModel(variables, list(map(_row, model.proto.constraints)), objective, constant)


def _row(constraint: Any) -> Row:
    if constraint.has_at_most_one():
        return Row(constraint.name, [(1, it) for it in constraint.at_most_one.literals], "<=", 1)
    if constraint.has_exactly_one():
        return Row(constraint.name, [(1, it) for it in constraint.exactly_one.literals], "=", 1)
    if constraint.has_bool_and():  # an implication; a negated literal is stored as ~index
        [premise], [literal] = constraint.enforcement_literal, constraint.bool_and.literals
        conclusion = (-1, literal) if literal >= 0 else (1, ~literal)
        return Row(constraint.name, [(1, premise), conclusion], "<=", int(literal < 0))
    raise CpsolveError(f"no linear form is known for the constraint {constraint.name!r}")


def legend(
    model: cp_model.CpModel, reasons: Mapping[str, str], values: Sequence[int] | None
) -> Legend:
    """`reasons` has an entry for each family of variables or constraints, and for "solution"."""
    linear = linear_form(model)
    variables, rows = defaultdict(list), defaultdict(list)
    for index, named in enumerate(linear.variables):
        variables[meaning(named)[0]].append(index)
    for row in linear.rows:
        rows[row.family].append(row)

    worth = {index: coefficient for coefficient, index in linear.objective}

    def variable(index: int) -> Part:
        named = linear.variables[index]
        earns = f" (worth {worth[index]})" if worth.get(index, 1) != 1 else ""
        return Part(named, named + earns, meaning(named)[1], bool(values and values[index]))

    def constraint(row: Row) -> Part:
        spans = [set(meaning(linear.variables[index])[1]) for _, index in row.terms]
        # An exact cover's row is about the one cell that all its variables share.
        about = set.intersection(*spans) if row.relation == "=" else set.union(*spans)
        tight = bool(values) and sum(a * (values or ())[i] for a, i in row.terms) == row.bound
        text = f"{_written(linear, row.terms)} {row.relation.replace('<=', '≤')} {row.bound}"
        return Part(row.family, text, sorted(about), tight)

    groups = [
        *(group("variable", it, reasons[it], variables[it], variable, "true") for it in variables),
        *(group("constraint", it, reasons[it], rows[it], constraint, "met exactly") for it in rows),
    ]
    terms = [str(linear.constant)] * bool(linear.constant) + [_written(linear, linear.objective)]
    objective = "maximise " + (" + ".join(filter(None, terms)) or "0")
    return Legend(
        groups, objective, reasons["solution"], linear=linear, native=lambda: str(model.proto)
    )


def _written(linear: LinearModel, terms: Terms) -> str:
    if len(terms) <= _MOST_TERMS:
        return " ".join(linear.words(terms, "·")).replace("- ", "− ")
    first, second, last = linear.words([*terms[:2], terms[-1]], "·")
    return f"{first} {second} + … {last} ({len(terms):,} terms)"
