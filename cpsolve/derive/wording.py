"""A model's constraints as a person would write them."""

from collections.abc import Sequence

from cpsolve.core.linear import words
from cpsolve.core.system import Constraint, Domain, Sum, System, total

_MOST_TERMS = 8
_ENDLESS = 2**62  # CP-SAT writes an open end as the edge of int64, less any constant
_CALLS = {"lin_max": "max", "int_prod": "product", "int_div": "quotient", "int_mod": "remainder"}


def expression(system: System, plain: Sum) -> str:
    terms = plain.terms if len(plain.terms) <= _MOST_TERMS else (*plain.terms[:2], plain.terms[-1])
    names = [system.variable_name(it) for _, it in terms]
    written = words(names, [(a, place) for place, (a, _) in enumerate(terms)], "·")
    if len(terms) < len(plain.terms):
        written[2] = f"+ … {written[2]} ({len(plain.terms):,} terms)"
    if plain.constant or not written:
        if written and not written[0].startswith("-"):
            written[0] = f"+ {written[0]}"
        written.insert(0, str(plain.constant))
    return " ".join(written).replace("- ", "− ")


def objective(system: System) -> str:
    if system.objective is None:
        return "it is not in whole numbers"
    if not system.objective.terms:
        return f"every solution is worth {system.objective.constant}"
    return (
        f"{'maximise' if system.sense > 0 else 'minimise'} {expression(system, system.objective)}"
    )


def constraint(system: System, it: Constraint) -> str:
    body = _body(system, it)
    return f"{_joined(system, it.when, ' ∧ ')} → {body}" if it.when else body


def _body(system: System, it: Constraint) -> str:
    match it.kind:
        case "linear":
            return f"{expression(system, it.arguments[0])} {_relation(it.data)}"
        case "at_most_one" | "exactly_one":
            sign = "=" if it.kind == "exactly_one" else "≤"
            return f"{expression(system, total(it.arguments))} {sign} 1"
        case "bool_or":
            return _joined(system, it.arguments, " ∨ ") or "false"
        case "bool_and":
            return _joined(system, it.arguments, " ∧ ") or "true"
        case "bool_xor":
            return _joined(system, it.arguments, " ⊕ ")
    shown = [expression(system, argument) for argument in it.arguments[: _MOST_TERMS + 1]]
    shown[_MOST_TERMS:] = ["…"] * (len(shown) > _MOST_TERMS)
    if it.kind == "element":
        return f"{shown[0]} = [{', '.join(shown[2:])}][{shown[1]}]"
    if it.kind in _CALLS:
        return f"{shown[0]} = {_CALLS[it.kind]}({', '.join(shown[1:])})"
    return f"{it.kind}({', '.join(shown)})"


def _joined(system: System, literals: Sequence[Sum], joint: str) -> str:
    names = ["¬" * it.constant + system.variable_name(it.terms[0][1]) for it in literals]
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
    return f"∈ {{{', '.join(spans)}{', …' * (len(domain) > _MOST_TERMS)}}}"
