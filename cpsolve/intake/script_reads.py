"""What a script reads back once it has solved, as its text and its variables tell."""

import ast
import linecache
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import prod
from types import FrameType
from typing import Any

from cpsolve.intake.script_names import reachable
from cpsolve.models.bare import Path, Read

IndexOf = Callable[[Any], int | None]  # of a variable of the model


def reads_of(frames: Iterable[FrameType], index_of: IndexOf) -> list[Read]:
    """The names that hold variables and are used after the call, in the first frame with any."""
    for frame in frames:
        names = {**frame.f_globals, **frame.f_locals}
        labels = _used_later(frame)
        found = (
            _read(name, label, names[name], index_of)
            for name, label in labels.items()
            if name in names
        )
        if reads := [own for own in found if own.variables]:
            return reads
    return []


def _read(name: str, label: str, holder: Any, index_of: IndexOf) -> Read:
    paths: dict[int, Path] = {}
    for path, value in reachable({name: holder}):
        if (index := index_of(value)) is not None:
            paths.setdefault(index, path)
    keys = [
        [piece for piece in path[1:] if piece not in ("[", "]", ", ")] for path in paths.values()
    ]
    shape = tuple(len(set(axis)) for axis in zip(*keys, strict=False))
    return Read(name, label, tuple(paths), shape if prod(shape) == len(paths) else (len(paths),))


def _used_later(frame: FrameType) -> dict[str, str]:
    """Each name that the function's later statements use, with any key that it ends up under."""
    tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    functions = [own for own in ast.walk(tree) if isinstance(own, ast.FunctionDef)]
    around = [own for own in functions if own.lineno <= frame.f_lineno <= (own.end_lineno or 0)]
    later = [
        own
        for own in ast.walk(around[-1] if around else tree)
        if getattr(own, "lineno", 0) > frame.f_lineno
    ]
    later.sort(key=lambda own: (getattr(own, "lineno", 0), getattr(own, "col_offset", 0)))
    stored = {
        own.id for own in later if isinstance(own, ast.Name) and isinstance(own.ctx, ast.Store)
    }
    helpers = {own.name: own for own in functions if own not in around}
    for node in later:  # which grows, since a function that is called then reads too
        if isinstance(node, ast.Name) and node.id in helpers:
            later += ast.walk(helpers.pop(node.id))
    labels = {own.id: "" for own in later if isinstance(own, ast.Name) and own.id not in stored}
    made_from: dict[str, set[str]] = {}
    for node in later:
        if isinstance(node, ast.Assign):
            for name in (name for target in node.targets for name in _names(target)):
                made_from.setdefault(name, set()).update(_names(node.value))
        for key, value in _entries(node):
            for name in _sources(_names(value), made_from) & labels.keys():
                labels[name] = labels[name] or key
    return labels


def _entries(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """What it puts under a key that is written out."""
    pairs: Iterable[tuple[ast.expr | None, ast.expr]] = ()
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        pairs = [(node.targets[0].slice, node.value)]
    return (
        (key.value, value)
        for key, value in pairs
        if isinstance(key, ast.Constant) and isinstance(key.value, str)
    )


def _names(node: ast.AST) -> set[str]:
    return {own.id for own in ast.walk(node) if isinstance(own, ast.Name)}


def _sources(names: set[str], made_from: Mapping[str, set[str]]) -> set[str]:
    """These names, and all that they were made from."""
    while not (more := {own for name in names for own in made_from.get(name, ())}) <= names:
        names = names | more
    return names
