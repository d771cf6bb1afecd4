"""The inputs of a problem file, read into cases and written from them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cpsolve.contest.files import cases
from cpsolve.contest.files.cleaning import Cleaned, cleaned
from cpsolve.contest.files.code import Code
from cpsolve.contest.files.generating import generated
from cpsolve.contest.files.texts import Text, parsed, reading
from cpsolve.contest.reader import Reading
from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.text import decode, plural
from cpsolve.core.types import Extent


@dataclass(frozen=True)
class FileReader:
    """Reads inputs by the file's `parse` or `read`."""

    code: Code
    function: str  # which of those two
    framing: cases.Framing
    example_text: str | None
    example_size: int  # to generate one at, if the file has no EXAMPLE
    are_boards = False

    def example(self) -> Text:
        """The first case of the example."""
        return self.examples()[0]

    def examples(self) -> list[Text]:
        """The cases of the file's EXAMPLE, or else a small generated one."""
        if self.example_text:
            return self._cases_or_one(self.example_text)
        return [generated(self.code, 1, self.example_size)]

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """The cases in these bytes, once the file has accepted them."""
        return self._reading(decode(data), self.framing)

    def write(self, instances: Sequence[Text]) -> str:
        """The input that holds these cases."""
        return cases.framed([instance.text for instance in instances], self.framing)

    def of_python(self, value: Any) -> Text:
        """The one case that a caller gave as a string, once the file has accepted it."""
        if isinstance(value, Text):
            return value
        if not isinstance(value, str):
            raise InputError("the input of a problem file is its text, as the judge would send it")
        first, *others = self._cases_or_one(value)
        if others:
            count = len(others) + 1
            raise InputError(f"this input has {count:,} cases, and a Python call takes just one")
        return first

    def to_python(self, instance: Text) -> str:
        """The input that holds just this case."""
        return self.write([instance])

    def _cases_or_one(self, text: str) -> list[Text]:
        """In code, people also write one case without its frame."""
        try:
            return self._reading(text, self.framing).boards
        except InputError:
            with suppress(InputError):
                if self.framing != "one":
                    return self._reading(text, "one").boards
            raise

    def _reading(self, text: str, framing: cases.Framing) -> Reading:
        return self.code.in_worker(self.function, _read, self.code, text, framing)

    def describe(self, instance: Text) -> str:
        """The size that an input was generated at, or else its number of lines, in words."""
        if instance.made_at is None:
            return plural(instance.text.count("\n"), "line")
        return f"size {instance.made_at}"

    def extent(self, instance: Text) -> Extent:
        """Stored reports give a generated input's size twice, and another's lines and then 0."""
        if instance.made_at is None:
            return instance.text.count("\n"), 0
        return instance.made_at, instance.made_at


def _read(code: Code, text: str, framing: cases.Framing) -> Reading:
    """The input in a text. If `parse` refuses it, the cause may be a title that we do not know."""
    as_given = cleaned(text)
    try:
        return _accepted(code, as_given, framing)
    except InputError:
        with suppress(InputError):
            if (untitled := cleaned(text, any_title=True)).skipped > as_given.skipped:
                return _accepted(code, untitled, framing)
        raise


def _accepted(code: Code, given: Cleaned, framing: cases.Framing) -> Reading:
    texts = [given.text]
    try:
        if framing == "one":
            parsed(code, Text(given.text))
        else:
            with reading(code) as read:
                texts = cases.split(given.text, framing, read)
    except ProblemFileError:
        raise
    except InputError as error:  # it counts lines from the first that it was given
        cause = re.sub(
            r"^line (\d+)", lambda found: f"line {int(found[1]) + given.skipped}", str(error)
        )
        raise InputError(cause) from None
    return Reading(list(map(Text, texts)), given.notes)
