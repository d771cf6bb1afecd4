"""What the terminal views share: the console, tables, progress and the look of numbers."""

import errno
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from textwrap import wrap
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    Task,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Table
from rich.text import Text

from cpsolve.core import activity
from cpsolve.core.exact import Number
from cpsolve.core.picture import Picture
from cpsolve.core.text import decimal, printable, shorten
from cpsolve.core.types import Shape
from cpsolve.solving.result import Result
from cpsolve.views.drawing import draw

_MOST_LINES = 24
_SINGULAR = {"branches": "branch", "vertices": "vertex", "placements at most": "placement at most"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means a wrong answer."""
        raise BrokenPipeError(errno.EPIPE, "closed pipe")

    def render_str(self, text: str, **options: Any) -> Text:
        """Every plain string comes through here, a table's cells too, and may hold users' text."""
        return super().render_str(printable(text), **options)


class _ActivityColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        return text(activity.current(), "dim")


def console(*, stderr: bool = False, file: TextIO | None = None, width: int = 10_000) -> Console:
    """Colour on a terminal only. Markup is off, so users' text stays text."""
    terminal = (file or (sys.stderr if stderr else sys.stdout)).isatty()
    return _Console(
        file=file,
        stderr=stderr,
        force_jupyter=False,
        force_terminal=terminal,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if terminal else width,
        markup=False,
        emoji=False,
        highlight=False,
    )


def text(words: str, style: str = "") -> Text:
    """Styled text in which control characters are spelled out, so that it may be a user's."""
    return Text(printable(words), style)


def table(*headers: str) -> Table:
    """An empty table with these headers. One that starts with > heads a column of numbers."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        numbers = header.startswith(">")
        made.add_column(
            text(header.removeprefix(">")), justify="right" if numbers else "left", overflow="fold"
        )
    return made


def print_table(out: Console, made: Table, width: int = 10_000) -> None:
    """Print without the blanks that pad the last column. Past `width`, long cells are folded."""
    options = out.options.update_width(out.width if out.is_terminal else min(out.width, width))
    for segments in out.render_lines(made, options, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)


def print_picture(out: Console, picture: Picture, indent: str = "") -> None:
    """The picture as text. On a terminal its pieces are green, and holes and outlines are dim."""
    for line in draw(picture):
        styled = text(indent + line)
        if out.is_terminal and picture.rows:
            styled.highlight_regex(r"O|\[ *\d+\]", "bold green")
            styled.highlight_regex("[x─-╿]+", "dim")
        out.print(styled, soft_wrap=True)


@contextmanager
def progress(description: str, quiet: bool = False) -> Iterator[Callable[[int, int | None], None]]:
    """A bar on standard error, if that is a terminal. Yields `update(done, total)`."""
    out = console(stderr=True)
    if quiet or not out.is_terminal:
        yield lambda done, total: None
        return
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), _ActivityColumn())
    with (
        activity.unannounced(),
        Progress(*columns, console=out, transient=True, redirect_stdout=False) as bar,
    ):
        task = bar.add_task(printable(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def duration(seconds: float | None) -> str:
    """A time such as "1.25 s" or "3.4 ms", or nothing if it was not measured."""
    if seconds is None:
        return ""
    if seconds >= 1:
        return f"{seconds:.2f} s"
    if seconds >= 0.1:
        return f"{seconds * 1000:.0f} ms"
    if seconds >= 0.001:
        return f"{seconds * 1000:.1f} ms"
    return f"{seconds * 1000:.2f} ms"


def megabytes(count: int | None) -> str:
    """A number of bytes in whole megabytes, or nothing if it was not measured."""
    return "" if count is None else f"{count / 2**20:,.0f} MB"


def number(value: Number | None, most: int = 24) -> str:
    """A value for a table; the middle of a very long one is left out."""
    digits = "" if value is None else decimal(value)
    return digits if len(digits) <= most else f"{digits[:6]}…{digits[-6:]} ({len(digits)} digits)"


def answer(result: Result, most: int = 24) -> str:
    """The result's value as `number` writes it, or "impossible"."""
    if result.value is not None and result.posed.question.any_will_do:
        return result.text
    return "impossible" if result.status == "impossible" else number(result.value, most)


def shape(sides: Shape) -> str:
    """A shape such as "3×4"."""
    return "×".join(map(str, sides))


def model_size(size: Mapping[str, int] | None) -> str:
    """Counts in words, such as "9 variables, 1 constraint"."""
    return ", ".join(
        f"{count:,} {_SINGULAR.get(what, what.removesuffix('s')) if count == 1 else what}"
        for what, count in (size or {}).items()
    )


def print_heading(out: Console, title: str) -> None:
    """A bold title after a blank line."""
    out.print()
    out.print(text(title, "bold"))


def print_line(
    out: Console, words: str, indent: int = 2, style: str = "", width: int = 10_000
) -> None:
    """Indented words, folded at the console's width or at this one."""
    folded = [words]
    if len(words) + indent > (width := min(width, out.width)):
        folded = wrap(
            words, max(width - indent, 20), subsequent_indent="  ", break_on_hyphens=False
        )
    for line in folded:
        out.print(text(" " * indent + line, style), soft_wrap=True)


def print_field(out: Console, label: str, value: str) -> None:
    """One line of a bold label and its value, which is cut short if it is very long."""
    out.print(text(f"{label}: ", "bold") + text(shorten(value, 500)))


def print_block(out: Console, label: str, content: str, keep_end: bool = False) -> None:
    """Indented lines under a label, unless there are none. A long text keeps its start or end."""
    lines = content.replace("\r\n", "\n").rstrip().split("\n")
    if lines == [""]:
        return
    if (extra := len(lines) - _MOST_LINES) > 1:
        more = f"… {extra:,} more lines"
        lines = [more, *lines[-_MOST_LINES:]] if keep_end else [*lines[:_MOST_LINES], more]
    out.print(f"{label}:", style="bold")
    for line in lines:
        out.print(text(f"  {shorten(line, 200)}"), soft_wrap=True)


def sentence(words: str) -> str:
    """The words with a capital first letter and a full stop."""
    return f"{words[:1].upper()}{words[1:]}."
