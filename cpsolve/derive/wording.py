"""A model's constraints as a person would write them."""

from collections.abc import Sequence

from cpsolve.core import scheduling
from cpsolve.core.exact import ratio
from cpsolve.core.linear import words
from cpsolve.core.model_data import Constraint, Domain, ModelData, Sum, single, total
from cpsolve.core.text import decimal

_MOST_TERMS = 8
_ENDLESS = 2**62  # CP-SAT writes an open end as the edge of int64, less any constant
_CALLS = {"lin_max": "max", "int_prod": "product", "int_div": "quotient", "int_mod": "remainder"}


def expression(data: ModelData, linear: Sum) -> str:
    """The sum in the variables' names. The middle of a long one is left out."""
    terms = (
        linear.terms if len(linear.terms) <= _MOST_TERMS else (*linear.terms[:2], linear.terms[-1])
    )
    names = [data.variable_name(index) for _, index in terms]
    written = words(names, [(weight, place) for place, (weight, _) in enumerate(terms)], "·")
    if len(terms) < len(linear.terms):
        written[2] = f"+ … {written[2]} ({len(linear.terms):,} terms)"
    if linear.constant or not written:
        if written and not written[0].startswith("-"):
            written[0] = f"+ {written[0]}"
        written.insert(0, str(linear.constant))
    return " ".join(written).replace("- ", "− ")


def objective(data: ModelData) -> str:
    """What the model maximises or minimises, or why there is nothing to show."""
    if data.objective is None:
        return "it is not in whole numbers"
    if not data.objective.terms:
        return (
            f"every solution is worth {decimal(ratio(data.objective.constant, data.denominator))}"
        )
    verb = "maximise" if data.sense > 0 else "minimise"
    goal = expression(data, data.objective)
    return f"{verb} {goal}" if data.denominator == 1 else f"{verb} ({goal}) / {data.denominator}"


def label(stated: Constraint) -> str:
    """What stands before a constraint's formula: its line and its name, if it has them."""
    known = " ".join(filter(None, [str(stated.origin or ""), stated.name]))
    return f"{known}: " if known else ""


def constraint(data: ModelData, stated: Constraint) -> str:
    """The constraint as a formula, after the literals that enforce it, if any."""
    body = _body(data, stated)
    return f"{_joined(data, stated.when, ' ∧ ')} → {body}" if stated.when else body


def _body(data: ModelData, constraint: Constraint) -> str:
    match constraint.kind:
        case "linear":
            return f"{expression(data, constraint.arguments[0])} {_relation(constraint.data)}"
        case "at_most_one" | "exactly_one":
            sign = "=" if constraint.kind == "exactly_one" else "≤"
            return f"{expression(data, total(constraint.arguments))} {sign} 1"
        case "bool_or":
            return _joined(data, constraint.arguments, " ∨ ") or "false"
        case "bool_and":
            return _joined(data, constraint.arguments, " ∧ ") or "true"
        case "bool_xor":
            return _joined(data, constraint.arguments, " ⊕ ")
    return _global(data, constraint)


def _global(data: ModelData, constraint: Constraint) -> str:
    """A constraint that is written as a call. `core.evaluate` lays out its arguments."""
    shown = [expression(data, argument) for argument in constraint.arguments]
    match constraint.kind:
        case "element":
            return f"{shown[0]} = [{_few(shown[2:])}][{shown[1]}]"
        case "interval":
            return f"interval(start {shown[0]}, size {shown[1]}, end {shown[2]})"
        case "no_overlap":
            shown = [_span(data, span) for span, _ in scheduling.tasks(constraint)]
        case "no_overlap_2d":
            shown = [
                f"{_span(data, x)} × {_span(data, y)}" for x, y in scheduling.boxes(constraint)
            ]
        case "cumulative":
            uses = [
                f"{expression(data, demand)} in {_span(data, span)}"
                for span, demand in scheduling.tasks(constraint)
            ]
            return f"cumulative({_few(uses)}) ≤ {shown[0]}"
        case "reservoir":
            changes = [
                f"{expression(data, change)} at {expression(data, time)}"
                + _unless(data, active.times(-1, 1))
                for time, change, active in scheduling.events(constraint)
            ]
            return f"reservoir({_few(changes)}) ∈ {constraint.data[0]}..{constraint.data[1]}"
        case "circuit" | "routes":
            shown = [
                f"{a}→{b} if {taken}" for (a, b), taken in zip(constraint.data, shown, strict=True)
            ]
        case "inverse":
            return (
                f"inverse([{_few(shown[: constraint.data])}], [{_few(shown[constraint.data :])}])"
            )
        case kind if kind in _CALLS:
            return f"{shown[0]} = {_CALLS[kind]}({_few(shown[1:])})"
    return f"{constraint.kind}({_few(shown)})"


def _span(data: ModelData, span: scheduling.Span) -> str:
    start, end = expression(data, span.start), expression(data, span.end)
    return f"[{start}, {end}){_unless(data, span.absent)}"


def _unless(data: ModelData, absent: Sum) -> str:
    """The condition for an optional part, from the number of its literals that are false."""
    least, most = absent.span(data.domains)
    if least or not most:
        return " (absent)" if least else ""
    literals = [
        single(index) if weight < 0 else single(index).times(-1, 1)
        for weight, index in absent.terms
    ]
    return f" if {_joined(data, literals, ' ∧ ')}"


def _few(parts: Sequence[str]) -> str:
    return ", ".join(parts if len(parts) <= _MOST_TERMS else [*parts[:_MOST_TERMS], "…"])


def _joined(data: ModelData, literals: Sequence[Sum], joint: str) -> str:
    """The literals with this between them. The middle of a long list is left out."""
    names = []
    for literal in literals:
        name = data.variable_name(literal.terms[0][1])
        names.append(f"¬{name}" if literal.constant else name)  # "not x" is held as 1 − x
    return joint.join(names if len(names) <= _MOST_TERMS else [*names[:2], "…", names[-1]])


def _relation(domain: Domain) -> str:
    match domain:
        case [(low, high)] if low == high:
            return f"= {low}"
        case [(low, high)] if low < -_ENDLESS:
            return f"≤ {high}"
        case [(low, high)] if high > _ENDLESS:
            return f"≥ {low}"
        case [(_, below), (above, _)] if above == below + 2 and domain[1][1] > _ENDLESS:
            return f"≠ {below + 1}"
    spans = [str(low) if low == high else f"{low}..{high}" for low, high in domain[:_MOST_TERMS]]
    if len(domain) > _MOST_TERMS:
        spans.append("…")
    return f"∈ {{{', '.join(spans)}}}"
