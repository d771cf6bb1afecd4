"""A claimed answer, accepted or refused with the reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from typing import Any

from cpsolve.core.answers import OutputError
from cpsolve.core.certificates import part, price
from cpsolve.core.errors import InputError, ReachError, RuleError
from cpsolve.core.exact import Number
from cpsolve.core.text import decimal, decode, normalise, quoted, shorten
from cpsolve.core.types import Certificate, Instance
from cpsolve.derive import proof
from cpsolve.jobs.claims import read_claims
from cpsolve.jobs.reference import (
    reference,
    require_one_output,
    require_unbeaten,
    right_output,
    writes_its_value,
)
from cpsolve.models import evaluate
from cpsolve.models.answer import Answer
from cpsolve.running.asking import ask
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import model_of
from cpsolve.solving.claims import Claim
from cpsolve.solving.method import ModelLoader
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result, checked_value
from cpsolve.solving.rules import Rules


@dataclass(frozen=True, eq=False)
class Check:
    """The verdict on one claim, with its reason. It is true if the claim is accepted."""

    accepted: bool
    reason: str
    well_formed: bool = field(default=True, repr=False)
    better: Result | None = field(default=None, repr=False)  # a solution that beats the claim

    def __bool__(self) -> bool:
        return self.accepted


def check_output(
    cases: Sequence[Posed],
    output: bytes,
    seconds: float | None,
    *,
    strict: bool = False,
    valid: bool = False,
) -> list[Check]:
    """A verdict for each board, or a single refusal if the output is not a claim for each.

    `strict` is for a contestant's output: it is taken as it is, and can be nobody else's fault.
    """
    try:
        text = output.decode("utf-8-sig", "replace") if strict else normalise(decode(output))
    except InputError:
        return [Check(False, "the output is not text", well_formed=False)]
    if cases[0].setting.compares_words and not text.lstrip().startswith("{"):
        rights = [reference(case.without_users_model(), seconds) for case in cases]
        if not all(map(writes_its_value, rights)):
            return [_word_by_word(text, rights)]
    try:
        claims = read_claims(text, cases, strict)
    except (OutputError, InputError) as error:
        if isinstance(error, InputError) and not strict:
            raise
        return [Check(False, str(error), well_formed=False)]
    checks = [check(case, claim, seconds, valid) for case, claim in zip(cases, claims, strict=True)]
    if len(checks) == 1:
        return checks
    return [
        replace(verdict, reason=f"{cases[0].noun} {case}: {verdict.reason}")
        for case, verdict in enumerate(checks, 1)
    ]


def _word_by_word(text: str, rights: Sequence[Result]) -> Check:
    for place, words in enumerate(zip_longest(right_output(rights).split(), text.split()), 1):
        if words[0] != words[1]:
            require_one_output(rights)
            right, found = (quoted(word) if word else "the end" for word in words)
            return Check(False, f"word {place} should be {right}, and not {found}")
    return Check(True, f"it is the right output, word for word: {rights[0].grounds}")


def check(posed: Posed, claim: Claim, seconds: float | None, valid: bool = False) -> Check:
    """A claim that brings its own certificate is settled by the rules alone, with no solver.

    With `valid`, a solution is accepted if it is legal, whether or not it is best.
    """
    value, rules, board, question = claim.value, posed.rules, posed.instance, posed.question
    # Among a judge's cases may be one with no solution, whose only right output is to say so.
    valid = valid and not (claim.impossible and posed.setting.reads_own_answers)
    if valid and not claim.shows_solution:
        return Check(False, "only a solution can be valid, and this shows none", well_formed=False)
    # A proof about some model says nothing of the rules, so the claim is judged without it.
    certificate = claim.certificate if claim.proved_for == "rules" and not valid else None
    if claim.shows_solution or claim.impossible:
        try:
            solution = claim.solution_on(rules, board)
            answer = Answer(solution, certificate, claim.value, impossible=claim.impossible)
            value = checked_value(rules, board, answer)
            _require_same_values(rules, board, solution, claim.values)
        except RuleError as error:
            return Check(False, str(error), well_formed=not isinstance(error, OutputError))
        worth = None if value is None else decimal(value)
        if valid or (question.any_will_do and value is not None):
            scores = "" if question.any_will_do else f", and scores {worth}"
            return Check(True, f"the solution is valid{scores}")
        if value is not None and question.answer_from(value) is None:
            return Check(False, f"the question is {question}", well_formed=False)
        if claim.certificate is not None and claim.proved_for == "model" and posed.model.by_user:
            verdict = _of_model(posed, solution, claim.certificate)
            # A problem file's own model claims to be the problem, so `brute` has its say as well.
            if not (verdict and posed.menu.oracle):
                return verdict
        if certificate is not None:
            if value is None:
                return Check(True, "nothing is valid: its certificate holds")
            return Check(True, f"{worth} is optimal: its solution and certificate both hold")
    right = reference(posed.without_users_model(), seconds)
    require_unbeaten(right, value if claim.shows_solution else None)
    return _against(right, value)


def _require_same_values(rules: Rules, board: Instance, solution: Any, values: Any) -> None:
    """A saved result has its solution twice, and it is the names that someone would edit."""
    if solution is not None and values not in (None, rules.values(board, solution)):
        raise RuleError("its `values` are not those of its `solution`; change both, or neither")


def _against(right: Result, value: Number | None) -> Check:
    """The verdict on a claimed value, or on "impossible" if it is None, given the right answer."""
    if right.posed.question.any_will_do:
        return _against_any(right, value is not None)
    claimed = right.posed.rules.impossible if value is None else shorten(decimal(value), 120)
    best, picture = shorten(right.text, 120), right.picture()
    why = picture.proof if picture and picture.proof else right.grounds
    if claimed == best and (value == right.value or None in (value, right.value)):
        return Check(True, f"{claimed} is right: {why}")
    off_by = None if value is None or right.value is None else Fraction(value - right.value)
    if off_by is not None and abs(off_by) <= right.tolerance:
        return Check(True, f"{claimed} is right to within {decimal(right.tolerance)}: {why}")
    why = "; ".join([why, *right.notes])
    if right.value is None:
        return Check(False, f"{claimed} is wrong, since nothing is valid: {why}")
    if value is None:
        off = "wrong"
    elif value > right.value:
        off = "too high"
    else:
        off = "too low"
    if right.posed.question.better(right.value, value):
        return Check(False, f"{claimed} is {off}: there is a solution worth {best}", better=right)
    return Check(False, f"{claimed} is {off}, and the answer is {best}: {why}")


def _against_any(right: Result, says_solvable: bool) -> Check:
    """The verdict on a claim that shows no solution, where any would do."""
    if right.value is None:
        return Check(not says_solvable, f"nothing is valid: {right.grounds}")
    if says_solvable:
        return Check(True, f"there is a solution: {right.grounds}")
    return Check(False, "it says that nothing is valid, but there is a solution", better=right)


def _of_model(posed: Posed, solution: Any, certificate: Certificate) -> Check:
    """The verdict on a certificate about the user's model, which a worker builds to check it."""
    choices = posed.setting.choices
    chosen = choices.chosen(solution) if choices and solution is not None else None
    work = partial(_model_refusal, posed.model, posed.instance, chosen, certificate)
    refusal = ask("checking the certificate", work, Limits(), by_user=True)
    if refusal:
        return Check(False, f"invalid certificate: {refusal}")
    what = (
        "the model allows nothing" if solution is None else "it is valid, and optimal for the model"
    )
    return Check(True, f"{what}: its certificate holds")


def _model_refusal(
    loader: ModelLoader, board: Instance, chosen: Any, certificate: Certificate
) -> str | None:
    """Run in a worker, which builds the model and solves nothing."""
    model = model_of(loader, board, None)
    try:
        bound, value = proof.bound(model.linear, certificate), None
        if chosen is not None:
            values = list(map(price, part(certificate, "assignment")))
            if (broken := evaluate.violation(model.data, values)) or model.chosen(values) != chosen:
                return f"its assignment is not this solution in the model: {broken or 'it differs'}"
            value = model.linear.objective.value(values)
    except (RuleError, ReachError) as error:
        return str(error)
    return None if bound == value else f"it bounds the objective by {bound}, not {value}"
