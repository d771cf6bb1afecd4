"""A model's constraints as a person would write them."""

from collections.abc import Sequence

from cpsolve.core.exact import ratio
from cpsolve.core.text import decimal
from cpsolve.models import scheduling
from cpsolve.models.data import Constraint, Domain, ModelData, Sum, single, total
from cpsolve.models.linear import words

MOST_TERMS = 8  # of a list that is written out; None, where that can be given, is no limit
_ENDLESS = 2**62  # CP-SAT writes an open end as the edge of int64, less any constant
_CALLS = {"lin_max": "max", "int_prod": "product", "int_div": "quotient", "int_mod": "remainder"}


def expression(data: ModelData, linear: Sum, most: int | None = MOST_TERMS) -> str:
    """The sum in the variables' names. The middle of a long one is left out."""
    terms = linear.terms if _fits(linear.terms, most) else (*linear.terms[:2], linear.terms[-1])
    names = [data.variable_name(index) for _, index in terms]
    written = words(names, [(weight, place) for place, (weight, _) in enumerate(terms)], "·")
    if len(terms) < len(linear.terms):
        written[2] = f"+ … {written[2]} ({len(linear.terms):,} terms)"
    if linear.constant or not written:
        if written and not written[0].startswith("-"):
            written[0] = f"+ {written[0]}"
        written.insert(0, str(linear.constant))
    return " ".join(written).replace("- ", "− ")


def objective(data: ModelData, most: int | None = MOST_TERMS) -> str:
    """What the model maximises or minimises, or why there is nothing to show."""
    if data.objective is None:
        return "it is not in whole numbers"
    if not data.objective.terms:
        return (
            f"every solution is worth {decimal(ratio(data.objective.constant, data.denominator))}"
        )
    verb = "maximise" if data.sense > 0 else "minimise"
    goal = expression(data, data.objective, most)
    return f"{verb} {goal}" if data.denominator == 1 else f"{verb} ({goal}) / {data.denominator}"


def label(stated: Constraint) -> str:
    """What stands before a constraint's formula: its line and its name, if it has them."""
    known = " ".join(filter(None, [str(stated.origin or ""), stated.name]))
    return f"{known}: " if known else ""


def constraint(data: ModelData, stated: Constraint, most: int | None = MOST_TERMS) -> str:
    """The constraint as a formula, after the literals that enforce it, if any."""
    stated = _with_constants_put_in(data, stated)
    body = _body(data, stated, most)
    return f"{_joined(data, stated.when, ' ∧ ', most)} → {body}" if stated.when else body


def is_constant(data: ModelData, variable: int) -> bool:
    """Whether a variable is only CP-SAT's way to hold a number, True or False."""
    domain = data.domains[variable]
    return not data.names[variable] and domain[0][0] == domain[-1][1]


def _with_constants_put_in(data: ModelData, stated: Constraint) -> Constraint:
    constants = {v: data.domains[v][0][0] for v in stated.variables if is_constant(data, v)}
    return stated.given(constants) if constants else stated


def _body(data: ModelData, constraint: Constraint, most: int | None) -> str:
    match constraint.kind:
        case "linear":
            side = expression(data, constraint.arguments[0], most)
            return f"{side} {_relation(constraint.domain, most)}"
        case "at_most_one" | "exactly_one":
            sign = "=" if constraint.kind == "exactly_one" else "≤"
            return f"{expression(data, total(constraint.arguments), most)} {sign} 1"
        case "bool_or":
            return _joined(data, constraint.arguments, " ∨ ", most) or "false"
        case "bool_and":
            return _joined(data, constraint.arguments, " ∧ ", most) or "true"
        case "bool_xor":
            literals = [literal for literal in constraint.arguments if literal.terms]
            constants = sum(
                literal.constant for literal in constraint.arguments if not literal.terms
            )
            parity = "even" if constants % 2 else "odd"
            return f"{_joined(data, literals, ' + ', most) or 0} is {parity}"
    return _global(data, constraint, most)


def _global(data: ModelData, constraint: Constraint, most: int | None) -> str:
    """A constraint that is written as a call. `models.evaluate` lays out its arguments."""
    shown = [expression(data, argument, most) for argument in constraint.arguments]
    match constraint.kind:
        case "element":
            return f"{shown[0]} = [{_few(shown[2:], most)}][{shown[1]}]"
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
            return f"cumulative({_few(uses, most)}) ≤ {shown[0]}"
        case "reservoir":
            changes = [
                f"{expression(data, change)} at {expression(data, time)}"
                + _unless(data, active.times(-1, 1))
                for time, change, active in scheduling.events(constraint)
            ]
            lowest, highest = constraint.levels
            return f"reservoir({_few(changes, most)}) ∈ {lowest}..{highest}"
        case "circuit" | "routes":
            shown = [
                f"{a}→{b}" if taken == "1" else f"{a}→{b} if {taken}"
                for (a, b), taken in zip(constraint.arcs, shown, strict=True)
                if taken != "0"
            ]
        case "inverse":
            direct, back = shown[: constraint.direct_size], shown[constraint.direct_size :]
            return f"inverse([{_few(direct, most)}], [{_few(back, most)}])"
        case kind if kind in _CALLS:
            return f"{shown[0]} = {_CALLS[kind]}({_few(shown[1:], most)})"
    return f"{constraint.kind}({_few(shown, most)})"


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
    return f" if {_joined(data, literals, ' ∧ ', None)}"


def _fits(parts: Sequence[object], most: int | None) -> bool:
    return most is None or len(parts) <= most


def _few(parts: Sequence[str], most: int | None) -> str:
    return ", ".join(parts if _fits(parts, most) else [*parts[:most], "…"])


def _joined(data: ModelData, literals: Sequence[Sum], joint: str, most: int | None) -> str:
    """The literals with this between them. The middle of a long list is left out."""
    names = []
    for literal in literals:
        if not literal.terms:
            names.append("true" if literal.constant else "false")
            continue
        name = data.variable_name(literal.terms[0][1])
        names.append(f"¬{name}" if literal.constant else name)  # "not x" is held as 1 − x
    return joint.join(names if _fits(names, most) else [*names[:2], "…", names[-1]])


def _relation(domain: Domain, most: int | None) -> str:
    match domain:
        case [(low, high)] if low == high:
            return f"= {low}"
        case [(low, high)] if low < -_ENDLESS:
            return f"≤ {high}"
        case [(low, high)] if high > _ENDLESS:
            return f"≥ {low}"
        case [(_, below), (above, _)] if above == below + 2 and domain[1][1] > _ENDLESS:
            return f"≠ {below + 1}"
    spans = [str(low) if low == high else f"{low}..{high}" for low, high in domain]
    return f"∈ {{{_few(spans, most)}}}"
