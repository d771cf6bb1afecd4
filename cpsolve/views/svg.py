"""The parts of an SVG. Colours are attributes, which any viewer shows and a page may restyle."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from cpsolve.core.text import printable
from cpsolve.core.types import is_cell

CELL = 48
INK, FAINT, RULE, PAPER = "#1c2430", "#5b6675", "#c9d0da", "#fff"
BLUE, ORANGE = "#1f5fbf", "#b45309"  # the solution, and the certificate


def add(
    parent: Element, tag: str, kind: str = "", text: object = None, **attributes: object
) -> Element:
    """A new child of `parent`, of the class `kind`. An attribute's underscores become hyphens."""
    named = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    element = SubElement(parent, tag, named | ({"class": kind} if kind else {}))
    element.text = None if text is None else printable(str(text))
    return element


def canvas(width: float, height: float, **attributes: str) -> Element:
    """An empty `svg` element of this size, in which text is centred on its position."""
    size = {"viewBox": f"0 0 {width:g} {height:g}", "width": f"{width:g}", "height": f"{height:g}"}
    font = {"font-family": "system-ui, 'DejaVu Sans', sans-serif", "text-anchor": "middle"}
    return Element("svg", size | font | attributes)


def cell_list(keys: Iterable[Any]) -> str:
    """How a page names the cells, or other choices, that an element stands for."""
    return " ".join(
        "{},{}".format(*key) if is_cell(key) else repr(key).encode().hex() for key in keys
    )
