"""Any problem, from one Python file. Its `score` is the rules, and its model is not trusted."""

import inspect
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace

from cpsolve.core.errors import ProblemFileError
from cpsolve.core.method import Method, Source
from cpsolve.core.problem import Problem
from cpsolve.core.question import Question
from cpsolve.core.testing import Judge
from cpsolve.core.types import Instance
from cpsolve.problems import methods
from cpsolve.problems.files.code import CONSTANTS, FUNCTIONS, NEEDED, Code
from cpsolve.problems.files.inputs import FileInputs
from cpsolve.problems.files.scoring import FileRules
from cpsolve.problems.user_code import Pickled, Script, digest

_BRIEF_STATES, _BRIEF_SECONDS = 3_000_000, 1.0
_MOST_REFEREED = 1 << 11  # candidates


def of_file(path: Path, name: str) -> Problem:
    script = Script.read(path)
    return _problem(Code(script), name, digest(script.text.encode()))


def of_module(module: ModuleType) -> Problem:
    """As it is now, which need not be what its file says."""
    names = {it: getattr(module, it, None) for it in ("__doc__", *FUNCTIONS, *CONSTANTS)}
    name = module.__name__.rpartition(".")[2]
    held = Pickled.of(
        SimpleNamespace(**names), module, getattr(module, "__file__", None) or "", name
    )
    return _problem(Code(held), name, digest(held.data))


def _problem(code: Code, name: str, definition: str) -> Problem:
    if not isinstance(statement := code.get("__doc__"), str) or not statement.strip():
        raise ProblemFileError(f"{code.held.shown} has no statement; begin it with a docstring")
    goal, sizes, impossible, modulus, seconds, _ = map(code.constant, CONSTANTS)
    for function in FUNCTIONS:
        if function in NEEDED or code.get(function) is not None:
            code.need(function)
    if modulus is not None and goal != "count":
        raise code.fault("MOD", 'only a count has a modulus; remove it, or set GOAL = "count"')
    sides = tuple(sorted(map(int, sizes)))
    judge = Judge(
        (sides[-1],) * 2,
        seconds,
        square=True,
        smallest=(sides[0],) * 2,
        sides=sides,
        gives_way=True,
    )
    rules = FileRules(code, goal == "count", " ".join(str(impossible).split()))
    source = Source(name, "its model", rules.load_model, partial(_loaded, code), definition)
    question = Question("max" if goal == "count" else goal)
    statement = " ".join(inspect.cleandoc(statement).split("\n\n")[0].split())
    plain = Problem(
        name, statement, FileInputs(code, judge), rules, [], [], question, definition=definition
    )
    plain = replace(methods.through(plain, source), referee=partial(_brute, source, rules))
    plain = replace(
        plain, preferred=_quickest(plain, prove=True), referees=_quickest(plain, prove=False)
    )
    if goal != "count":
        return plain
    return replace(
        methods.counting(plain, None, False, modulus and int(modulus)), statement=statement
    )


def _quickest(problem: Problem, prove: bool) -> list[Method]:
    """Nobody can foretell CP-SAT's time, so it gets a short turn before the DP gets a long one."""
    made = partial(
        methods.derived,
        source=problem.models[0],
        rules=problem.rules,
        question=problem.question,
        prove=prove,
    )
    brief = made("bitmask", most_work=_BRIEF_STATES), replace(made("cpsat"), turn=_BRIEF_SECONDS)
    return [made("flow"), *brief, made("bitmask"), made("cpsat")]


def _brute(source: Source, rules: FileRules, question: Question) -> Method:
    return methods.derived("brute", source, rules, question, most=_MOST_REFEREED)


def _loaded(code: Code, instance: Instance) -> None:
    """Nothing is out of reach at a glance. But keys of the file's classes are about to arrive."""
    code.get("GOAL")
