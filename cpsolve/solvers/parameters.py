"""The parameters that the solvers are given: our tuning, and a user's changes to it."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, quoted

Parameters = Mapping[str, bool | int | float | str]

# The gap is compared in doubles, so any tolerance ends the search early above 2^53.
EXACT: Parameters = {"absolute_gap_limit": 0.0}
# For models that their LP relaxation proves: it gets every constraint at the root.
FULL_LP: Parameters = {
    "num_workers": 1,  # one is deterministic, and these settings then govern the whole search
    "linearization_level": 2,
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
}
TUNED: Parameters = {
    **FULL_LP,
    # Paper's rewards span 17 orders of magnitude, and the default tolerance loses the small ones.
    "lp_dual_tolerance": 1e-18,
    # On these models both cost more than the search that they save.
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    **EXACT,
}
# Most of CP-SAT's wrong answers, hangs and aborts begin in its presolve.
NO_PRESOLVE: Parameters = {**TUNED, "cp_model_presolve": False}
WITHOUT_PRESOLVE = "cpsat:cp_model_presolve=false"  # the method that has those

# Presolve only delays these models, whose relaxations are mostly tight; the default gap is 0.01%.
OF_SCIP: Parameters = {"presolving/maxrounds": 0, "limits/gap": 0}
OF_HIGHS: Parameters = {"mip_rel_gap": 0, "mip_abs_gap": 0}
OF_MIP = {"SCIP": OF_SCIP, "HiGHS": OF_HIGHS}

_EXTRA_WORKER = "extra_subsolvers"  # the one parameter of ours that is a text
_STOPPING = r"stop_after|gap_limit|^max_(\w*time|memory|num\w*(conflicts|batches))|lns_only|ls_only"
# Those, and parameters that print, list, or leave part of the model out.
_NOT_STEERING = re.compile(
    rf"{_STOPPING}|log|debug|sigint|enumerate|^fix_|^fill_|^ignore_|^mip_|instantiate|pool_size"
    "|keep_all"
)


def parsed(text: str) -> Parameters:
    """The CP-SAT parameters that `KEY=VALUE,...` asks for. Raises `InputError` if any is wrong.

    They go on top of the tuned ones, or with the entry `default` on top of OR-Tools' own.
    """
    from ortools.sat.sat_parameters_pb2 import SatParameters

    known = SatParameters.DESCRIPTOR.fields_by_name
    entries = [entry.strip() for entry in text.split(",")]
    found = {} if "default" in entries else dict(TUNED)
    for entry in (entry for entry in entries if entry not in ("default", "")):
        key, equals, value = map(str.strip, entry.partition("="))
        if key not in known:
            near = _nearest(key, [*known, "default"])
            raise InputError(f"CP-SAT has no parameter {quoted(key)}; did you mean {near}?")
        if key == "fix_variables_to_their_hinted_value" and value.lower() != "false":
            raise InputError(f"{key} would change the model; add those values as constraints")
        if not equals:
            raise InputError(f"give {key} a value, as in {key}=VALUE")
        found[key] = _value(known[key], value)
    _require_valid(found)
    return found


def steering(text: str) -> Parameters:
    """Of a script's parameters, in protobuf's text, those that change only how CP-SAT searches."""
    from ortools.sat.sat_parameters_pb2 import SatParameters

    known, found = SatParameters.DESCRIPTOR.fields_by_name, {}
    for key, value in re.findall(r"(?m)^(\w+): (.*)$", text):
        if not _NOT_STEERING.search(key):
            with suppress(InputError):  # a list or a text
                found[key.replace("num_search_", "num_")] = _value(known[key], value)
    return found


def is_tuned(parameters: Parameters) -> bool:
    """Whether they hold choices that we made for speed, and not only those for exactness."""
    return any(
        parameters.get(key) == ours[key]
        for ours, key in ((FULL_LP, "root_lp_iterations"), (OF_SCIP, "presolving/maxrounds"))
    )


def may_stop_early(parameters: Parameters) -> bool:
    """Whether any of them can end a search that has time left."""
    return any(value and re.search(_STOPPING, key) for key, value in parameters.items())


def with_full_lp(workers: int) -> Parameters:
    """OR-Tools' own portfolio, of at least so many workers, of which the first has the full LP."""
    return {**FULL_LP, "num_workers": max(workers, os.cpu_count() or 1), _EXTRA_WORKER: "max_lp"}


def for_listing(wanted: Parameters) -> Parameters:
    """The parameters with those that CP-SAT needs to list every solution once."""
    kept = {key: value for key, value in wanted.items() if key != "num_search_workers"}
    return kept | {
        "num_workers": 1,  # more would list a solution twice
        "enumerate_all_solutions": True,
        "keep_all_feasible_solutions_in_presolve": True,
        "instantiate_all_variables": True,
    }


def written(parameters: Parameters, joint: str = "=") -> list[str]:
    """Each parameter as its key, the `joint` and its value, spelt as OR-Tools reads it."""
    return [
        f"{key}{joint}{json.dumps(own) if type(own) is bool or key == _EXTRA_WORKER else own}"
        for key, own in parameters.items()
    ]


def described(parameters: Parameters) -> str:
    """The parameters in one line, for a reader."""
    return ", ".join(written(parameters)) or "OR-Tools' own defaults"


def _value(field: Any, text: str) -> bool | int | float | str:
    """The text as a value of this protobuf field. Raises `InputError` if it is none."""
    if field.is_repeated or field.type in (field.TYPE_STRING, field.TYPE_MESSAGE):
        raise InputError(f"{field.name} is not a number, a flag or a choice, so it cannot be set")
    if field.enum_type:
        return _choice(field, text, {option.name: option.name for option in field.enum_type.values})
    if field.type == field.TYPE_BOOL:
        return _choice(field, text, {"true": True, "false": False})
    return _number(field, text)


def _choice(field: Any, text: str, choices: Mapping[str, bool | str]) -> bool | str:
    """The value of the choice that the text names, in any case."""
    for name, value in choices.items():
        if text.lower() == name.lower():
            return value
    near = _nearest({"1": "true", "yes": "true", "on": "true"}.get(text, text), choices)
    raise InputError(
        f"{field.name} cannot be {quoted(text)}; did you mean {near}? "
        f"It is {listing(choices, 'or')}"
    )


def _number(field: Any, text: str) -> int | float:
    """The text as a number that the field can hold."""
    whole = field.type not in (field.TYPE_DOUBLE, field.TYPE_FLOAT)
    with suppress(ValueError):
        number = int(text) if whole else float(text)
        fits = abs(number) < 2**31 if whole else abs(number) <= 1e300  # false for NaN too
        if fits:
            return number
    kind = "a whole number below 2^31" if whole else "a finite number"
    raise InputError(
        f"{field.name} cannot be {quoted(text)}; it is {kind}, and by default {field.default_value}"
    )


def _nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that is spelt most like the word, whatever the case."""
    lower = {choice.lower(): choice for choice in choices}
    return lower[get_close_matches(word.lower()[:100], lower, n=1, cutoff=0)[0]]


def _require_valid(parameters: Parameters) -> None:
    """Raise `InputError` if CP-SAT refuses the parameters, by solving an empty model.

    It tells of a value out of range only as it solves, and then blames the model.
    """
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format(" ".join(written(parameters, ":")))
    solver.parameters.log_to_stdout = solver.parameters.catch_sigint_signal = False
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses these parameters: {solver.solution_info()}")
