"""Numbers that need not be whole, held as fractions so that nothing is rounded."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite, lcm, ulp

Number = int | Fraction

SURE_DIGITS = 15  # a decimal with no more comes back from a double as it was written
_MOST_DENOMINATOR = 10**6
# Arithmetic on short decimals, such as 1.1 * 3, leaves a double this near to another one.
_SHORT_DIGITS, _LAST_BITS = 12, 4


def ratio(numerator: int, denominator: int) -> Number:
    """The quotient, as an `int` if it is whole."""
    whole, left = divmod(numerator, denominator)
    return Fraction(numerator, denominator) if left else whole


def as_written(double: float) -> Fraction | None:
    """The number that someone wrote to get this double, or None if that cannot be told.

    >>> as_written(0.1), as_written(1 / 3), as_written(0.1 + 0.2), as_written(2**0.5)
    (Fraction(1, 10), Fraction(1, 3), Fraction(3, 10), None)
    """
    if not isfinite(double) or abs(double) >= 2**53:
        return None
    if double.is_integer():
        return Fraction(int(double))
    shortest = Decimal(repr(double))
    if len(shortest.as_tuple().digits) <= SURE_DIGITS:
        return Fraction(shortest)
    simple = Fraction(double).limit_denominator(_MOST_DENOMINATOR)
    if float(simple) == double:
        return simple
    short = f"{double:.{_SHORT_DIGITS}g}"
    return Fraction(short) if abs(float(short) - double) <= _LAST_BITS * ulp(double) else None


def made_whole(numbers: Iterable[Number]) -> tuple[list[int], int]:
    """The numbers times the least factor that makes them all whole, and that factor."""
    numbers = list(numbers)
    factor = lcm(*(number.denominator for number in numbers))
    return [int(number * factor) for number in numbers], factor


def decimal_places(denominator: int) -> int | None:
    """How many digits after the point a fraction needs, or None if they never end."""
    places = range(denominator.bit_length())
    return next((place for place in places if 10**place % denominator == 0), None)


NARROW = "keeps only 32 bits"  # what a solver does whose numbers are all `narrowed`


def narrowed(number: int) -> int:
    """What a 32-bit integer keeps of it.

    >>> narrowed(5), narrowed(2**31)
    (5, -2147483648)
    """
    return (number + 2**31) % 2**32 - 2**31
