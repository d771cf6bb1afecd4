"""A camel's jump changes the row's parity, so the answer is the sand less a maximum matching."""

rows = [input() for _ in range(int(input()))]
sand = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "S"}
jumps = [(a * r, b * c) for r, c in ((1, 3), (3, 1)) for a in (1, -1) for b in (1, -1)]
partner = {}


def match(cell, tried):
    for other in {(cell[0] + r, cell[1] + c) for r, c in jumps} & sand:
        if other not in tried:
            tried.add(other)
            if other not in partner or match(partner[other], tried):
                partner[other] = cell
                return True
    return False


print(len(sand) - sum(match(cell, set()) for cell in sand if cell[0] % 2 == 0))
