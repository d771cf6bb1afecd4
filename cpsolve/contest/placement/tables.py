"""Typed access to the tables of a rules file. Every refusal names the key and the cause."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, shorten

Choice = TypeVar("Choice", bound=str)


class Table:
    """One TOML table, found at `path`, which may hold only these `keys`."""

    def __init__(self, entries: Any, path: str, keys: Sequence[str]) -> None:
        self._entries, self._prefix = entries, f"{path}." if path else ""
        if not isinstance(entries, Mapping):
            raise InputError(f"{path}: expected a table, as in [{path}]")
        for key in entries:
            if key not in keys:
                near = get_close_matches(str(key), keys, n=1)
                advice = f"did you mean {near[0]}?" if near else f"the keys are {listing(keys)}"
                raise self.error(shorten(str(key)), f"unknown key; {advice}")

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def get(self, key: str, default: Any = None) -> Any:
        """The key's value, unchecked, or the default if it is not given."""
        value = self._entries.get(key)
        return default if value is None else value

    def error(self, key: str, cause: str) -> InputError:
        """The error that names this key, by its whole path, and the cause."""
        return InputError(f"{self._prefix}{key}: {cause}")

    def unexpected(self, key: str, expected: str, found: Any = None) -> InputError:
        """The error for a key whose value, or the part of it `found`, is not as expected."""
        found = self.get(key) if found is None else found
        return self.error(key, f"expected {expected}, found {shorten(repr(found), 60)}")

    def refuse(self, keys: Sequence[str], cause: str) -> None:
        """None of these keys may be given."""
        for key in keys:
            if key in self:
                raise self.error(key, cause)

    def choice(self, key: str, choices: Sequence[Choice], default: Choice) -> Choice:
        """The key's value, which must be one of the choices."""
        if self.get(key, default) not in choices:
            raise self.unexpected(key, listing((f'"{option}"' for option in choices), "or"))
        return choices[choices.index(self.get(key, default))]

    def flag(self, key: str) -> bool:
        """The key's value, which must be true or false. It is false if not given."""
        if not isinstance(self.get(key, False), bool):
            raise self.unexpected(key, "true or false")
        return bool(self.get(key))

    def whole(self, key: str, least: int, most: int) -> int | None:
        """The key's whole number, which must be within these bounds, or None if not given."""
        if key in self and not _within(self.get(key), least, most):
            raise self.unexpected(key, f"a whole number from {least} to {most:,}")
        value: int | None = self.get(key)
        return value

    def pair(self, key: str, least: int, most: int, value: Any = None) -> tuple[int, int]:
        """Two whole numbers: the key's value, or the given item of it."""
        value = self.get(key) if value is None else value
        match value:
            case [one, other] if _within(one, least, most) and _within(other, least, most):
                return one, other
        raise self.unexpected(key, f"a pair of whole numbers from {least:,} to {most:,}", value)


def _within(value: Any, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most
