"""The rules of a problem file: its `score`. A solution is a set of keys, or of keys with values."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice, product
from math import prod
from operator import index
from traceback import extract_tb, walk_tb
from typing import Any

import numpy as np

from cpsolve.contest.files.code import Code
from cpsolve.contest.files.texts import Text, parse, parsed
from cpsolve.contest.user_models import maker
from cpsolve.core.answers import SATISFIABLE, OutputError, integer
from cpsolve.core.errors import ProblemFileError, ReachError, RuleError
from cpsolve.core.exact import Number
from cpsolve.core.picture import Picture
from cpsolve.core.reach import subsets
from cpsolve.core.text import decimal, plural, shorten
from cpsolve.core.types import Certificate, Chosen, Key
from cpsolve.core.values import as_whole
from cpsolve.models.data import Sum
from cpsolve.models.model import MakeModel, Model
from cpsolve.solving.rules import ChoiceRules


@dataclass(frozen=True)
class FileRules(ChoiceRules):
    """A problem file's `score`, `candidates` and `show`, as the `Rules` that commands use."""

    code: Code
    goal: str
    impossible: str
    integers: bool = False
    glyphs: str = "\0"  # a solution is never drawn in an output
    always_solvable = False

    @property
    def _is_scored(self) -> bool:
        return self.goal in ("max", "min")

    def for_file(self, solution: Chosen) -> Any:
        """The solution as the file's functions are given it: a set, or with INTEGERS a dict."""
        pairs: Any = solution
        return dict(_sorted(pairs)) if self.integers else set(solution)

    def of_file(self, name: str, chosen: Any) -> Chosen:
        """The inverse of `for_file`, for what the function of this name gave."""
        with suppress(TypeError, AttributeError):
            if self.integers:
                return frozenset((_plain(key), index(value)) for key, value in chosen.items())
            if not isinstance(chosen, dict):
                return frozenset(map(_plain, chosen))
        wanted = "a dict from each key to a whole number" if self.integers else "a set of keys"
        raise self.code.returned(name, chosen, f"each solution as {wanted}")

    def score(self, instance: Text, solution: Chosen) -> int:
        """What the file's `score` gives. Its `ValueError` becomes a `RuleError`."""
        return self.code.in_worker("score", self._score, instance, solution)

    def _score(self, instance: Text, solution: Chosen) -> int:
        given = parsed(self.code, instance)
        try:
            with self.code.calling("score", ValueError) as score:
                value = score(given, self.for_file(solution))
        except ValueError as error:
            if isinstance(error, ProblemFileError):
                raise
            cause = shorten(str(error), 500) or "`score` refuses it"
            raise RuleError(cause + self._accident(error)) from None
        if type(whole := as_whole(value)) is int:
            return 0 if self.goal == "any" else whole
        if not self._is_scored and value is not False:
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

    def chosen(self, solution: Chosen) -> Chosen:
        """The solution itself, which is already a set of keys."""
        return solution

    def pieces(self, instance: Text, solution: Chosen) -> int:
        """How many keys are chosen, or with INTEGERS the sum of their values."""
        return sum(self.for_file(solution).values()) if self.integers else len(solution)

    def key(self, instance: Text, key: Any) -> Key:
        """The key with NumPy's numbers and arrays turned into Python's numbers and tuples."""
        return _plain(key)

    def candidates(
        self, instance: Text, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Chosen]:
        """The file's `candidates`, or else all that `keys()` allow. Raises past `most`."""
        if self.code.get("candidates") is None:
            return (
                self._assignments(instance, keys(), most)
                if self.integers
                else subsets(keys(), most)
            )
        given = parsed(self.code, instance)
        with self.code.calling("candidates") as candidates:
            if next(islice(candidates(given), most, None), None) is None:
                plain: Any = partial(self.of_file, "candidates") if self.integers else frozenset
                return iter(dict.fromkeys(map(plain, candidates(given))))
        raise ReachError(f"there are more candidates; its reach is {most:,}")

    def _assignments(self, instance: Text, keys: Sequence[Key], most: int) -> Iterator[Chosen]:
        """Each key at each value between the bounds that the file's model gives it."""
        model = self.load_model()(instance)
        spans = [model.decisions.get(key, Sum()).span(model.data.domains) for key in keys]
        if prod(high - low + 1 for low, high in spans) > most:
            raise ReachError(f"there are more candidates; its reach is {most:,}")
        rows = product(*(range(low, high + 1) for low, high in spans))
        return (frozenset(zip(keys, row, strict=True)) for row in rows)

    def for_model(self, instance: Text) -> Any:
        """The parsed input, for the file's `model`."""
        return parse(self.code, instance)  # its own copy, to change if it likes

    def load_model(self) -> MakeModel:
        """The file's `model`, wrapped so that what it returns is checked."""
        way_back = "the solution is the choices that are true"
        if self.integers:
            way_back = "the solution is the value of each choice"
        make = maker(self.code.get("model"), self.code.guard, self, solution=way_back)
        if self.goal == "any":
            return partial(_without_objective, make)
        return partial(self._with_doubts, make) if self._is_scored else make

    def draw(self, instance: Text, solution: Chosen) -> list[Any]:
        """The chosen keys, or each key with its value, sorted, in a form that JSON can hold."""
        return _sorted(map(_storer(self.code), solution))

    def read(self, instance: Text, drawing: Sequence[Any]) -> Chosen:
        """The solution whose keys `draw` listed. Raises `OutputError` for an unknown key."""
        return self.code.in_worker("model", self._read, instance, drawing)

    def _read(self, instance: Text, drawing: Sequence[Any]) -> Chosen:
        """JSON keeps no tuples, so each key is looked up among the model's."""
        known = {
            json.dumps(_storable(choice)): choice
            for choice in self.load_model()(instance).decisions
        }

        def choice_of(key: Any) -> Key:
            if (stored := json.dumps(_storable(_plain(key)))) not in known:
                raise OutputError(f"{shorten(stored)} is not a choice for this input")
            found: Key = known[stored]
            return found

        if not self.integers:
            return frozenset(map(choice_of, drawing))
        try:
            pairs = [(key, index(value)) for key, value in drawing]
        except (TypeError, ValueError):
            raise OutputError("a solution is a list of pairs of a key and its value") from None
        worth = {choice_of(key): value for key, value in pairs}
        if not len(pairs) == len(worth) == len(known):
            raise OutputError(f"a solution has one value for each of the {len(known):,} choices")
        return frozenset(worth.items())

    def output(self, instance: Text, value: Number, solution: Chosen) -> str:
        """The score alone, as the judge expects it."""
        return SATISFIABLE if self.goal == "any" else decimal(value)

    def read_value(self, word: str) -> int:
        """The integer that the word plainly spells."""
        return 0 if self.goal == "any" and word == SATISFIABLE else integer(word)

    def picture(self, instance: Text, solution: Chosen | None, certificate: Any) -> Picture:
        """The solution by the file's `show`, or as its keys. None gives the input's text."""
        if solution is None:
            return Picture([], "", lines=instance.text.splitlines())
        return self.code.in_worker("show", self._picture, instance, solution)

    def _picture(self, instance: Text, solution: Chosen) -> Picture:
        caption, shown = plural(len(solution), "choice"), None
        try:
            score = self.score(instance, solution)
        except RuleError:
            with suppress(ProblemFileError):  # `show` need not cope with what is invalid
                shown = self._shown(instance, solution)
        else:
            if self._is_scored:
                caption += f", worth {score}"
            shown = self._shown(instance, solution)
        written: Any = "{0[0]} = {0[1]}".format if self.integers else str
        listed = ", ".join(map(written, self.draw(instance, solution)))
        lines = (listed if shown is None else shown).splitlines()
        return Picture([], caption, lines=lines, lists_keys=shown is None)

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
        line = extract_tb(error.__traceback__)[-1].line
        if not line or "raise" in line:
            return ""
        where = self.code.guard.where(walk_tb(error.__traceback__))
        return f" (no `raise` made this, so it may be a fault at {where})"

    def _shown(self, instance: Text, solution: Chosen) -> str | None:
        if self.code.get("show") is None:
            return None
        given = parsed(self.code, instance)
        with self.code.calling("show") as show:
            text = show(given, self.for_file(solution))
        if not isinstance(text, str):
            raise self.code.returned("show", text, "text")
        return text


def _without_objective(make: MakeModel, instance: Text) -> Model:
    """Where any solution will do, an objective would only make the search longer."""
    from cpsolve.solvers.proto import cp_of, model_of  # late: this runs in a worker

    model = make(instance)
    if not model.data.has_objective:
        return model
    cp = cp_of(model).clone()
    cp.clear_objective()
    return model_of(cp, model.decisions, model.reasons, model.notes, model.integers)


def _plain(key: Any) -> Key:
    if type(key) is tuple or isinstance(key, np.ndarray):
        return tuple([part if type(part) is int else _plain(part) for part in key])
    native: Key = key.item() if isinstance(key, np.generic) else key
    return native


def _sorted(keys: Iterable[Any]) -> list[Any]:
    listed = list(keys)
    try:
        return sorted(listed)
    except TypeError:
        return sorted(listed, key=repr)


@lru_cache(maxsize=4)
def _storer(code: Code) -> Callable[[Key], Any]:
    """`_storable` with a memory, since solutions share their keys.

    Each file has its own, or one file's key 1 would come back as another's True.
    """
    return lru_cache(maxsize=1 << 14)(_storable)


def _storable(key: Any) -> Any:
    if isinstance(key, tuple | list):
        return tuple([part if type(part) is int else _storable(part) for part in key])
    if isinstance(key, frozenset):
        return tuple(sorted(map(_storable, key), key=repr))
    return key if key is None or isinstance(key, int | float | str) else repr(key)
