"""Generators in the usual formats of contests, each with a validator of all that it promises."""

from itertools import combinations

import networkx as nx

from cpsolve.kit import write_rows


def numbers(rng, count, least, most):
    return [rng.randint(least, most) for _ in range(count)]


def rows_of(text):
    return [[int(word) for word in line.split()] for line in text.splitlines()]


def weights(rng):
    n, limit = rng.randint(1, 12), rng.randint(1, 100)
    return write_rows([(n, limit), numbers(rng, n, 1, limit)])


def weights_are_legal(text):
    (n, limit), row = rows_of(text)
    return len(row) == n >= 1 and all(1 <= weight <= limit for weight in row)


def tree(rng):
    n = rng.randint(2, 12)
    names = rng.sample(range(1, n + 1), n)
    edges = [(names[rng.randrange(at)], names[at]) for at in range(1, n)]
    return write_rows([[n], numbers(rng, n, 1, 50), *rng.sample(edges, n - 1)])


def tree_is_legal(text):
    [n], row, *edges = rows_of(text)
    graph = nx.Graph(map(tuple, edges))
    return (
        len(row) == n == len(edges) + 1 and set(graph) == set(range(1, n + 1)) and nx.is_tree(graph)
    )


def parents(rng):
    n = rng.randint(1, 12)
    return write_rows([[n], [rng.randint(1, at) for at in range(1, n)]])


def parents_are_legal(text):
    [n], row = rows_of(text)
    return len(row) == n - 1 and all(1 <= parent <= at for at, parent in enumerate(row, 1))


def graph(rng):
    n = rng.randint(1, 9)
    edges = [
        (*pair, rng.randint(5, 99)) for pair in combinations(range(n), 2) if rng.random() < 0.5
    ]
    return write_rows([(n, len(edges)), *edges])


def graph_is_legal(text):
    (n, m), *edges = rows_of(text)
    is_simple = len({(a, b) for a, b, _ in edges}) == len(edges) == m
    return is_simple and all(0 <= a < b < n and weight >= 5 for a, b, weight in edges)


def permutation(rng):
    n = rng.randint(1, 12)
    return write_rows([[n], rng.sample(range(1, n + 1), n)])


def permutation_is_legal(text):
    [n], row = rows_of(text)
    return sorted(row) == list(range(1, n + 1))


def distances(rng):
    n = rng.randint(2, 8)
    far = {pair: rng.randint(1, 30) for pair in combinations(range(n), 2)}
    return write_rows(
        [[n], *([far.get((min(a, b), max(a, b)), 0) for b in range(n)] for a in range(n))]
    )


def distances_are_legal(text):
    [n], *rows = rows_of(text)
    pairs = [(a, b) for a in range(n) for b in range(n)]
    is_square = [len(row) for row in rows] == [n] * n
    return is_square and all(
        rows[a][b] == rows[b][a] and (rows[a][b] > 0) == (a != b) for a, b in pairs
    )


def triangle(rng):
    n = rng.randint(2, 8)
    return write_rows([[n], *(numbers(rng, n - 1 - row, 1, 99) for row in range(n - 1))])


def triangle_is_legal(text):
    [n], *rows = rows_of(text)
    return [len(row) for row in rows] == list(range(n - 1, 0, -1))


def maze(rng):
    rows, columns = rng.randint(1, 6), rng.randint(2, 6)
    cells = ["S", "G", *rng.choices("..#", k=rows * columns - 2)]
    rng.shuffle(cells)
    lines = ("".join(cells[at : at + columns]) for at in range(0, len(cells), columns))
    return write_rows([(rows, columns), *([line] for line in lines)])


def maze_is_legal(text):
    size, *lines = text.splitlines()
    rows, columns = map(int, size.split())
    return list(map(len, lines)) == [columns] * rows and text.count("S") == text.count("G") == 1


def queries(rng):
    n, count = rng.randint(1, 10), rng.randint(1, 8)
    changes = [(1, rng.randint(1, n), rng.randint(1, 1000)) for _ in range(count)]
    ranges = [(2, *sorted(numbers(rng, 2, 1, n))) for _ in range(count)]
    return write_rows([(n, count), numbers(rng, n, 1, 1000), *rng.sample(changes + ranges, count)])


def queries_are_legal(text):
    (n, count), row, *asked = rows_of(text)
    fit = (1 <= a <= n and (kind == 1 or a <= b <= n) for kind, a, b in asked)
    return len(row) == n and len(asked) == count and all(fit)


def cases(rng):
    sizes = numbers(rng, rng.randint(1, 4), 1, 8)
    rows = [row for n in sizes for row in ([n], sorted(numbers(rng, n, -20, 20)))]
    return write_rows([[len(sizes)], *rows])


def cases_are_legal(text):
    [count], *rows = rows_of(text)
    pairs = list(zip(rows[::2], rows[1::2], strict=True))
    return len(pairs) == count and all([len(row)] == n and row == sorted(row) for n, row in pairs)


def sets(rng):
    n, count = rng.randint(1, 8), rng.randint(1, 6)
    chosen = [rng.sample(range(1, n + 1), rng.randint(1, n)) for _ in range(count)]
    return write_rows([(n, count), *((rng.randint(1, 99), len(own), *own) for own in chosen)])


def sets_are_legal(text):
    (n, count), *rows = rows_of(text)
    fit = (
        len(set(own)) == len(own) == size > 0 and set(own) <= set(range(1, n + 1))
        for _, size, *own in rows
    )
    return len(rows) == count and all(fit)


def word(rng):
    return "".join(rng.choices("abc", k=rng.randint(1, 20))) + "\n"


def word_is_legal(text):
    return bool(text.strip()) and set(text.strip()) <= set("abc")


def masks(rng):
    n = rng.randint(1, 4)
    return write_rows([[n], numbers(rng, 2**n, 0, 99)])


def masks_are_legal(text):
    [n], row = rows_of(text)
    return len(row) == 2**n


def tree_and_queries(rng):
    [n], _, *edges = rows_of(tree(rng))
    asked = [numbers(rng, 2, 1, n) for _ in range(rng.randint(1, 9))]
    return write_rows([(n, len(asked)), *edges, *asked])


def tree_and_queries_are_legal(text):
    (n, count), *rows = rows_of(text)
    return len(rows) == n - 1 + count and tree_is_legal(write_rows([[n], [1] * n, *rows[: n - 1]]))


def brackets(rng):
    text = ""
    for _ in range(rng.randint(1, 9)):
        at = rng.randint(0, len(text))
        text = f"{text[:at]}(){text[at:]}"
    return text + "\n"


def brackets_are_legal(text):
    while "()" in text:
        text = text.replace("()", "")
    return text == "\n"


def bits(rng):
    return f"{rng.randint(1, 4000):b}\n"


# Each with a fault to keep, and the most words that a shrunk input should have.
FORMATS = {
    "weights": (weights, weights_are_legal, lambda text: len(set(rows_of(text)[1])) > 2, 5),
    "tree": (
        tree,
        tree_is_legal,
        lambda text: max(dict(nx.Graph(map(tuple, rows_of(text)[2:])).degree).values()) > 2,
        11,
    ),
    "parents": (parents, parents_are_legal, lambda text: len(set(rows_of(text)[1])) > 2, 4),
    "graph": (
        graph,
        graph_is_legal,
        lambda text: bool(nx.cycle_basis(nx.Graph(row[:2] for row in rows_of(text)[1:]))),
        14,
    ),
    "permutation": (
        permutation,
        permutation_is_legal,
        lambda text: any(a > b > c for a, b, c in combinations(rows_of(text)[1], 3)),
        4,
    ),
    "distances": (distances, distances_are_legal, lambda text: " 17" in text, 5),
    "triangle": (triangle, triangle_is_legal, lambda text: "7" in text.partition("\n")[2], 2),
    "maze": (maze, maze_is_legal, lambda text: "##" in text, 6),
    "queries": (
        queries,
        queries_are_legal,
        lambda text: any(row[0] == 2 and row[2] > row[1] + 1 for row in rows_of(text)[2:]),
        8,
    ),
    "cases": (
        cases,
        cases_are_legal,
        lambda text: any(row[0] < 0 < row[-1] for row in rows_of(text)),
        4,
    ),
    "sets": (sets, sets_are_legal, lambda text: any(row[1] > 2 for row in rows_of(text)[1:]), 7),
    "tree and queries": (
        tree_and_queries,
        tree_and_queries_are_legal,
        lambda text: rows_of(text)[0][0] > 3,
        10,
    ),
    "brackets": (brackets, brackets_are_legal, lambda text: "))" in text, 1),
    "bits": (
        bits,
        lambda text: text[0] == "1" and set(text) <= set("01\n"),
        lambda text: "00" in text,
        1,
    ),
    "word": (word, word_is_legal, lambda text: "cab" in text, 1),
    "masks": (masks, masks_are_legal, lambda text: "7" in text, 17),
}
