"""LP and MPS files, parsed by SCIP in a worker. SCIP holds doubles, so each number is vetted."""

import os
import re
import tempfile
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from pathlib import Path
from typing import Any

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.exact import Number
from cpsolve.core.model_data import Sum, single
from cpsolve.core.text import quoted, shorten
from cpsolve.intake import bounds, exported, mip_text
from cpsolve.intake.bare import Bare, Remarks
from cpsolve.intake.builder import Builder
from cpsolve.intake.names import Kind

_COMPLAINT = re.compile(r"(?i)(syntax error|warning)[^\n]*?\bline (\d+)[^\w\n]*([^\n]*)")
_FREE_ROW = re.compile(r'row "([^\n]*)" for objective function "N" ignored', re.IGNORECASE)
_NOT_LINEAR = {
    "nonlinear": "a quadratic term",
    "indicator": "an indicator condition",
    "bounddisjunction": "a semi-continuous variable",
    "SOS1": "a special ordered set",
    "SOS2": "a special ordered set",
}


def read(text: str, kind: Kind, title: str) -> Bare:
    """The integer program in this text. Raises `InputError` for what cannot be taken exactly."""
    text, notes = mip_text.vetted(text, kind)
    program = _parsed(text, kind)
    variables = sorted(program.getVars(), key=lambda variable: variable.getIndex())
    place = {variable.getIndex(): index for index, variable in enumerate(variables)}
    rows = [_row(program, constraint, place) for constraint in program.getConss()]
    builder = _with_variables(variables, rows)
    for name, terms, low, high in rows:
        builder.row([(weight, single(index)) for weight, index in terms], low, high, name)
    costs: list[tuple[Number, Sum]] = [
        (_exact(variable.getObj(), f"the cost of {variable.name}"), single(index))
        for index, variable in enumerate(variables)
    ]
    costs.append((_exact(program.getObjoffset(), "the objective's constant"), Sum((), 1)))
    maximises = program.getObjectiveSense() == "maximize"
    if kind is Kind.MPS and mip_text.maximises_by_comment(text):
        maximises, notes = True, [*notes, "it is maximised, as the comment that PuLP writes says"]
    builder.optimise(costs, 1 if maximises else -1)
    builder.notes += notes
    if exported.is_ours(text):
        builder.remarks = Remarks(exported=dict(enumerate(builder.names)))
    return builder.bare(title, exported.decisions(text, builder.names))


def _parsed(text: str, kind: Kind) -> Any:
    """SCIP's model of the text. It only warns of an entry that it skips, but here that fails."""
    import pyscipopt

    program = pyscipopt.Model()
    for tolerance in ("epsilon", "sumepsilon", "feastol"):  # or it would round bounds as it reads
        program.setParam(f"numerics/{tolerance}", 1e-17)
    program.setParam("display/verblevel", 5)  # or it skips an unknown row in silence
    with tempfile.TemporaryDirectory() as folder:
        copy, log = Path(folder, f"model.{kind.value.lower()}"), Path(folder, "log")
        copy.write_text(text + "\n", encoding="utf-8")
        with log.open("wb") as stream:  # SCIP writes straight to both of this worker's streams
            os.dup2(stream.fileno(), 1)
            os.dup2(stream.fileno(), 2)
        try:
            program.readProblem(str(copy))
            is_read = True
        except Exception:  # PySCIPOpt raises the bare class
            is_read = False
        said = log.read_text(errors="replace")
    _refuse_complaints(said, text, kind)
    if not is_read or not program.getNVars():
        said = "".join(re.findall(r"ERROR: (coefficient of [^\n]*|invalid obj[^\n]*)", said)[:1])
        raise InputError(f"it is not valid {kind.value}: {said or 'no variables were read'}")
    return program


def _refuse_complaints(log: str, text: str, kind: Kind) -> None:
    """Raise at SCIP's first complaint, but for one of a further `N` row, which limits nothing."""
    free_rows = [f'row "{name}"' for name in _FREE_ROW.findall(log)]
    for found in _COMPLAINT.finditer(log):
        if not any(row.lower() in found[3].lower() for row in free_rows):
            number, lines = int(found[2]), text.split("\n")
            line = lines[min(number, len(lines)) - 1].strip()
            cause = shorten(found[3].strip(), 120) or "it is out of place, or the file is cut short"
            line_or_before = " (or a line before it)" if kind is Kind.LP else ""
            raise LineError(
                number, f"{quoted(line)} is not valid {kind.value}{line_or_before}: {cause}"
            )


def _row(program: Any, constraint: Any, place: dict[int, int]) -> bounds.Row:
    name, handler = constraint.name, constraint.getConshdlrName()
    if handler != "linear":
        where = "the objective" if name in ("quadobj", "qmatrix") else f"the row {quoted(name)}"
        raise InputError(
            f"{where} has {_NOT_LINEAR.get(handler, handler)}; only linear rows are read"
        )
    weights: dict[int, Fraction] = {}
    entries = zip(program.getConsVars(constraint), program.getConsVals(constraint), strict=True)
    for variable, double in entries:  # a variable may stand in a row twice
        index = place[variable.getIndex()]
        weight = _exact(double, f"the coefficient of {variable.name} in {name or 'a row'}")
        weights[index] = weights.get(index, 0) + weight
    low, high = (
        _bound(side, f"the limit of {name or 'a row'}")
        for side in (program.getLhs(constraint), program.getRhs(constraint))
    )
    return bounds.Row(name, [(a, index) for index, a in weights.items() if a], low, high)


def _with_variables(variables: list[Any], rows: list[bounds.Row]) -> Builder:
    """A builder that holds these variables, each between bounds that are given or follow."""
    lows: bounds.Bounds = []
    highs: bounds.Bounds = []
    for variable in variables:
        if variable.vtype() not in ("BINARY", "INTEGER"):
            advice = "only those that are declared integer or binary are read"
            raise InputError(f"the variable {quoted(variable.name)} is continuous; {advice}")
        low = _bound(variable.getLbOriginal(), f"the lower bound of {variable.name}")
        high = _bound(variable.getUbOriginal(), f"the upper bound of {variable.name}")
        lows.append(None if low is None else ceil(low))
        highs.append(None if high is None else floor(high))
    bounds.close(lows, highs, rows)

    builder = Builder()
    for variable, least, most in zip(variables, lows, highs, strict=True):
        if least is None or most is None:
            side = "lower" if least is None else "upper"
            cause = f"it has no {side} bound, and none follows from any one row; give it one"
            raise InputError(f"the variable {quoted(variable.name)} is unbounded: {cause}")
        made = builder.variable(variable.name, ((least, max(least, most)),))
        if most < least:  # a domain cannot be empty, so a row says that nothing fits
            builder.row([(1, made)], None, most, f"the upper bound of {variable.name}")
    return builder


def _bound(double: float, what: str) -> Fraction | None:
    return None if abs(double) >= mip_text.INFINITE else _exact(double, what)


def _exact(double: float, what: str) -> Fraction:
    """The decimal in the file. SCIP adds up some entries itself, in doubles, which may round."""
    written = Decimal(repr(double))
    if not mip_text.is_sure(written):
        raise InputError(
            f"{what} comes to {double!r}, rounded, since the reader adds up a range or a repeated "
            "term in doubles; write it as one number"
        )
    return Fraction(written)
