"""A scheme run again step by step, with all its tables kept."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from cpsolve.core.legend import Arrival, Field, Part, State, Step, Ways
from cpsolve.core.question import Question
from cpsolve.derive.dp.legend.schemes.words import Words
from cpsolve.derive.dp.run import MOST_WORK
from cpsolve.derive.dp.schemes.scheme import Path
from cpsolve.derive.dp.schemes.tables import Tables
from cpsolve.models.data import BOOLEAN


class _Move(NamedTuple):
    brought: int
    source: int
    choice: int


class Walk:
    """The steps of a scheme, for a legend. They follow the solution with this `path`, if any."""

    def __init__(self, words: Words[Any], path: Path | None, question: Question) -> None:
        self.words, self.scheme, self.path, self.model = words, words.scheme, path, words.model
        self.counts, self._modulus = question.counts and not question.optimal_only, question.modulus
        self.run, self.ways, self._links = Tables(self.scheme, MOST_WORK), Ways(), words.links
        first = self.scheme.first
        if self.counts:
            first = first._replace(values=np.ones(1, dtype=np.int64))
        later = self.run.count_tables(self._modulus) if self.counts else self.run.best_tables()
        self._tables = [first, *later]  # so step s leads from table s to the next
        self._path_to = cache(self._find_path)

    def bit(self, item: int) -> Part:
        """An item's bit, with the choices that it is about."""
        return Part("bit", f"bit {item}: {self.scheme.names[item]}", self.words.keys[item])

    def steps(self) -> Iterator[Step]:
        """Each step with its table, up to any at which no state is left."""
        followed = 0
        for step, table in enumerate(self._tables[1:]):
            if not len(table.keys):
                yield Step(self.words.title(step))
                return
            followed = self._followed(step, followed)
            yield self._step(step, followed)

    def _step(self, step: int, followed: int) -> Step:
        # A state goes by one number, in which any resource lies above its key.
        keys, values, resources = self._tables[step + 1]
        shift = max(int(keys.max()).bit_length(), self.scheme.bits)
        above = np.zeros_like(keys) if resources is None else resources - resources.min()
        place_of = dict[int, int]()

        def entry(place: int) -> tuple[int, int]:
            place_of[mask := int(above[place]) << shift | int(keys[place])] = int(place)
            return mask, self._shown(step, values[place])

        mask, value = entry(followed)
        return Step(
            self.words.title(step),
            mask=mask,
            value=value,
            table=map(entry, np.argsort(-values, kind="stable")),
            size=len(keys),
            state=partial(self._state, step, place_of, followed),
            standing="" if self.path is None else "in the solution shown",
        )

    def _followed(self, step: int, source: int) -> int:
        """The state that the solution goes to; or with none, the best."""
        table = self._tables[step + 1]
        if self.path is None:
            return int(table.values.argmax())
        before = self._tables[step].at(np.array([source]))
        for moves in self.scheme.stage(step, before).batches:
            keys, _, resources = moves.at(moves.each_choice == self.path[step]).reached
            if len(keys):
                is_it = table.keys == keys[0]
                return int(
                    (
                        is_it if resources is None else is_it & (table.resources == resources[0])
                    ).argmax()
                )
        raise AssertionError("the solution's move is none of its step's")

    def _shown(self, step: int, value: Any) -> int:
        if self.counts:
            return int(value) % self._modulus if self._modulus else int(value)
        return self.words.shown(step, int(value))

    def _read(self, step: int, place: int) -> tuple[str, list[Field]]:
        if step < 0:
            return "the start", []
        keys, values, resources = self._tables[step + 1]
        resource = 0 if resources is None else int(resources[place])
        return self.words.state(step, int(keys[place]), resource, int(values[place]))

    def _moves_into(self, step: int, place: int) -> list[_Move]:
        """The best come first."""
        before, found = self._tables[step], list[_Move]()
        for moves in self.run.arrivals(step, before, self._tables[step + 1], place):
            brought = before.values[moves.sources] if self.counts else moves.reached.values
            found += map(
                _Move, brought.tolist(), moves.sources.tolist(), moves.each_choice.tolist()
            )
        return sorted(found, key=lambda move: -move.brought)

    def _find_path(self, step: int, place: int) -> list[int]:
        if step < 0:
            return []
        best = self._moves_into(step, place)[0]
        return [*self._path_to(step - 1, best.source), best.choice]

    def _state(self, step: int, place_of: dict[int, int], followed: int, mask: int) -> State:
        place = place_of[mask]
        moves = self._moves_into(step, place)
        arrivals = (
            Arrival(
                self._read(step - 1, source)[0],
                self.words.move(step, choice),
                self._shown(step, brought),
                self.counts or brought == moves[0].brought,
            )
            for brought, source, choice in moves
        )
        is_followed = self.path is not None and place == followed
        path = (self.path or [])[: step + 1] if is_followed else self._path_to(step, place)
        said, fields = self._read(step, place)
        title = f"{self.words.title(step)}: {self.words.move(step, path[-1])}"
        return State(fields, self.ways.add(self._marks(path)), arrivals, said, title)

    def _marks(self, path: Path) -> dict[Any, str]:
        """The choices that a path makes true, or gives a value. A whole one is the solution."""
        values, model, marks = self.scheme.partial(path), self.model, {}
        if list(path) == self.path:
            value = None if self.counts else self.scheme.base + int(self._tables[-1].values[0])
            values = dict(enumerate(next(self.scheme.solutions([path], value))))
        for variable in values.keys() & self._links.direct.keys():
            is_number = model.integers or (
                model.is_bare and model.data.domains[variable] != BOOLEAN
            )
            for key in self._links.direct[variable]:
                decision = model.decisions[key]
                if len(decision.terms) == 1 and (is_number or decision.value(values)):
                    marks[key] = str(decision.value(values)) if is_number else "●"
        return marks
