"""The methods that follow from any model: one for each engine."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from cpsolve.core.late import LateModule, ready
from cpsolve.core.method import Build, Evidence, Method, MethodKind, Reformulation
from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Rules
from cpsolve.core.question import Question
from cpsolve.engines.parameters import (
    NO_PRESOLVE,
    OF_HIGHS,
    OF_SCIP,
    TUNED,
    WITHOUT_PRESOLVE,
    Parameters,
    for_listing,
)
from cpsolve.problems.brute import MOST_CANDIDATES, brute

if TYPE_CHECKING:
    from cpsolve.derive import by_bitmask as late_bitmask
    from cpsolve.derive import by_cpsat as late_cpsat
    from cpsolve.derive import by_flow as late_flow
    from cpsolve.derive import by_listing as late_listing
    from cpsolve.derive import by_mip as late_mip
    from cpsolve.derive import reformulate as late_reformulate
else:
    late_bitmask = LateModule("cpsolve.derive.by_bitmask")
    late_cpsat = LateModule("cpsolve.derive.by_cpsat")
    late_flow = LateModule("cpsolve.derive.by_flow")
    late_listing = LateModule("cpsolve.derive.by_listing")
    late_mip = LateModule("cpsolve.derive.by_mip")
    late_reformulate = LateModule("cpsolve.derive.reformulate")

LoadEngine = Callable[[], Callable[..., Reformulation]]


class Engine(NamedTuple):
    """One way to solve a model."""

    summary: str  # with {} for the model's own
    kind: MethodKind
    load: LoadEngine
    parameters: Parameters | None = None  # that its solver is given
    solver: str = ""  # the name of that solver
    on_request: bool = False  # every model has it, but it runs only when it is named
    load_counter: LoadEngine | None = None  # in place of `load`, for a question that counts


ENGINES = {
    "cpsat": Engine(
        "{}",
        "constraints",
        ready(late_cpsat.by_cpsat),
        TUNED,
        "CP-SAT",
        load_counter=ready(late_listing.by_listing),
    ),
    "mip": Engine("{} on SCIP", "constraints", ready(late_mip.by_mip, "SCIP"), OF_SCIP, "SCIP"),
    "highs": Engine(
        "{} on HiGHS",
        "constraints",
        ready(late_mip.by_mip, "HiGHS"),
        OF_HIGHS,
        "HiGHS",
        on_request=True,
    ),
    "bitmask": Engine("{}, by the derived DP", "bitmask", ready(late_bitmask.by_bitmask)),
    "flow": Engine("{}, by the derived graph", "graph", ready(late_flow.by_flow)),
    "brute": Engine("every set of choices", "bitmask", ready(brute)),
    "conflicts": Engine("{}, as a conflict graph", "graph", ready(late_flow.conflict_graph)),
}
SOLVERS = ("cpsat", "mip", "bitmask", "flow")  # that a comparison runs on a model
ON_REQUEST = tuple(name for name, engine in ENGINES.items() if engine.on_request)
COUNTERS = ("bitmask", "cpsat")
BRIEF_STATES = 3_000_000


def derived(
    engine: str,
    model: ModelLoader,
    rules: Rules,
    question: Question,
    name: str = "",
    **options: Any,
) -> Method:
    """The method that gives this model to this engine.

    Of the options, `prove` says whether to look for a certificate, and `lift` turns one about the
    model into one about the rules. The rest go to the engine.
    """
    return Method(
        name or engine,
        ENGINES[engine].summary.format(model.summary),
        partial(_load, engine, model, rules, question, **options),
        model.skip_reason,
        ENGINES[engine].kind,
        model=model,
        engine=engine,
        parameters=_as_given(
            engine, question, options.get("parameters", ENGINES[engine].parameters)
        ),
        evidence=_evidence(engine, question, options.get("prove", True), options.get("lift")),
    )


def every_method(model: ModelLoader, rules: Rules, question: Question) -> list[Method]:
    """Each solver on this model, and brute force by the rules."""
    return [derived(engine, model, rules, question) for engine in (*SOLVERS, "brute")]


def own_methods(
    models: Sequence[ModelLoader], rules: Rules, lift: Any = None, **mip: Any
) -> list[Method]:
    """CP-SAT on each of a built-in problem's models, and SCIP on the first.

    `lift` turns a model's certificate into one of the rules. Without it, none is looked for.
    """
    proving = {"prove": lift is not None, "lift": lift}
    on_cpsat = [
        derived("cpsat", model, rules, Question(), model.name, **proving) for model in models
    ]
    skip_reason = mip.pop("skip_reason", models[0].skip_reason)
    first = models[0]._replace(summary="the cpsat model")
    on_scip = derived("mip", first, rules, Question(), **proving, **mip)
    return [*on_cpsat, replace(on_scip, skip_reason=skip_reason)]


def past_cpsats_faults(on_engine: Callable[..., Method]) -> list[Method]:
    """CP-SAT, and what to try if it declines, hangs or aborts. `on_engine` is `derived`, bound."""
    unpresolved = on_engine("cpsat", name=WITHOUT_PRESOLVE, parameters=NO_PRESOLVE)
    unpresolved = replace(unpresolved, is_last_resort=True)
    brief_dp = on_engine("bitmask", most_work=BRIEF_STATES)
    return [on_engine("cpsat", watched=True), brief_dp, unpresolved, on_engine("bitmask")]


def with_parameters(method: Method, question: Question, name: str, given: Parameters) -> Method:
    """A method on CP-SAT, with a user's parameters in place of ours."""
    load: Callable[..., Build] = method.load
    return replace(
        method,
        name=name,
        load=partial(load, parameters=given),
        parameters=_as_given(method.engine, question, given),
        users_parameters=True,
    )


def within_work(method: Method, states: int, solver_time: float) -> Method:
    """The method bounded by its own measure of work, so that it ends alike on every machine."""
    if method.model is None:  # written by hand, and quick
        return method
    options: dict[str, Any] = {"prove": False}
    if method.engine == "bitmask":
        options["most_work"] = states
    if method.engine == "cpsat":
        options["parameters"] = {**TUNED, "max_deterministic_time": solver_time}
    load: Callable[..., Build] = method.load
    return replace(method, load=partial(load, **options))


def _as_given(engine: str, question: Question, wanted: Parameters | None) -> Parameters | None:
    """The parameters that the solver will get, as far as can be told before the model is built."""
    lists = engine == "cpsat" and question.counts
    return for_listing(wanted) if lists and wanted is not None else wanted


def _evidence(engine: str, question: Question, prove: bool, lift: Any) -> Evidence:
    if engine == "brute":
        return Evidence.ENUMERATION
    if question.counts or not prove:
        return Evidence.WORD
    if lift:
        return Evidence.CERTIFICATE_IF_TIGHT
    return Evidence.MODEL_CERTIFICATE if engine == "flow" else Evidence.MODEL_CERTIFICATE_IF_TIGHT


def _load(
    engine: str, model: ModelLoader, rules: Rules, question: Question, **options: Any
) -> Build:
    """The function that takes an instance through `reformulate` to this engine.

    It imports the engine and the model now, while the clock is stopped.
    """
    if engine == "brute":
        return partial(brute, model.load(), rules, question, options.get("most", MOST_CANDIDATES))
    proving = late_reformulate.Proving(options.pop("prove", True), options.pop("lift", None))
    load = ENGINES[engine].load
    if question.counts:
        load = ENGINES[engine].load_counter or load
    solver = partial(load(), **options)
    return ready(late_reformulate.reformulate, solver, model.load(), rules, question, proving)()
