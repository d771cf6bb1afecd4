"""Contenders run over growing boards, with each run checked and recorded as it ends."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar
from urllib.parse import quote

from cpsolve.core.method import Method
from cpsolve.core.result import Result
from cpsolve.jobs.bench import tasks
from cpsolve.jobs.bench.folder import FORMAT, Folder, Record
from cpsolve.jobs.bench.plan import Instance, Sweep
from cpsolve.jobs.bench.summary import hit_a_limit
from cpsolve.running.executors import Venue

Key = TypeVar("Key")


def bench(sweep: Sweep, folder: Folder, venue: Venue, progress: Callable[[int, int], None]) -> None:
    """Run whatever the folder does not hold yet, one size after another."""
    problem, limits, submit = sweep.problem, sweep.limits, venue.executor.submit
    total = len(sweep.instances) * len(sweep.contenders)
    done = {(record["method"], record["board"]) for record in folder.records}
    for instances in sweep.by_size():
        progress(len(folder.records), total)
        left = [
            (name, it)
            for it in instances
            for name in sweep.contenders
            if (name, it.name) not in done
        ]
        if not left:
            continue
        boards = {it.name: it.board(problem) for it in {it.name: it for _, it in left}.values()}
        given_up, at_once = _given_up(folder.records, instances[0]), venue.at_once()
        to_run = []
        for name, instance in left:
            contender, board = sweep.contenders[name], boards[instance.name]
            reason = contender.beyond(board) if isinstance(contender, Method) else None
            if reason := reason or given_up.get((name, instance.series)):
                skipped = tasks.outcome(
                    Result(problem, board, name, "skipped", reason=reason), None
                )
                folder.append(_record(sweep, name, instance, at_once) | skipped)
            else:
                to_run.append((name, instance))

        # The answers come first, so that finding them never slows a timed run.
        needed = dict.fromkeys(instance.name for _, instance in to_run)
        expected = dict(
            _finished(
                {submit(tasks.expected_answer, problem, boards[it], limits): it for it in needed},
                venue,
            )
        )
        at_once = venue.at_once()
        runs = {
            submit(
                tasks.timed_run,
                problem,
                sweep.contenders[name],
                boards[it.name],
                limits,
                expected[it.name],
            ): (name, it)
            for name, it in to_run
        }
        for (name, instance), outcome in _finished(runs, venue):
            record = _record(sweep, name, instance, at_once) | outcome
            if record["wrong"]:
                record["saved"] = f"wrong/{quote(instance.name, safe='')[-200:]}.in"
                folder.write(
                    record["saved"], problem.format.write([boards[instance.name]]).encode()
                )
            folder.append(record)
            progress(len(folder.records), total)


def _finished(futures: Mapping[Future[Any], Key], venue: Venue) -> Iterator[tuple[Key, Any]]:
    return ((futures[future], future.result()) for future in venue.completed(futures))


def _given_up(records: list[Record], instance: Instance) -> dict[tuple[str, str], str]:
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


def _record(sweep: Sweep, name: str, instance: Instance, at_once: int) -> Record:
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
