"""Comparisons and the table of methods, in the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from rich.console import Console

from cpsolve.core.errors import Exit
from cpsolve.core.question import Question
from cpsolve.core.text import listing, plural, shorten
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.formulations import Formulations
from cpsolve.solvers.parameters import Parameters, described
from cpsolve.solving.menu import Menu, on_request
from cpsolve.solving.result import Result
from cpsolve.views.explanation.words import bound as relaxation
from cpsolve.views.terminal import duration, megabytes, model_size, number, print_table, table, text

_STYLES = {"certified": "green", "error": "red", "feasible": "yellow", "timeout": "yellow"}
_MOST_DETAILS, _WIDTH = 10, 80
HEADERS = (
    "method",
    ">answer",
    "status",
    ">relaxation",
    ">build",
    ">solve",
    ">memory",
    "size",
    "search",
)


def print_methods(out: Console, name: str, statement: str, menu: Menu, question: Question) -> None:
    """The statement, and a table of the methods with what each one's answers rest on."""
    out.print(text(name, "bold") + text(f": {statement}"))
    first, *later = (method.name for method in menu.of(question).defaults)
    ranks = dict.fromkeys(on_request(question), " (on request)") | dict.fromkeys(
        later, " (fallback)"
    )
    ranks[first] = " (default)"
    asked_for = [menu.named(question, each) for each in on_request(question)]
    made = table("method", "model", "proof")
    for method in [*menu.of(question).listed, *asked_for]:
        label = method.name + ranks.get(method.name, "")
        made.add_row(label, method.summary, method.evidence_for(question).value)
    print_table(out, made)


def print_comparisons(out: Console, comparisons: Sequence[Comparison]) -> None:
    """One board's comparison in full, or totals for several with the detail of any that are off."""
    if len(comparisons) == 1:
        _print_board(out, comparisons[0])
    else:
        _print_summary(out, comparisons)


def _print_board(out: Console, comparison: Comparison, case: int | None = None) -> None:
    first = comparison.results[0]
    board = "" if case is None else f"{first.posed.noun} {case}, "
    title = f"{first.posed.name}, {board}{first.posed.size}"
    if isinstance(comparison, Formulations):
        title = plural(len(comparison.by_model), "formulation")
    out.print(text(title, "bold"))
    # What each method found and took, and then what it searched: together they pass 80 columns.
    found, searched = table(*HEADERS[:7]), table(HEADERS[0], *HEADERS[7:])
    for result in comparison.results:
        name, value, status, *rest, size, search = map(text, row(result))
        value.stylize("red" if result.method in comparison.wrong else "")
        status.stylize(_STYLES.get(result.status, ""))
        found.add_row(name, value, status, *rest)
        if size or search:
            searched.add_row(name, size, search)
    for made in (found, searched):
        if made.rows:
            print_table(out, made, _WIDTH)
            out.print()
    for line in _settings(comparison):
        for part in wrap(line, min(out.width, _WIDTH), subsequent_indent="  "):
            out.print(text(part, "dim"))
    for line, style in _findings(comparison):
        out.print(text(line, style))


def row(result: Result) -> list[str]:
    """A result's cells in the table of a comparison, one under each of `HEADERS`."""
    cost, search = result.cost, [model_size(result.statistics)]
    if result.status == "feasible" and result.bound is not None:
        search.append(f"bound {number(result.bound)}")
    return [
        *(result.method, number(result.value), result.status, relaxation(result.relaxation)),
        *(duration(cost.build_seconds), duration(cost.solve_seconds), megabytes(cost.peak_bytes)),
        *(model_size(cost.size), ", ".join(filter(None, search))),
    ]


def remarks(comparison: Comparison) -> list[str]:
    """The lines under the table: the solvers' parameters, the findings, and last the verdict."""
    return [*_settings(comparison), *(line for line, _ in _findings(comparison))]


def _findings(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """Reasons, notes, wrong methods and the verdict, each as a line with its style."""
    reasons = {result.method: result.reason for result in comparison.results if result.reason}
    excuses = {method: why for method, why in reasons.items() if method not in comparison.wrong}
    for methods, why in _alike(excuses):
        yield f"{listing(methods)}: {why}", "dim"
    for note in dict.fromkeys(note for result in comparison.results for note in result.notes):
        yield f"note: {note}", "dim"
    for methods, how in _alike(comparison.wrong):
        verb = "is" if len(methods) == 1 else "are"
        yield f"{listing(methods)} {verb} wrong: {how}", "bold red"
    yield _verdict(comparison), "green" if comparison.exit_code == Exit.OK else "yellow"


def _settings(comparison: Comparison) -> list[str]:
    ran = (result for result in comparison.results if result.status != "skipped")
    return parameters({result.method: result.parameters for result in ran})


def parameters(by_method: Mapping[str, Parameters | None]) -> list[str]:
    """A sentence for each distinct set of solver parameters, naming the methods that had it."""
    said = {name: described(given) for name, given in by_method.items() if given is not None}
    return [f"{listing(methods)} ran with {given}." for methods, given in _alike(said)]


def _alike(said: Mapping[str, str]) -> list[tuple[list[str], str]]:
    """What is said of several methods is said once."""
    return [
        ([method for method in said if said[method] == remark], remark)
        for remark in dict.fromkeys(said.values())
    ]


def _print_summary(out: Console, comparisons: Sequence[Comparison]) -> None:
    """Totals for a file of many boards, after the detail of those where something is off."""
    off = [
        (case, comparison) for case, comparison in enumerate(comparisons, 1) if _is_off(comparison)
    ]
    problem = comparisons[0].results[0].posed
    off.sort(key=lambda found: found[1].agree is not False)
    for case, comparison in off[:_MOST_DETAILS]:
        _print_board(out, comparison, case)
        out.print()
    if len(off) > _MOST_DETAILS:
        out.print(
            f"{len(off) - _MOST_DETAILS:,} more {problem.noun}s need a look; --json has them all.\n"
        )

    boards = plural(len(comparisons), problem.noun)
    out.print(text(f"{problem.name}, {boards}", "bold"))
    made = table("method", ">answered", ">certified", ">wrong", ">build", ">solve", ">memory")
    notes = []
    for results in zip(*(comparison.results for comparison in comparisons), strict=True):
        method, costs = results[0].method, [result.cost for result in results]
        made.add_row(
            text(method),
            f"{sum(result.final for result in results):,}",
            f"{sum(result.proved for result in results):,}",
            f"{sum(method in comparison.wrong for comparison in comparisons):,}",
            duration(sum(cost.build_seconds or 0 for cost in costs) or None),
            duration(sum(cost.solve_seconds or 0 for cost in costs) or None),
            megabytes(max(cost.peak_bytes or 0 for cost in costs) or None),
        )
        skipped = [
            (case, result) for case, result in enumerate(results, 1) if result.status == "skipped"
        ]
        if skipped:
            case, first = skipped[0]
            count = plural(len(skipped), problem.noun)
            notes.append(f"{method} skipped {count}, such as {problem.noun} {case}: {first.reason}")
    print_table(out, made)
    for note in (*_settings(comparisons[0]), *notes):
        out.print(text(note, "dim"))
    agreed = sum(comparison.agree is True for comparison in comparisons)
    if agreed == len(comparisons):
        out.print(text(f"The answers agree on all {boards}.", "green"))
    else:
        differ = sum(comparison.agree is False for comparison in comparisons)
        alone = len(comparisons) - agreed - differ
        counts = f"{agreed:,} agree, {differ:,} disagree, {alone:,} have fewer than two answers"
        out.print(text(f"Of {boards}, {counts}.", "yellow"))


def _is_off(comparison: Comparison) -> bool:
    unanswered = (
        result for result in comparison.results if not result.final and result.status != "skipped"
    )
    return comparison.exit_code != Exit.OK or any(unanswered)


def _verdict(comparison: Comparison) -> str:
    answers, best = comparison.answers, comparison.best
    if comparison.differ:
        sides = (
            f"{shorten(answer)} from {listing(who)}" for answer, who in comparison.differ.items()
        )
        if isinstance(comparison, Formulations):
            said = f"Their optima differ: {'; '.join(sides)}."
            return f"{said} {comparison.unlike_goals or '`audit` shows where two models part'}."
        return f"The answers differ, and nothing proves which is right: {'; '.join(sides)}."
    if comparison.agree is False:
        return "The answers disagree."
    if not answers or best is None:
        return "No method gave an answer."
    answer = best.output.partition("\n")[0] if best.posed.is_whole_model else best.text
    value = "impossible" if best.value is None else answer
    proof = (
        "certified"
        if best.proved and not isinstance(comparison, Formulations)
        else "with no certificate"
    )
    if comparison.agree:
        return f"{len(answers)} answers agree: {value}, {proof}."
    return f"Only one answer, so nothing was compared: {value}, {proof}."
