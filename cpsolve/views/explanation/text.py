"""An explanation in the terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console

from cpsolve.core.figure import Figure
from cpsolve.core.legend import Detail, Group, Legend
from cpsolve.core.picture import Picture
from cpsolve.core.text import shorten
from cpsolve.jobs.explain import Explanation, Formulation
from cpsolve.models.overview import Overview
from cpsolve.solving.result import Result
from cpsolve.views.drawing import of_figure
from cpsolve.views.explanation import charts, words
from cpsolve.views.explanation.steps import print_editorial, print_step, print_steps
from cpsolve.views.terminal import (
    answer,
    model_size,
    print_heading,
    print_line,
    print_picture,
    print_table,
    sentence,
    table,
    text,
)

BRIEF, WHOLE = Detail(members=24, steps=12), Detail(members=None, steps=None)
_FEW, _MOST_LINES = 3, 30
_MOST_DRAWN_SIDE, _MOST_LINE_LENGTH = 30, 160


def one_step(place: int, whole: bool) -> Detail:
    """What is needed of a legend to print the states of one step."""
    return Detail(members=0, steps=1, states=None if whole else 24, first_step=place)


def print_explanation(
    out: Console,
    explanation: Explanation,
    whole: bool = False,
    options: Sequence[str] = ("--all", "--step N"),
) -> None:
    """The statement, the input, the models, a solution, and why nothing does better.

    Unless it is to be `whole`, long lists are cut. `options` are how a user asks for all of it, and
    for one step.
    """
    reference, formulations = explanation.reference, explanation.formulations
    _print_title(out, explanation)
    if not (reference.posed.setting.is_board or reference.posed.is_whole_model):
        _print_input(out, reference, whole)
    print_models(out, explanation, whole)
    alone = formulations[0] if len(formulations) == 1 else None
    # Of several optima, show the one that the printed steps lead to.
    told = alone or next((own for own in formulations if own.legend and own.legend.steps), None)
    shown = told.result if told and told.result and told.result.final else reference
    example = next((own.example for own in formulations if own.example), None)
    if solution := explanation.invalid or (shown if shown.shown else example):
        _print_solution(out, explanation, solution, alone and alone.legend, whole)
    if not (shown.shown or explanation.invalid):
        print_heading(out, "Answer")
        said = f"{answer(shown, 10**9 if whole else 200)}, {shown.grounds}"
        if shown.status == "impossible" and shown.text != answer(shown):
            said += f"; `solve` prints {shown.text}"
        print_line(out, said if shown.final else f"none from {shown.method}: {shown.reason}")
    elif not words.verdict(explanation):
        _print_proof(out, shown if shown.proved or not reference.proved else reference, whole)
    hints = [] if whole else [f"{options[0]} prints every list whole"]
    if any(own.legend and own.legend.steps for own in formulations):
        hints.append(f"{options[1]} prints a step's states, and the moves into each")
    if hints and any(own.legend for own in formulations):
        out.print()
        out.print(text(f"{'; '.join(hints)}.", "dim"))


def print_one_step(out: Console, explanation: Explanation, whole: bool) -> None:
    """The states of the one step that the explanation holds."""
    [formulation] = explanation.formulations
    _print_title(out, explanation)
    _print_refusals(out, [formulation])
    if legend := formulation.legend:
        for step in legend.steps:
            print_step(out, legend, step, whole)


def print_models(out: Console, explanation: Explanation, whole: bool = False) -> None:
    """The board's structure, and then one method's model in full or several side by side."""
    formulations, counts = explanation.formulations, explanation.reference.posed.question.counts
    if structure := words.structure(explanation):
        print_heading(out, "Structure")
        for line in structure:
            print_line(out, line)
    if len(formulations) == 1:
        _print_formulation(out, formulations[0], whole)
        _print_refusals(out, formulations)
    else:
        _print_side_by_side(out, formulations)
        # A user's model is what they came to see, and then what follows from it.
        listed = [own for own in formulations if own.legend and own.method.kind == "constraints"]
        for formulation in listed[:1]:
            _print_formulation(out, formulation, whole)
    for legend in [own.legend for own in formulations if own.legend]:
        if legend.editorial:
            print_editorial(out, legend.editorial, whole)
        if legend.steps:
            print_steps(out, legend, counts)


def _print_title(out: Console, explanation: Explanation) -> None:
    reference = explanation.reference
    out.print(text(f"{reference.posed.name}, {words.size(explanation)}", "bold"))
    out.print(text(reference.posed.statement))
    if verdict := words.verdict(explanation):
        out.print()
        out.print(text(verdict, "bold red"))


def _print_input(out: Console, reference: Result, whole: bool) -> None:
    print_heading(out, "Input")
    if reference.posed.setting.details:
        print_line(out, reference.posed.setting.details)
    _print_lines(
        out, reference.posed.rules.picture(reference.posed.instance, None, None).lines, whole, 4
    )


def _print_lines(out: Console, lines: Sequence[str], whole: bool, indent: int = 2) -> None:
    for line in lines if whole else lines[:_MOST_LINES]:
        out.print(
            text(" " * indent + (line if whole else shorten(line, _MOST_LINE_LENGTH))),
            soft_wrap=True,
        )
    if len(lines) > _MOST_LINES and not whole:
        print_line(out, f"… and {len(lines) - _MOST_LINES:,} more lines", indent, "dim")


def _print_side_by_side(out: Console, formulations: Sequence[Formulation]) -> None:
    out.print()
    has_bounds = any(own.lp_bound is not None for own in formulations)
    made = table("method", "model", "size", *([">LP bound"] if has_bounds else []))
    for own in formulations:
        cells = [
            own.method.name,
            own.method.summary,
            model_size(own.size),
            words.bound(own.lp_bound),
        ]
        made.add_row(*map(text, cells[: len(made.columns)]))
    print_table(out, made)
    _print_refusals(out, formulations)
    if has_bounds:
        out.print(words.LP_BOUND, style="dim")


def _print_refusals(out: Console, formulations: Sequence[Formulation]) -> None:
    for refusal in words.refusals(formulations):
        out.print(text(refusal, "dim"))


def _print_formulation(out: Console, formulation: Formulation, whole: bool) -> None:
    method, legend, facts = formulation.method, formulation.legend, [model_size(formulation.size)]
    print_heading(out, f"{method.name}: {method.summary}")
    if formulation.lp_bound is not None:
        facts.append(f"LP bound {words.bound(formulation.lp_bound)}")
    if any(facts):
        print_line(out, "; ".join(facts))
    if legend is None:
        return
    for kind, groups in groupby(
        (own for own in legend.all_groups if own.size), lambda own: own.kind
    ):
        print_heading(out, words.HEADINGS[kind])
        for group in groups:
            _print_group(out, group, whole)
    print_heading(out, "Objective")
    print_line(out, (whole and legend.objective_in_full) or legend.objective)
    if legend.goal:
        print_line(out, str(legend.goal).replace(" - ", " − "))


def _print_group(out: Console, group: Group, whole: bool) -> None:
    print_line(out, f"{group.name} ({group.size:,}): {group.reason}")
    members = [part for part in group.members if part.text != group.name]
    if not whole:  # a few, of which some are chosen
        chosen = [part for part in members if part.chosen and part.weight != 0][: _FEW - 1]
        others = (part for part in members if part not in chosen)
        members = sorted([*chosen, *others][:_FEW], key=members.index)
    for part in members:
        said = (whole and part.in_full) or part.text
        print_line(out, f"{said}  [{group.chosen}]" if part.chosen else said, 4, "cyan")
    if group.size > _FEW and not whole:
        print_line(out, f"… and {group.size - _FEW:,} more", 4, "dim")


def _print_solution(
    out: Console, explanation: Explanation, result: Result, legend: Legend | None, whole: bool
) -> None:
    picture = words.picture(result)
    assert picture is not None
    print_heading(
        out, "One solution" if explanation.reference.posed.question.counts else "Solution"
    )
    if legend and not explanation.reference.posed.question.counts:
        print_line(out, sentence(legend.way_back))
    if not picture.rows:
        _print_figure(out, explanation.figure, result, picture, whole)
    elif whole or max(result.posed.instance.shape) <= _MOST_DRAWN_SIDE:
        print_picture(out, picture, indent="  ")
    print_line(out, f"{picture.caption} ({words.standing(explanation, result)})")
    _print_charts(out, explanation.overview, result, whole)


def _print_charts(out: Console, overview: Overview, result: Result, whole: bool) -> None:
    for chart in charts.charts_of(overview, result):
        print_heading(out, chart.title)
        _print_lines(out, list(charts.as_text(chart)), whole)
        if key := charts.key_in_words(chart):
            print_line(out, key, style="dim")
    if shares := charts.shares_of(overview, result):
        print_heading(out, "The objective, by where its variables come from")
        width = max(len(value) for value, _ in shares)
        _print_lines(out, [f"{value:>{width}}  {source}" for value, source in shares], whole)


def _print_figure(
    out: Console, figure: Figure | None, result: Result, picture: Picture, whole: bool
) -> None:
    """The problem's own lines. Its figure goes first, if that shows more or they are only keys."""
    is_small = figure and figure.headers and (whole or max(figure.shape) <= _MOST_DRAWN_SIDE)
    if figure and is_small and (picture.lists_keys or (figure.labels and figure.nouns)):
        _print_lines(out, of_figure(figure, words.marks(result)), whole)
    _print_lines(out, picture.lines, whole)


def _print_proof(out: Console, result: Result, whole: bool) -> None:
    picture = result.picture()
    if picture is None or result.posed.any_will_do:
        return
    if not result.final:
        print_heading(out, "Not proved the best")
        print_line(out, words.UNPROVED)
        return
    print_heading(out, "Why nothing does better")
    if not picture.proof:
        print_line(out, words.grounds(result))
        return
    print_line(out, sentence(picture.proof))
    links = [link.text for link in picture.links]
    for line in links[: None if whole else 8]:
        print_line(out, line, 4, "cyan")
    if links and not picture.drawable:
        print_line(out, "… `solve --json` has them all", 4, "dim")
    elif len(links) > 8 and not whole:
        print_line(out, f"… and {len(links) - 8:,} more", 4, "dim")
    _print_prices(out, picture)
    print_line(
        out,
        f"The certificate is from {result.method}, and was checked against the rules.",
        style="dim",
    )


def _print_prices(out: Console, picture: Picture) -> None:
    width = max((len(str(price)) for price in picture.prices.values()), default=0)
    columns = range(len(picture.rows[0]))
    if width and (width + 1) * len(columns) <= 96 and len(picture.rows) <= _MOST_DRAWN_SIDE:
        for row in range(len(picture.rows)):
            print_line(
                out,
                " ".join(f"{picture.prices[row, column]:>{width}}" for column in columns),
                4,
                "cyan",
            )
    elif width:
        print_line(out, "The prices are too wide to print; `solve --json` has them.", 4, "dim")
