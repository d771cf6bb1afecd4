"""A command made to fit what earlier commands left in the folder."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cpsolve.contest.problem import Problem
from cpsolve.jobs.bench.folder import Folder
from cpsolve.jobs.bench.plan import Entry, Plan, identity
from cpsolve.solving.method import Method


def continuing(sweep: Plan, folder: Path) -> Plan:
    """The plan under the names that this folder already has for its programs and its inputs."""
    settings = Folder.glimpse(folder)
    known = {identity(name): name for name in settings.get("programs", ())}
    contenders = {
        name if isinstance(contender, Method) else known.get(identity(name), name): contender
        for name, contender in sweep.contenders.items()
    }
    sweep = replace(sweep, contenders=contenders)
    if sweep.problem is None or "densities" not in sweep.boards:
        return sweep
    return _with_known_families(sweep, sweep.problem, settings.get("families", []))


def _with_known_families(sweep: Plan, problem: Problem, known: list[str]) -> Plan:
    """At a given density, a family that only differs in its own is the one that has been run."""
    if not sweep.boards["densities"]:
        return sweep
    patterns = {each.name: each.pattern for each in problem.generator.families()}
    same = {
        name: next((other for other in known if patterns.get(other) is patterns[name]), name)
        for name in sweep.boards["families"]
    }
    entries = (entry._replace(family=same[str(entry.family)]) for entry in sweep.instances)
    return _with_entries(sweep, entries, families=list(dict.fromkeys(same.values())))


def _with_entries(sweep: Plan, entries: Iterable[Entry], **settings: Any) -> Plan:
    distinct = {entry.name: entry for entry in entries}
    return replace(sweep, instances=list(distinct.values()), boards=sweep.boards | settings)
