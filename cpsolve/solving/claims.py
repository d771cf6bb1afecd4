"""What someone says an instance's answer is."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from cpsolve.core.errors import RuleError
from cpsolve.core.exact import Number
from cpsolve.core.types import Certificate, Instance
from cpsolve.solving.rules import Rules

FORMS = "a number, a drawn solution, or the output of `solve --json`"


class Claim(NamedTuple):
    """What is said of one instance: a value, a solution, or that none is valid; and any proof."""

    value: Number | None = None
    drawing: Sequence[Any] | None = None
    certificate: Certificate | None = None
    impossible: bool = False
    proved_for: Literal["rules", "model"] = "rules"
    values: Any = None  # the solution again, by the names of a bare model's variables
    solution: Any = None  # in place of a drawing, if the problem has read it from an output
    fault: str = ""  # that was found in it then

    @property
    def shows_solution(self) -> bool:
        """Whether it comes with a solution, for the rules to score."""
        return self.drawing is not None or self.solution is not None

    def solution_on(self, rules: Rules, instance: Instance) -> Any:
        """That solution, or None. Raises `RuleError` if it is not written as one."""
        if self.fault:
            raise RuleError(self.fault)
        return self.solution if self.drawing is None else rules.read(instance, self.drawing)
