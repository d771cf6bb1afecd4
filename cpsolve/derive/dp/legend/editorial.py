"""A derived DP as an editorial would tell it: steps, state, transition, recurrence and work."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpsolve.core.legend import Editorial, Part, Passage
from cpsolve.core.text import listing, plural
from cpsolve.derive.dp.frontier import Ends
from cpsolve.derive.dp.legend import recurrences
from cpsolve.derive.dp.legend.outline import Outline, Pattern, identity
from cpsolve.derive.dp.legend.recurrences import Algebra
from cpsolve.derive.dp.legend.vocabulary import FORCED, ODD, RULED_OUT, TAKEN, Flag, few, is_sum
from cpsolve.derive.dp.legend.walkthrough import Walkthrough
from cpsolve.derive.dp.slots import Open, Slot
from cpsolve.derive.dp.transitions import Move, Step, Transition

_MOST_CHOICES, _FEW_CHOICES = 6, 3  # of the typical step, that are written out
_VERBS = {ODD: "flips the parity of {}", RULED_OUT: "rules out {}", FORCED: "forces {} to 1"}


class Work(NamedTuple):
    """The size of each table, and the moves into them all."""

    states: Sequence[int]
    moves: int


def editorial(outline: Outline, walk: Walkthrough, work: Work) -> Editorial:
    """A plan's editorial. A passage that cuts a list short also holds itself in full."""
    brief, whole = (_Writer(outline, walk, work, cuts).editorial() for cuts in (True, False))
    passages = [
        own if own == in_full else own._replace(in_full=in_full)
        for own, in_full in zip(brief.passages, whole.passages, strict=True)
    ]
    return brief._replace(passages=passages)


class _Writer:
    """Writes the editorial of one plan. If it `cuts`, long lists lose their middle."""

    def __init__(self, outline: Outline, walk: Walkthrough, work: Work, cuts: bool) -> None:
        self.outline, self.walk, self.work, self.cuts = outline, walk, work, cuts
        self.words, self.plan, self.normal = outline.words, outline.plan, outline.plan.normal
        self.algebra = Algebra.of(walk.question, self.normal.data, walk.gains.base)

    def editorial(self) -> Editorial:
        """All its passages."""
        pattern, steps = self.outline.pattern, self.plan.steps
        if self.normal.impossible or not steps:
            left = "no solution" if self.normal.impossible else "only one solution"
            words = f"there are none: taking each constraint as far as it goes leaves {left}"
            return Editorial("", [Passage("Steps", words)])
        if pattern is Pattern.HELD_KARP:
            body = list(self._of_tour())
        elif pattern is Pattern.TREE:
            body = list(self._of_tree())
        else:
            before, after = self.outline.around_typical
            body = [self._steps(), self._state(before), self._transition(before, after)]
            body.append(recurrences.of_scan(self.algebra, self.outline))
        passages = [*self._beforehand(), *body, *self._afterwards(), self._work()]
        nodes = len(self.plan.tree.keys) if self.plan.tree else 0
        return Editorial(pattern.value, passages, self._tree(), nodes)

    def _few(self, names: Sequence[str], most: int = 8) -> str:
        return few(names, most if self.cuts else len(names))

    def _and(self, names: Sequence[str]) -> str:
        return few(names, 5) if self.cuts and len(names) > 5 else listing(names)

    def _with_choices(self, words: str, choices: list[str], then: Sequence[str] = ()) -> Passage:
        """The transition, with a line for each choice, or for the first few of many."""
        if self.cuts and len(choices) > _MOST_CHOICES:
            rest = f"… and {len(choices) - _FEW_CHOICES:,} more of the same form"
            choices = [*choices[:_FEW_CHOICES], rest]
        return Passage("Transition", words, [*choices, *then])

    def _beforehand(self) -> Iterator[Passage]:
        normal, data = self.normal, self.normal.data
        defined = {variable for variable, _ in normal.definitions}
        reverses = {arc.reverse for circuit in normal.circuits for arc in circuit.arcs}
        settled = [
            f"{name} = {normal.firsts[variable]}"
            for variable, name in enumerate(data.names)
            if name and len(normal.values[variable]) == 1 and variable not in defined | reverses
        ]
        if settled:
            count = plural(len(settled), "variable")
            yield Passage(
                "Beforehand", f"the constraints alone settle {count}: {self._few(settled, 5)}"
            )

    def _afterwards(self) -> Iterator[Passage]:
        if self.walk.question.counts and self.normal.kept is not None:
            yield Passage(
                "Afterwards",
                "this counts assignments, and several may have the same choices. So for the "
                "answer, the states that one series of choices can reach move together",
            )

    def _steps(self) -> Passage:
        steps, words = self.plan.steps, self.words
        order = self._few(self.outline.step_names, 10)
        said = f"{plural(len(steps), 'step')}, in this order: {order}. "
        if words.group_of(steps[self.outline.typical]):
            said += (
                "A step is named after the exactly-one constraint that it completes. It picks "
                "which of that one's undecided variables is 1"
            )
            if self.outline.pattern is not Pattern.SUBSETS:
                said += f", or none if an earlier one is{self._of_stepless()}"
        elif self.outline.pattern is Pattern.PLUGS:
            said += "Each takes one edge or leaves it"
        else:
            said += "Each gives one variable its value"
        if len(self.plan.routes) == 1 and (how := self.plan.routes[0].how) != "as declared":
            said += f". This order keeps the state small, and was found {how}"
        return Passage("Steps", said)

    def _of_stepless(self) -> str:
        """A sentence on the constraints that are like those of the steps, but have no step."""
        if not (stepless := self.outline.stepless):
            return ""
        return (
            f". There is no step for {self._and(stepless)}, since a step may complete two at once. "
            "In code, give each a step like the rest, in its place in that order, and count it in n"
        )

    def _state(self, slots: Sequence[Slot]) -> Passage:
        if not slots:
            return Passage("State", "none is needed: no step bears on a later one")
        flags, others = defaultdict[tuple[str, str], list[tuple[Flag, Slot]]](list), []
        for slot in slots:
            if flag := self.words.flag(slot.holds):
                flags[flag.family if flag.on == TAKEN else "", flag.on].append((flag, slot))
            else:
                others.append(self._of_field(slot))
        lines = [line for own in flags.values() for line in self._of_flags(own)]
        said = "what the steps so far mean for those to come"
        if self.outline.pattern is Pattern.SUBSETS:
            said = "a mask of what the steps so far have used up"
        elif self.outline.pattern is Pattern.PROFILE:
            said = "a mask over the boundary between what is decided and what is not"
        elif self.outline.pattern is Pattern.PLUGS:
            said = "how the paths so far cross the boundary between what is decided and what is not"
        if self.outline.pattern is Pattern.KNAPSACK:
            said = "how much the steps so far have used"
        else:
            said += f", in {self._bits(self.outline.most_bits)}"
        if self.outline.looks_ahead:
            others.append("in code, let bit j be about the step j ahead, and shift after each step")
        return Passage(
            "State", f"{said}. Before step {self.outline.typical + 1} it says:", [*lines, *others]
        )

    def _bits(self, most: int) -> str:
        """The most bits in use. A size counts those that a step passes through as well."""
        spare = f" ({self.plan.width} with room to work in)" if self.plan.width > most else ""
        return f"{plural(most, 'bit')} at most{spare}"

    def _of_flags(self, members: Sequence[tuple[Flag, Slot]]) -> Iterator[str]:
        """Bits of one meaning as a group, and then what that meaning is."""
        (flag, slot), count = members[0], len(members)
        subjects = self._few([own.subject for own, _ in members])
        if flag.on == ODD:
            yield f"for each of {subjects}, the parity of its variables so far"
        elif count == 1:
            yield f"whether {flag.subject} is {flag.on}"
        elif self.outline.pattern is Pattern.PROFILE and isinstance(slot.holds, Open):
            among = f" of `{flag.family}`" if flag.family else ""
            yield f"which of the next {count}{among} are {flag.on}: {subjects}"
        else:
            yield f"which of these {count} are {flag.on}: {subjects}"
        if flag.on in (RULED_OUT, FORCED):
            yield "  (by an earlier choice that shares a constraint with it)"
        elif isinstance(slot.holds, Open) and slot.holds.tracked.value is None:
            source = slot.holds.tracked.source
            if (formula := self.words.formula(source)) not in flag.subject:
                once = f", and is {TAKEN} once one of those is 1" if flag.on == TAKEN else ""
                yield f"  ({self.words.constraint(source)} says {formula}{once})"

    def _of_field(self, slot: Slot) -> str:
        held = slot.holds
        if isinstance(held, Ends):
            nodes = self._few(
                [self.words.node(held.circuit, node) for node in sorted(held.seated.values())]
            )
            return (
                f"for each node with edges both decided and to come ({nodes}): that it is "
                "untouched, or finished, or the end of a path, and then which node is its other end"
            )
        assert isinstance(held, Open)
        said, formula = self.words.meaning(held), self.words.formula(held.tracked.source)
        said += "" if formula in said else f", which says {formula}"
        if is_sum(held.tracked):
            said += "; sums that allow the same choices from here on are kept as one"
        return said

    def _transition(self, before: Sequence[Slot], after: Sequence[Slot]) -> Passage:
        place = self.outline.typical
        step = self.plan.steps[place]
        assert isinstance(step.transition, Transition)
        rows = [
            (self.words.choice(step, index), self._effects(step, index, move, before, after))
            for index, move in enumerate(step.transition.moves)
            if move
        ]
        width = max((len(choice) for choice, _ in rows), default=0)
        choices, lines = [f"{choice + ':':<{width + 1}}  {said}" for choice, said in rows], []
        staying = set(map(identity, after))
        leaving = [self._subject(slot) for slot in before if identity(slot) not in staying]
        if leaving:
            lines.append(
                f"then {self._few(leaving)} {'leaves' if len(leaving) == 1 else 'leave'} the state"
            )
        if self.outline.pattern is Pattern.PLUGS:
            lines += recurrences.plug_rules(self.plan.memory.circuits[0])
        said = f"step {place + 1}, {self.words.step(step)}, is typical"
        if self.outline.pattern is Pattern.PROFILE:
            said += "; near an edge, a step lacks whatever the model has no variable for"
        return self._with_choices(f"{said}. Its choices are:", choices, lines)

    def _effects(
        self, step: Step, index: int, move: Move, before: Sequence[Slot], after: Sequence[Slot]
    ) -> str:
        """What one choice needs of a state, what it does to it, and what it earns."""
        tested, wanted, _, flipped = move
        needs, makes = defaultdict(list), defaultdict(list)
        for slot in before:
            if (flag := self.words.flag(slot.holds)) and slot.read(tested):
                needs[flag.on if slot.read(wanted) else flag.off].append(flag.subject)
        for slot in after:
            if (flag := self.words.flag(slot.holds)) and slot.read(flipped):
                makes[flag.on].append(flag.subject)
        said = [f"needs {self._and(subjects)} {word}" for word, subjects in needs.items()]
        said += (
            _VERBS.get(word, f"makes {{}} {word}").format(self._and(subjects))
            for word, subjects in makes.items()
        )
        said += self._on_fields(step, index, [*before, *after])
        if gain := self.algebra.earning(self.walk.gains.earned[self.outline.typical][index]):
            said.append(gain)
        return "; ".join(said) or "changes nothing"

    def _on_fields(self, step: Step, index: int, slots: Sequence[Slot]) -> Iterator[str]:
        """What a choice does to the constraints that hold more than a flag, and to a frontier."""
        places, normal = dict(step.choices[index]), self.normal
        values = {v: normal.values[v][places.get(at, 0)] for at, v in enumerate(step.variables)}
        for held in {identity(slot): slot.holds for slot in slots}.values():
            if isinstance(held, Ends):
                if any(values.get(arc.variable) == arc.taken for arc in held.circuit.arcs):
                    yield "joins the paths at its two ends"
            elif isinstance(held, Open) and not held.tracked.is_flag:
                name, terms = (
                    self.words.constraint(held.tracked.source),
                    held.tracked.constraint.arguments[0].terms,
                )
                if not is_sum(held.tracked):
                    if not values.keys().isdisjoint(held.tracked.variables):
                        yield f"must leave {name} a way to be met"
                elif amount := sum(a * values.get(variable, 0) for a, variable in terms):
                    yield f"adds {amount} to the sum in {name}, if that can then still be met"

    def _subject(self, slot: Slot) -> str:
        flag = self.words.flag(slot.holds)
        return flag.subject if flag else self.words.meaning(slot.holds)

    def _of_tour(self) -> Iterator[Passage]:
        tour, words = self.normal.tours[0], self.words
        home, nodes = words.node(tour, min(tour.required)), len(tour.nodes)
        said = (
            f"`{words.constraint(tour.source)}` is a circuit through {nodes} nodes. Start it at "
            f"node {home}, and add one arc at each of {nodes} steps"
        )
        if len(self.plan.steps) > nodes:
            said += (
                ". The other variables have no part in it, and get steps of their own afterwards"
            )
        yield Passage("Steps", said)
        yield Passage(
            "State",
            f"the set S of the nodes visited, as a mask of {plural(nodes - 1, 'bit')}, one for "
            f"each node but {home}; and beside it, the node that the tour is at",
        )
        lines = []
        for index, arc in enumerate(tour.arcs):
            is_fixed = len(self.normal.values[arc.variable]) == 1
            how = "always taken" if is_fixed else f"{self.normal.name(arc.variable)} = {arc.taken}"
            gain = self.algebra.earning(self.walk.gains.earned[0][index])
            lines.append(f"{words.arc(tour, arc)}:  {'; '.join(filter(None, [how, gain]))}")
        said = (
            f"from node a, take an arc to a node b that is not in S. The last leads back to {home}"
        )
        if len(tour.required) < nodes:
            said += "; a node that has a loop may be left out, by taking that"
        yield self._with_choices(
            f"{said}. The model has {plural(len(tour.arcs), 'arc')}, and no other may be taken:",
            lines,
        )
        yield recurrences.of_tour(self.algebra, home, len(tour.required) < nodes)

    def _of_tree(self) -> Iterator[Passage]:
        tree, name = self.plan.tree, self.walk.tree_node
        assert tree is not None
        has_tallies = len(tree.keys) > len(self.plan.order)
        yield Passage(
            "Steps",
            f"arrange the {'variables and constraints' if has_tallies else 'variables'} as a tree, "
            "so that two which bear on each other always lie on one way to the root. Then work "
            "from the leaves up",
        )
        below = {node: self._children.get(node, []) for node in self._children or tree.keys}
        node = max(below, key=lambda own: (bool(tree.keys[own]), len(below[own])))
        children = self._few(list(map(name, below[node])), 5) or "no other node"
        yield Passage(
            "State",
            "each node has a table. Its keys are the values of those nodes above it that its "
            f"subtree bears on, in {self._bits(tree.width)}"
            + (". A constraint's value is what the subtree adds to it" if has_tallies else ""),
            [f"{self._keyed(node)}, and takes in those of {children}"],
        )
        said = (
            "take one entry from each child's table, such that they agree on every variable. Give "
            "the node's variable a value that no constraint forbids, and drop it from the keys"
        )
        if has_tallies:
            said += (
                ". What the children have added to one constraint is added up, and at the "
                "constraint's own node only the entries that meet it are kept"
            )
        said += (
            ". The steps below do this a little at a time: they suppose each value of a key, and "
            "join two branches at once"
        )
        yield Passage("Transition", said)
        yield recurrences.of_tree(self.algebra)

    @property
    def _children(self) -> dict[int, list[int]]:
        return self.plan.tree.children if self.plan.tree else {}

    def _keyed(self, node: int) -> str:
        assert self.plan.tree is not None
        keys = list(map(self.walk.tree_node, sorted(self.plan.tree.keys[node])))
        by = f"is keyed by {listing(keys)}" if keys else "has one entry"
        return f"the table of {self.walk.tree_node(node)} {by}"

    def _tree(self) -> Iterator[tuple[int, Part]]:
        tree, first_tally = self.plan.tree, len(self.normal.values)
        pending = [(0, root) for root in tree.roots] if tree else []
        while pending:
            depth, node = pending.pop()
            pending += ((depth + 1, child) for child in self._children.get(node, ()))
            own = (
                self.plan.memory.tracked[node - first_tally].variables
                if node >= first_tally
                else [node]
            )
            name = self.walk.tree_node(node)
            yield depth, Part(name, self._keyed(node), self.words.keys(own), label=name)

    def _work(self) -> Passage:
        states, moves = self.work
        choices = max(len(step.choices) for step in self.plan.steps)
        said = (
            f"{plural(sum(states), 'state')} and {plural(moves, 'move')} on this input, as "
            f"measured. The largest table has {plural(max(states), 'state')}"
        )
        if self.outline.pattern is Pattern.HELD_KARP:
            said += ". With n nodes, that grows as n·2^n states × n moves"
        elif self.outline.pattern is not Pattern.TREE:
            bound = f"{len(states):,} steps × {max(states):,} states × {choices} choices"
            said += f", so the work is within {bound}"
        if self.outline.pattern is Pattern.KNAPSACK:
            said += ". Without that merging of sums, a table has a state for each sum that fits"
        return Passage("Work", said)
