"""Wrong from the second board on: the cache still holds the answers for the first."""

from functools import cache


@cache
def most(row, front):
    if row == len(room):
        return 0
    blocked = room[row] | front << 1 | front >> 1
    masks = (mask for mask in range(1 << columns) if not mask & (blocked | mask << 1))
    return max(mask.bit_count() + most(row + 1, mask) for mask in masks)


for _ in range(int(input())):
    rows, columns = map(int, input().split())
    room = [sum(1 << c for c, seat in enumerate(input()) if seat != ".") for _ in range(rows)]
    print(most(0, 0))
