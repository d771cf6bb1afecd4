"""Bishops as a matching of diagonals to anti-diagonals, by augmenting paths."""

n = int(input())
crossed = {}
for row in range(n):
    for column, allowed in enumerate(input().split()):
        if allowed == "1":
            crossed.setdefault(row - column, []).append(row + column)
holder = {}


def place(diagonal, tried):
    for antidiagonal in crossed[diagonal]:
        if antidiagonal not in tried:
            tried.add(antidiagonal)
            if antidiagonal not in holder or place(holder[antidiagonal], tried):
                holder[antidiagonal] = diagonal
                return True
    return False


print(sum(place(diagonal, set()) for diagonal in crossed))
