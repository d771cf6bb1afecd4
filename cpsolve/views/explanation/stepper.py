"""A DP's steps as the data from which the page's script draws them."""

from collections.abc import Mapping
from typing import Any

from cpsolve.core.legend import Legend, Step, Way
from cpsolve.core.picture import Picture
from cpsolve.core.text import printable
from cpsolve.core.types import Key, is_cell
from cpsolve.views.board_svg import BoardScene
from cpsolve.views.explanation.words import binary
from cpsolve.views.figure_svg import Scene
from cpsolve.views.svg import cell_list
from cpsolve.views.terminal import number


class Shapes:
    """How each choice that a step marks is drawn. The page holds each only once."""

    def __init__(self, scene: Scene | None, board: Picture) -> None:
        self.scene = scene
        self.board = BoardScene(board) if board.drawable and not scene else None
        self.drawn: list[list[Any]] = []  # any outline, the spot and size of a glyph, and places
        self._places: dict[Key, int] = {}

    def marks(self, glyphs: Mapping[Key, str]) -> list[tuple[int, str]]:
        """Each mark that can be drawn, as the place of its shape and its glyph."""
        return [(self._place(key), glyph) for key, glyph in glyphs.items() if self._has(key)]

    def _has(self, key: Key) -> bool:
        return key in self.scene.figure.covers if self.scene else bool(self.board) and is_cell(key)

    def _place(self, key: Any) -> int:
        if key not in self._places:
            self._places[key] = len(self.drawn)
            if scene := self.scene:
                places = cell_list(scene.figure.covers[key])
                self.drawn.append([scene.outline(key), *scene.spot(key), 18, places])
            elif self.board:
                self.drawn.append(["", *self.board.mark_spot(key), cell_list([key])])
        return self._places[key]


def stepper_data(legend: Legend, shapes: Shapes) -> dict[str, Any]:
    """The steps, the partial solutions that reach their states, and each text that they use."""
    ways, texts, steps = list(legend.ways), dict[str, int](), []

    def text(words: str) -> int:
        return texts.setdefault(printable(words), len(texts))

    def state(step: Step, mask: int, value: int, own_way: int | None) -> dict[str, Any]:
        meaning, arrivals, way = step.state(mask)
        return {
            "mask": binary(mask, len(step.bits)),
            "value": number(value),
            "meaning": text(meaning or step.choices.get(mask, "")),
            "way": own_way if way is None and mask == step.mask else way,
            "arrivals": [
                [text(source), text(move), number(brought), int(counts)]
                for source, move, brought, counts in arrivals
            ],
        }

    so_far: Mapping[Any, str] = {}
    for step in legend.steps:
        if not legend.ways:  # a hand-written DP knows only the way of its solution
            goes_on = bool(so_far) and so_far.items() <= step.marks.items()
            more = dict(step.marks.items() - so_far.items()) if goes_on else step.marks
            ways.append(Way((len(ways) - 1,) if goes_on else (), more))
            so_far = step.marks
        table = list(step.table)
        bits = zip(step.numbers or range(len(step.bits)), step.bits, step.meanings, strict=True)
        steps.append(
            {
                "title": text(step.title),
                "cells": cell_list(step.cells),
                "bits": [
                    [bit, text(cell_list(cells)), text(meaning)] for bit, cells, meaning in bits
                ],
                "size": step.size,
                "own": [mask for mask, _ in table].index(step.mask),
                "standing": text(step.standing),
                "states": [state(step, mask, value, len(ways) - 1) for mask, value in table],
            }
        )
    drawn = [[way.after, shapes.marks(way.marks)] for way in ways]
    return {"steps": steps, "count": legend.step_count, "ways": drawn, "texts": list(texts)}
