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
from cpsolve.core.exact import SURE_DIGITS, Number
from cpsolve.core.model_data import Sum, single
from cpsolve.core.text import quoted, shorten
from cpsolve.intake import bounds
from cpsolve.intake.bare import Bare
from cpsolve.intake.builder import Builder
from cpsolve.intake.names import Kind

_INFINITE = 1e20  # from here on, SCIP and the formats' other readers take a bound to be absent
_SMALLEST = Decimal("1e-15")  # SCIP may take anything smaller for 0
_ADVICE = "keep to 15 digits, between 1e-15 and 2^53"
# A number that stands by itself, or before a name, and is long enough or has an exponent.
_DOUBTFUL = re.compile(
    r"(?<![^\s+\-<>=:\[*^])(?=[0-9.]{16}|[0-9.]+[eE][-+]?[0-9])"
    r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,4})?(?![0-9.])"
)
_COMPLAINT = re.compile(r"(?i)(syntax error|warning)[^\n]*?\bline (\d+)\W*([^\n]*)")
_MPS_NUMBER = re.compile(r"(?i)[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)")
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
    _refuse_rounded(text, kind)
    if kind is Kind.MPS:
        _refuse_garbled(text)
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
    builder.optimise(costs, 1 if program.getObjectiveSense() == "maximize" else -1)
    return builder.bare(title)


def _refuse_rounded(text: str, kind: Kind) -> None:
    """Once SCIP has read a number, nothing shows that it had more digits than a double holds."""
    for found in _DOUBTFUL.finditer(text):
        written = Decimal(found[0])
        if written >= _INFINITE or _is_sure(written):
            continue
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_comment = "\\" in before if kind is Kind.LP else before.startswith("*")
        if not is_comment:
            cause = f"{shorten(found[0])} may be rounded by the reader, which holds doubles"
            raise LineError(text.count("\n", 0, found.start()) + 1, f"{cause}; {_ADVICE}")


def _refuse_garbled(mps: str) -> None:
    """SCIP reads as much of a value as looks like a number, so it takes `0,5` and `four` for 0."""
    section = ""
    for number, line in enumerate(mps.split("\n"), 1):
        fields = line.partition(" $")[0].split()  # what follows that mark is a comment
        if not fields or line.startswith("*") or "'MARKER'" in fields:
            continue
        if not line[0].isspace():
            section = fields[0]
        elif section in ("COLUMNS", "RHS", "RANGES", "BOUNDS"):
            values = fields[2::2] if len(fields) == 5 else fields[-1:]
            is_flag = section == "BOUNDS" and fields[0] in ("FR", "MI", "PL", "BV")
            if not (is_flag or all(map(_MPS_NUMBER.fullmatch, values))):
                raise LineError(number, f"{quoted(line.strip())} has a value that is no number")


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
        raise InputError(f"it is not valid {kind.value}, or has no variables")
    return program


def _refuse_complaints(log: str, text: str, kind: Kind) -> None:
    """Raise at SCIP's first complaint, but for one of a further `N` row, which limits nothing."""
    free_rows = [f'row "{name}"' for name in _FREE_ROW.findall(log)]
    for found in _COMPLAINT.finditer(log):
        if not any(row.lower() in found[3].lower() for row in free_rows):
            number, lines = int(found[2]), text.split("\n")
            line = lines[min(number, len(lines)) - 1].strip()
            cause = shorten(found[3].strip(), 120) or "a syntax error"
            raise LineError(number, f"{quoted(line)} is not valid {kind.value}: {cause}")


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
            advice = "only integer and binary variables are read"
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
    return None if abs(double) >= _INFINITE else _exact(double, what)


def _exact(double: float, what: str) -> Fraction:
    """The decimal in the file. SCIP adds up some entries itself, in doubles, which may round."""
    written = Decimal(repr(double))
    if not _is_sure(written):
        raise InputError(f"{what}, {double!r}, may have been rounded by the reader; {_ADVICE}")
    return Fraction(written)


def _is_sure(number: Decimal) -> bool:
    """Whether a double holds this number so well that it comes back as it was written."""
    is_short = number == int(number) or len(number.normalize().as_tuple().digits) <= SURE_DIGITS
    return number == 0 or (is_short and _SMALLEST <= abs(number) < 2**53)
