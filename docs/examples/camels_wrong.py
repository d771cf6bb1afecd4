"""Wrong: camels on rows of one parity never meet, but that need not be the best choice."""

rows = [input() for _ in range(int(input()))]
print(max(sum(row.count("S") for row in rows[parity::2]) for parity in (0, 1)))
