"""Contenders run over growing boards, with each run checked and recorded as it ends."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from itertools import product
from typing import Any, TypeVar
from urllib.parse import quote

from cpsolve.core.method import Method
from cpsolve.core.result import Result
from cpsolve.core.types import Instance
from cpsolve.jobs.bench import tasks
from cpsolve.jobs.bench.folder import FORMAT, Folder, Record
from cpsolve.jobs.bench.plan import Entry, Sweep
from cpsolve.jobs.bench.summary import hit_a_limit
from cpsolve.running.executors import Venue

Key = TypeVar("Key")


def bench(sweep: Sweep, folder: Folder, venue: Venue, progress: Callable[[int, int], None]) -> None:
    """Run whatever the folder does not hold yet, one size after another."""
    total = len(sweep.instances) * len(sweep.contenders)
    done = {(record["method"], record["board"]) for record in folder.records}
    progress(len(done), total)
    for instances in sweep.by_size():
        runs = product(instances, sweep.contenders)
        left = [(instance, name) for instance, name in runs if (name, instance.name) not in done]
        if not left:
            continue
        boards = {instance.name: instance.board(sweep.problem) for instance in instances}
        given_up = _given_up(folder.records, instances[0])
        for record in _records(sweep, venue, left, boards, given_up):
            if record["wrong"]:
                record["saved"] = f"wrong/{quote(record['board'], safe='')[-200:]}.in"
                text = sweep.problem.inputs.write([boards[record["board"]]])
                folder.write(record["saved"], text.encode())
            folder.append(record)
            progress(len(folder.records), total)


def _records(
    sweep: Sweep,
    venue: Venue,
    runs: list[tuple[Entry, str]],
    boards: dict[str, Instance],
    given_up: dict[tuple[str, str], str],
) -> Iterator[Record]:
    """The record of each of these runs, as it ends or is skipped."""
    problem, limits, submit = sweep.problem, sweep.limits, venue.executor.submit
    to_run = []
    for instance, name in runs:
        contender, board = sweep.contenders[name], boards[instance.name]
        reason = contender.beyond(board) if isinstance(contender, Method) else None
        if reason := reason or given_up.get((name, instance.series)):
            skipped = Result(problem, board, name, "skipped", reason=reason)
            yield _record(sweep, name, instance, at_once=0) | tasks.outcome(skipped, None)
        else:
            to_run.append((instance, name))

    # The answers come first, so that finding them never slows a timed run.
    needed = dict.fromkeys(instance.name for instance, _ in to_run)
    answers = {submit(tasks.expected_answer, problem, boards[it], limits): it for it in needed}
    expected, at_once, timed = dict(_finished(answers, venue)), venue.at_once(), {}
    for instance, name in to_run:
        task = (sweep.contenders[name], boards[instance.name], limits, expected[instance.name])
        timed[submit(tasks.timed_run, problem, *task)] = _record(sweep, name, instance, at_once)
    for record, outcome in _finished(timed, venue):
        yield record | outcome


def _finished(futures: Mapping[Future[Any], Key], venue: Venue) -> Iterator[tuple[Key, Any]]:
    return ((futures[future], future.result()) for future in venue.completed(futures))


def _given_up(records: list[Record], instance: Entry) -> dict[tuple[str, str], str]:
    """For each contender and series that hit a limit on every run of a smaller size, the reason."""
    by_size: dict[tuple[str, str, int, int], list[Record]] = {}
    for record in () if instance.file else records:  # one file says little about another
        shape = (record["rows"], record["columns"])
        if (
            shape != instance.shape
            and shape[0] <= instance.shape[0]
            and shape[1] <= instance.shape[1]
        ):
            by_size.setdefault((record["method"], record["series"], *shape), []).append(record)
    return {
        (method, series): f"not tried: every run hit a limit at {rows}×{columns}"
        for (method, series, rows, columns), runs in by_size.items()
        if all(map(hit_a_limit, runs))
    }


def _record(sweep: Sweep, name: str, instance: Entry, at_once: int) -> Record:
    """The part of a record that tells what was run."""
    return {
        "format": FORMAT,
        "problem": sweep.problem.name,
        "method": name,
        "program": not isinstance(sweep.contenders[name], Method),
        "board": instance.name,
        "series": instance.series,
        "rows": instance.shape[0],
        "columns": instance.shape[1],
        **{
            key: getattr(instance, key)
            for key in ("family", "density", "seed", "file", "case", "repeat")
        },
        "limits": {"seconds": sweep.limits.seconds, "megabytes": sweep.limits.memory_bytes >> 20},
        "at_once": at_once,
    }
