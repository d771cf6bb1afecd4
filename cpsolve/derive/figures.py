"""The figure that a model suggests, for when nobody has said how to draw its instance."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from cpsolve.core.figure import Figure, numbered
from cpsolve.core.picture import MOST_DRAWN_CELLS
from cpsolve.core.text import plural, shorten
from cpsolve.core.types import Cell, Key, is_cell
from cpsolve.models.families import by_family, indices
from cpsolve.models.model import Model

_BOXES_IN_A_ROW, _MOST_BOXES = 8, 400
_MOST_IN_A_ROW = 12  # of a family with one index


def suggested(model: Model) -> Figure | None:
    """A circuit's graph, tiles, a table by two indices or for each family, or else boxes."""
    if figure := _circuit(model):
        return figure
    if model.is_bare:
        return _families(model)
    names: Mapping[Key, Any] = {key: key for key in model.decisions}
    if not names:
        return None
    size, own = plural(len(model.decisions), "choice"), list(names.values())
    if all(isinstance(name, tuple | frozenset) and all(map(is_cell, name)) for name in own):
        cells = [cell for name in own for cell in name]
        shape = (1 + max((cell[axis] for cell in cells), default=0) for axis in (0, 1))
        return Figure(size, {}, numbered(*shape)).covering(names)
    if all(isinstance(name, tuple) and len(name) == 2 for name in own):
        return _table(size, names)
    return boxes(names, size)


def boxes(names: Mapping[Key, Any], size: str) -> Figure | None:
    """A box for each key, with its name in it; None if there are too many."""
    if len(names) > _MOST_BOXES:
        return None
    covers = {key: (divmod(place, _BOXES_IN_A_ROW),) for place, key in enumerate(names)}
    labels = {covers[key][0]: shorten(_plain(name), 12) for key, name in names.items()}
    rows, columns = -(-len(names) // _BOXES_IN_A_ROW), min(len(names), _BOXES_IN_A_ROW)
    return Figure(size, labels, ([""] * rows, [""] * columns), covers=covers)


def _circuit(model: Model) -> Figure | None:
    """The graph of the first circuit, if some of the decisions are its arcs."""
    circuit = next(
        (own for own in model.data.constraints if own.kind in ("circuit", "routes")), None
    )
    if circuit is None:
        return None
    ends = {
        variable: tuple(dict.fromkeys(arc))
        for arc, literal in zip(circuit.arcs, circuit.arguments, strict=True)
        for coefficient, variable in literal.terms
        if coefficient > 0 and len({*model.data.domains[variable][0]}) > 1
    }
    covers = {
        key: ends[decision.terms[0][1]]
        for key, decision in model.decisions.items()
        if decision.terms and decision.terms[0][1] in ends
    }
    nodes = sorted({node for arc in circuit.arcs for node in arc})
    figure = Figure(
        plural(len(nodes), "node"),
        {node: str(node) for node in nodes},
        nouns=("node",),
        edges={(arc[0], arc[1]): "" for arc in ends.values() if len(arc) == 2},
        directed=all(len(model.decisions[key].terms) == 1 for key in covers),
        covers=covers,
    )
    return figure if covers else None


def _families(model: Model) -> Figure | None:
    """A table for each family of a bare model's decisions, as far as they fit."""
    names = model.data.names
    keys = {own.variable: key for key, own in model.decisions.items() if own.variable is not None}
    families = by_family((variable, names[variable]) for variable in keys if names[variable])
    rows, labels, cells, width = list[str](), dict[Cell, str](), dict[int, Cell](), 0
    found = {
        title: {variable: indices(names[variable]) for variable in variables}
        for title, variables in sorted(families.items(), key=lambda entry: -len(entry[1]))
        if len(variables) > 1
    }
    # Variables that stand alone share a row, under their names.
    found[""] = {own[0]: (names[own[0]],) for own in families.values() if len(own) == 1}
    for title, own_indices in found.items():
        blocks = _blocks(title, own_indices)
        wider = max([width, *(len(block.columns) for block in blocks)])
        if wider * (len(rows) + sum(1 + len(block.rows) for block in blocks)) > MOST_DRAWN_CELLS:
            continue
        for block in blocks:
            labels |= {(len(rows), column): own for column, own in enumerate(block.columns)}
            cells |= {own: (len(rows) + 1 + r, c) for own, (r, c) in block.cells.items()}
            rows, width = [*rows, "", *block.rows], wider
    if not cells:
        return None
    return Figure(
        plural(len(model.decisions), "choice"),
        labels,
        (rows, [""] * width),
        headings=frozenset(product(range(len(rows)), range(width))).difference(cells.values()),
        names={cell: names[variable] for variable, cell in cells.items()},
        covers={keys[variable]: (cell,) for variable, cell in cells.items()},
    )


class _Block(NamedTuple):
    """Some variables of one family, under a row of their last indices."""

    columns: list[str]
    rows: list[str]
    cells: dict[int, Cell]


def _blocks(title: str, found: Mapping[int, tuple[str, ...]]) -> list[_Block]:
    """One table; or for a long family with one index, a few short ones."""
    if len(set(found.values())) < max(len(found), 1):
        return []
    if max(map(len, found.values())) > 1 or len(found) <= _MOST_IN_A_ROW:
        return [_block(title, found)]
    entries = list(found.items())
    starts = range(0, len(entries), _MOST_IN_A_ROW)
    return [_block(title, dict(entries[at : at + _MOST_IN_A_ROW])) for at in starts]


def _block(title: str, found: Mapping[int, tuple[str, ...]]) -> _Block:
    split = {variable: (",".join(own[:-1]), "".join(own[-1:])) for variable, own in found.items()}
    rows, columns = (_in_order([own[axis] for own in split.values()]) for axis in (0, 1))
    return _Block(
        [shorten(column, 12) for column in columns],
        [shorten(f"{title}[{row},·]" if row else title, 24) for row in rows],
        {variable: (rows[row], columns[column]) for variable, (row, column) in split.items()},
    )


def _table(size: str, names: Mapping[Key, Any]) -> Figure:
    rows, columns = (_in_order([name[axis] for name in names.values()]) for axis in (0, 1))
    covers = {key: ((rows[row], columns[column]),) for key, (row, column) in names.items()}
    cells = {(r, c) for r in rows.values() for c in columns.values()} if len(rows) < 200 else set()
    unused = frozenset(cells - {cell for [cell] in covers.values()})
    headers = list(map(_plain, rows)), list(map(_plain, columns))
    return Figure(size, {}, headers, blocked=unused, covers=covers)


def _in_order(labels: Sequence[Any]) -> dict[Any, int]:
    """The place of each label: by number if they are numbers, and otherwise as they come."""
    distinct = list(dict.fromkeys(labels))
    if all(str(label).removeprefix("-").isdecimal() for label in distinct):
        distinct.sort(key=int)
    return {label: place for place, label in enumerate(distinct)}


def _plain(name: Any) -> str:
    return ",".join(map(_plain, name)) if isinstance(name, tuple) else str(name)
