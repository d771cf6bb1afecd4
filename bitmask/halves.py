"""Subsets with a given sum, by meeting in the middle. It takes 2^(n/2) steps for n numbers."""

from collections import Counter


def subset_sums(numbers: list[int]) -> list[int]:
    """sums[mask]: the total of the numbers whose bits are set.

    >>> subset_sums([1, 10])
    [0, 1, 10, 11]
    """
    sums = [0]
    for number in numbers:
        sums += [total + number for total in sums]
    return sums


def count(numbers: list[int], target: int) -> int:
    """How many subsets add up to the target. Each is one of either half.

    >>> count([1, 2, 3, 2], 5)
    3
    """
    middle = len(numbers) // 2
    ways = Counter(subset_sums(numbers[middle:]))
    return sum(ways[target - total] for total in subset_sums(numbers[:middle]))
