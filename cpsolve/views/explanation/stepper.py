"""A DP's steps as the data from which the page's script draws them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from cpsolve.core.legend import Field, Legend, Step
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
    """The steps, and the partial solutions, the fields and the texts that their states use."""
    texts, fields = dict[str, int](), dict[tuple[Any, ...], int]()

    def text(words: str) -> int:
        return texts.setdefault(printable(words), len(texts))

    @cache
    def places(keys: tuple[Key, ...], node: int | None = None) -> int:
        about = shapes.scene.figure.about(keys) if shapes.scene else keys
        return text(cell_list([node] if node in about else about))

    def field(own: Field) -> int:
        words = map(text, (own.label, own.value, own.meaning))
        entry = *words, places(tuple(own.cells), own.node), own.drawn, own.tag, own.is_bit
        return fields.setdefault(entry, len(fields))

    def state(step: Step, mask: int, value: int) -> dict[str, Any]:
        own = step.state(mask)
        return {
            "name": text(own.meaning or binary(step, mask)),
            "title": text(own.title or step.title),
            "value": number(value),
            "fields": list(map(field, own.fields)),
            "way": own.way,
            "arrivals": [
                [text(source), text(move), number(brought), int(counts)]
                for source, move, brought, counts in own.arrivals
            ],
        }

    steps = [
        {
            "title": text(step.title),
            "cells": places(tuple(step.cells)),
            "size": step.size,
            "own": [mask for mask, _ in step.table].index(step.mask) if step.size else None,
            "standing": text(step.standing),
            "states": [state(step, mask, value) for mask, value in step.table],
        }
        for step in legend.steps
    ]
    return {
        "steps": steps,
        "count": legend.step_count,
        "ways": [[way.after, shapes.marks(way.marks)] for way in legend.ways],
        "fields": list(fields),
        "texts": list(texts),
    }
