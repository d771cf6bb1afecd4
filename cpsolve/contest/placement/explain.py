"""A placement, and the structure of its board, as a picture and in words."""

from fractions import Fraction

from cpsolve.contest.grid.cells import Board, Solution, cells
from cpsolve.contest.placement.formats import draw, is_weighted
from cpsolve.contest.placement.rules import Piece, count_free
from cpsolve.core.picture import Link, Picture, drawn_links
from cpsolve.core.text import listing, plural, shorten
from cpsolve.core.types import Certificate


def statement(piece: Piece) -> str:
    """The end of the problem's statement, which says where a piece attacks."""
    kinds = (("at ±{}", piece.steps), ("along ±{}, up to a wall", piece.rays))
    reach = [
        words.format(shorten(", ±".join(str(list(offset)) for offset in offsets), 120))
        for words, offsets in kinds
        if offsets
    ]
    return f"so that none attacks another. A piece attacks {listing(reach)}."


def picture(board: Board, placed: Solution, certificate: Certificate | None) -> Picture:
    """The pieces on their board, with the certificate's cliques if there is one."""
    weighted, value = is_weighted(board), int(board[placed].sum())
    caption = plural(int(placed.sum()), "piece")
    if weighted:
        caption += f" of total weight {value}"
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
        rounded = " rounded down" if denominator > 1 else ""
        proof = (
            f"{groups} are priced so that those on a cell pay for its weight; each takes at most "
            f"one piece, so nothing beats the sum of the prices{rounded}, {value}"
        )

    def link(members: list[list[int]], price: int) -> Link:
        group = [(row, column) for row, column in members]
        text = shorten(" ".join(map(str, group)), 60)
        if priced:
            text += f": price {Fraction(price, denominator)}"
        return Link(group, text)

    links = drawn_links(board.size, (link(clique["cells"], clique["price"]) for clique in cliques))
    return Picture(draw(board, placed), caption, proof, labels, links=links)
