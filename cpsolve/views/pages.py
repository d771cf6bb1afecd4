"""Self-contained HTML pages. Templates escape everything that they are given."""

from typing import Any
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cpsolve.core.legend import Optimum, Step
from cpsolve.core.text import plural, printable
from cpsolve.jobs.explain import Explanation
from cpsolve.views import explanation as words
from cpsolve.views.graph_svg import legend_element
from cpsolve.views.svg import CELL, MARGIN, board_element, cell_list, has_cut_prices
from cpsolve.views.terminal import answer, model_size, number, sentence, shape

MOST_MEMBERS = 600
_VIEWS = {"bitmask": "Bitmask", "constraints": "CP-SAT", "graph": "Graph"}


def render(template: str, **values: Any) -> str:
    """The named template filled with these values. One that it lacks is an error."""
    environment = Environment(
        loader=PackageLoader("cpsolve.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )
    environment.filters |= {
        "cells": cell_list,
        "set_cells": _set_cells,
        "model_size": model_size,
        "number": number,
        "plural": plural,
        "answer": answer,
        "shape": shape,
        "printable": printable,
        "sentence": sentence,
        "bound": words.bound,
        "bits": words.binary,
        "svg": _inline,
    }
    return environment.get_template(template).render(values).lstrip()


def explanation_page(explanation: Explanation, source: str, first: str | None = None) -> str:
    """The page that shows a board beside each of its models.

    `source` names the board's file, and `first` is the method whose view opens first.
    """
    reference = explanation.reference
    results = [formulation.result for formulation in explanation.formulations if formulation.result]
    if not reference.final:  # another method may have finished where the default did not
        reference = next((result for result in results if result.final), reference)
    views = {}
    for kind, title in _VIEWS.items():
        own = [view for view in explanation.formulations if view.method.kind == kind]
        if own:
            opened = max(own, key=lambda view: (view.method.name == first, view.legend is not None))
            views[title] = (own, opened)
            if opened.result and opened.result.status == "certified":
                reference = opened.result  # so that the board's certificate is the open graph's
    picture = reference.picture() or reference.problem.rules.picture(reference.board, None, None)
    solutions, pictures, solution_of = [reference.solution], [picture], {}
    for result in results:
        if other := result.picture():
            if result.solution not in solutions:
                solutions.append(result.solution)
                pictures.append(other)
            solution_of[result.method] = solutions.index(result.solution)
    return render(
        "explanation.html",
        reference=reference,
        formulations=explanation.formulations,
        origins=_constraints_by_line(explanation),
        finding=explanation.finding,
        source=source,
        picture=picture,
        pictures=pictures,
        solution_of=solution_of,
        board=board_element(picture, pictures) if picture.drawable else None,
        cut_prices=has_cut_prices(picture),
        views=views,
        headings=words.HEADINGS,
        grounds=words.grounds,
        drawn=legend_element,
        cut=Optimum.CUT,
        unproved=words.UNPROVED,
        most=MOST_MEMBERS,
        cell=CELL,
        margin=MARGIN,
    )


def _constraints_by_line(explanation: Explanation) -> dict[str, int]:
    """How many constraints each group has. A script's are grouped by the lines that made them."""
    legends = (view.legend for view in explanation.formulations if view.legend)
    groups = (group for legend in legends for group in legend.groups)
    return {group.name: group.size for group in groups if group.kind == "constraint"}


def _inert(value: Any) -> Any:
    """Any text may be a user's, and hold control characters. Markup is ours."""
    return printable(value) if type(value) is str else value


def _set_cells(step: Step, mask: int) -> str:
    return cell_list(
        dict.fromkeys(cell for bit, own in enumerate(step.bits) if mask >> bit & 1 for cell in own)
    )


def _inline(element: Element) -> Markup:
    return Markup(tostring(element, encoding="unicode"))  # ElementTree has escaped its text
