"""The figure that a model suggests, for when nobody has said how to draw its instance."""

from collections.abc import Mapping, Sequence
from typing import Any

from cpsolve.core.figure import Figure, numbered
from cpsolve.core.text import plural, shorten
from cpsolve.core.types import Key, is_cell
from cpsolve.models.families import by_family, indices
from cpsolve.models.model import Model

_BOXES_IN_A_ROW, _MOST_BOXES = 8, 400


def suggested(model: Model) -> Figure | None:
    """A circuit's graph, a grid of tiles, a table by two indices, or else a box for each choice."""
    if figure := _circuit(model):
        return figure
    names: Mapping[Key, Any] = {key: key for key in model.decisions}
    if model.is_bare:
        names = _indices_of_largest_family(model)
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


def _indices_of_largest_family(model: Model) -> dict[Key, Any]:
    """Of a bare model's decisions, those of the largest family that has one index or two."""
    keys = {own.variable: key for key, own in model.decisions.items() if own.variable is not None}
    families = by_family((variable, model.data.names[variable]) for variable in keys)
    largest = max(families.values(), key=len, default=[])
    found = {keys[variable]: indices(model.data.names[variable]) for variable in largest}
    if len(set(found.values())) < max(len(found), 2):
        return {}
    arities = set(map(len, found.values()))
    if arities == {1}:
        return {keys[variable]: model.data.names[variable] for variable in largest}
    return dict(found) if arities == {2} else {}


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
