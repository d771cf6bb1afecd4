"""What a derived DP found, in the model's own names: its editorial, its parts and its steps."""

from collections import defaultdict
from functools import cached_property

from cpsolve.core.legend import Editorial, Group, Legend, Part, Passage, group
from cpsolve.core.question import Question
from cpsolve.core.text import plural
from cpsolve.derive import legend
from cpsolve.derive.dp import AnyTrace, scan
from cpsolve.derive.dp.backtracking import Backtracking
from cpsolve.derive.dp.legend.editorial import Work, editorial
from cpsolve.derive.dp.legend.outline import Life, Outline
from cpsolve.derive.dp.legend.schemes import of_scheme
from cpsolve.derive.dp.legend.vocabulary import Vocabulary, few
from cpsolve.derive.dp.legend.walkthrough import Walkthrough, node_of
from cpsolve.derive.dp.nets import NEARLY_ALL
from cpsolve.derive.dp.planner import Route
from cpsolve.derive.dp.schemes.tables import SchemeTrace
from cpsolve.derive.dp.slots import Ban
from cpsolve.models import wording
from cpsolve.models.data import Sum
from cpsolve.models.model import Model


def of_dp(trace: AnyTrace, model: Model, question: Question) -> Legend:
    """The legend of the run that left this trace. Its steps follow the trace's solution."""
    if isinstance(trace, SchemeTrace):
        return of_scheme(trace.scheme, trace.path, model, question)
    plan = trace.plan
    words = Vocabulary(plan, model)
    parts, walk = _Parts(words), Walkthrough(words, question, trace.path)
    substituted = "each gave way to its definition, which would otherwise be in every state"
    groups = [group("state", "substituted", substituted, plan.normal.definitions, parts.definition)]
    if trace.search:
        groups.append(parts.searched(trace.search))
        return legend.of_groups(groups, model, question)._replace(editorial=_BACKTRACKING)

    layers = () if plan.normal.impossible else scan.layers(plan.steps)
    sizes = [(len(layer.states), len(layer.tags)) for layer in layers]
    work, outline = (
        Work([states for states, _ in sizes], sum(moves for _, moves in sizes)),
        Outline(words),
    )
    apart = "no constraint joins two of them, so they are solved in turn and combined"
    ordered = "each with the states that are left once equal ones merge"
    reused = "a bit is free for another use once nothing to come depends on it"
    if plan.tree:
        reused = "each branch has a table of its own, so one bit may have another use in another"
    made = zip(range(len(sizes)), plan.walk(), work.states, strict=False)
    steps = (
        Part(
            "step",
            f"{place + 1}. {walk.title(node_of(stepper), step)}: {plural(states, 'state')}",
            words.keys(step.variables),
        )
        for place, (stepper, step), states in made
    )
    groups += [
        group("state", "components", apart, parts.components, parts.route),
        Group("state", "steps", ordered, len(sizes), steps),
        group("bit", "uses", reused, outline.uses if sizes else [], parts.life),
    ]
    written = editorial(outline, walk, work)
    shown = legend.of_groups(groups, model, question)._replace(editorial=written)
    if plan.number is not None:  # these tables would count every number of pieces at once
        tally = f"each entry is a list, with a count for each number of pieces up to {plan.number}"
        passages = [*written.passages, Passage("Pieces", tally)]
        return shown._replace(editorial=written._replace(passages=passages))
    return shown._replace(
        steps=walk.steps() if sizes else (),
        step_value=_step_value(model, question, plan.tree is not None),
        ways=walk.ways,
        step_count=len(sizes),
    )


_BACKTRACKING = Editorial(
    "backtracking",
    [
        Passage(
            "Steps",
            "the conflicts reach too far for tables, but leave few solutions, so it searches",
        ),
        Passage(
            "State", "the mask of the later variables that conflict with none that is 1 so far"
        ),
        Passage(
            "Transition",
            "set any variable of the mask to 1, and clear those that it conflicts with",
        ),
    ],
)


def _step_value(model: Model, question: Question, branches: bool) -> str:
    if not (question.counts or model.data.has_objective):
        return legend.NO_VALUE
    if not question.counts:
        times = f", times {model.data.denominator}" if model.data.denominator > 1 else ""
        steps = "this branch's steps" if branches else "the steps so far"
        return f"the best objective over {steps} that leaves this state{times}"
    best = " with its best objective" if question.optimal_only else ""
    modulo = f", modulo {question.modulus}" if question.modulus else ""
    return f"the number of ways to reach this state{best}{modulo}"


class _Parts:
    """Puts each piece of a DP into words, as a `Part` of its legend."""

    def __init__(self, words: Vocabulary) -> None:
        self.words, self.plan, self.normal = words, words.plan, words.normal

    @property
    def components(self) -> list[Route]:
        """The parts of a scan, if there are several and nothing spans them."""
        memory, most = self.plan.memory, NEARLY_ALL * len(self.plan.order)
        spanned = memory.circuits or any(len(own.variables) >= most for own in memory.tracked)
        return [] if spanned or len(self.plan.routes) == 1 else self.plan.routes

    def definition(self, entry: tuple[int, Sum]) -> Part:
        """A substituted variable, with the sum that took its place."""
        variable, own = entry
        text, in_full = (
            f"{self.normal.name(variable)} = {wording.expression(self.normal.data, own, most)}"
            for most in (wording.MOST_TERMS, None)
        )
        keys = self.words.keys([variable])
        return Part("definition", text, keys, in_full="" if in_full == text else in_full)

    def route(self, route: Route) -> Part:
        """A component: where its order starts, how that was found, and how wide it gets."""
        first, count = (
            self.normal.name(route.variables[0]),
            plural(len(route.variables), "variable"),
        )
        text = (
            f"{count} from {first}, {route.how}: {plural(int(route.widths.max()), 'bit')} at most"
        )
        return Part("component", text, self.words.keys(route.variables))

    def searched(self, search: Backtracking) -> Group:
        """The bits of the backtracking search's mask."""

        def bit(place: int) -> Part:
            variable = search.variables[place]
            text = f"bit {place}: {self.normal.name(variable)} is still safe"
            return Part("bit", text, self.words.keys([variable]))

        return group("bit", "variables", "a bit for each", range(len(search.variables)), bit)

    def life(self, life: Life) -> Part:
        """One use of some bits, with the steps after which they have it."""
        shift, bits, held = life.slot
        where = f"bit {shift}" if bits == 1 else f"bits {shift}–{shift + bits - 1}"
        when = f"step {life.first + 1}"
        if life.last > life.first:
            when = f"steps {life.first + 1}–{life.last + 1}"
        text, keys = f"{where}, after {when}: {self.words.meaning(held)}", self.words.keys_of(held)
        if isinstance(held, Ban):
            causes = self._banners[held.atom]
            text += f" (by {few(list(map(self.normal.name, causes)), 4)})"
            keys += self.words.keys(causes)
        return Part("bit", text, keys)

    @cached_property
    def _banners(self) -> dict[int, list[int]]:
        """For each atom, the earlier variables that can ban it."""
        memory, banners = self.plan.memory, defaultdict[int, dict[int, None]](dict)
        when = {variable: place for place, variable in enumerate(self.plan.order)}
        pairs = memory.variable_of[memory.clashes].T.tolist()
        for atoms, (one, other) in zip(memory.clashes.T.tolist(), pairs, strict=True):
            atom, cause = (atoms[1], one) if when[one] < when[other] else (atoms[0], other)
            banners[atom][cause] = None
        return {atom: sorted(causes, key=when.__getitem__) for atom, causes in banners.items()}
