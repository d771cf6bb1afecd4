"""Any problem, from one Python file. Its `score` is the rules, and its model is not trusted."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace

from cpsolve.contest.files.code import CONSTANTS, FUNCTIONS, ILLUSTRATE, Code
from cpsolve.contest.files.generating import FileGenerator
from cpsolve.contest.files.inputs import FileReader
from cpsolve.contest.files.outline import outline_of
from cpsolve.contest.files.outputs import FileOutputs
from cpsolve.contest.files.scoring import FileRules
from cpsolve.contest.files.texts import illustrated
from cpsolve.contest.generating import Judge
from cpsolve.contest.problem import ONLY_ONE_INPUT, Problem
from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.core.text import digest
from cpsolve.engines.flow import Flow
from cpsolve.engines.improved import Improved
from cpsolve.running.limits import Limits
from cpsolve.running.user_code import Pickled, Script, is_library
from cpsolve.solving.menu import Fallbacks, Menu, menu_of
from cpsolve.solving.method import Brute, Method, ModelLoader

_BRIEF_SECONDS = 1.0
_EXAMPLE_SIZE = 4
_MOST_CASES_SENT = 5  # in one input; with more, a right program might pass a judge's time limit
_MOST_CANDIDATES = 1 << 11  # that the oracle tries


def of_file(path: Path, name: str, limits: Limits, edition: str | None = None) -> Problem:
    """The problem in this file. A sweep knows it by its `edition`, or else by its text."""
    script = Script.read(path)
    if not any(word in script.text for word in ("GOAL", "import *")):  # so it is not run
        if "CpSolver" in script.text:
            raise InputError(f"{path} is a script, and no problem file: {ONLY_ONE_INPUT}")
        if re.search(r"\b(input\(|stdin|open\(0)", script.text):
            raise InputError(
                f"{path} reads its input, so it is a solution; name a PROBLEM before it, "
                "or in `stress` give --reference and --generator"
            )
    if is_library(script.path):  # one of ours, whose place on the disk tells a user nothing
        script = script._replace(shown=path.name)
    script.find_neighbours()  # a key that comes from a worker may be of a class of theirs
    return _problem(Code(script, limits), name, edition or digest(script.text.encode()))


def of_module(module: ModuleType, limits: Limits) -> Problem:
    """The problem in a module as it is now, which need not be what its file says."""
    names = {key: getattr(module, key, None) for key in ("__doc__", *FUNCTIONS, *CONSTANTS)}
    if hasattr(module, ILLUSTRATE):
        names[ILLUSTRATE] = getattr(module, ILLUSTRATE)
    name = module.__name__.rpartition(".")[2]
    held = Pickled.of(
        SimpleNamespace(**names), module, getattr(module, "__file__", None) or "", name
    )
    return _problem(Code(held, limits), name, digest(held.data))


def _problem(code: Code, name: str, edition: str) -> Problem:
    """Put together a problem from the file's constants and functions."""
    outline = code.in_worker(None, outline_of, code)
    sides, goal = outline.sizes, outline.goal
    at_once = 1 if outline.framing == "one" else _MOST_CASES_SENT
    judge = Judge(sides[-1:], outline.seconds, boards=at_once, smallest=sides[:1], sides=sides)
    [example_size] = judge.nearest((_EXAMPLE_SIZE,))
    rules = FileRules(code, goal, outline.impossible, outline.integers)
    outputs, reader = FileOutputs(rules), "read" if "read" in outline.functions else "parse"
    model = ModelLoader(name, "its model", rules.load_model, digest=edition, file=code.held.shown)
    if outline.has_own_classes:  # a worker has imported it by now, so that is known to end
        model = model._replace(import_key_classes=code.load)
    optimum = Question("min" if goal == "min" else "max", any_will_do=goal == "any")
    return Problem(
        name=name,
        statement=outline.statement,
        reader=FileReader(code, reader, outline.framing, outline.example, example_size),
        generator=FileGenerator(code, judge, outline.functions, is_library(code.held.path)),
        rules=rules,
        menu=_menu(model),
        question=optimum.counting(None, False, outline.modulus) if goal == "count" else optimum,
        definition=digest(edition.encode()),
        statement_asks_count=goal == "count",
        details=outline.details,
        illustrate=partial(illustrated, code) if ILLUSTRATE in outline.functions else None,
        write_answer=outputs.write if "write_answer" in outline.functions else None,
        read_answers=outputs.read if "read_answer" in outline.functions else None,
    )


def _menu(model: ModelLoader) -> Menu:
    menu = menu_of(model)
    solving = menu.solving._replace(
        defaults=_quickest(model, proves=True), references=_quickest(model, proves=False)
    )
    return replace(menu, solving=solving, oracle=Method("brute", Brute(_MOST_CANDIDATES), model))


def _quickest(model: ModelLoader, proves: bool) -> list[Method]:
    """The methods to try in turn: the graph, a brief DP, a brief CP-SAT, and then both in full.

    Nobody can foretell CP-SAT's time, so it gets a short turn before the DP gets a long one.
    """
    search, brief_dp, unpresolved, dp = Fallbacks.of(model, proves)
    brief_search = replace(search, turn=_BRIEF_SECONDS)
    return [
        Method.of(Flow(), model, proves=proves),
        brief_dp,
        brief_search,
        dp,
        Method.of(Improved(), model, proves=proves),
        unpresolved,
    ]
