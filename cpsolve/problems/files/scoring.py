"""The rules of a problem file: its `score`. A solution is a set of keys."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from dis import opmap
from functools import partial
from itertools import islice
from traceback import walk_tb
from typing import Any

import numpy as np

from cpsolve.core.answers import OutputError, integer
from cpsolve.core.errors import ProblemFileError, ReachError, RuleError
from cpsolve.core.exact import Number
from cpsolve.core.model import MakeModel, Model
from cpsolve.core.model_data import Values
from cpsolve.core.picture import Picture
from cpsolve.core.reach import subsets
from cpsolve.core.text import decimal, plural, shorten
from cpsolve.core.types import Certificate, Chosen, Key
from cpsolve.core.values import as_whole
from cpsolve.problems.files.code import Code
from cpsolve.problems.files.inputs import Text, parse, parsed
from cpsolve.problems.user_models import maker


@dataclass(frozen=True)
class FileRules:
    """A problem file's `score`, `candidates` and `show`, as the `Rules` that commands use."""

    code: Code
    counts: bool
    impossible: str
    glyphs: str = "\0"  # a solution is never drawn in an output
    always_solvable = False

    def score(self, instance: Text, solution: Chosen) -> int:
        """What the file's `score` gives. Its `ValueError` becomes a `RuleError`."""
        return self.code.in_worker("score", self._score, instance, solution)

    def _score(self, instance: Text, solution: Chosen) -> int:
        given = parsed(self.code, instance)
        try:
            with self.code.calling("score", ValueError) as score:
                value = score(given, set(solution))
        except ValueError as error:
            if isinstance(error, ProblemFileError):
                raise
            cause = shorten(str(error), 500) or "`score` refuses it"
            raise RuleError(cause + self._accident(error)) from None
        if type(whole := as_whole(value)) is int:
            return whole
        if self.counts and value is not False:
            return 0
        if isinstance(value, float) and value.is_integer():
            raise self.code.returned("score", value, "an int, since so large a float is rounded")
        raise self.code.returned("score", value, "a whole number, or raise ValueError")

    def scoring_many(self, work: Callable[[], Any]) -> Any:
        """Do all the work in one worker, to save a round trip for each `score`."""
        return self.code.in_worker("score", work)

    def bound(self, instance: Text, certificate: Certificate) -> int:
        """Always refuses, since only the model can check a certificate."""
        raise RuleError("a problem file's rules take none; only its model does")

    def solution(self, instance: Text, chosen: Chosen) -> Chosen:
        """The chosen keys themselves, since a solution is no more than those."""
        return chosen

    def way_back(self, instance: Text, model: Model, values: Values) -> Chosen:
        """The solution in which the choices are true that these values make true."""
        return model.chosen(values)

    def projection(self, instance: Text, solution: Chosen) -> None:
        """Nothing, since no two candidates are the same solution."""

    def chosen(self, solution: Chosen) -> Chosen:
        """The solution itself, which is already a set of keys."""
        return solution

    def pieces(self, instance: Text, solution: Chosen) -> int:
        """How many keys are chosen."""
        return len(solution)

    def key(self, instance: Text, key: Any) -> Key:
        """The key with NumPy's numbers and arrays turned into Python's numbers and tuples."""
        if type(key) is tuple:
            return tuple(self.key(instance, part) for part in key)
        if isinstance(key, np.ndarray):
            return self.key(instance, tuple(key))
        native: Key = key.item() if isinstance(key, np.generic) else key
        return native

    def candidates(
        self, instance: Text, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Chosen]:
        """The file's `candidates`, or else every subset of `keys()`. Raises past `most`."""
        if self.code.get("candidates") is None:
            return subsets(keys(), most)
        given = parsed(self.code, instance)
        with self.code.calling("candidates") as candidates:
            if next(islice(candidates(given), most, None), None) is None:
                return iter(dict.fromkeys(map(frozenset, candidates(given))))
        raise ReachError(f"there are more candidates; its reach is {most:,}")

    def for_model(self, instance: Text) -> Any:
        """The parsed input, for the file's `model`."""
        return parse(self.code, instance)  # its own copy, to change if it likes

    def load_model(self) -> MakeModel:
        """The file's `model`, wrapped so that what it returns is checked."""
        way_back = "the solution is the choices that are true"
        make = maker(self.code.get("model"), self.code.guard, self, solution=way_back)
        return make if self.counts else partial(self._with_doubts, make)

    def draw(self, instance: Text, solution: Chosen) -> list[Any]:
        """The chosen keys, sorted, in a form that JSON can hold."""
        keys = list(map(_storable, solution))
        try:
            return sorted(keys)
        except TypeError:
            return sorted(keys, key=repr)

    def read(self, instance: Text, drawing: Sequence[Any]) -> Chosen:
        """The solution whose keys `draw` listed. Raises `OutputError` for an unknown key."""
        return self.code.in_worker("model", self._read, instance, drawing)

    def _read(self, instance: Text, drawing: Sequence[Any]) -> Chosen:
        """JSON keeps no tuples, so each key is looked up among the model's."""
        known = {
            json.dumps(_storable(choice)): choice
            for choice in self.load_model()(instance).decisions
        }
        chosen = set()
        for key in drawing:
            if (stored := json.dumps(_storable(self.key(instance, key)))) not in known:
                raise OutputError(f"{shorten(stored)} is not a choice for this input")
            chosen.add(known[stored])
        return frozenset(chosen)

    def output(self, instance: Text, value: Number, solution: Chosen) -> str:
        """The score alone, as the judge expects it."""
        return decimal(value)

    def read_value(self, word: str) -> int:
        """The integer that the word plainly spells."""
        return integer(word)

    def values(self, instance: Text, solution: Chosen) -> None:
        """Nothing, since a solution is a set of choices."""

    def picture(self, instance: Text, solution: Chosen | None, certificate: Any) -> Picture:
        """The solution by the file's `show`, or as its keys. None gives the input's text."""
        if solution is None:
            return Picture([], "", lines=instance.text.splitlines()[:200])
        return self.code.in_worker("show", self._picture, instance, solution)

    def _picture(self, instance: Text, solution: Chosen) -> Picture:
        caption, shown = plural(len(solution), "choice"), None
        try:
            score = self.score(instance, solution)
        except RuleError:
            with suppress(ProblemFileError):  # `show` need not cope with what is invalid
                shown = self._shown(instance, solution)
        else:
            if not self.counts:
                caption += f", worth {score}"
            shown = self._shown(instance, solution)
        listed = ", ".join(map(str, self.draw(instance, solution)))
        return Picture([], caption, lines=(listed if shown is None else shown).splitlines())

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as it is, since JSON can already hold it."""
        return certificate

    def _with_doubts(self, make: MakeModel, instance: Text) -> Model:
        """The model, with a note if its objective is missing or goes against GOAL.

        Either may be meant, as where a cost is negated, but each is more often a slip.
        """
        model, goal = make(instance), self.code.get("GOAL")
        doubt = None
        if not model.data.has_objective:
            doubt = f'GOAL is "{goal}", but the model has no objective'
        elif model.data.sense != (1 if goal == "max" else -1):
            doubt = f'GOAL is "{goal}", but the model goes the other way; check `m.{goal}imize`'
        return replace(model, notes=(*model.notes, doubt)) if doubt and model.decisions else model

    def _accident(self, error: ValueError) -> str:
        """Python raises ValueError too, as for a wrong unpacking, and that is no broken rule."""
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if not last or last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]:
            return ""
        where = self.code.guard.where(walk_tb(error.__traceback__))
        return f" (no `raise` made this, so it may be a fault at {where})"

    def _shown(self, instance: Text, solution: Chosen) -> str | None:
        if self.code.get("show") is None:
            return None
        given = parsed(self.code, instance)
        with self.code.calling("show") as show:
            text = show(given, set(solution))
        if not isinstance(text, str):
            raise self.code.returned("show", text, "text")
        return text


def _storable(key: Any) -> Any:
    if isinstance(key, tuple | list):
        return tuple(map(_storable, key))
    if isinstance(key, frozenset):
        return tuple(sorted(map(_storable, key), key=repr))
    return key if key is None or isinstance(key, int | float | str) else repr(key)
