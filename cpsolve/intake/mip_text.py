"""What SCIP would misread in an LP or MPS file without a word, found in the text beforehand."""

import re
from collections.abc import Iterator
from decimal import Decimal

from cpsolve.core.errors import LineError
from cpsolve.core.exact import SURE_DIGITS
from cpsolve.core.text import quoted, shorten
from cpsolve.intake.names import Kind

INFINITE = 1e20  # from here on, SCIP and the formats' other readers take a bound to be absent
_SMALLEST = Decimal("1e-15")  # SCIP may take anything smaller for 0
# A number that stands by itself, or before a name, and is long enough or has an exponent.
_DOUBTFUL = re.compile(
    r"(?<![^\s+\-<>=:\[*^])(?=[0-9.]{16}|[0-9.]+[eE][-+]?[0-9])"
    r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,4})?(?![0-9.])"
)
_NUMBER = re.compile(r"(?i)[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)")
_LP_PREAMBLE = re.compile(r"(?:\s|\\[^\n]*)*+")
_LP_START = re.compile(
    r"(?i)(?:(max|min)(?:imi[sz]e|imum)?|subject\s+to|such\s+that|s\.?t\.?)(?=\s)"
)
_PULP_SENSE = re.compile(r"(?im)^\*SENSE:\s*Max.*$")


def vetted(text: str, kind: Kind) -> tuple[str, list[str]]:
    """The text to give to SCIP, with notes on it. Raises `LineError` for what it would misread."""
    _refuse_rounded(text, kind)
    if kind is Kind.LP:
        return _with_plain_sense(text), []
    return text, list(_checked_entries(text))


def maximises_by_comment(mps: str) -> bool:
    """PuLP writes the direction of an MPS file as a comment, which its readers do not see."""
    return bool(_PULP_SENSE.search(mps)) and "\nOBJSENSE" not in mps


def is_sure(number: Decimal) -> bool:
    """Whether a double holds this number so well that it comes back as it was written."""
    is_short = number == int(number) or len(number.normalize().as_tuple().digits) <= SURE_DIGITS
    return number == 0 or (is_short and _SMALLEST <= abs(number) < 2**53)


def _refuse_rounded(text: str, kind: Kind) -> None:
    """Once SCIP has read a number, nothing shows that it had more digits than a double holds."""
    for found in _DOUBTFUL.finditer(text):
        written = Decimal(found[0])
        if written >= INFINITE or is_sure(written):
            continue
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_comment = "\\" in before if kind is Kind.LP else before.startswith("*")
        if not is_comment:
            cause = f"{shorten(found[0])} may be rounded by the reader, which holds doubles"
            advice = "keep to 15 digits, between 1e-15 and 2^53"
            raise LineError(text.count("\n", 0, found.start()) + 1, f"{cause}; {advice}")


def _with_plain_sense(lp: str) -> str:
    """SCIP skips all before the first keyword that it knows, and so would lose an objective."""
    preamble = _LP_PREAMBLE.match(lp)
    start = preamble.end() if preamble else 0
    if not (found := _LP_START.match(lp, start)):
        line = quoted(lp[start:].partition("\n")[0])
        cause = f"a file in CPLEX's LP format starts with Maximize or Minimize, not {line}"
        raise LineError(lp.count("\n", 0, start) + 1, cause)
    return f"{lp[:start]}{found[1]}imize{lp[found.end() :]}" if found[1] else lp


def _checked_entries(mps: str) -> Iterator[str]:
    """SCIP takes `0,5` for 0, and skips a third pair on a line, or a second set. Gives notes."""
    section, sets, with_floor = "", dict[str, str](), set[str]()
    for number, line in enumerate(mps.split("\n"), 1):
        fields = line.partition(" $")[0].split()  # what follows that mark is a comment
        if not fields or line.startswith("*") or "'MARKER'" in fields:
            continue
        if not line[0].isspace():
            section = fields[0]
        elif fault := _fault(section, fields, sets):
            raise LineError(number, f"{quoted(line.strip())} {fault}")
        elif section == "BOUNDS" and len(fields) >= 3:
            column = fields[-1] if fields[0] == "MI" else fields[-2]
            if fields[0] in ("LO", "LI", "MI"):
                with_floor.add(column)
            elif fields[0] in ("UP", "UI") and float(fields[-1]) < 0 and column not in with_floor:
                yield f"line {number}: {column} is bounded below 0, but is at least 0 by default"


def _fault(section: str, fields: list[str], sets: dict[str, str]) -> str | None:
    """What is wrong with a line of data. `sets` keeps the name of each section's first set."""
    if section == "BOUNDS":
        values = [] if fields[0] in ("FR", "MI", "PL", "BV") else fields[-1:]
    elif section in ("COLUMNS", "RHS", "RANGES"):
        has_name = len(fields) % 2 == 1
        values = fields[2::2] if has_name else fields[1::2]
        if section == "COLUMNS" and not has_name:  # in fixed MPS, a name may hold a blank
            values = fields[-1:]
        if section != "COLUMNS" and has_name and sets.setdefault(section, fields[0]) != fields[0]:
            return f"starts a second set of {section}; keep just one"
    else:
        return None
    if len(values) > 2:
        return "has more than two entries"
    return None if all(map(_NUMBER.fullmatch, values)) else "has a value that is no number"
