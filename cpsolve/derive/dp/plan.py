"""The steps of a model's DP, and what their choices mean."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from cpsolve.derive.dp.algebras import Gains
from cpsolve.derive.dp.allowance import Allowance
from cpsolve.derive.dp.held_karp import HeldKarp
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.planner import Planner
from cpsolve.derive.dp.slots import Stepper
from cpsolve.derive.dp.steps import ScanStepper
from cpsolve.derive.dp.transitions import Step
from cpsolve.derive.dp.tree import Tree
from cpsolve.derive.dp.tree_steps import TreeStepper

_LONG = 500  # variables; a longer scan takes four booleans at a time

Assignment = tuple[tuple[int, int], ...]  # variables, each with a value other than its first


class Plan:
    """Held and Karp's steps for each of the model's tours, and then a scan or a tree.

    Parts and components follow one another. Between two there is one state, so their answers
    combine. A plan never changes once made.
    """

    def __init__(
        self,
        normal: Normal,
        constraints: Sequence[Sourced],
        ordered: bool,
        most_work: int,
        number: int | None = None,
    ) -> None:
        """If the variables are `ordered`, whoever declared them knew the best order.

        With a `number`, it only counts, and just the solutions with that many true. Raises
        `ReachError` if planning would take longer than a run through `most_work` states.
        """
        self.number = number
        allowance = Allowance(normal.data, most_work)
        self.normal, self.memory = normal, Memory(normal, constraints, allowance)
        planner = Planner(self.memory, normal.free)
        found = planner.declared if ordered else planner.best()
        self.tree = found if isinstance(found, Tree) else None
        self.routes = [] if isinstance(found, Tree) else found
        self.order = [variable for route in self.routes for variable in route.variables]
        if self.tree:
            self.order = [node for node in self.tree.keys if node < len(normal.values)]
        self.stride = 4 if len(self.order) > _LONG and not self.tree else 1
        self.steps = [step for _, step in self.walk()]
        allowance.lift()

    def walk(self) -> Iterator[tuple[Stepper, Step]]:
        """Each step, made afresh, with what made it, which can then say what a state holds."""
        steppers: list[Stepper] = [HeldKarp(tour, self.normal.values) for tour in self.normal.tours]
        if self.tree:
            steppers.append(TreeStepper(self.memory, self.tree))
        else:
            steppers.append(ScanStepper(self.memory, self.order))
        return ((stepper, step) for stepper in steppers for step in stepper)

    @cached_property
    def width(self) -> int:
        """How many bits a state needs. Of a tour, only the mask of its nodes is counted."""
        toured = [len(tour.nodes) for tour in self.normal.tours]
        rest = [step.transition.width for step in self.steps[sum(toured) :]]
        return max([0, *rest, *(nodes - 1 for nodes in toured)])

    @cached_property
    def assignments(self) -> list[list[Assignment]]:
        """What each choice of each step decides."""
        values = self.normal.values
        return [
            [
                tuple([(variables[at], values[variables[at]][place]) for at, place in choice])
                for choice in choices
            ]
            for variables, choices, *_ in self.steps
        ]

    @cached_property
    def gains(self) -> Gains:
        """What each choice adds to the objective, from where every variable has its first value."""
        worth = {variable: a for a, variable in self.normal.objective.terms}
        firsts = self.normal.firsts
        earned = [
            [sum([worth.get(v, 0) * (value - firsts[v]) for v, value in own]) for own in choices]
            for choices in self.assignments
        ]
        return Gains(earned, self.normal.objective.value(firsts))

    @cached_property
    def labels(self) -> list[list[int]]:
        """For each choice of each step, the first one that gives the outputs the same values."""
        kept, labels = self.normal.kept, []
        for choices in self.assignments:
            first: dict[Assignment, int] = {}
            seen = [tuple(p for p in own if kept is None or p[0] in kept) for own in choices]
            labels.append([first.setdefault(own, place) for place, own in enumerate(seen)])
        return labels

    def chosen(self, path: Sequence[int]) -> dict[int, int]:
        """The values that these moves give, one move for each step."""
        moves = zip(self.assignments, path, strict=True)
        return {v: value for choices, move in moves if choices for v, value in choices[move]}
