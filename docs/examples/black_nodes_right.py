import sys

numbers = map(int, sys.stdin.read().split())


def best(free):
    """The most black nodes among those of this mask."""
    if not free:
        return []
    node = free.bit_length() - 1
    rest = free ^ 1 << node
    black = [node, *best(rest & ~near[node])]
    return max(black, best(rest), key=len) if rest & near[node] else black


for _ in range(next(numbers)):
    n, k = next(numbers), next(numbers)
    near = [0] * 101
    for _ in range(k):
        a, b = next(numbers), next(numbers)
        near[a] |= 1 << b
        near[b] |= 1 << a
    nodes = best((1 << n + 1) - 2)
    print(len(nodes))
    print(*sorted(nodes))
