"""Contenders run over growing boards, with each run checked and recorded as it ends."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar
from urllib.parse import quote

from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission
from cpsolve.core.types import Instance
from cpsolve.jobs.bench import tasks
from cpsolve.jobs.bench.crosscheck import cross_checked
from cpsolve.jobs.bench.folder import FORMAT, Folder, Record
from cpsolve.jobs.bench.plan import Contender, Entry, Plan
from cpsolve.jobs.bench.summary import Summary, hit_a_limit, summarise
from cpsolve.running.executors import Venue
from cpsolve.solving.method import Method, ModelLoader
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result

Key = TypeVar("Key")


def prepare(sweep: Plan, venue: Venue) -> list[str]:
    """Build the user's programs and import their models, and give any warnings.

    A compile error must show before a folder is bound to that source.
    """
    theirs: list[Submission | ModelLoader] = [model for model in sweep.menu.models if model.by_user]
    theirs += (
        contender for contender in sweep.contenders.values() if isinstance(contender, Submission)
    )
    builds = venue.completed([venue.executor.submit(tasks.build, code) for code in theirs])
    return [warning for built in builds for warning in built.result()]


def bench(sweep: Plan, folder: Folder, venue: Venue, progress: Callable[[int, int], None]) -> None:
    """Run whatever the folder does not hold yet, one size after another."""
    done = {(record["method"], record["board"]) for record in folder.records}
    by_size = [
        [
            (entry, name)
            for entry, name in product(entries, sweep.contenders)
            if entry.is_for(sweep.contenders[name]) and (name, entry.name) not in done
        ]
        for entries in sweep.by_size()
    ]
    total = len(done) + sum(map(len, by_size))
    progress(len(done), total)
    for left in filter(None, by_size):
        entries = {entry.name: entry for entry, _ in left}
        cases = {name: sweep.cases(entry) for name, entry in entries.items()}
        given_up = _given_up(sweep, folder.records, left[0][0])
        for record in _records(sweep, venue, left, cases, given_up):
            if record["wrong"] and sweep.problem:  # a whole model has its own file
                record["saved"] = _save(sweep.problem, folder, record, cases[record["board"]])
            folder.append(record)
            progress(len(folder.records), total)


def summarised(sweep: Plan, folder: Folder) -> Summary:
    """All that the folder holds, which earlier commands may have put there."""
    ran = {record["method"]: None for record in folder.records}
    listed = dict.fromkeys([*folder.settings["methods"], *folder.settings["programs"]]) | ran
    names = [name for name in listed if name in ran]
    problem, settings = sweep.problem, folder.settings
    if "formulations" in settings:
        records = cross_checked(folder.records, ("series", "rows", "seed"), is_one_model=False)
        return summarise(sweep.title, names, records, sweep.describe)._replace(settings=settings)
    if problem is None:
        summary = summarise(sweep.title, names, cross_checked(folder.records, ["file"]))
        return summary._replace(of_models=True, settings=settings)
    records = cross_checked(folder.records, ["board"])
    summary = summarise(problem.name, names, records, sweep.describe)
    return summary._replace(settings=settings, sends_several=problem.judge.boards > 1)


def _save(problem: Problem, folder: Folder, record: Record, cases: Sequence[Posed]) -> str:
    """Keep a wrong run's input, or of a file just the board at fault, and give its name."""
    boards = [each.instance for each in cases]
    if case := record.get("wrong_case"):
        boards = [boards[case - 1]]
    name = f"wrong/{quote(record['board'], safe='')[-200:]}"
    name += f"-board{case}.in" if case else ".in"
    folder.write(name, problem.reader.write(boards).encode())
    return name


def _records(
    sweep: Plan,
    venue: Venue,
    runs: list[tuple[Entry, str]],
    cases: dict[str, list[Posed]],
    given_up: dict[tuple[str, str], str],
) -> Iterator[Record]:
    """The record of each of these runs, as it ends or is skipped."""
    problem, limits, submit = sweep.problem, sweep.limits, venue.executor.submit
    to_run = []
    for entry, name in runs:
        own = cases[entry.name]
        reason = _unfit(problem, sweep.contenders[name], [case.instance for case in own])
        if reason := reason or given_up.get((name, entry.series)):
            skipped = Result(own[0], name, "skipped", reason=reason)
            yield _record(sweep, name, entry, at_once=0) | tasks.outcome(skipped, None)
        else:
            to_run.append((entry, name))

    # The answers come first, so that finding them never slows a timed run.
    needed = dict.fromkeys(entry.name for entry, _ in to_run)
    expected = {board_name: [None] for board_name in needed}  # a whole model has no reference
    if problem:
        answers = {
            submit(tasks.expected_answers, cases[board_name], limits): board_name
            for board_name in needed
        }
        expected = dict(_finished(answers, venue))
    at_once, timed = venue.at_once(), {}
    for entry, name in to_run:
        work = (problem, sweep.contenders[name], cases[entry.name], limits, expected[entry.name])
        timed[submit(tasks.timed_run, *work)] = _record(sweep, name, entry, at_once)
    for record, outcome in _finished(timed, venue):
        yield record | outcome


def _unfit(problem: Problem | None, contender: Contender, boards: Sequence[Instance]) -> str | None:
    """A program may be timed past its judge's sizes, but it cannot read another shape."""
    if isinstance(contender, Method):
        return contender.skip_reason(boards[0])
    if problem is None or not problem.reader.are_boards:
        return None
    judge = replace(problem.judge, largest=(sys.maxsize,) * 2)
    strange = (board for board in boards if not judge.allows(board.shape))
    return next(
        (f"its judge never sends a board of {problem.size(board)}" for board in strange), None
    )


def _finished(futures: Mapping[Future[Any], Key], venue: Venue) -> Iterator[tuple[Key, Any]]:
    return ((futures[future], future.result()) for future in venue.completed(futures))


def _given_up(sweep: Plan, records: list[Record], entry: Entry) -> dict[tuple[str, str], str]:
    """For each contender and series that hit a limit on every run of a smaller size, the reason."""
    if entry.file:  # one file says little about another
        return {}
    by_size: dict[tuple[str, str, int, int], list[Record]] = {}
    for record in records:
        shape = (record["rows"], record["columns"])
        if shape != entry.shape and shape[0] <= entry.shape[0] and shape[1] <= entry.shape[1]:
            by_size.setdefault((record["method"], record["series"], *shape), []).append(record)
    return {
        (method, series): f"not tried: every run hit a limit at {sweep.describe((rows, columns))}"
        for (method, series, rows, columns), runs in by_size.items()
        if all(map(hit_a_limit, runs))
    }


def _record(sweep: Plan, name: str, entry: Entry, at_once: int) -> Record:
    """The part of a record that tells what was run."""
    return {
        "format": FORMAT,
        "problem": sweep.title,
        "method": name,
        "program": not isinstance(sweep.contenders[name], Method),
        "board": entry.name,
        "series": entry.series,
        "rows": entry.shape[0],
        "columns": entry.shape[1],
        **{
            key: getattr(entry, key)
            for key in ("family", "density", "seed", "file", "case", "cases", "repeat")
        },
        "limits": {"seconds": sweep.limits.seconds, "megabytes": sweep.limits.memory_bytes >> 20},
        "at_once": at_once,
    }
