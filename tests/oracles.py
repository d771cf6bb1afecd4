"""The answers by enumeration, written from the statements and sharing no code with the source."""

from functools import cache


def placements(cells, attack):
    """Every set of cells in which no two attack each other."""
    found = [()]
    for cell in cells:
        found += [(*old, cell) for old in found if not any(attack(cell, other) for other in old)]
    return found


def holding(rows, symbols):
    return [(r, c) for r, row in enumerate(rows) for c, it in enumerate(row) if it in symbols]


def seatings(rows):
    def can_copy(student, other):
        r, c = student
        return other in ((r, c - 1), (r, c + 1), (r - 1, c - 1), (r - 1, c + 1))

    return placements(holding(rows, "."), lambda a, b: can_copy(a, b) or can_copy(b, a))


def bishop_placements(rows):
    return placements(holding(rows, "1"), lambda a, b: abs(a[0] - b[0]) == abs(a[1] - b[1]))


def paper(rows):
    """Every tiling by strips, including those that cut a run short."""

    @cache
    def best(left):
        if not left:
            return 0
        sums = []
        for dr, dc in ((0, 1), (1, 0)):
            (r, c), strip = min(left), []
            while (r, c) in left:
                strip.append((r, c))
                number = int("".join(rows[i][j] for i, j in strip))
                sums.append(number + best(left - frozenset(strip)))
                r, c = r + dr, c + dc
        return max(sums)

    return best(frozenset(holding(rows, "0123456789")))


@cache
def answer(name, rows):
    if name == "paper":
        return paper(rows)
    return max(map(len, {"seating": seatings, "bishops": bishop_placements}[name](rows)))


def piece_placements(steps, rays, cells):
    """Each placement with its weight. A cell is ".", "x", "#" or a weight."""
    weight = {
        (r, c): 1 if it == "." else int(it)
        for r, row in enumerate(cells)
        for c, it in enumerate(row)
        if it not in ("x", "#")
    }

    def attacks(a, b):
        if [b[0] - a[0], b[1] - a[1]] in steps:
            return True
        for dr, dc in rays:
            r, c = a[0] + dr, a[1] + dc
            while 0 <= r < len(cells) and 0 <= c < len(cells[0]) and cells[r][c] != "#":
                if (r, c) == b:
                    return True
                r, c = r + dr, c + dc
        return False

    found = placements(weight, lambda a, b: attacks(a, b) or attacks(b, a))
    return {placed: sum(weight[cell] for cell in placed) for placed in found}
