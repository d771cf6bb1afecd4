"""A sweep's tables in LaTeX, with all that it takes to repeat it. LaTeX itself lays them out."""

import re
from collections.abc import Iterator
from math import ceil

from cpsolve.core.text import printable
from cpsolve.jobs.bench.summary import Series, Summary
from cpsolve.views.bench import words
from cpsolve.views.bench.grid import Grid, grid_of

_MOST_COLUMNS = 8  # beside the labels, that fit the line of a plain article
_PIECE = re.compile(
    r"(?:[^_/:=]{1,6}(?![^_/:=])|[^_/:=]{1,4})[_/:=]*|[_/:=]+"
)  # of a name that folds
_LONGEST_WORD = 11  # letters, that are never broken
_START = r"""% Needs \usepackage{booktabs,longtable}.
\begingroup
\footnotesize
\setlength{\tabcolsep}{3pt}
\setlength{\LTcapwidth}{\linewidth}
\setlength{\LTleft}{0pt plus 1fill minus 24pt}
\setlength{\LTright}{0pt plus 1fill minus 24pt}
% \fitted{WIDTH}{ALIGNMENT}{TEXT} folds a text only if it is wider than that.
\def\fitted#1#2#3{\sbox0{#3}%
  \ifdim\wd0>\dimexpr#1\relax\parbox[t]{\dimexpr#1\relax}{#2\strut#3\strut}\else#3\fi}"""
_SPECIAL = {
    **{special: f"\\{special}" for special in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "…": r"\ldots{}",
    "–": "--",
    '"': "''",
    "[": "{[}",
    "*": "{*}",
}


def latex(summary: Summary) -> bytes:
    """A `longtable` for each series, and then a paragraph of notes."""
    lines = [_START]
    for series in summary.series:
        lines += (f"% {_ascii(stop)}" for stop, _ in words.stops(summary, series))
        caption = _caption(summary, series)
        for part in _parts(summary, grid_of(summary, series)):
            lines += _table(caption, part, series.of_files)
            caption = f"{words.title(summary, series)}: more columns of the table before."
    asked = (own for own in words.settings(summary) if own[0] != "inputs")  # which are the rows
    settings = "; ".join(map(" ".join, asked))
    notes = [
        *(f"{fault}." for fault, _ in words.wrong_runs(summary)),
        *words.key(summary),
        *words.parameters(summary),
        *(f"{refusal}." for refusal in words.refusals(summary)),
        f"Made by cpsolve bench, with {settings}.",
        *(f"Run on {machine}." for machine in words.surroundings(summary)),
    ]
    lines += [r"\noindent\raggedright", *map(_escaped, notes), r"\par\medskip\endgroup", ""]
    return "\n".join(lines).encode()


def _caption(summary: Summary, series: Series) -> str:
    said = [f"{words.title(summary, series)}.", words.conditions(summary), *words.tuning(summary)]
    has_leaders = any(map(series.leader, series.sizes))
    return " ".join([*said, "The fastest in a row is bold."] if has_leaders else said)


def _parts(summary: Summary, table: Grid) -> Iterator[Grid]:
    """The table whole, or if it has too many columns for any page, in parts of about one width."""
    columns = len(table.head) - 1
    width = ceil(columns / ceil(columns / _MOST_COLUMNS))
    if summary.of_formulations and width < columns:
        width = 6  # a model has three columns
    for first in range(1, columns + 1, width):
        yield table.only([0, *range(first, min(first + width, columns + 1))])


def _table(caption: str, table: Grid, of_files: bool) -> list[str]:
    columns = len(table.head) - 1
    # Of the line, in shares. The names of files need more room than sizes do.
    share = min(0.9 / columns, 0.14) if of_files else min(0.95 / columns, 0.3)
    label_width = rf"{max(0.2, 1 - share * columns):.2f}\linewidth"
    cell_width = rf"{share:.3f}\linewidth-2\tabcolsep"

    def row(cells: list[str], leader: int | None = None) -> str:
        label, *rest = (_foldable(own) if _is_long(own) else _escaped(own) for own in cells)
        if leader:
            rest[leader - 1] = rf"\textbf{{{rest[leader - 1]}}}"
        fitted = (rf"\cell{{{cell}}}" for cell in rest)
        return " & ".join([rf"\rowlabel{{{label}}}", *fitted]) + r" \\"

    head = [r"\toprule", row(table.head), r"\midrule"]
    return [
        rf"\def\rowlabel{{\fitted{{{label_width}}}\raggedright}}",
        rf"\def\cell{{\fitted{{{cell_width}}}\raggedleft}}",
        rf"\begin{{longtable}}{{@{{}}l{'r' * columns}@{{}}}}",
        rf"\caption{{{_escaped(caption)}}} \\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"),
        *map(row, table.body, table.leaders),
        r"\midrule",
        *map(row, table.foot),
        r"\end{longtable}",
    ]


def _ascii(text: str) -> str:
    """Plain LaTeX stops at a letter that it has no font for, so that is given by its number."""
    return "".join(
        letter if letter.isascii() or letter in _SPECIAL else f"<U+{ord(letter):04X}>"
        for letter in " ".join(printable(text).split())
    )


def _escaped(text: str) -> str:
    """The text as TeX prints it."""
    quoted = re.sub(r'(?<![^\s=])"', "``", _ascii(text))
    return "".join(_SPECIAL.get(letter, letter) for letter in quoted)


def _foldable(text: str) -> str:
    """The same, where a long name may break after its punctuation, or within a long word."""
    pieces = _PIECE.findall(_ascii(text))
    escaped = ("".join(_SPECIAL.get(letter, letter) for letter in piece) for piece in pieces)
    return r"\allowbreak{}".join(escaped)


def _is_long(text: str) -> bool:
    return any(len(word) > _LONGEST_WORD for word in re.split("[ -]", _ascii(text)))
