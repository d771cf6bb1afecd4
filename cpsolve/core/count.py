"""A question that asks how many placements there are."""

from dataclasses import dataclass

from cpsolve.core.errors import InputError
from cpsolve.core.text import plural


@dataclass(frozen=True)
class Count:
    """By default all placements, the empty one included."""

    pieces: int | None = None
    maximum: bool = False
    modulus: int | None = None

    def __post_init__(self) -> None:
        if self.pieces is not None and self.maximum:
            raise InputError("count either the maximum placements or those of K pieces, not both")
        for name, value, least in (("pieces", self.pieces, 0), ("mod", self.modulus, 1)):
            if value is not None and (type(value) is not int or value < least):
                raise InputError(f"{name} is a whole number, at least {least}")

    def __str__(self) -> str:
        which = "the maximum placements" if self.maximum else "all placements"
        if self.pieces is not None:
            which = f"the placements of exactly {plural(self.pieces, 'piece')}"
        return which + (f", modulo {self.modulus}" if self.modulus else "")

    def reduced(self, ways: int) -> int:
        return ways % self.modulus if self.modulus else ways
