"""A DP in the terminal: its editorial, the steps to its answer, and the states of one step."""

from rich.console import Console

from cpsolve.core.legend import MOST_ARRIVALS, Editorial, Legend, Step
from cpsolve.core.text import plural, shorten
from cpsolve.views.explanation import words
from cpsolve.views.terminal import (
    number,
    print_heading,
    print_line,
    print_table,
    sentence,
    table,
    text,
)

_PROSE_WIDTH = 100
_MOST_NODES = 15  # of a tree
_DEEPEST = 24  # of a tree's levels, that are indented


def print_editorial(out: Console, editorial: Editorial, whole: bool) -> None:
    """Each passage under its title, and then any tree."""
    print_heading(out, f"The DP: {editorial.pattern}" if editorial.pattern else "The DP")
    for passage in editorial.passages:
        title, said, code, _ = passage.in_full if whole and passage.in_full else passage
        print_line(out, f"{title}: {said}{'' if said.endswith(':') else '.'}", width=_PROSE_WIDTH)
        for line in code:
            print_line(out, line, 6, "cyan")
    if nodes := list(editorial.tree)[: None if whole else _MOST_NODES]:
        print_line(out, "The tree, with each node under its parent:")
        for depth, part in nodes:
            print_line(out, "│ " * min(depth, _DEEPEST) + part.label, 6, "cyan")
        if editorial.nodes > len(nodes):
            print_line(out, f"… and {editorial.nodes - len(nodes):,} more", 6, "dim")


def print_steps(out: Console, legend: Legend, counts: bool) -> None:
    """A row for each step, with the state that the solution goes through."""
    steps = list(legend.steps)
    in_words = any(step.state(step.mask).meaning for step in steps if step.size)
    way = "The way to one solution" if counts else "The way to the optimum"
    print_heading(out, way if any(step.standing for step in steps if step.size) else "The steps")
    print_line(out, f"Value: {legend.step_value}.{'' if in_words else ' Bit 0 is on the right.'}")
    last = "state" if in_words else "other masks here"
    made = table(">", "step", *([] if in_words else [">mask"]), ">value", ">states", last)
    for step in steps:
        if not step.size:
            cells = [step.title, *([] if in_words else [""]), "", "0", words.NO_STATE]
        else:
            state, mask = step.state(step.mask), [] if in_words else [words.binary(step, step.mask)]
            said = state.meaning if in_words else _rivals(step)
            # With no solution, these states are no one way, so their moves would not fit together.
            title = (step.standing and state.title) or step.title
            cells = [title, *mask, number(step.value), f"{step.size:,}", said]
        made.add_row(f"  {step.place}", *map(text, cells))
    print_table(out, made, 140)
    if legend.step_count > len(steps):
        print_line(out, f"… and {plural(legend.step_count - len(steps), 'more step')}", style="dim")


def print_step(out: Console, legend: Legend, step: Step, whole: bool) -> None:
    """One step's states, each with the moves into it."""
    print_heading(out, f"Step {step.place:,} of {legend.step_count:,}: {step.title}")
    held = f"{plural(step.size, 'state')}. Value: {legend.step_value}."
    print_line(out, held if step.size else sentence(words.NO_STATE))
    entries = list(step.table)
    for mask, value in entries:
        state = step.state(mask)
        named = state.meaning or words.binary(step, mask)
        own = f"  ◀ {step.standing}" if mask == step.mask and step.standing else ""
        print_line(out, f"{named}  =  {number(value, 200)}{own}", 4, "cyan")
        arrivals = list(state.arrivals)
        for source, move, brought, counts in arrivals[: None if whole else MOST_ARRIVALS]:
            said = f"from [{source}] by {move}: {number(brought, 200)}"
            print_line(
                out, said if counts else f"{said}, which is worse", 8, "" if counts else "dim"
            )
        if len(arrivals) > MOST_ARRIVALS and not whole:
            print_line(out, "… and more", 8, "dim")
    if step.size > len(entries):
        print_line(out, f"… and {plural(step.size - len(entries), 'more state')}", 4, "dim")


def _rivals(step: Step) -> str:
    others = [
        f"{step.state(mask).title or words.binary(step, mask)}: {shorten(number(value), 24)}"
        for mask, value in step.table
        if mask != step.mask
    ]
    return ", ".join(others[: max(1, 40 // (len(step.state(step.mask).fields) + 4))])
