"""An answer after the rules have judged it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np

from cpsolve.core import display
from cpsolve.core.answers import SATISFIABLE, as_printed
from cpsolve.core.errors import Exit, InputError, InvalidSolutionError, RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.picture import Picture
from cpsolve.core.text import decimal, printable, quoted, shorten
from cpsolve.core.types import Instance
from cpsolve.core.version import JSON_FORMAT
from cpsolve.models.answer import Answer
from cpsolve.solvers.parameters import may_stop_early
from cpsolve.solving.assignment import Assignment
from cpsolve.solving.method import Evidence, Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.rules import Rules

Final = Literal["certified", "optimal", "counted", "claimed", "impossible"]
Status = Final | Literal["feasible", "timeout", "skipped", "error"]


class Cost(NamedTuple):
    """What a run took. Seconds are wall time; None is not measured."""

    build_seconds: float | None = None
    solve_seconds: float | None = None
    import_seconds: float | None = None
    peak_bytes: int | None = None
    size: Mapping[str, int] | None = None

    @property
    def seconds(self) -> float:
        """The time to build the model and solve it, with imports left out."""
        return (self.build_seconds or 0.0) + (self.solve_seconds or 0.0)

    def to_json(self) -> dict[str, Any]:
        """Its fields by name, with times rounded to microseconds."""
        fields = self._asdict().items()
        return {
            name: round(value, 6) if isinstance(value, float) else value for name, value in fields
        }


@dataclass(frozen=True, eq=False)
class Result:
    """What one method found for one instance, how far it is proved, and what it cost."""

    posed: Posed
    method: str
    status: Status
    value: Number | None = None
    reason: str | None = None
    answer: Answer | None = field(default=None, repr=False)  # as the method gave it
    cost: Cost = field(default=Cost(), repr=False)
    at_fault: bool = field(default=False, repr=False)  # it crashed, or the rules refused it
    by_user: bool = field(default=False, repr=False)  # a user's program or model answers for it
    model: str | None = field(default=None, repr=False)  # the name of a user's model
    parameters: Mapping[str, Any] | None = field(default=None, repr=False)  # of its solver
    at_least: int | None = field(default=None, repr=False)  # of a count that did not finish
    evidence: Evidence = field(default=Evidence.WORD, repr=False)  # that its method can give

    __iter__ = None  # or `__getitem__` would make it look like a sequence

    def __str__(self) -> str:
        """What `solve` prints."""
        if self.status == "feasible" and self.posed.is_whole_model:
            return printable(self.unproved_output)
        return printable(self.output if self.final else f"no answer ({self.status}): {self.reason}")

    def __getitem__(self, expression: Any) -> Any:
        """The value of a variable, literal or linear expression of the model that was solved.

        A variable of a script, a file or CPMpy may also be given by its name. A list, a dict, an
        array or a pandas series of variables gives the same of their values.
        """
        if isinstance(expression, Mapping):
            return {key: self[own] for key, own in expression.items()}
        if isinstance(expression, np.ndarray):
            return np.array(self[np.asarray(expression).tolist()])
        if type(expression).__module__.startswith("pandas"):
            return expression.map(self.__getitem__)
        if isinstance(expression, Iterable) and not isinstance(expression, str):
            return [self[own] for own in expression]
        return int(expression) if isinstance(expression, Integral) else self._value_of(expression)

    def _value_of(self, expression: Any) -> int:
        if (name := _name_of(expression)) is not None and self.values is not None:
            if name not in self.values:
                raise InputError(f"the model has no variable {quoted(name)}")
            return self.values[name]
        if self.value is None or self.answer is None or self.answer.in_model is None:
            raise InputError(f"this result ({self.status}) holds no values of a model's variables")
        if not hasattr(expression, "weighted_sum"):
            raise InputError(f"{shorten(repr(expression))} is no variable or expression of a model")
        values = self.answer.in_model.values
        value: int = Assignment(values, values)[expression]
        return value

    @property
    def final(self) -> bool:
        """Whether it is given as the answer, and not as merely feasible."""
        return self.status in Final.__args__  # type: ignore[attr-defined]

    @property
    def proved(self) -> bool:
        """Whether a certificate was checked against the rules."""
        return self.proved_for == "rules"

    @property
    def proved_for(self) -> str | None:
        """What its checked certificate is about, "rules" or "model", or None if it has none."""
        if self.final and self.answer and self.answer.certificate is not None:
            return self.answer.proved_for
        return None

    @property
    def confirmed_by(self) -> str | None:
        """What bears out its answer: "certificate", "solution", another method, or nothing."""
        if not (self.final and self.answer):
            return None
        return self.answer.confirmed_by or ("certificate" if self.proved_for else None)

    @property
    def tolerance(self) -> Number:
        """Within how much its value is the best. It is 0 unless costs had to be rounded."""
        rounding = self.posed.remarks.rounding
        return rounding.tolerance(self.value) if rounding and self.value is not None else 0

    @property
    def by_enumeration(self) -> bool:
        """Whether it comes from scoring every candidate by the rules, with no model."""
        return self.evidence is Evidence.ENUMERATION

    @property
    def rests_on_model(self) -> bool:
        """Whether it is only as right as a user's model is."""
        return self.model is not None and not self.by_enumeration

    @property
    def shown(self) -> bool:
        """Whether it holds a solution that the rules accept."""
        return self.value is not None and bool(self.answer and self.answer.solution is not None)

    @property
    def text(self) -> str:
        """The answer as the judge expects it."""
        if self.value is None:
            return self.posed.rules.impossible
        return SATISFIABLE if self.posed.question.any_will_do else decimal(self.value)

    @property
    def output(self) -> str:
        """What `solve` prints: that answer, with the solution if the problem's output has one."""
        return self.output_as(1)

    def output_as(self, case: int) -> str:
        """The output if this is the input's case of this number, which a judge's label may give."""
        setting, solution = self.posed.setting, self.answer.solution if self.answer else None
        if setting.write_answer and self.final and self.posed.question == setting.question:
            return setting.write_answer(self.posed.instance, self.value, solution, case)
        if self.value is None or not self.shown:
            return self.text
        return self.posed.rules.output(self.posed.instance, self.value, solution)

    @property
    def unproved_output(self) -> str:
        """The output of a solution that is only feasible, with its value and bound on top."""
        bound = "" if self.bound is None else f", bound {decimal(self.bound)}"
        return "\n".join([f"feasible {self.text}{bound}", *self.output.split("\n")[1:]])

    @property
    def printed(self) -> int | str:
        """The answer as an integer, or else as its text."""
        is_number = isinstance(self.value, int) and not self.posed.question.any_will_do
        return int(self.value or 0) if is_number else as_printed(self.text)

    @property
    def grounds(self) -> str:
        """What it rests on."""
        about = {"rules": "a checked certificate", "model": "a certificate about the model alone"}
        if self.proved_for:
            return f"by {self.method}, with {about[self.proved_for]}"
        agreeing = "" if self.confirmed_by in (None, "solution") else f" and {self.confirmed_by}"
        basis = "from the model alone" if self.rests_on_model else "with no certificate"
        return f"by {self.method}{agreeing}, {basis}"

    @property
    def exit_code(self) -> Exit:
        """The exit code of a command that ends with this result."""
        if self.at_fault:
            return Exit.WRONG if self.by_user else Exit.FAULT
        return Exit.OK if self.final else Exit.NO_VERDICT

    @property
    def seconds(self) -> float:
        """Building the model and solving it, with imports left out."""
        return self.cost.seconds

    @property
    def notes(self) -> Sequence[str]:
        """Remarks that came with the answer, such as those for a model's author."""
        notes = list(self.answer.notes if self.answer else ())
        if tolerance := self.tolerance:
            notes.append(f"its costs were rounded, so it holds to within {decimal(tolerance)}")
        return notes

    @property
    def statistics(self) -> dict[str, int]:
        """The engine's own counts, such as branches, conflicts or states."""
        return dict(self.answer.search.statistics if self.answer else {})

    @property
    def relaxation(self) -> float | None:
        """The optimum of the model's LP, in floating point. It proves nothing."""
        return self.answer.search.relaxation if self.answer else None

    @property
    def bound(self) -> Number | None:
        """The score that nothing is shown to beat, by a certificate or by the method's word."""
        if not self.shown or self.answer is None:
            return None
        if self.final:
            return self.value
        in_model, bound = self.answer.in_model, self.answer.search.bound
        if in_model is None or in_model.objective is None or bound is None:
            return None
        is_the_score = ratio(in_model.objective, in_model.denominator) == self.value
        return ratio(bound, in_model.denominator) if is_the_score else None

    def search(self) -> dict[str, Any]:
        """What is known of how it was searched for, as JSON holds it."""
        return {
            "bound": None if self.bound is None else decimal(self.bound),
            "relaxation": self.relaxation,
            "parameters": None if self.parameters is None else dict(self.parameters),
            "statistics": self.statistics,
        }

    @cached_property
    def solution(self) -> list[Any] | None:
        """The solution as the rules draw it, or None if it holds none."""
        if not self.shown or self.answer is None:
            return None
        return self.posed.rules.draw(self.posed.instance, self.answer.solution)

    @cached_property
    def values(self) -> dict[str, int] | None:
        """Each named variable's value, if it holds a solution of a bare model."""
        if not self.shown or self.answer is None:
            return None
        return self.posed.rules.values(self.posed.instance, self.answer.solution)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """The checked certificate in plain lists and integers."""
        if not self.proved_for or self.answer is None or self.answer.certificate is None:
            return None
        parts = self.answer.certificate.items()
        return {key: part.tolist() if isinstance(part, np.ndarray) else part for key, part in parts}

    def picture(self) -> Picture | None:
        """The solution and any certificate about the rules, to draw. None with no solution."""
        if not self.shown or self.answer is None:
            return None
        certificate = self.answer.certificate if self.proved else None
        return self.posed.rules.picture(self.posed.instance, self.answer.solution, certificate)

    def to_json(self, case: int = 1) -> dict[str, Any]:
        """The result as `--json` prints it. `case` is the instance's place in its file."""
        certificate = self.certificate
        if certificate and self.proved:
            certificate = self.posed.rules.stored(certificate)
        return {
            "format": JSON_FORMAT,
            "problem": self.posed.name,
            "case": case,
            "method": self.method,
            "status": self.status,
            "value": None if self.value is None else decimal(self.value),
            "solution": self.solution,
            "values": self.values,
            "certificate": certificate,
            "seconds": round(self.seconds, 6),
            "reason": self.reason,
            **self.cost.to_json(),
            "model": self.model,
            "proved_for": self.proved_for,
            "confirmed_by": self.confirmed_by,
            "tolerance": decimal(self.tolerance),
            "at_least": None if self.at_least is None else decimal(self.at_least),
            **self.search(),
        }

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self)


def _name_of(expression: Any) -> str | None:
    """A name as it is, or that of a CPMpy variable. CP-SAT's are known by their places."""
    if type(expression).__module__.startswith("cpmpy."):
        return str(expression)
    return expression if isinstance(expression, str) else None


def unanswered(posed: Posed, method: Method, status: Status, why: str) -> Result:
    """A result with no value, and the reason why the method gave none."""
    model = method.model.name if method.model and method.by_user else None
    return Result(
        posed,
        method.name,
        status,
        None,
        why,
        by_user=method.by_user,
        model=model,
        parameters=method.parameters_for(posed.question),
        evidence=method.evidence_for(posed.question),
    )


def verify(posed: Posed, method: Method, answer: Answer, cost: Cost) -> Result:
    """Score the solution and check the certificate. No answer becomes a result another way."""
    may_stop = may_stop_early(method.parameters_for(posed.question) or {})
    cause = "its parameters or the time stopped it" if may_stop else "time ran out"
    cause = "it stopped" if method.runs_program else cause
    result = unanswered(posed, method, "timeout", f"{cause} before any solution")
    if answer.found_by:
        mistaken = f"the answer of {method.name} was wrong, and this one is by {answer.found_by}"
        result = replace(result, method=answer.found_by, parameters=None)
        answer = answer._replace(notes=[*answer.notes, mistaken])
    if answer.search.parameters is not None:
        result = replace(result, parameters=answer.search.parameters)
    result = replace(result, answer=answer, cost=cost)
    if answer.solution is None and not answer.impossible:
        if answer.claimed is None:
            return result
        return replace(result, status=posed.question.unshown, value=answer.claimed, reason=None)
    return _judged(result, answer, method, cause)


def _judged(result: Result, answer: Answer, method: Method, cause: str) -> Result:
    """The result of an answer that shows a solution, or says that there is none."""
    posed = result.posed
    try:
        if posed.question.counts:
            raise RuleError("a count was asked for, and that is not what it gave")
        value = checked_value(posed.rules, posed.instance, answer)
    except RuleError as error:
        reason = str(error)
        if isinstance(error, InvalidSolutionError) and method.by_user:
            reason = f"the model allows an {error}"
        return replace(result, status="error", reason=reason, at_fault=True)
    if value is None:
        return replace(result, status="impossible", reason=None)
    if answer.certificate is not None and answer.proved_for == "rules":
        return replace(result, status="certified", value=value, reason=None)
    if answer.finished:
        return replace(result, status="optimal", value=value, reason=None)
    return replace(result, status="feasible", value=value, reason=f"{cause} before a proof")


def checked_value(rules: Rules, instance: Instance, answer: Answer) -> Number | None:
    """The solution's score, if the claimed value and the certificate's bound both equal it."""
    try:
        value = None if answer.impossible else rules.score(instance, answer.solution)
    except RuleError as error:
        raise InvalidSolutionError(f"invalid solution: {error}") from None
    worth = None if value is None else decimal(value)
    if answer.claimed not in (None, value):
        claimed = shorten(decimal(answer.claimed or 0), 120)
        raise RuleError(f"wrong value: {claimed} is claimed, but the solution scores {worth}")
    if answer.certificate is not None and answer.proved_for == "rules":
        try:
            bound = rules.bound(instance, answer.certificate)
        except RuleError as error:
            raise RuleError(f"invalid certificate: {error}") from None
        if bound != value:
            shown = "nothing is claimed valid" if value is None else f"the solution scores {worth}"
            raise RuleError(f"invalid certificate: it bounds the answer by {bound}, but {shown}")
    return value
