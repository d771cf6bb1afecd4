"""An explanation as one interactive page."""

from collections.abc import Callable, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from cpsolve.core.figure import Figure
from cpsolve.core.legend import MOST_ARRIVALS, Detail, Group, Legend, Optimum, Part
from cpsolve.core.picture import Picture
from cpsolve.core.text import printable
from cpsolve.jobs.explain import Explanation, Formulation
from cpsolve.solving.result import Result
from cpsolve.views import surveys
from cpsolve.views.board_svg import BoardScene, has_cut_prices
from cpsolve.views.explanation import charts, words
from cpsolve.views.explanation.stepper import Shapes, stepper_data
from cpsolve.views.figure_svg import Scene
from cpsolve.views.graph_svg import MOST_VERTICES, legend_element, tree_element
from cpsolve.views.pages import render
from cpsolve.views.svg import cell_list

DETAIL = Detail(members=10_000, steps=600, states=200)
_UNFOLDED = 120  # members of a list; the page holds the others as data, until they are wanted
_MOST_FITTED_COLUMNS, _MOST_FITTED_ROWS = 100, 7  # of any grid; of a script's tables
_VIEWS = {"bitmask": "Bitmask", "constraints": "CP-SAT", "graph": "Graph"}


def explanation_page(explanation: Explanation, source: str, first: str | None = None) -> str:
    """The page that shows an instance beside each of its models.

    `source` names the instance's file, and `first` is the method whose view opens first.
    """
    figure = explanation.figure if explanation.figure and explanation.figure.drawable else None
    formulations = [
        _placed(own, figure.about) if figure else own for own in explanation.formulations
    ]
    views = _views(formulations, first)
    reference = _reference(explanation, [opened for _, opened in views.values()])
    shown, solution_of = _solutions(explanation, reference)
    instance = reference.posed.rules.picture(reference.posed.instance, None, None)
    pictures = [words.picture(result) or instance for result in shown]
    scene, board = Scene(figure) if figure else None, None
    if scene:
        board = scene.element(list(map(words.marks, shown)), for_page=True)
    elif pictures[0].drawable:
        board = BoardScene(pictures[0]).drawn(pictures)
    shapes = Shapes(scene, pictures[0])
    opened_dp = views["Bitmask"][1] if "Bitmask" in views else None
    return render(
        "explanation.html",
        explanation=explanation,
        reference=reference,
        formulations=formulations,
        # Beside a script, its own constraints come first.
        views=dict(sorted(views.items(), key=lambda view: view[0] != "CP-SAT"))
        if instance.sources
        else views,
        editorial=opened_dp and opened_dp.legend and opened_dp.legend.editorial,
        origins=_constraints_by_line(formulations),
        source=source,
        instance=instance,
        picture=pictures[0],
        solutions=list(zip(shown, pictures, strict=True)),
        solution_of=solution_of,
        board=board,
        least_width=_least_width(board, figure, instance),
        cut_prices=has_cut_prices(pictures[0]),
        steppers={
            own.method.name: stepper_data(own.legend, shapes) for own in formulations if own.legend
        },
        shapes=shapes.drawn,
        spectrum=surveys.spectrum_element(explanation.spectrum) if explanation.spectrum else None,
        heat=surveys.heat_element(explanation.marginals) if explanation.marginals else None,
        words=words,
        charts=charts,
        drawn=legend_element,
        drawn_tree=tree_element,
        folded=_folded,
        links_of=_links_of,
        cut=Optimum.CUT,
        unfolded=_UNFOLDED,
        most_vertices=MOST_VERTICES,
        most_arrivals=MOST_ARRIVALS,
    )


def _least_width(board: Element | None, figure: Figure | None, instance: Picture) -> int:
    """In pixels, for a picture that could not be read if it were fitted in; and else 0."""
    columns = figure.shape[1] if figure else len(instance.rows[0]) if instance.rows else 0
    if board is not None and figure and figure.headings and figure.shape[0] > _MOST_FITTED_ROWS:
        return round(0.75 * float(board.attrib["width"]))
    return 14 * columns if columns > _MOST_FITTED_COLUMNS else 0


def _views(
    formulations: Sequence[Formulation], first: str | None
) -> dict[str, tuple[list[Formulation], Formulation]]:
    """By title, the methods of one kind that have something to show, and the one that opens."""
    views = {}
    for kind, title in _VIEWS.items():
        if own := [view for view in formulations if view.method.kind == kind and view.legend]:
            views[title] = own, max(own, key=lambda view: view.method.name == first)
    return views


def _reference(explanation: Explanation, opened: Sequence[Formulation]) -> Result:
    """The result that the page opens with."""
    if explanation.invalid:
        return explanation.invalid
    # The board's certificate should be that of a view that is open.
    certified = [own.result for own in opened if own.result and own.result.status == "certified"]
    finished = (own.result for own in explanation.formulations if own.result and own.result.final)
    if certified or explanation.reference.final:
        return [explanation.reference, *certified][-1]
    return next(finished, explanation.reference)  # another may have finished where it did not


def _solutions(explanation: Explanation, reference: Result) -> tuple[list[Result], dict[str, int]]:
    """The results with different solutions, the first to be shown first, and each method's."""
    found = [own.example or own.result for own in explanation.formulations]
    results = [own for own in (reference, *found) if own and (own.shown or own.at_fault)]
    solutions = [own.solution if own.shown else words.marks(own) for own in results]
    firsts = sorted(set(map(solutions.index, solutions)))
    solution_of = {
        result.method: firsts.index(solutions.index(solution))
        for result, solution in zip(results, solutions, strict=True)
    }
    return [results[place] for place in firsts] or [reference], solution_of


def _placed(formulation: Formulation, about: Callable[[Sequence[Any]], list[Any]]) -> Formulation:
    """The formulation with a figure's places where its legend has the keys of choices."""
    if (legend := formulation.legend) is None:
        return formulation

    def part(own: Part) -> Part:
        return own._replace(cells=about(own.cells))

    def groups(given: Sequence[Group]) -> list[Group]:
        return [own._replace(members=list(map(part, own.members))) for own in given]

    graph, editorial = legend.graph, legend.editorial
    placed: Legend = legend._replace(
        groups=groups(legend.groups),
        graph=graph and graph._replace(vertices=groups(graph.vertices), edges=groups(graph.edges)),
        editorial=editorial
        and editorial._replace(tree=[(depth, part(own)) for depth, own in editorial.tree]),
    )
    return formulation._replace(legend=placed)


def _folded(members: Sequence[Part]) -> list[list[Any]]:
    """The members that are not written out, as the page's script takes them."""
    return [
        [
            printable(part.text),
            cell_list(part.cells),
            int(part.chosen),
            part.origin,
            printable(part.in_full),
        ]
        for part in members[_UNFOLDED:]
    ]


def _links_of(picture: Picture) -> list[Part]:
    """The certificate's links, to be listed as any other parts are."""
    return [Part("link", link.text, link.cells) for link in picture.links]


def _constraints_by_line(formulations: Sequence[Formulation]) -> dict[str, int]:
    """How many constraints each group has. A script's are grouped by the lines that made them."""
    groups = (group for view in formulations if view.legend for group in view.legend.groups)
    return {group.name: group.size for group in groups if group.kind == "constraint"}
