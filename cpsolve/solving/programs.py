"""A solver with a command line, run on a model's file, and held to what it prints.

The SAT, MaxSAT, pseudo-Boolean and model counting competitions share the form: `s` lines give the
status, `o` lines the cost, and `v` lines the solution.
"""

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from cpsolve.core.answers import integer
from cpsolve.core.errors import InputError, ModelError, ReachError
from cpsolve.core.question import Question
from cpsolve.core.text import quoted, shorten
from cpsolve.models.answer import IMPOSSIBLE, Answer, Reformulation
from cpsolve.models.bare import Bare
from cpsolve.models.data import BOOLEAN, Values
from cpsolve.models.model import Model
from cpsolve.running.child import describe_exit
from cpsolve.solving.method import FILE

_LAST_WORDS = 0.2  # seconds before the limit, at which a solver is asked for its best so far
_COUNT = re.compile(r"(?m)^(?:s p?mc|c s exact arb int)\s+([0-9]+)\s*$")


def checked(command: str) -> str:
    """The command, if it can be run. One with no place for the file gets that at its end."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {str(error).lower()}") from None
    if not (words and shutil.which(words[0])):
        raise InputError(f"{quoted(command)} does not begin with a program that can be run")
    return command if FILE in command else f"{command} {FILE}"


def prepare(command: str, instance: object, question: Question | None = None) -> Reformulation:
    """Its run on the model's file. A `question` is given only if that counts."""
    if not isinstance(instance, Bare):
        raise ReachError("a solver's command is for a whole model")
    file = _file_for(instance, question)
    words = [word.replace(FILE, file) for word in shlex.split(command)]

    def solve(seconds: float | None) -> Answer:
        output, ending = _run(words, seconds)
        if question and (counted := _COUNT.findall(output)):
            return Answer(None, claimed=question.reduced(integer(counted[-1])))
        status = " ".join("".join(re.findall(r"(?m)^s (.*)", output)[-1:]).split())
        if status == "UNSATISFIABLE":
            return Answer(None, claimed=0) if question else IMPOSSIBLE
        if question and status in ("SATISFIABLE", "OPTIMUM FOUND"):
            raise ReachError("it finds a solution, and does not count")
        if status in ("SATISFIABLE", "OPTIMUM FOUND"):
            return _answer(instance, output, status)
        if status == "UNKNOWN" or ending is None:
            return Answer(None)
        raise ModelError(f"it {ending}, and printed no `s` line that gives an answer")

    return Reformulation(
        instance.model.size, solve, reconsider=partial(_reconsidered, instance.model, question)
    )


def _file_for(instance: Bare, question: Question | None) -> str:
    """The model's own file. Raises `ReachError` if that does not say all that is asked."""
    model, file = instance.model, instance.remarks.file
    if not file or any(domain != BOOLEAN for domain in model.data.domains):
        raise ReachError(
            "it is given the model's own file, which must be CNF, WCNF or OPB; `export` writes WCNF"
        )
    if Path(file).suffix.lower() in (".gz", ".xz", ".bz2"):
        raise ReachError("it is given the model's own file, which must be unpacked")
    if question and (question.pieces is not None or question.optimal_only):
        raise ReachError("it counts what the file says, and nothing else")
    if question and model.decisions != Bare.of(model.data, instance.remarks).model.decisions:
        raise ReachError("it counts over the file's own variables, and cannot be told of --over")
    return file


def _reconsidered(model: Model, question: Question | None, answer: Answer) -> Iterator[Answer]:
    from cpsolve.derive import listing, second_opinion  # late: they import CP-SAT

    if question:
        return listing.recounted(model, question, answer)
    return second_opinion.of_best(model, answer)


def _run(words: list[str], seconds: float | None) -> tuple[str, str | None]:
    """What it printed, and how it ended, unless it was stopped. Its worker's end is its own."""
    with TemporaryFile() as output, TemporaryFile() as errors:
        try:
            process = subprocess.Popen(words, stdout=output, stderr=errors)
        except OSError as error:
            raise ModelError(f"cannot run {words[0]}: {error.strerror}") from None
        try:
            code = process.wait(seconds and max(seconds - _LAST_WORDS, seconds / 2))
            ending = f"ended with {describe_exit(code)}"
        except subprocess.TimeoutExpired:
            process.terminate()
            ending = None
            process.wait()
        errors.seek(0)
        if ending and (complaint := errors.read().decode(errors="replace").strip()):
            ending += f" ({shorten(complaint.splitlines()[-1], 200)})"
        output.seek(0)
        return output.read().decode(errors="replace"), ending


def _answer(instance: Bare, output: str, status: str) -> Answer:
    data, values = instance.model.data, _values(instance, re.findall(r"(?m)^v\b(.*)", output))
    costs = re.findall(r"(?m)^o\s+(-?[0-9]{1,1000})\s*$", output) if data.has_objective else []
    # A solver minimises, so it may give a maximum negated.
    claimed = int(costs[-1]) if costs and data.sense < 0 and data.denominator == 1 else None
    return Answer(
        values, claimed=claimed, finished=status == "OPTIMUM FOUND" or not data.has_objective
    )


def _values(instance: Bare, lines: list[str]) -> Values:
    """A later line overrides an earlier one. What none mentions is false."""
    data, places = instance.model.data, instance.places
    if not lines and places:
        raise ModelError("it says that there is a solution, and prints no `v` line")
    values = [0] * len(data.domains)
    for words in map(str.split, lines):
        if len(words) == 1 and re.fullmatch("[01]+", words[0]) and len(words[0]) == len(places):
            words = [f"{'' if bit == '1' else '-'}{at}" for at, bit in enumerate(words[0], 1)]
        for word in filter("0".__ne__, words):
            name = word.lstrip("-~+")
            if (place := places.get(name, places.get(f"x{name}"))) is None:
                raise ModelError(
                    f"its `v` line has {quoted(word)}, which is no literal of the model"
                )
            values[place] = 0 if word[0] in "-~" else 1
    for own in data.constraints:  # of the booleans that stand for a soft clause or a product
        if own.name == "definition" and own.kind == "bool_and":
            values[own.when[0].terms[0][1]] = int(all(part.value(values) for part in own.arguments))
    return values
