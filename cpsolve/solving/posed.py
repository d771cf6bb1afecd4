"""One thing to solve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number
from cpsolve.core.figure import Figure
from cpsolve.core.picture import Link
from cpsolve.core.question import Question
from cpsolve.core.types import Instance
from cpsolve.models.bare import OBJECTIVE, Bare, Remarks
from cpsolve.models.model import Model
from cpsolve.solving.claims import Claim
from cpsolve.solving.menu import Menu, Methods
from cpsolve.solving.method import Method, ModelLoader
from cpsolve.solving.rules import ChoiceRules, Rules


class Setting(NamedTuple):
    """How an instance's source words it, draws it and writes its answer. No answer rests on it."""

    statement: str
    describe: Callable[[Instance], str]  # how large an instance is
    figure: Callable[[Instance, Model], tuple[Figure | None, list[str]]]  # of it, with any notes
    question: Question  # that the source itself asks
    statement_asks_count: bool = False
    details: str = ""  # what the statement goes on to say, such as how an input is written
    is_board: bool = False  # an instance is a grid of cells
    choices: ChoiceRules | None = None  # the rules, if solutions are sets of choices
    structure: Callable[[Instance], Link] | None = None  # which models it allows, if that varies
    write_input: Callable[[Sequence[Instance]], str] | None = None
    # From an instance, a value, a solution and the case's number, if an output is no mere number.
    write_answer: Callable[[Instance, Number | None, Any, int], str] | None = None
    # From an output, the instances and whether to be strict, to what it says of each.
    read_claims: Callable[[str, Sequence[Instance], bool], list[Claim]] | None = None
    reads_own_answers: bool = False  # by a function of the problem's
    largest: Callable[[], Instance] | None = None  # one at the judge's size, if that is one number

    @property
    def compares_words(self) -> bool:
        """Whether an output is judged word by word, since it can be written but not read."""
        return self.write_answer is not None and not self.reads_own_answers

    def statement_for(self, question: Question) -> str:
        """What this question asks to be found, in words."""
        if question.counts and not self.statement_asks_count:
            return f"Find {question}, under the rules of: {self.statement}"
        return self.statement


@dataclass(frozen=True, eq=False, repr=False)
class Posed:
    """An instance with its question, the rules that judge an answer, and the methods to try.

    It comes from a whole model, by `solving.whole.pose`, or from an input, by `Problem.pose`.
    """

    name: str
    instance: Instance
    question: Question
    rules: Rules
    menu: Menu
    setting: Setting
    remarks: Remarks = Remarks()  # noqa: RUF009 (a tuple, which cannot change)

    def __repr__(self) -> str:
        return f"<{self.name}, {self.size}>"

    @property
    def model(self) -> ModelLoader:
        """The model to start from."""
        return self.menu.models[0]

    @property
    def any_will_do(self) -> bool:
        """Whether one solution is sought, and none is better than another."""
        is_aimless = self.is_whole_model and not self.instance.model.data.has_objective
        return self.question.any_will_do or (is_aimless and not self.question.counts)

    @property
    def is_whole_model(self) -> bool:
        """Whether the instance is a model, and so its own rules."""
        return isinstance(self.instance, Bare)

    @property
    def methods(self) -> Methods:
        """Those for its question."""
        return self.menu.of(self.question)

    def method(self, name: str) -> Method:
        """The method that a user means by this name."""
        return self.menu.named(self.question, name)

    @property
    def size(self) -> str:
        """How large the instance is, in words."""
        return self.setting.describe(self.instance)

    @property
    def noun(self) -> str:
        """What it is called among the others of its input."""
        return "board" if self.setting.is_board else "case"

    @property
    def statement(self) -> str:
        """What is to be found, in words."""
        return self.setting.statement_for(self.question)

    def asking(self, question: Question) -> Self:
        """The same instance, with another question."""
        return replace(self, question=question)

    def counting(self, pieces: int | None = None, optimal_only: bool = False) -> Self:
        """A count of its solutions. What is left unsaid stays as it is."""
        return self.asking(self.question.counting(pieces, optimal_only, None))

    def optimising(self) -> Self:
        """The search for the best of the solutions that this counts, or itself if it is one."""
        return self.asking(self.question.optimising())

    def without_users_model(self) -> Self:
        """The same, with the problem's own methods."""
        return replace(self, menu=self.menu.replaced or self.menu)

    def require_exact(self) -> None:
        """Raise `InputError` if its costs were rounded, where ties would matter."""
        if self.remarks.rounding:
            raise InputError(ties_are_unknown(self.remarks))

    def require_unweighted(self) -> None:
        """Raise `InputError` if it is a formula that asks for its solutions to be weighed."""
        if self.remarks.has_weights:
            raise InputError(
                "it gives literals weights, and weighted counting is not supported; "
                "take out those lines to count each solution once"
            )


def ties_are_unknown(remarks: Remarks) -> str:
    """Why a model whose costs must be rounded cannot be asked about all its optima."""
    where = f" at {origin}" if (origin := remarks.origins.get(OBJECTIVE)) else ""
    example = f", such as {remarks.inexact}" if remarks.inexact else ""
    return (
        f"the objective{where} has costs that must be rounded{example}, so it cannot be told "
        "which solutions tie; say what is meant, as by round(cost, 9), or use whole numbers"
    )
