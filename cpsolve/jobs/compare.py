"""Several methods on one instance, held against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cpsolve.core import display
from cpsolve.core.errors import Exit
from cpsolve.core.exact import Number
from cpsolve.core.question import Question
from cpsolve.core.text import shorten
from cpsolve.core.version import JSON_FORMAT
from cpsolve.jobs.recheck import recheck_solver
from cpsolve.running.limits import Limits
from cpsolve.solving.menu import ALL, Menu
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result
from cpsolve.solving.run import MEASURED, run

DEFAULT_SECONDS = 10.0


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The results of several methods or programs on one instance, and what they show together."""

    results: Sequence[Result]

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str | None:
        return display.as_html(self)

    @property
    def answers(self) -> list[Result]:
        """The results that are final: not timed out, skipped, failed or merely feasible."""
        return [result for result in self.results if result.final]

    @cached_property
    def best(self) -> Result | None:
        """The strongest evidence: a certificate, the best valid solution, or a method's word."""
        sign = self.results[0].posed.question.sign

        def strength(result: Result) -> tuple[Number, ...]:
            score = sign * (result.value or 0) if result.shown else 0
            return (
                result.proved,
                result.shown,
                score,
                result.final,
                result.by_enumeration,
                not result.by_user,
            )

        candidates = (result for result in self.results if result.final or result.shown)
        return max(candidates, key=strength, default=None)

    @cached_property
    def wrong(self) -> dict[str, str]:
        """Each method that the rules, a proof or a better solution shows to be wrong, and how."""
        found = {}
        for result in self.results:
            if result.at_fault and (result.answer is not None or result.by_user):
                found[result.method] = str(result.reason)
            elif self.best and (evidence := _refutation(self.best, result)):
                found[result.method] = f"it answers {_said(result)}, but {evidence}"
        return found

    @cached_property
    def differ(self) -> dict[str, list[str]]:
        """Who gives which answer, where they differ and nothing shows who is right."""
        groups: dict[str, list[str]] = {}
        for result in self.answers:
            if result.method not in self.wrong:
                groups.setdefault(result.text, []).append(result.method)
        return groups if len(groups) > 1 else {}

    @property
    def agree(self) -> bool | None:
        """None when fewer than two answers leave nothing to hold against each other."""
        if self.wrong or self.differ:
            return False
        return True if len(self.answers) >= 2 else None

    @property
    def exit_code(self) -> Exit:
        """4 if a method of ours is wrong, 1 if the user's is, 3 if too little is known, else 0."""
        faulty = [
            result for result in self.results if result.at_fault or result.method in self.wrong
        ]
        ours = {result.text for result in self.answers if not result.by_user}
        if len(ours) > 1 or not all(result.by_user for result in faulty):
            return Exit.FAULT
        if faulty or (self.differ and (ours or any(result.model for result in self.answers))):
            return Exit.WRONG
        # A user's model need not suit every method, but one of them must answer.
        yours = {result.model or result.method for result in self.results if result.by_user}
        if yours - {result.model or result.method for result in self.answers}:
            return Exit.NO_VERDICT
        return Exit.OK if self.agree or (self.best and self.best.proved) else Exit.NO_VERDICT

    def to_json(self, case: int = 1) -> dict[str, Any]:
        """The comparison as `compare --json` prints it, with every result in full."""
        return {
            "format": JSON_FORMAT,
            "problem": self.results[0].posed.name,
            "case": case,
            "agree": self.agree,
            "wrong": self.wrong,
            "differ": self.differ,
            "results": [result.to_json(case) for result in self.results],
        }


def choose_methods(menu: Menu, question: Question, names: Sequence[str]) -> list[Method]:
    """The named methods, each once, or else all. A user's model is never left out unasked."""
    listed = menu.of(question).listed
    named = [menu.named(question, name) for name in names if name != ALL]
    if ALL in names:
        named = [*menu.every(question), *named]
    elif all(method.runs_program for method in named):  # a program runs beside the methods
        named = [*listed, *named]
    chosen = list({method.name: method for method in named}.values())
    met = {method.model.name for method in chosen if method.model}
    return chosen + [
        method
        for method in listed
        if method.by_user
        and method.model
        and method.name == method.model.name
        and method.name not in met
    ]


def compare(posed: Posed, methods: Sequence[Method], limits: Limits) -> Comparison:
    """The methods run one at a time, so that none slows another."""
    results = [run(posed, method, limits, MEASURED) for method in methods]
    if results and (best := Comparison(results).best) and best.shown and best.answer:
        pairs = zip(methods, results, strict=True)
        results = [
            recheck_solver(method, result, best.answer.solution, limits) for method, result in pairs
        ]
    return Comparison(results)


def _said(result: Result) -> str:
    return '"impossible"' if result.value is None else shorten(result.text, 120)


def _refutation(best: Result, result: Result) -> str | None:
    """How the best result shows that another's answer is wrong, if it does."""
    if not result.final or result.text == best.text:
        return None
    if best.proved:
        return f"the certificate from {best.method} proves {_said(best)}"
    if best.shown and best.posed.question.better(best.value, result.value):
        scores = "" if best.posed.question.any_will_do else f" that scores {_said(best)}"
        return f"{best.method} has a valid solution{scores}"
    if best.by_enumeration and best.posed.question.counts:
        return f"{best.method}, which goes by the rules, counts {_said(best)}"
    return None
