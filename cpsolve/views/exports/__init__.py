"""Models in the formats of other tools. Numbers are always written exactly."""

from collections.abc import Callable
from functools import partial

from cpsolve.core.errors import InputError, ModelError, NoVerdictError
from cpsolve.core.picture import MOST_DRAWN_CELLS
from cpsolve.core.question import Question
from cpsolve.core.text import listing, printable, quoted
from cpsolve.engines.engine import Engine, Kind
from cpsolve.jobs.export import chosen, export, title
from cpsolve.jobs.solve import solve
from cpsolve.models.answer import Reformulation
from cpsolve.running.limits import Limits
from cpsolve.solvers.parameters import described
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed
from cpsolve.views.board_svg import standalone
from cpsolve.views.exports import clauses, constraints, graphs, minizinc
from cpsolve.views.exports.written import Header, Written

# For each format, the kind of model that it holds, and its writer.
WRITERS: dict[str, tuple[Kind, Callable[[Header, Reformulation], Written]]] = {
    "lp": ("constraints", constraints.lp),
    "mps": ("constraints", constraints.mps),
    "minizinc": ("constraints", minizinc.minizinc),
    "wcnf": ("constraints", clauses.wcnf),
    "cpsat": ("constraints", constraints.cpsat),
    "graphml": ("graph", graphs.graphml),
    "dimacs": ("graph", graphs.dimacs),
    "dimacs-graph": ("graph", graphs.dimacs_graph),
}


def header(posed: Posed, method: Method) -> Header:
    """What the export of this method's model says of itself."""

    def on_one_line(words: str) -> str:
        return " ".join(printable(words).split())

    size, naming, parameters = posed.size.replace("×", "x"), "", ""
    if posed.question.counts:
        meaning = f"The answer is {posed.question}, told apart by their choices."
    elif method.by_user:
        meaning = "The optimum is that of the model's objective."
    else:
        meaning = "The optimum is the answer."
        naming = "In a name, r2c3 is row 2, column 3, from 0."
    if (
        isinstance(engine := method.engine, Engine)
        and (given := engine.parameters_for(posed.question)) is not None
    ):
        parameters = f"cpsolve gives it to {engine.solver} with {described(given)}."
    instance = on_one_line(f"cpsolve: {posed.name}, {size}")
    model = on_one_line(title(method))
    return Header(instance, model, meaning, naming, parameters, posed.question.counts)


def exported(posed: Posed, form: str, method: str | None) -> tuple[Written, Question]:
    """The model's text in this format, and the question that the text answers."""
    if form == "svg":
        return Written(_drawing(posed.optimising(), method)), posed.question.optimising()
    if form not in WRITERS:
        raise InputError(f"the formats are {listing([*WRITERS, 'svg'])}, not {quoted(str(form))}")
    kind, write = WRITERS[form]
    method = method or ("conflicts" if form == "dimacs-graph" else None)
    served, taken = chosen(posed, kind, method)
    return export(served, taken, partial(write, header(served, taken))), served.question


def _drawing(posed: Posed, method: str | None) -> str:
    if posed.instance.size > MOST_DRAWN_CELLS:
        raise InputError(
            f"this board is past the limit of {MOST_DRAWN_CELLS:,} cells for a drawing"
        )
    result = solve(posed, method, Limits())
    picture = result.picture()
    if result.at_fault and result.by_user:
        raise ModelError(result.reason)
    if picture is None:
        raise NoVerdictError(
            f"no solution to draw from {result.method}: {result.reason or result.status}"
        )
    return standalone(picture)
