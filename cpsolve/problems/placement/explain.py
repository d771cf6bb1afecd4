"""A placement, and the structure of its board, as a picture and in words."""

from fractions import Fraction

from cpsolve.core.picture import Link, Picture, drawn_links
from cpsolve.core.text import listing, plural, shorten
from cpsolve.core.types import Certificate
from cpsolve.grid.cells import Board, Solution, cells
from cpsolve.problems.placement.formats import draw, is_weighted
from cpsolve.problems.placement.rules import Piece, count_free


def statement(piece: Piece) -> str:
    kinds = (("at ±{}", piece.steps), ("along ±{}, up to a wall", piece.rays))
    reach = [
        words.format(shorten(", ±".join(str(list(it)) for it in offsets), 120))
        for words, offsets in kinds
        if offsets
    ]
    return f"so that none attacks another. A piece attacks {listing(reach)}."


def picture(board: Board, placed: Solution, certificate: Certificate | None) -> Picture:
    weighted, value = is_weighted(board), int(board[placed].sum())
    caption = plural(int(placed.sum()), "piece") + f" of total weight {value}" * weighted
    caption += f" on {plural(count_free(board), 'free cell')}"
    labels = {cell: str(board[cell]) for cell in cells(board >= 0)} if weighted else {}
    if certificate is None:
        return Picture(draw(board, placed), caption, labels=labels)
    cliques, denominator = certificate["cliques"], certificate.get("denominator", 1)
    priced = weighted or denominator > 1
    groups = f"{plural(len(cliques), 'group')} of cells that all attack each other"
    proof = (
        f"{groups} hold every free cell, and each takes at most one piece, so at most {value:,} fit"
    )
    if priced:
        rounded = " rounded down" * (denominator > 1)
        proof = (
            f"{groups} are priced so that those on a cell pay for its weight; each takes at most "
            f"one piece, so nothing beats the sum of the prices{rounded}, {value}"
        )

    def link(members: list[list[int]], price: int) -> Link:
        group = [(row, column) for row, column in members]
        return Link(
            group,
            shorten(" ".join(map(str, group)), 60)
            + f": price {Fraction(price, denominator)}" * priced,
        )

    links = drawn_links(board.size, (link(it["cells"], it["price"]) for it in cliques))
    return Picture(draw(board, placed), caption, proof, labels, links=links)
