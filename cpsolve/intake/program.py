"""An integer program as an LP or MPS file declares it, on its way to a model."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor, inf

from cpsolve.core.errors import InputError
from cpsolve.core.exact import SURE_DIGITS, Number, as_written
from cpsolve.core.text import quoted
from cpsolve.intake import bounds, exported
from cpsolve.models.bare import Bare, Remarks
from cpsolve.models.builder import Builder
from cpsolve.models.data import Sum, single

Limit = Number | float  # a float is infinite

DECIMAL = r"(?:[0-9]{1,1000}(?:\.[0-9]{0,1000})?|\.[0-9]{1,1000})(?:[eE][-+]?[0-9]{1,3})?"
INFINITY = r"(?i:inf(?:inity)?)"
_SIGNED = re.compile(rf"[-+]?{DECIMAL}")
_INFINITE = re.compile(rf"[-+]?{INFINITY}")
# PuLP writes a third as 0.333333333333. So long a decimal is no such fraction by chance.
_PULPS_DIGITS, _MOST_DENOMINATOR = 12, 1000
_NO_LIMIT = 10**20  # from here on, the formats' writers mean that there is none


@dataclass
class Column:
    """A variable, as far as the file has declared it."""

    low: Limit = 0
    high: Limit = inf
    is_integer: bool = False


@dataclass
class Row:
    """`low ≤ terms ≤ high`. The terms are coefficients, by the name of the variable."""

    name: str
    terms: defaultdict[str, Number] = field(default_factory=lambda: defaultdict(int))
    low: Limit = -inf
    high: Limit = inf


class Program:
    """What a reader has gathered. A variable exists from the first time that it is named."""

    def __init__(self) -> None:
        self.columns: defaultdict[str, Column] = defaultdict(Column)
        self.rows: list[Row] = []
        self.objective = Row("")
        self.constant: Number = 0  # of the objective
        self.maximises = False
        self.notes: list[str] = []

    def bare(self, title: str, text: str) -> Bare:
        """The model of this text. Raises `InputError` for a variable that it cannot hold."""
        if not self.columns:
            raise InputError("it has no variables")
        place = {name: index for index, name in enumerate(self.columns)}
        rows = [_by_place(row, place) for row in self.rows]
        builder = self._with_variables(rows)
        for name, terms, low, high in rows:
            builder.row([(weight, single(index)) for weight, index in terms], low, high, name)
        costs = [(self.objective.terms[name], single(index)) for name, index in place.items()]
        builder.optimise([*costs, (self.constant, Sum((), 1))], 1 if self.maximises else -1)
        over = exported.decisions(text, builder.names)
        names = dict(enumerate(builder.names)) if exported.is_ours(text) else {}
        return builder.bare(Remarks(title, over=over, notes=tuple(self.notes), exported=names))

    def _with_variables(self, rows: list[bounds.Row]) -> Builder:
        """A builder that holds the variables, each between bounds that are given or follow."""
        lows: bounds.Bounds = []
        highs: bounds.Bounds = []
        for name, column in self.columns.items():
            # Some writers state an objective's constant by a continuous variable, fixed at 1.
            is_fixed_whole = column.low == column.high and isinstance(column.low, int)
            if not (column.is_integer or is_fixed_whole):
                advice = "only those that are declared integer or binary are read"
                raise InputError(f"the variable {quoted(name)} is continuous; {advice}")
            low, high = _finite(column.low, column.high, f"the variable {quoted(name)}")
            lows.append(None if low is None else ceil(low))
            highs.append(None if high is None else floor(high))
        bounds.close(lows, highs, rows)

        builder = Builder()
        for name, least, most in zip(self.columns, lows, highs, strict=True):
            if least is None or most is None:
                side = "lower" if least is None else "upper"
                cause = f"it has no {side} bound, and none follows from any one row; give it one"
                raise InputError(f"the variable {quoted(name)} is unbounded: {cause}")
            made = builder.variable(((least, max(least, most)),), name)
            if most < least:  # a domain cannot be empty, so a row says that nothing fits
                builder.row([(1, made)], None, most, f"the upper bound of {name}")
            if least == 0 and most < 0:
                self.notes.append(f"{name} is bounded below 0, but is at least 0 by default")
        return builder


def number(word: str) -> Number:
    """The number that a word spells, exactly. A long decimal is the fraction that was cut to it.

    >>> number("1e3"), number("-0.25"), number("0.10000000000000001"), number("0.666666666667")
    (1000, Fraction(-1, 4), Fraction(1, 10), Fraction(2, 3))
    """
    if not _SIGNED.fullmatch(word):
        raise InputError(f"expected a number, found {quoted(word)}")
    if word.lstrip("+-").isdigit():
        return int(word)
    value = Fraction(word)
    digits = word.lower().partition("e")[0].replace(".", "").strip("+-0")
    if len(digits) > SURE_DIGITS and abs(value) < 10**SURE_DIGITS:
        value = as_written(float(value)) or value
    elif len(digits) >= _PULPS_DIGITS and abs(value) < _MOST_DENOMINATOR:
        simple = value.limit_denominator(_MOST_DENOMINATOR)
        value = simple if Fraction(f"{float(simple):.{len(digits)}g}") == value else value
    return value.numerator if value.denominator == 1 else value


def limit(word: str) -> Limit:
    """As `number`, for a bound or a right-hand side, which may be infinite."""
    value = inf if _INFINITE.fullmatch(word) else number(word)
    if -_NO_LIMIT < value < _NO_LIMIT:
        return value
    return -inf if word.startswith("-") else inf


def _by_place(row: Row, place: dict[str, int]) -> bounds.Row:
    terms = [(weight, place[name]) for name, weight in row.terms.items() if weight]
    return bounds.Row(row.name, terms, *_finite(row.low, row.high, f"the row {quoted(row.name)}"))


def _finite(low: Limit, high: Limit, what: str) -> tuple[Number | None, Number | None]:
    """Both limits, with None for one that is absent."""
    if low == inf or high == -inf:
        raise InputError(f"{what} has to be infinite; from 10^20 on, a limit counts as that")
    return (None if isinstance(low, float) else low), (None if isinstance(high, float) else high)
