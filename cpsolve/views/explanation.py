"""An explanation in the terminal."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from itertools import groupby

from rich.console import Console
from rich.padding import Padding

from cpsolve.core.legend import Legend, Step
from cpsolve.core.picture import Picture
from cpsolve.core.result import Result
from cpsolve.jobs.explain import Explanation, Formulation
from cpsolve.views.terminal import (
    answer,
    model_size,
    number,
    print_picture,
    print_table,
    sentence,
    table,
    text,
)

MOST_MEMBERS = 24  # and steps; fewer members than this are printed
HEADINGS = {
    "bit": "Bits",
    "state": "States",
    "variable": "Variables",
    "constraint": "Constraints",
    "vertex": "Vertices",
    "edge": "Edges",
    "price": "Prices",
}
UNPROVED = "Time ran out, so a better solution may exist. A longer --time-limit may settle it."
_FEW, _MOST_DRAWN_SIDE, _MOST_MASK_BITS = 3, 30, 64


def bound(value: float | None) -> str:
    """An LP bound, to no more digits than a double deserves."""
    if value is None:
        return ""
    if abs(value) < 1e9:
        rounded = round(value, 2) + 0  # adding zero turns −0.0 into 0.0
        places = 2 if value < 1e6 else 0
        return f"{rounded:.{places}f}".removesuffix(".00")
    return f"≈{Context(6, ROUND_CEILING).create_decimal(value):e}"  # upwards: it is an upper bound


def grounds(result: Result) -> str:
    """Why nothing does better, where the board shows no proof."""
    said = f"There is no certificate: this rests on the search by {result.method}."
    if result.certificate:
        priced = len(result.certificate["rows"]) + len(result.certificate["cliques"])
        said = f"Checked prices on {priced:,} of the model's rows and cliques add up to this bound."
    if result.model:
        said += " That speaks for the model alone; `audit` holds it to the rules."
    return said


def binary(mask: int, width: int) -> str:
    """The mask in binary, padded with zeros to this width. Bit 0 is on the right."""
    return f"{mask:0{width}b}"


def _facts(formulation: Formulation) -> str:
    facts = [model_size(formulation.size)]
    if formulation.lp_bound is not None:
        facts.append(f"LP bound {bound(formulation.lp_bound)}")
    facts.append(formulation.reason or "")
    return "; ".join(filter(None, facts))


def print_explanation(out: Console, explanation: Explanation) -> None:
    """The statement, the models, a solution, and why nothing does better."""
    reference, formulations = explanation.reference, explanation.formulations
    problem = reference.problem
    out.print(text(f"{problem.name}, {problem.size(reference.board)}", "bold"))
    out.print(text(reference.task.statement))
    print_models(out, explanation)
    own = formulations[0].result if len(formulations) == 1 else None
    shown = own if own and own.final else reference
    proof = shown if shown.proved or not reference.proved else reference
    _print_solution(out, shown, formulations[0].legend if len(formulations) == 1 else None)
    if shown.shown:
        _print_proof(out, proof)


def print_models(out: Console, explanation: Explanation) -> None:
    """The board's structure, and then one method's model in full or several side by side."""
    formulations = explanation.formulations
    if explanation.finding:
        _heading(out, "Structure")
        _line(out, sentence(explanation.finding.text))
    if len(formulations) == 1:
        _print_formulation(out, formulations[0])
    else:
        _print_side_by_side(out, formulations)
        if formulations[0].legend and formulations[0].method.kind == "constraints":
            _print_formulation(out, formulations[0])  # a user's model is what they came to see


def _heading(out: Console, title: str) -> None:
    out.print()
    out.print(text(title, "bold"))


def _line(out: Console, words: str, indent: int = 2, style: str = "") -> None:
    if len(words) + indent > out.width:
        out.print(Padding(text(words, style), (0, 0, 0, indent), expand=False))
    else:
        out.print(text(" " * indent + words, style))


def _print_side_by_side(out: Console, formulations: Sequence[Formulation]) -> None:
    out.print()
    made = table("method", "model", "size", ">LP bound")
    for formulation in formulations:
        made.add_row(
            text(formulation.method.name),
            text(formulation.method.summary),
            model_size(formulation.size),
            bound(formulation.lp_bound),
        )
    print_table(out, made)
    for formulation in formulations:
        if formulation.reason:
            out.print(text(f"{formulation.method.name}: {formulation.reason}", "dim"))
    if any(formulation.lp_bound is not None for formulation in formulations):
        out.print(
            "An LP bound lets the booleans be fractions; the nearer the answer, the better.",
            style="dim",
        )


def _print_formulation(out: Console, formulation: Formulation) -> None:
    method, legend = formulation.method, formulation.legend
    _heading(out, f"{method.name}: {method.summary}")
    _line(out, _facts(formulation))
    if legend is None:
        return
    for kind, groups in groupby(
        (group for group in legend.all_groups if group.size), key=lambda group: group.kind
    ):
        _heading(out, HEADINGS[kind])
        for group in groups:
            _line(out, f"{group.name} ({group.size:,}): {group.reason}")
            members = [part for part in group.members if part.text != group.name]
            chosen = [part for part in members if part.chosen and part.weight != 0][: _FEW - 1]
            others = (part for part in members if part not in chosen)
            for part in sorted([*chosen, *others][:_FEW], key=members.index):
                mark = f"  [{group.chosen}]" if part.chosen else ""
                _line(out, part.text + mark, 4, "cyan")
            if group.size > _FEW:
                _line(out, f"… and {group.size - _FEW:,} more", 4, "dim")
    _heading(out, "Objective")
    _line(out, legend.objective)
    if legend.goal:
        _line(out, str(legend.goal).replace(" - ", " − "))
    if steps := list(legend.steps):
        _print_steps(out, legend, steps)


def _print_steps(out: Console, legend: Legend, steps: list[Step]) -> None:
    _heading(out, "The way to the optimum")
    _line(out, f"Value: {legend.step_value}. Bit 0 is on the right.")
    made = table("  step", ">mask", ">value", "other masks here")
    for step in steps[:MOST_MEMBERS]:
        width = len(step.bits)

        def shown(mask: int, width: int = width) -> str:
            return binary(mask, width) if width <= _MOST_MASK_BITS else hex(mask)

        rivals = ((mask, value) for mask, value in step.table if mask != step.mask)
        others = [f"{step.choices.get(mask) or shown(mask)}: {value}" for mask, value in rivals]
        made.add_row(
            f"  {step.title}",
            shown(step.mask),
            number(step.value),
            ", ".join(others[: max(1, 40 // (width + 4))]),
        )
    print_table(out, made)
    if len(steps) > MOST_MEMBERS:
        _line(out, "… and so on", style="dim")


def _print_solution(out: Console, result: Result, legend: Legend | None) -> None:
    _heading(out, "Solution" if result.shown else "Answer")
    picture = result.picture()
    if picture is None:
        if result.final:
            _line(out, f"{answer(result, 200)}, {result.grounds}")
        else:
            _line(out, f"none from {result.method}: {result.reason}")
        return
    if legend:
        _line(out, sentence(legend.way_back))
    if not picture.rows or max(result.board.shape) <= _MOST_DRAWN_SIDE:
        print_picture(out, picture, indent="  ")
    _line(out, f"{picture.caption} ({result.status}, by {result.method})")


def _print_proof(out: Console, result: Result) -> None:
    picture = result.picture()
    if picture is None:
        return
    if not result.final:
        _heading(out, "Not proved the best")
        _line(out, UNPROVED)
        return
    _heading(out, "Why nothing does better")
    if not picture.proof:
        _line(out, grounds(result))
        return
    _line(out, sentence(picture.proof))
    links = [link.text for link in picture.links]
    for line in links[:8]:
        _line(out, line, 4, "cyan")
    if len(links) > 8 or (links and not picture.drawable):
        _line(out, "…", 4, "dim")
    _print_prices(out, picture)
    _line(
        out,
        f"The certificate is from {result.method}, and was checked against the rules.",
        style="dim",
    )


def _print_prices(out: Console, picture: Picture) -> None:
    width = max((len(str(price)) for price in picture.prices.values()), default=0)
    columns = range(len(picture.rows[0]))
    if width and (width + 1) * len(columns) <= 96 and len(picture.rows) <= _MOST_DRAWN_SIDE:
        for row in range(len(picture.rows)):
            _line(
                out,
                " ".join(f"{picture.prices[row, column]:>{width}}" for column in columns),
                4,
                "cyan",
            )
    elif width:
        _line(out, "The prices are too wide to print; `solve --json` has them.", 4, "dim")
