"""Plain data in CP-SAT's text format, which is the quickest way to build a large `CpModel`."""

import json
from collections.abc import Iterable

from cpsolve.core.errors import CpsolveError
from cpsolve.core.model_data import Constraint, Domain, ModelData, Sum

LITERAL_KINDS = {"bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor"}


def of_data(data: ModelData) -> str:
    """A whole model, with its variables and constraints in the same order."""
    parts = [
        f"variables {{ name: {_quoted(name)} domain: {_ends(domain)} }}"
        for name, domain in zip(data.names, data.domains, strict=True)
    ]
    parts += map(of_constraint, data.constraints)
    if data.has_objective and data.objective is not None:
        parts.append(_objective(data.objective, data.sense, data.denominator))
    return "\n".join(parts)


def of_constraint(constraint: Constraint) -> str:
    """One constraint of a kind that we make ourselves. Any other comes with its own `CpModel`."""
    kind, arguments = constraint.kind, constraint.arguments
    head = f"name: {_quoted(constraint.name)} " if constraint.name else ""
    if constraint.when:
        head += f"enforcement_literal: {_literals(constraint.when)} "
    if kind in LITERAL_KINDS:
        return f"constraints {{ {head}{kind} {{ literals: {_literals(arguments)} }} }}"
    if kind == "linear":
        [quantity] = arguments
        shift = quantity.constant
        domain = tuple((low - shift, high - shift) for low, high in constraint.data)
        return f"constraints {{ {head}linear {{ {_terms(quantity)} domain: {_ends(domain)} }} }}"
    if kind == "conflicts":  # CP-SAT has no such kind, so this becomes one constraint a pair
        pairs = ([arguments[one], arguments[other]] for one, other in constraint.data.tolist())
        return "\n".join(
            of_constraint(constraint._replace(kind="at_most_one", arguments=pair)) for pair in pairs
        )
    raise CpsolveError(f"a constraint of the kind {kind} cannot be built from plain data")


def _objective(goal: Sum, sense: int, denominator: int) -> str:
    if denominator == 1:
        least = goal.times(-sense)  # CP-SAT always minimises, and its scaling turns the value back
        return f"objective {{ {_terms(least)} offset: {least.constant} scaling_factor: {-sense} }}"
    variables = [variable for _, variable in goal.terms]
    costs = [coefficient / denominator for coefficient, _ in goal.terms]
    rest = f"offset: {goal.constant / denominator} maximize: {json.dumps(sense > 0)}"
    return f"floating_point_objective {{ vars: {variables} coeffs: {costs} {rest} }}"


def _literals(literals: Iterable[Sum]) -> list[int]:
    """CP-SAT writes "not x" as ~index, and we hold it as 1 − x."""
    return [~terms[0][1] if constant else terms[0][1] for terms, constant in literals]


def _terms(quantity: Sum) -> str:
    variables = [variable for _, variable in quantity.terms]
    return f"vars: {variables} coeffs: {[coefficient for coefficient, _ in quantity.terms]}"


def _ends(domain: Domain) -> list[int]:
    return [end for interval in domain for end in interval]


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
