"""Models that are already in memory: CP-SAT's and CPMpy's."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from ortools.sat.python.cp_model import CpModel

from cpsolve.core.errors import InputError
from cpsolve.core.exact import as_written
from cpsolve.core.text import shorten
from cpsolve.core.types import Key
from cpsolve.intake import recording
from cpsolve.models.bare import OBJECTIVE, Bare, Remarks
from cpsolve.models.data import ModelData, Sum, single, total
from cpsolve.models.model import PackedText
from cpsolve.solvers import proto

_REMARKS = "_cpsolve_remarks"  # the attribute in which a `CpModel` of ours keeps them


def bare_of(given: Any) -> Bare:
    """A copy of a `CpModel` or a CPMpy model as it is now, which can go to another process."""
    cp = as_cp(given)
    if invalid := cp.validate():
        cause = shorten(" ".join(invalid.split()), 300)
        raise InputError(f"CP-SAT calls the model invalid: {cause}")
    original = PackedText.of(str(cp.proto))
    data = proto.read(cp, with_fractions=True)
    remarks = remarks_of(cp)._replace(inexact=_inexact_cost(cp, data))
    if recording.live and not remarks.origins:
        remarks = recording.live[0].with_lines(cp, remarks)
    if data.objective is None:
        where = f" at {origin}" if (origin := remarks.origins.get(OBJECTIVE)) else ""
        raise InputError(f"the objective{where} has no finite value for {remarks.inexact}")
    return Bare.of(data, remarks, original)


def _inexact_cost(cp: CpModel, data: ModelData) -> str:
    """Words for the objective's first float that is no short decimal or simple fraction, if any."""
    if not cp.proto.has_floating_point_objective():
        return ""
    goal = cp.proto.floating_point_objective
    owners = [*(f"the cost of {data.variable_name(index)}" for index in goal.vars), "its constant"]
    costs = zip(owners, [*goal.coeffs, goal.offset], strict=True)
    odd = (f"{owner}, {cost!r}" for owner, cost in costs if cost % 1 and as_written(cost) is None)
    return next(odd, "")


def as_cp(given: Any) -> CpModel:
    """A `CpModel` as it is, or the one that CPMpy would solve."""
    if isinstance(given, CpModel):
        return given
    from cpmpy.solvers.ortools import CPM_ortools
    from cpmpy.transformations.get_variables import get_variables_model

    try:
        return of_cpmpy_solver(CPM_ortools(given), get_variables_model(given))
    except Exception as error:  # it has no common class for what it cannot translate
        raise InputError(f"CPMpy cannot state this model for CP-SAT: {error}") from None


def of_cpmpy_solver(solver: Any, variables: Iterable[Any]) -> CpModel:
    """The `CpModel` inside a CPMpy solver. All but these variables of the user's are auxiliary."""
    own = {solver.solver_var(variable).index for variable in variables}
    cp: CpModel = solver.native_model
    added = frozenset(range(len(cp.proto.variables))) - own
    return with_remarks(cp, remarks_of(cp)._replace(auxiliaries=added))


def remarks_of(cp: CpModel) -> Remarks:
    """What is known of a model that came from a script or a file."""
    return getattr(cp, _REMARKS, Remarks())


def with_remarks(cp: CpModel, remarks: Remarks) -> CpModel:
    """The same model, which from now on carries these remarks."""
    setattr(cp, _REMARKS, remarks)
    return cp


def cp_with_remarks(bare: Bare) -> CpModel:
    """The inverse of `bare_of`."""
    return with_remarks(proto.cp_of(bare.model), bare.remarks)


def cp_of_text(text: str, remarks: Remarks) -> CpModel:
    """The model whose `str(model.proto)` this is, with its remarks."""
    return with_remarks(proto.of_text(text), remarks)


def decisions(bare: Bare, given: Any, over: Iterable[Any]) -> Mapping[Key, Sum]:
    """A caller's decisions: patterns, or variables and expressions of the `given` model."""
    over = [over] if isinstance(over, str) else over
    try:
        listed = list(over.values() if isinstance(over, Mapping) else getattr(over, "flat", over))
    except TypeError:
        raise InputError("`over` takes variables of the model; this is no collection") from None
    found: list[Sum] = []
    for decision in listed:
        if isinstance(decision, str):
            found += bare.picked([decision]).values()
        else:
            found.append(sum_of(bare, given, decision, "over"))
    return dict(enumerate(found))


def sum_of(bare: Bare | None, given: Any, expression: Any, argument: str) -> Sum:
    """A name, a variable or a linear expression of the `given` model, which `argument` holds."""
    if bare and (isinstance(expression, str) or type(expression).__module__.startswith("cpmpy.")):
        return _by_names(expression, bare.places, argument)
    try:
        return proto.as_sum(expression, given if isinstance(given, CpModel) else None)
    except ValueError as error:
        raise InputError(f"`{argument}` takes variables of the model; one {error}") from None


def _by_names(expression: Any, places: Mapping[str, int], argument: str) -> Sum:
    """CPMpy tells its variables apart by their names, and holds a sum as a tree."""
    name, parts = getattr(expression, "name", expression), getattr(expression, "args", ())
    if isinstance(expression, Integral):
        return Sum((), int(expression))
    if name in ("sum", "wsum") and parts:
        weights, parts = parts if name == "wsum" else ([1] * len(parts), parts)
        terms = zip(weights, parts, strict=True)
        return total(_by_names(part, places, argument).times(int(weight)) for weight, part in terms)
    if name not in places:
        raise InputError(f"`{argument}` takes variables of the model, and {expression} is none")
    return single(places[name])
