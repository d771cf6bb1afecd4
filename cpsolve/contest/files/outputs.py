"""A judge's outputs, by a problem file's `write_answer` and `read_answer`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cpsolve.contest.files.scoring import FileRules
from cpsolve.contest.files.texts import Text, parsed
from cpsolve.core.answers import OutputError, Stated
from cpsolve.core.errors import ProblemFileError
from cpsolve.core.exact import Number
from cpsolve.core.text import shorten
from cpsolve.core.types import Chosen
from cpsolve.core.values import as_whole
from cpsolve.kit.numbers import Numbers

_PAIR = "(value, chosen), with None for either that the output does not state"


@dataclass(frozen=True)
class FileOutputs:
    """Each method calls the file's function in a worker."""

    rules: FileRules

    def write(
        self, instance: Text, value: Number | None, solution: Chosen | None, case: int
    ) -> str:
        """One case's output, less the line end that closes it."""
        code = self.rules.code
        return code.in_worker("write_answer", self._write, instance, value, solution, case)

    def _write(self, instance: Text, value: int | None, solution: Chosen | None, case: int) -> str:
        code, chosen = self.rules.code, None if solution is None else self.rules.for_file(solution)
        given = parsed(code, instance)
        with code.calling("write_answer") as write_answer:
            text = write_answer(given, value, chosen, case)
        if not isinstance(text, str) and type(as_whole(text)) is not int:
            raise code.returned("write_answer", text, "the output's text")
        return str(text).removesuffix("\n")

    def read(self, text: str, instances: Sequence[Text]) -> list[Stated]:
        """What an output states of each case. Raises `OutputError` if it is not in that form."""
        return self.rules.code.in_worker("read_answer", self._read, text, instances)

    def _read(self, text: str, instances: Sequence[Text]) -> list[Stated]:
        code, numbers, stated = self.rules.code, Numbers(text, is_output=True), []
        try:
            for instance in instances:
                given = parsed(code, instance)
                with code.calling("read_answer", ValueError) as read_answer:
                    returned = read_answer(given, numbers)
                stated.append(self._stated(returned))
            numbers.end()
        except ProblemFileError:
            raise
        except ValueError as error:
            is_within = len(instances) > 1 and len(stated) < len(instances)
            where = f"case {len(stated) + 1}, " if is_within else ""
            raise OutputError(where + (shorten(str(error), 500) or "it is refused")) from None
        return stated

    def _stated(self, returned: object) -> Stated:
        code = self.rules.code
        if not (isinstance(returned, tuple | list) and len(returned) == 2):
            raise code.returned("read_answer", returned, _PAIR)
        value, chosen = as_whole(returned[0]), returned[1]
        if value is not None and type(value) is not int:
            raise code.returned("read_answer", returned, f"{_PAIR}; a value is a whole number")
        if self.rules.goal == "count":
            return Stated(value or 0, None)
        if self.rules.goal == "any" and value is not None:
            value = 0
        if chosen is None:
            return Stated(value, None)
        solution, fault = self.rules.of_file("read_answer", chosen), ""
        if isinstance(chosen, list | tuple) and len(chosen) > len(solution):
            [(key, _)] = Counter(map(str, chosen)).most_common(1)
            fault = f"invalid solution: {shorten(key)} is listed more than once"
        return Stated(value, solution, fault)
