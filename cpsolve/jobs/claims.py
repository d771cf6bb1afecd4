"""The claims in an output: saved results, or answers in the form that their judge expects."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

from cpsolve.core.answers import OutputError
from cpsolve.core.errors import InputError
from cpsolve.core.text import plural, quoted
from cpsolve.core.version import JSON_FORMAT
from cpsolve.solving.claims import FORMS, Claim
from cpsolve.solving.posed import Posed
from cpsolve.solving.rules import Rules


def read_claims(text: str, cases: Sequence[Posed], strict: bool) -> list[Claim]:
    """One claim for each case. Raises `OutputError` if the text is not that.

    Unless `strict`, the boxes and captions of `solve --show` may stand beside the answers.
    """
    first, instances = cases[0], [case.instance for case in cases]
    if text.lstrip().startswith("{"):
        # A certificate takes a few numbers a cell. Parsing far more would only use up memory.
        if text.count(",") > 100 * sum(instance.size + 1000 for instance in instances):
            raise OutputError("this JSON is far longer than any result for the input")
        found: Iterator[Claim] = (claim_from_json(saved, first) for saved in _json_objects(text))
    elif first.setting.read_claims:
        found = iter(first.setting.read_claims(text, instances, strict))
    else:
        found = _one_a_line(text, first.rules)
    claims = list(islice(found, len(cases) + 1))  # one too many is enough to refuse
    if len(claims) != len(cases):
        held = "more answers" if len(claims) > len(cases) else plural(len(claims), "answer")
        raise OutputError(
            f"the input has {plural(len(cases), first.noun)}, but the output has {held}"
        )
    return claims


def _one_a_line(text: str, rules: Rules) -> Iterator[Claim]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line == rules.impossible:
            yield Claim(impossible=True)
        elif line:
            try:
                yield Claim(rules.read_value(line))
            except OutputError:
                raise OutputError(
                    f"line {number}: expected {FORMS}; found {quoted(line)}"
                ) from None


def claim_from_json(saved: Any, posed: Posed) -> Claim:
    """The claim in one object of `solve --json`, which must be for this problem."""
    if not isinstance(saved, Mapping) or not ({"value", "solution"} & saved.keys()):
        raise OutputError("this JSON is not the output of `solve --json`")
    if saved.get("format", JSON_FORMAT) != JSON_FORMAT:
        raise InputError(
            f"this result is in format {saved['format']!r}; upgrade cpsolve to read it"
        )
    is_model = posed.is_whole_model  # whose name is only that of the file it is kept in
    if saved.get("problem", posed.name) != posed.name and not is_model:
        raise InputError(f"this result is for {quoted(str(saved['problem']))}, not {posed.name}")
    if is_model and saved.get("status") == "counted":
        raise InputError("this result is a count, which has nothing to check; use `count` again")
    value, drawing = saved.get("value"), saved.get("solution")
    impossible = saved.get("status") == "impossible" and value is None and drawing is None
    if value is None and drawing is None and not impossible:
        raise OutputError("the saved result holds no answer")
    if drawing is not None and not isinstance(drawing, list | tuple):
        raise OutputError("the saved solution is not a list")
    value = None if value is None else posed.rules.read_value(str(value))
    about: Literal["rules", "model"] = "model" if saved.get("proved_for") == "model" else "rules"
    return Claim(value, drawing, saved.get("certificate"), impossible, about, saved.get("values"))


def _json_objects(text: str) -> Iterator[Any]:
    """The objects, whether they are one to a line or were pretty-printed."""
    decoder, position = json.JSONDecoder(), 0
    while start := re.compile(r"\S").search(text, position):
        try:
            saved, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise OutputError(f"line {error.lineno}: malformed JSON: {error.msg.lower()}") from None
        except (ValueError, RecursionError):
            raise OutputError("the JSON holds a number too long or a list too deep") from None
        yield saved
