"""Paper cutting by enumeration. Bit `row·columns + column` is set where a cell reads across."""

Digits = list[list[int]]


def score(digits: Digits, mask: int) -> int:
    """The sum of the strips that `mask` cuts.

    >>> score([[1, 2], [3, 4]], 0b0011)
    19
    """
    rows, columns = len(digits), len(digits[0])
    total = 0
    for row in range(rows):
        strip = 0
        for column in range(columns):
            if mask >> (row * columns + column) & 1:
                strip = 10 * strip + digits[row][column]
            else:
                total, strip = total + strip, 0
        total += strip
    for column in range(columns):
        strip = 0
        for row in range(rows):
            if mask >> (row * columns + column) & 1:
                total, strip = total + strip, 0
            else:
                strip = 10 * strip + digits[row][column]
        total += strip
    return total


def solve(digits: Digits) -> tuple[int, int]:
    """The largest sum, and the mask that cuts it.

    >>> solve([[1, 2], [3, 4]])
    (46, 15)
    """
    masks = range(1 << len(digits) * len(digits[0]))
    best = max(masks, key=lambda mask: score(digits, mask))
    return score(digits, best), best
