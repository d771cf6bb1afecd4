"""A model restated in the forms that CP-SAT gets right, with the same solutions and the same best.

Each form that is avoided here is one on which CP-SAT 9.15 was seen to disagree with the evaluator.
`tests/derive/test_cpsat.py` holds the two against each other on random models.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel

from cpsolve.core.errors import ReachError
from cpsolve.core.exact import as_written, made_whole
from cpsolve.models import scheduling
from cpsolve.models.answer import Answer
from cpsolve.models.data import Constraint, ModelData, Sum
from cpsolve.models.model import Model
from cpsolve.solvers import cpsat, optional_intervals
from cpsolve.solvers.parameters import Parameters
from cpsolve.solvers.proto import cp_of, drop_constraints, enforcing, expression, literal

_ROUNDED_BY_CPSAT = (
    "the objective's fractions cannot be scaled to whole numbers, so CP-SAT rounds them, and may "
    "miss a solution that is better by a rounding error"
)
_FEW_EVENTS = 40
_PROBING = "cp_model_probing_level"
_PROBING_KEPT = f"{_PROBING} was left at CP-SAT's default, which its optional intervals need"

Rewrite = Callable[[CpModel, ModelData, Constraint], None]  # adds constraints that say the same


class Rewritten(NamedTuple):
    """The model to give to CP-SAT. Its first variables and constraints are the original's."""

    cp: CpModel
    data: ModelData  # of the original
    notes: tuple[str, ...] = ()
    needs_probing: bool = False  # without it, presolve loses solutions of optional intervals

    def parameters(self, wanted: Parameters) -> Parameters:
        """The parameters that are safe for it, which are those wanted unless it needs probing."""
        if self.needs_probing and wanted.get(_PROBING) == 0:
            return {key: value for key, value in wanted.items() if key != _PROBING}
        return wanted

    def solve(
        self,
        seconds: float | None,
        wanted: Parameters,
        watched: bool = False,
        tell: Callable[[Answer], None] | None = None,
    ) -> Answer:
        """CP-SAT's best solution and its bound, with a note on what was changed to get them.

        If `watched`, a hang ends the worker. `tell` hears of the best so far, as it moves.
        """
        parameters = self.parameters(wanted)
        notes = self.notes if parameters == wanted else (*self.notes, _PROBING_KEPT)
        parts = self.data.parts if watched else None
        follow = None if tell is None else lambda found: tell(self._of_original(found))
        found = cpsat.solve(self.cp, seconds, parameters, parts, follow)
        return self._of_original(found)._replace(notes=notes)

    def _of_original(self, found: cpsat.Found) -> Answer:
        (answer, gap), data = found, self.data
        if answer.solution is None:
            return answer
        answer = answer._replace(solution=answer.solution[: len(data.domains)])
        if data.objective is None or not data.has_objective:
            return answer
        return answer.with_bound(data.objective.value(answer.solution) + data.sense * gap)


def for_cpsat(model: Model) -> Rewritten:
    """The model with each troublesome part replaced. Raises `ReachError` if nothing will do."""
    cp, data = cp_of(model), model.data
    rewrites = {
        index: rewrite
        for index, constraint in enumerate(data.constraints)
        if (rewrite := _rewrite_of(constraint))
    }
    has_doubles = cp.proto.has_floating_point_objective()
    if not (rewrites or has_doubles or model.added):
        return Rewritten(cp, data)

    cp = cp.clone()
    drop_constraints(cp, rewrites)
    for index, rewrite in rewrites.items():
        rewrite(cp, data, data.constraints[index])
    is_exact = _make_objective_whole(cp, data) if has_doubles else True
    if cp.validate():
        raise ReachError("stated exactly, its numbers pass the 64 bits that CP-SAT works in")
    notes = () if is_exact else (_ROUNDED_BY_CPSAT,)
    return Rewritten(cp, data, notes, optional_intervals.restate in rewrites.values())


def require_no_blind_spot(data: ModelData, listing: bool) -> None:
    """Raise `ReachError` if it has boxes on which CP-SAT's search loses valid solutions."""
    for index, constraint in enumerate(data.constraints):
        if constraint.kind != "no_overlap_2d":
            continue
        boxes = scheduling.boxes(constraint)
        sizes = (side.length.span(data.domains)[0] for box in boxes for side in box)
        if any(x.absent != y.absent for x, y in boxes):
            cause = "a box's two intervals have different presence literals; give both the same"
        elif listing and min(sizes, default=1) == 0:
            cause = "a box has no area"
        else:
            continue
        raise ReachError(
            f"CP-SAT loses solutions where, as in {data.constraint_name(index)}, {cause}"
        )


def _rewrite_of(constraint: Constraint) -> Rewrite | None:
    match constraint.kind:
        case "int_div" | "int_mod" if constraint.when:
            return _divide_unconditionally
        case "lin_max" if len(constraint.arguments) == 1:
            return _forbid
        case "routes":
            return _add_a_route
        case "circuit" if constraint.when:
            return _tour_unconditionally
        case "reservoir":
            changes = [change for _, change, _ in scheduling.events(constraint)]
            is_doubtful = len(changes) <= _FEW_EVENTS or any(change.terms for change in changes)
            return _sum_the_levels if is_doubtful else None
        case "no_overlap" | "no_overlap_2d" | "cumulative":
            return optional_intervals.restate if optional_intervals.is_loose(constraint) else None
    return None


def _divide_unconditionally(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    """CP-SAT loses solutions of an enforced division, so only the use of its result is enforced."""
    target, dividend, divisor = (expression(cp, part) for part in constraint.arguments)
    largest = _magnitude(data, constraint.arguments[1])
    result = cp.new_int_var(-largest, largest, "")
    divide = cp.add_division_equality if constraint.kind == "int_div" else cp.add_modulo_equality
    divide(result, dividend, divisor)
    cp.add(result == target).only_enforce_if(enforcing(cp, constraint))


def _forbid(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    """The maximum of nothing never holds. CP-SAT says so even where it is not enforced."""
    cp.add_bool_or([]).only_enforce_if(enforcing(cp, constraint))


def _add_a_route(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    """CP-SAT loses solutions in which no route leaves the depot, so add one that must."""
    arcs = _unenforced_arcs(cp, constraint, depot=0)
    new_node = 1 + max(map(max, constraint.arcs), default=0)
    cp.add_multiple_circuit([*arcs, (0, new_node, True), (new_node, 0, True)])


def _tour_unconditionally(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    if arcs := _unenforced_arcs(cp, constraint, depot=None):
        cp.add_circuit(arcs)


def _unenforced_arcs(
    cp: CpModel, constraint: Constraint, depot: int | None
) -> list[tuple[int, int, Any]]:
    """CP-SAT loses solutions of an enforced tour. These arcs skip every node when it is not."""
    taken = [literal(cp, part) for part in constraint.arguments]
    if not constraint.when:
        return [(*ends, is_taken) for ends, is_taken in zip(constraint.arcs, taken, strict=True)]
    enforced = _conjunction(cp, enforcing(cp, constraint))
    arcs, loopless = [], {node for ends in constraint.arcs for node in ends} - {depot}
    for (tail, head), is_taken in zip(constraint.arcs, taken, strict=True):
        if tail == head:
            arcs.append((tail, head, ~_conjunction(cp, [enforced, ~is_taken])))
            loopless.discard(tail)
        else:
            arcs.append((tail, head, _conjunction(cp, [enforced, is_taken])))
    return arcs + [(node, node, ~enforced) for node in sorted(loopless)]


def _conjunction(cp: CpModel, literals: list[Any]) -> Any:
    """A new boolean that is true exactly when all of these are."""
    every = cp.new_bool_var("")
    cp.add_bool_and(literals).only_enforce_if(every)
    cp.add_bool_or([every, *(~part for part in literals)])
    return every


def _sum_the_levels(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    """CP-SAT loses solutions, or crashes, if a reservoir's changes are variables.

    Without presolve it has also crashed on constant ones, so any that is cheap to restate is.
    """
    events = scheduling.events(constraint)
    for now, _, _ in events:
        shares = []
        for time, change, active in events:
            is_past = cp.new_bool_var("")
            cp.add(expression(cp, time) <= expression(cp, now)).only_enforce_if(is_past)
            cp.add(expression(cp, time) > expression(cp, now)).only_enforce_if(~is_past)
            is_active, largest = literal(cp, active), _magnitude(data, change)
            share = cp.new_int_var(-largest, largest, "")
            cp.add(share == expression(cp, change)).only_enforce_if(is_past, is_active)
            cp.add(share == 0).only_enforce_if(~is_past)
            cp.add(share == 0).only_enforce_if(~is_active)
            shares.append(share)
        level = cp.add_linear_constraint(sum(shares), *constraint.levels)
        level.only_enforce_if(enforcing(cp, constraint))


def _make_objective_whole(cp: CpModel, data: ModelData) -> bool:
    """Replace an objective in doubles, which CP-SAT would round. False if it has no exact form."""
    whole = data.objective or _scaled(cp.proto.floating_point_objective)
    if whole is None:
        return False
    whole = whole._replace(constant=0)
    if _magnitude(data, whole) >= 2**62 or any(abs(weight) >= 2**62 for weight, _ in whole.terms):
        if data.objective is None:
            return False
        raise ReachError("its objective can pass 2^62, the most that CP-SAT holds exactly")
    if data.sense > 0:
        cp.maximize(expression(cp, whole))
    else:
        cp.minimize(expression(cp, whole))
    return True


def _scaled(goal: Any) -> Sum | None:
    """The terms of an objective in doubles, times a factor that makes them whole, if any does."""
    meant = [as_written(double) for double in list(goal.coeffs)]
    weights, _ = made_whole(number for number in meant if number is not None)
    return Sum(tuple(zip(weights, goal.vars, strict=True))) if len(weights) == len(meant) else None


def _magnitude(data: ModelData, quantity: Sum) -> int:
    """The largest absolute value that the variables' domains allow the sum."""
    return max(map(abs, quantity.span(data.domains)))
