"""A sweep's tables in LaTeX. They need no package, and fit the page of a plain article."""

import re
from collections.abc import Iterator
from math import ceil

from cpsolve.core.text import listing, printable
from cpsolve.jobs.bench.summary import Summary
from cpsolve.views.bench import words
from cpsolve.views.bench.grid import Grid, grid_of

_CHARACTERS, _LONGEST_CELL, _MOST_LINES = 76, 26, 36  # that fit a page at \footnotesize
_POINTS_PER_CHARACTER = 4.4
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
    """`tabular`s with their titles. A key follows them, and the other notes are comments."""
    notes = [*(fault for fault, _ in words.wrong_runs(summary)), *words.parameters(summary)]
    lines = [_comment(note) for note in (*notes, *words.refusals(summary))]
    for series in summary.series:
        lines += map(_comment, words.stops(summary, series))
        whole = _in_ascii(grid_of(summary, series))
        title = _ascii(words.title(summary, series))
        for part in whole.split(_CHARACTERS, _LONGEST_CELL, _width):
            for page in _pages(part):
                lines += _tabular(title, page)
                title = f"{_ascii(words.title(summary, series))} (continued)"
    refused = (
        [f"Refused, and not run: {listing(names)}."]
        if (names := summary.settings.get("refused"))
        else []
    )
    key = " ".join(
        _escaped(word) for note in (*words.key(summary), *refused) for word in _ascii(note).split()
    )
    return "\n".join([*lines, rf"{{\noindent\footnotesize\raggedright {key}\par}}", ""]).encode()


def _pages(table: Grid) -> Iterator[Grid]:
    """The table in runs of rows that each fit a page. The last has its foot."""
    body: list[list[str]] = []
    lines = 0
    for row in table.body:
        height = ceil(max(map(_width, row)) / _LONGEST_CELL)
        if body and lines + height > _MOST_LINES:
            yield table._replace(body=body, foot=[])
            body, lines = [], 0
        body.append(row)
        lines += height
    yield table._replace(body=body)


def _tabular(title: str, table: Grid) -> list[str]:
    widths = table.widths(_width)
    folded = f"p{{{_LONGEST_CELL * _POINTS_PER_CHARACTER:.0f}pt}}"
    kinds = "".join(
        folded if width > _LONGEST_CELL else plain
        for width, plain in zip(widths, "l" + "r" * len(widths), strict=False)
    )

    def row(cells: list[str]) -> str:
        return " & ".join(map(_cell, cells)) + r" \\"

    foot = [r"\hline", *map(row, table.foot)] if table.foot else []
    return [
        r"\noindent\begin{minipage}{\linewidth}\footnotesize\raggedright\setlength{\tabcolsep}{4pt}",
        rf"\textbf{{{_escaped(title)}}}\par\smallskip",
        rf"\begin{{tabular}}{{{kinds}}}",
        row(table.head),
        r"\hline",
        *map(row, table.body),
        *foot,
        r"\end{tabular}\end{minipage}\par\medskip",
        "",
    ]


def _width(text: str) -> float:
    """About how many digits wide the text is set."""
    return (
        len(text) + 0.5 * len(re.findall("[A-Z<>=+&%#]", text)) + len(re.findall("[mwMW@…]", text))
    )


def _comment(note: str) -> str:
    return f"% {_ascii(note)}"


def _in_ascii(table: Grid) -> Grid:
    def row(cells: list[str]) -> list[str]:
        return list(map(_ascii, cells))

    return Grid(
        row(table.head), list(map(row, table.body)), list(map(row, table.foot)), table.leaders
    )


def _ascii(text: str) -> str:
    """Plain LaTeX stops at a letter that it has no font for, so that is given by its number."""
    return "".join(
        letter if letter.isascii() or letter in _SPECIAL else f"<U+{ord(letter):04X}>"
        for letter in " ".join(printable(text).split())
    )


def _cell(text: str) -> str:
    """One that folds is set ragged, since a name has no blanks to stretch."""
    escaped = _escaped(text)
    return rf"\rightskip=0pt plus 1fil\relax {escaped}" if _width(text) > _LONGEST_CELL else escaped


def _escaped(text: str) -> str:
    """The text as TeX prints it. A long word may break anywhere, or it would leave its column."""
    pieces = (_SPECIAL.get(letter, letter) for letter in text)
    has_long_word = any(_width(word) > _LONGEST_CELL for word in text.split())
    return (r"\hspace{0pt}" if has_long_word else "").join(pieces)
