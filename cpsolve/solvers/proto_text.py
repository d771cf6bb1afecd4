"""Plain data in CP-SAT's text format, which is the quickest way to build a large `CpModel`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from cpsolve.core.errors import CpsolveError
from cpsolve.models import scheduling
from cpsolve.models.data import ENDLESS, Constraint, Domain, ModelData, Sum
from cpsolve.models.scheduling import Span

LITERAL_KINDS = {"bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor"}


def of_data(data: ModelData) -> str:
    """A whole model, with its variables and constraints in the same order."""
    text = of_additions(data, 0, data.constraints)
    if data.has_objective and data.objective is not None:
        text += f"\n{_objective(data.objective, data.sense, data.denominator)}"
    return text


def of_additions(data: ModelData, first: int, constraints: Sequence[Constraint]) -> str:
    """The model's variables from the `first` on, and these of its constraints."""
    parts = [
        f"variables {{ name: {_quoted(name)} domain: {_ends(domain)} }}"
        for name, domain in zip(data.names[first:], data.domains[first:], strict=True)
    ]
    intervals = scheduling.intervals_by_span(data.constraints)
    parts += (of_constraint(constraint, intervals) for constraint in constraints)
    return "\n".join(parts)


def of_constraint(
    constraint: Constraint, intervals: Mapping[Span, int] = MappingProxyType({})
) -> str:
    """One constraint. `intervals` gives the place in the model of each that it may be about."""
    kind, arguments = constraint.kind, constraint.arguments
    if kind == "conflicts":  # CP-SAT has no such kind, so this becomes one constraint a pair
        pairs = ([arguments[one], arguments[other]] for one, other in constraint.pairs.tolist())
        return "\n".join(
            of_constraint(constraint._replace(kind="at_most_one", arguments=pair)) for pair in pairs
        )
    head = f"name: {_quoted(constraint.name)} " if constraint.name else ""
    if constraint.when:
        head += f"enforcement_literal: {_literals(constraint.when)} "
    if (body := _body(constraint)) is None:
        body = _scheduling_body(constraint, intervals)
    return f"constraints {{ {head}{kind} {{ {body} }} }}"


def _body(constraint: Constraint) -> str | None:
    """The inverse of `solvers.proto`'s reading, for every kind but those on times and intervals."""
    arguments = constraint.arguments
    match constraint.kind:
        case kind if kind in LITERAL_KINDS:
            return f"literals: {_literals(arguments)}"
        case "linear":
            shifted = [end - arguments[0].constant for end in _ends(constraint.domain)]
            ends = [max(-ENDLESS, min(end, ENDLESS)) for end in shifted]
            return f"{_terms(arguments[0])} domain: {ends}"
        case "int_div" | "int_mod" | "int_prod" | "lin_max":
            return f"{_each('target', arguments[:1])} {_each('exprs', arguments[1:])}"
        case "all_diff":
            return _each("exprs", arguments)
        case "element":
            picked = (
                f"{_each('linear_target', arguments[:1])} {_each('linear_index', arguments[1:2])}"
            )
            return f"{picked} {_each('exprs', arguments[2:])}"
        case "table":
            rows, is_negated = constraint.table
            values = [value for row in sorted(rows) for value in row]
            return f"{_each('exprs', arguments)} values: {values} negated: {json.dumps(is_negated)}"
        case "automaton":
            return f"{_each('exprs', arguments)} {_machine(*constraint.automaton)}"
        case "inverse":
            own = [index if weight > 0 else ~index for [(weight, index)], _ in arguments]
            size = constraint.direct_size
            return f"f_direct: {own[:size]} f_inverse: {own[size:]}"
        case "circuit" | "routes":
            tails, heads = ([arc[end] for arc in constraint.arcs] for end in (0, 1))
            return f"tails: {tails} heads: {heads} literals: {_literals(arguments)}"
    return None


def _scheduling_body(constraint: Constraint, intervals: Mapping[Span, int]) -> str:
    arguments, places = (
        constraint.arguments,
        [intervals[span] for span in scheduling.spans(constraint)],
    )
    match constraint.kind:
        case "interval":
            fields = zip(("start", "size", "end"), arguments, strict=True)
            return " ".join(_each(field, [part]) for field, part in fields)
        case "no_overlap":
            return f"intervals: {places}"
        case "no_overlap_2d":
            boxes = len(places) // 2
            return f"x_intervals: {places[:boxes]} y_intervals: {places[boxes:]}"
        case "cumulative":
            demands = _each("demands", arguments[1 : 1 + len(places)])
            return f"{_each('capacity', arguments[:1])} intervals: {places} {demands}"
        case "reservoir":
            times, changes, active = (
                [event[part] for event in scheduling.events(constraint)] for part in range(3)
            )
            levels = "min_level: {} max_level: {}".format(*constraint.levels)
            flags = _literals(flag for flag in active if flag.terms)  # all have one, or none has
            events = f"{_each('time_exprs', times)} {_each('level_changes', changes)}"
            return f"{levels} {events} active_literals: {flags}"
    raise CpsolveError(
        f"a constraint of the kind {constraint.kind} cannot be built from plain data"
    )


def _machine(
    start: int, accepting: Iterable[int], moves: Sequence[tuple[tuple[int, int], int]]
) -> str:
    return (
        f"starting_state: {start} final_states: {sorted(accepting)} "
        f"transition_tail: {[tail for (tail, _), _ in moves]} "
        f"transition_label: {[label for (_, label), _ in moves]} "
        f"transition_head: {[head for _, head in moves]}"
    )


def _each(field: str, sums: Iterable[Sum]) -> str:
    return " ".join(f"{field} {{ {_terms(part)} offset: {part.constant} }}" for part in sums)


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
