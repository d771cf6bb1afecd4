"""Exam seating by the row DP. Bit `column` of a row's mask is set where a student sits."""

Table = dict[int, int]


def seatings(usable: int, columns: int) -> list[int]:
    """The masks that use only usable seats and put nobody side by side.

    >>> seatings(0b111, 3)
    [0, 1, 2, 4, 5]
    """
    return [mask for mask in range(1 << columns) if not mask & ~usable and not mask & mask << 1]


def overlooked(mask: int) -> int:
    """The seats of the row in front that students seated as `mask` can copy from."""
    return mask << 1 | mask >> 1


def tables(usable: list[int], columns: int) -> list[Table]:
    """best[row][mask]: the most students in the rows so far when this row is seated as `mask`."""
    best = [{0: 0}]  # an empty row in front of the first
    for seats in usable:
        front, here = best[-1], {}
        for mask in seatings(seats, columns):
            seen = overlooked(mask)
            here[mask] = mask.bit_count() + max(n for other, n in front.items() if not other & seen)
        best.append(here)
    return best[1:]


def solve(usable: list[int], columns: int) -> tuple[int, list[int]]:
    """The most students, and the mask of each row that seats them.

    >>> solve([0b111, 0b111], 3)
    (4, [5, 5])
    """
    best = tables(usable, columns)
    masks, behind = [], 0
    for table in reversed(best):
        allowed = (mask for mask in table if not mask & overlooked(behind))
        behind = max(allowed, key=table.__getitem__)
        masks.append(behind)
    return max(best[-1].values()), masks[::-1]
