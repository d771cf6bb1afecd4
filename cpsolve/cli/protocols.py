"""`check` as a judge calls it. Each fault is laid on the side that caused it."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from cpsolve.cli import options
from cpsolve.core.errors import CpsolveError, InputError
from cpsolve.core.saving import save
from cpsolve.core.text import printable
from cpsolve.jobs.check import Check

Checker = Callable[[str, str, str], Sequence[Check]]  # takes INPUT, OUTPUT and ANSWER


class _Verdict(NamedTuple):
    code: int
    words: str
    outcome: str  # in an XML report


_OK = _Verdict(0, "ok", "accepted")
_WRONG = _Verdict(1, "wrong answer", "wrong-answer")
_BADLY_FORMED = _Verdict(2, "wrong output format", "presentation-error")
_JUDGE_FAULT = _Verdict(3, "FAIL", "fail")
_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43


def is_flag(word: str) -> bool:
    """Whether a word of the command line is an option. A lone - is standard input."""
    return word.startswith("-") and word != "-"


def testlib(judge: Checker, files: Sequence[str]) -> int:
    """Act as a testlib checker: a verdict on standard error and in REPORT, and an exit code."""
    files = _without_test_names(files)
    as_xml = [word.lower() for word in files[4:]] == ["-appes"]
    most_words = 5 if as_xml else 4
    try:
        if not 2 <= len(files) <= most_words or any(map(is_flag, files[:4])):
            raise InputError("a testlib checker takes INPUT OUTPUT ANSWER [REPORT [-appes]]")
        verdict, message = _summary(judge(files[0], files[1], "".join(files[2:3])))
    except CpsolveError as error:
        verdict, message = _JUDGE_FAULT, printable(str(error))
    if len(files) > 3 and not files[3].startswith("-"):
        result = f'<result outcome = "{verdict.outcome}">{escape(message)}</result>'
        report = f'<?xml version="1.0" encoding="utf-8"?>{result}' if as_xml else message
        try:
            save(Path(files[3]), f"{report}\n".encode())
        except OSError as error:
            verdict, message = _JUDGE_FAULT, f"cannot write {files[3]}: {error.strerror}"
    options.note(f"{verdict.words} {message}")
    return verdict.code


def _without_test_names(words: Sequence[str]) -> list[str]:
    """Polygon says which test set and group it is judging, which changes no verdict."""
    kept, rest = [], iter(words)
    for word in rest:
        if word in ("--testset", "--group"):
            next(rest, None)
        else:
            kept.append(word)
    return kept


def kattis(judge: Checker, files: Sequence[str]) -> int:
    """Any error ends with another code than these two, which Kattis takes as the judge's fault."""
    if len(files) < 3:
        raise InputError("a Kattis validator takes INPUT ANSWER FEEDBACK_DIR, and reads OUTPUT")
    given, answer, feedback = files[:3]
    verdict, message = _summary(judge(given, "-", answer))
    save(Path(feedback, "judgemessage.txt"), f"{message}\n".encode())
    return _KATTIS_ACCEPTED if verdict is _OK else _KATTIS_WRONG


def _summary(checks: Sequence[Check]) -> tuple[_Verdict, str]:
    deciding = next((check for check in checks if not check), checks[0])
    if deciding and len(checks) > 1:
        return _OK, f"all {len(checks)} answers are right"
    refusal = _WRONG if deciding.well_formed else _BADLY_FORMED
    return (_OK if deciding else refusal), printable(deciding.reason)
