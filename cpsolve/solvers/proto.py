"""A `CpModel` read into plain data, and plain expressions written back into one."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from pathlib import Path
from typing import Any, Literal

import numpy as np
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model, cp_model_helper

from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.core.exact import as_written, made_whole
from cpsolve.core.values import as_whole
from cpsolve.models.data import (
    Automaton,
    Constants,
    Constraint,
    Domain,
    Levels,
    ModelData,
    Sum,
    Table,
    single,
    total,
)
from cpsolve.models.model import Model, PackedText, with_unique_names
from cpsolve.solvers import proto_text


def model_of(
    cp: cp_model.CpModel,
    choices: Mapping[Any, Any],
    reasons: Mapping[str, str] | None = None,
    notes: tuple[str, ...] = (),
    integers: bool = False,
) -> Model:
    """A problem's model. Each choice is a literal, a linear expression or a `Sum`."""
    decisions = {
        key: choice if isinstance(choice, Sum) else as_sum(choice)
        for key, choice in choices.items()
    }
    data = with_unique_names(read(cp), decisions)
    return Model(data, decisions, reasons or {}, notes, integers=integers, original=cp)


def cp_of(model: Model) -> cp_model.CpModel:
    """The model as a `CpModel`: the one it was read from, or else one built from its data."""
    if model.original is None:
        built = cp_model.CpModel()
        if not built.proto.parse_text_format(proto_text.of_data(model.data)) or built.validate():
            raise ReachError("its numbers pass the 64 bits that CP-SAT works in")
        return built
    kept = model.original
    cp: cp_model.CpModel = of_text(kept.text) if isinstance(kept, PackedText) else kept
    if model.added:
        cp = cp.clone()
        cp.proto.merge_text_format(
            proto_text.of_additions(model.data, len(cp.proto.variables), model.added)
        )
    return cp


def of_text(text: str) -> cp_model.CpModel:
    """The model whose `str(model.proto)` this is. A `CpModel` cannot be pickled."""
    model = cp_model.CpModel()
    if not model.proto.parse_text_format(text):
        raise CpsolveError("CP-SAT cannot read back the text of its own model")
    return model


def as_sum(value: Any, model: cp_model.CpModel | None = None) -> Sum:
    """A literal, variable, constant or linear expression; `ValueError` says what else it is."""
    if type(value) is cp_model.IntVar and (model is None or value.model_proto is model.proto):
        return single(value.index)  # nearly always, and flattening it would take far longer
    if isinstance(value := as_whole(value), int | np.bool_):
        return Sum((), int(value))
    if not isinstance(value, cp_model.LinearExpr) or not value.is_integer():
        comparison = isinstance(value, cp_model_helper.BoundedLinearExpression)
        what = "a comparison" if comparison else f"of type {type(value).__name__}"
        raise ValueError(f"is {what}, not a literal or a linear expression in whole numbers")
    flat = cp_model_helper.FlatIntExpr(value)
    variables = flat.vars
    if model is not None and any(variable.model_proto is not model.proto for variable in variables):
        # A clone has the variables of its original, in the same places.
        own = model.proto.variables
        if any(
            variable.index >= len(own) or own[variable.index].name != variable.name
            for variable in variables
        ):
            raise ValueError("has a variable of another model")
    return Sum(
        tuple(zip(flat.coeffs, (variable.index for variable in variables), strict=True)),
        flat.offset,
    )


def expression(model: cp_model.CpModel, linear: Sum) -> Any:
    """The sum as a CP-SAT expression over the model's variables."""
    variables = [model.get_int_var_from_proto_index(index) for _, index in linear.terms]
    weights = [coefficient for coefficient, _ in linear.terms]
    return cp_model.LinearExpr.weighted_sum(variables, weights) + linear.constant


def as_variable(model: cp_model.CpModel, linear: Sum) -> Any:
    """The variable itself where the sum is no more, so that it can serve as a literal."""
    index = linear.variable
    return expression(model, linear) if index is None else model.get_int_var_from_proto_index(index)


def literal(model: cp_model.CpModel, boolean: Sum) -> Any:
    """The CP-SAT literal that a sum stands for: x, 1 − x, or a constant."""
    if not boolean.terms:
        return model.new_constant(boolean.constant)
    variable = model.get_bool_var_from_proto_index(boolean.terms[0][1])
    return ~variable if boolean.constant else variable


def enforcing(model: cp_model.CpModel, constraint: Constraint) -> list[Any]:
    """The CP-SAT literals under which the constraint holds."""
    return [literal(model, condition) for condition in constraint.when]


def drop_constraints(model: cp_model.CpModel, indices: Iterable[int]) -> None:
    """Empty these constraints. The others keep their indices, by which intervals are known."""
    blank = of_text("constraints {}")
    for index in indices:
        model.proto.constraints[index].copy_from(blank.proto.constraints[0])


def read(model: cp_model.CpModel, with_fractions: bool = False) -> ModelData:
    """The model's variables, constraints and objective, as plain data.

    `with_fractions` takes an objective of decimals too, as whole numbers over a denominator.
    """
    # The model's own proto is slow to read, and changes when an absent field is looked at.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pb")
        if not model.export_to_file(str(path)):
            raise CpsolveError(f"cannot write a copy of the model in {folder}")
        proto = cp_model_pb2.CpModelProto.FromString(path.read_bytes())
    return _Reader(proto).model_data(with_fractions)


class _Reader:
    """Turns the protocol buffer of one model into `ModelData`."""

    def __init__(self, proto: Any) -> None:
        self.proto = proto
        # CP-SAT writes "not x" as ~index, which counts from the end of this list.
        positive = [single(index) for index in range(len(proto.variables))]
        self.literals = positive + [
            Sum(((-1, index),), 1) for index in reversed(range(len(positive)))
        ]
        self.known: dict[Any, Any] = {}  # terms and domains recur, and are kept once each
        self.unconditional: Sequence[Sum] = []

    def model_data(self, with_fractions: bool) -> ModelData:
        proto, goal = self.proto, self.proto.objective
        constraints = list(map(self._constraint, proto.constraints))
        if goal.domain:
            limit = (_linear(goal),), _domain(goal.domain)
            constraints.append(Constraint("linear", *limit, name="the objective's domain"))
        if proto.assumptions:
            assumed = self._literals(proto.assumptions)
            constraints.append(Constraint("bool_and", assumed, name="the assumptions"))
        names = [variable.name for variable in proto.variables]
        domains = [self._shared(_domain(variable.domain)) for variable in proto.variables]
        objective, sense, denominator = self._objective(with_fractions)
        return ModelData(
            names,
            domains,
            constraints,
            objective,
            sense,
            self._rounded(),
            has_objective=proto.HasField("objective") or proto.HasField("floating_point_objective"),
            denominator=denominator,
            implicit=len(constraints) - len(proto.constraints),
        )

    def _objective(self, with_fractions: bool) -> tuple[Sum | None, int, int]:
        """The objective, 1 to maximise or −1 to minimise, and the objective's denominator.

        A double that is no short decimal or simple fraction is taken as it is, bit for bit.
        """
        if self.proto.HasField("floating_point_objective"):
            goal = self.proto.floating_point_objective
            scale, sense = 1.0, 1 if goal.maximize else -1
        else:  # a maximisation is stored negated, with a factor of −1 to undo that
            goal = self.proto.objective
            scale = goal.scaling_factor or 1.0
            sense = 1 if scale < 0 or not self.proto.HasField("objective") else -1
        doubles = (scale, goal.offset, *goal.coeffs)
        if all(float(number).is_integer() for number in doubles):
            return _linear(goal, int(goal.offset)).times(int(scale)), sense, 1
        if not all(map(isfinite, doubles)):
            return None, sense, 1
        exact = [as_written(float(number)) or Fraction(number) for number in doubles]
        (constant, *weights), denominator = made_whole(exact[0] * number for number in exact[1:])
        if denominator > 1 and not with_fractions:
            return None, sense, 1
        return _weighted(weights, goal.vars, constant), sense, denominator

    def _rounded(self) -> Literal["constant", "coefficient"] | None:
        """From 2^53 on, several whole numbers become one double."""
        whole, floating = self.proto.objective, self.proto.floating_point_objective
        if any(abs(double) >= 2**53 for double in (*floating.coeffs, whole.scaling_factor)):
            return "coefficient"
        return "constant" if max(abs(whole.offset), abs(floating.offset)) >= 2**53 else None

    def _shared(self, part: Any) -> Any:
        return self.known.setdefault(part, part)

    def _literals(self, references: Sequence[int]) -> list[Sum]:
        return [self.literals[reference] for reference in references[:]]

    def _constraint(self, proto: Any) -> Constraint:
        kind = proto.WhichOneof("constraint")
        if kind in proto_text.LITERAL_KINDS:
            arguments, data = self._literals(getattr(proto, kind).literals), None
        elif kind is None:
            kind, arguments, data = "bool_and", [], None
        else:
            arguments, data = self._parts(kind, getattr(proto, kind))
        when = self._literals(proto.enforcement_literal) or self.unconditional
        return Constraint(kind, arguments, data, when, proto.name)

    def _parts(self, kind: str, body: Any) -> tuple[list[Sum], Constants]:
        """The arguments and the constants, laid out as `evaluate` takes them."""
        match kind:
            case "linear":
                terms = tuple(map(self._shared, _linear(body).terms))
                return [Sum(terms)], self._shared(_domain(body.domain))
            case "int_div" | "int_mod" | "int_prod" | "lin_max":
                return _sums(body.target, *body.exprs), None
            case "all_diff":
                return _sums(*body.exprs), None
            case "element" if body.exprs:
                return _sums(body.linear_target, body.linear_index, *body.exprs), None
            case "element":
                return _variables(body.target, body.index, *body.vars), None
            case "table":
                columns = _sums(*body.exprs) + _variables(*body.vars)
                # The values are stored flat, one row after another.
                rows = zip(*[iter(body.values)] * len(columns), strict=False)
                return columns, Table(frozenset(rows), body.negated)
            case "automaton":
                moves = zip(body.transition_tail, body.transition_label, strict=True)
                heads = tuple(zip(moves, body.transition_head, strict=True))
                machine = Automaton(body.starting_state, frozenset(body.final_states), heads)
                return _sums(*body.exprs) + _variables(*body.vars), machine
            case "inverse":
                return _variables(*body.f_direct, *body.f_inverse), len(body.f_direct)
            case "circuit" | "routes":
                arcs = tuple(zip(body.tails, body.heads, strict=True))
                return self._literals(body.literals), arcs
        return self._scheduling_parts(kind, body)

    def _scheduling_parts(self, kind: str, body: Any) -> tuple[list[Sum], Constants]:
        """As `_parts`, for the constraints on times and intervals. An unknown kind has no parts."""
        match kind:
            case "reservoir":
                active = self._literals(body.active_literals) or [Sum((), 1)] * len(body.time_exprs)
                events = [*_sums(*body.time_exprs, *body.level_changes), *active]
                return events, Levels(body.min_level, body.max_level)
            case "interval":
                return _sums(body.start, body.size, body.end), None
            case "no_overlap":
                return self._intervals(body.intervals), None
            case "no_overlap_2d":
                return self._intervals([*body.x_intervals, *body.y_intervals]), None
            case "cumulative":
                return _sums(body.capacity, *body.demands) + self._intervals(body.intervals), None
        return [], None

    def _intervals(self, indices: Sequence[int]) -> list[Sum]:
        """For each, its start, its end, and how many of the literals of its presence are false."""
        found = []
        for proto in (self.proto.constraints[index] for index in indices):
            absent = total(
                present.times(-1, 1) for present in self._literals(proto.enforcement_literal)
            )
            found += [*_sums(proto.interval.start, proto.interval.end), absent]
        return found


def _domain(ends: Sequence[int]) -> Domain:
    ends = ends[:]
    return tuple(zip(ends[::2], ends[1::2], strict=True))


def _linear(proto: Any, constant: int = 0) -> Sum:
    return _weighted(map(int, proto.coeffs[:]), proto.vars, constant)


def _weighted(weights: Iterable[int], references: Sequence[int], constant: int) -> Sum:
    """Outside a literal, ~index stands for the variable's negative."""
    pairs = zip(weights, references[:], strict=True)
    terms = tuple((weight, index) if index >= 0 else (-weight, ~index) for weight, index in pairs)
    return total([Sum(terms, constant)])


def _sums(*protos: Any) -> list[Sum]:
    return [_linear(proto, proto.offset) for proto in protos]


def _variables(*references: int) -> list[Sum]:
    return [single(index) if index >= 0 else single(~index).times(-1) for index in references]
