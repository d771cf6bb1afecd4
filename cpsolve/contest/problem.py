"""A problem that a judge sets: one source of instances to pose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cpsolve.contest import claims
from cpsolve.contest.generating import Generator, Judge, Mistake
from cpsolve.contest.reader import Reader
from cpsolve.core.answers import Stated
from cpsolve.core.errors import ProblemFileError
from cpsolve.core.exact import Number
from cpsolve.core.figure import Figure
from cpsolve.core.picture import Link
from cpsolve.core.question import Question
from cpsolve.core.types import Instance, Key
from cpsolve.derive.figures import suggested
from cpsolve.models.model import Model
from cpsolve.solving.claims import Claim
from cpsolve.solving.menu import Menu
from cpsolve.solving.posed import Posed, Setting
from cpsolve.solving.rules import ChoiceRules

ONLY_ONE_INPUT = "this needs a problem with many inputs, and a bare model is only one"


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """A problem, which is the same whatever is asked of it."""

    name: str
    statement: str
    reader: Reader
    generator: Generator
    rules: ChoiceRules
    menu: Menu
    question: Question = Question()  # that its judge asks
    mistakes: Callable[[], Sequence[Mistake]] = tuple
    structure: Callable[[Instance], Link] | None = None  # which models it allows, if that varies
    definition: str = ""  # a digest that tells it from another problem of the same name
    statement_asks_count: bool = False  # or else it asks for the best solution
    details: str = ""  # what its statement goes on to say, such as how an input is written
    # If it can draw an instance: from that and a model's keys to a figure with their places.
    illustrate: Callable[[Instance, Sequence[Key]], Figure] | None = None
    # If its judge's output is more than a number: from an instance, a value, a solution and the
    # number of the case to that case's output; and from an output to what it says of each instance.
    write_answer: Callable[[Instance, Number | None, Any, int], str] | None = None
    read_answers: Callable[[str, Sequence[Instance]], list[Stated]] | None = None

    def __repr__(self) -> str:
        return f"<Problem {self.name}>"

    def pose(
        self, instance: Instance, question: Question | None = None, menu: Menu | None = None
    ) -> Posed:
        """One instance to solve, by default with the judge's question and the problem's methods."""
        question, menu = question or self.question, menu or self.menu
        return Posed(self.name, instance, question, self.rules, menu, self.setting)

    @cached_property
    def setting(self) -> Setting:
        """All that jobs need of it to word, draw and write an answer."""
        return Setting(
            self.statement,
            self.reader.describe,
            self._figure,
            self.question,
            self.statement_asks_count,
            self.details,
            is_board=self.reader.are_boards,
            choices=self.rules,
            structure=self.structure,
            write_input=self.reader.write,
            write_answer=self.write_answer,
            read_claims=self.read_claims,
            reads_own_answers=self.read_answers is not None,
            largest=None if self.reader.are_boards else self._largest,
        )

    def read_claims(self, text: str, instances: Sequence[Instance], strict: bool) -> list[Claim]:
        """What an output says of these instances. Raises `OutputError` if it is not in its form.

        Unless `strict`, the boxes and captions of `solve --show` may stand beside the answers.
        """
        if self.read_answers:
            return claims.as_stated(self.read_answers(text, instances))
        return claims.in_usual_forms(text, instances, self.reader, self.rules, self.judge, strict)

    def known_mistakes(self) -> Sequence[Mistake]:
        """The catalogued wrong solvers of its judge's question. All of them seek an optimum."""
        return () if self.question.counts else self.mistakes()

    def size(self, instance: Instance) -> str:
        """How large an instance is, in words."""
        return self.reader.describe(instance)

    @property
    def noun(self) -> str:
        """What one of the instances in an input is called."""
        return "board" if self.reader.are_boards else "case"

    @property
    def judge(self) -> Judge:
        """What its judge sends, and how long that waits."""
        return self.generator.judge

    def _largest(self) -> Instance:
        """A random instance of the judge's largest size."""
        from numpy.random import RandomState  # late: it is slow to import

        generator = self.generator
        return generator.make(generator.families()[0], RandomState(1), self.judge.largest)

    def _figure(self, instance: Instance, model: Model) -> tuple[Figure | None, list[str]]:
        """Its board, its own drawing or what the model suggests, with any notes."""
        if self.reader.are_boards:
            picture = self.rules.picture(instance, None, None)
            drawn = Figure.of_board(picture).covering(model.decisions) if picture.drawable else None
            return drawn, []
        if self.illustrate:
            try:
                return self.illustrate(instance, list(model.decisions)), []
            except ProblemFileError as error:  # a picture is not worth the answer
                return suggested(model), [f"{error}; the picture is drawn from the model"]
        return suggested(model), []
