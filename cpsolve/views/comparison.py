"""Comparisons and the table of methods, in the terminal."""

from collections.abc import Mapping, Sequence

from rich.console import Console

from cpsolve.core.errors import Exit
from cpsolve.core.problem import Problem
from cpsolve.core.text import listing, plural, shorten
from cpsolve.jobs.compare import Comparison
from cpsolve.views.terminal import (
    duration,
    megabytes,
    model_size,
    number,
    print_table,
    table,
    text,
)

_STYLES = {"certified": "green", "error": "red", "feasible": "yellow", "timeout": "yellow"}
_MOST_DETAILS = 10


def print_methods(out: Console, problem: Problem) -> None:
    out.print(text(problem.name, "bold") + text(f": {problem.statement}"))
    made = table("method", "model", "proof")
    for method in problem.methods:
        first, *later = (it.name for it in problem.defaults)
        ranks = dict.fromkeys(later, " (fallback)") | {first: " (default)"}
        default = ranks.get(method.name, "")
        proof = "checked certificate" if method.certifies else "its own word"
        proof = "checked, about the model" if method.engine == "flow" else proof
        made.add_row(method.name + default, method.summary, proof)
    print_table(out, made)


def print_comparisons(out: Console, comparisons: Sequence[Comparison]) -> None:
    if len(comparisons) == 1:
        _print_board(out, comparisons[0])
    else:
        _print_summary(out, comparisons)


def _print_board(out: Console, comparison: Comparison, case: int | None = None) -> None:
    first = comparison.results[0]
    board = "" if case is None else f"board {case}, "
    out.print(text(f"{first.problem.name}, {board}{first.problem.size(first.board)}", "bold"))
    made = table("method", ">answer", "status", ">build", ">solve", ">memory", "size")
    for result in comparison.results:
        cost = result.cost
        made.add_row(
            text(result.method),
            text(number(result.value), "red" if result.method in comparison.wrong else ""),
            text(result.status, _STYLES.get(result.status, "")),
            duration(cost.build_seconds),
            duration(cost.solve_seconds),
            megabytes(cost.peak_bytes),
            model_size(cost.size),
        )
    print_table(out, made)
    reasons = {it.method: it.reason for it in comparison.results if it.reason}
    for methods, why in _alike({k: it for k, it in reasons.items() if k not in comparison.wrong}):
        out.print(text(f"{listing(methods)}: {why}", "dim"))
    for note in dict.fromkeys(note for it in comparison.results for note in it.notes):
        out.print(text(f"note: {note}", "dim"))
    for methods, how in _alike(comparison.wrong):
        verb = "is" if len(methods) == 1 else "are"
        out.print(text(f"{listing(methods)} {verb} wrong: {how}", "bold red"))
    out.print(text(_verdict(comparison), "green" if comparison.exit_code == Exit.OK else "yellow"))


def _alike(said: Mapping[str, str]) -> list[tuple[list[str], str]]:
    """What is said of several methods is said once."""
    return [([k for k in said if said[k] == it], it) for it in dict.fromkeys(said.values())]


def _print_summary(out: Console, comparisons: Sequence[Comparison]) -> None:
    """Totals for a file of many boards, after the detail of those where something is off."""
    off = [(case, it) for case, it in enumerate(comparisons, 1) if _is_off(it)]
    off.sort(key=lambda found: found[1].agree is not False)
    for case, comparison in off[:_MOST_DETAILS]:
        _print_board(out, comparison, case)
        out.print()
    if len(off) > _MOST_DETAILS:
        out.print(f"{len(off) - _MOST_DETAILS:,} more boards need a look; --json has them all.\n")

    name, boards = comparisons[0].results[0].problem.name, plural(len(comparisons), "board")
    out.print(text(f"{name}, {boards}", "bold"))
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
        skipped = [(case, it) for case, it in enumerate(results, 1) if it.status == "skipped"]
        if skipped:
            case, first = skipped[0]
            count = plural(len(skipped), "board")
            notes.append(f"{method} skipped {count}, such as board {case}: {first.reason}")
    print_table(out, made)
    for note in notes:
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
    unanswered = (it for it in comparison.results if not it.final and it.status != "skipped")
    return comparison.exit_code != Exit.OK or any(unanswered)


def _verdict(comparison: Comparison) -> str:
    answers, best = comparison.answers, comparison.best
    if comparison.differ:
        sides = (f"{shorten(it)} from {listing(who)}" for it, who in comparison.differ.items())
        return f"The answers differ, and nothing proves which is right: {'; '.join(sides)}."
    if comparison.agree is False:
        return "The answers disagree."
    if not answers or best is None:
        return "No method gave an answer."
    value = "impossible" if best.value is None else best.text
    proof = "certified" if best.proved else "with no certificate"
    if comparison.agree:
        return f"{len(answers)} answers agree: {value}, {proof}."
    return f"Only one answer, so nothing was compared: {value}, {proof}."
