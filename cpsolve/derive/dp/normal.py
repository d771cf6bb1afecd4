"""A model brought into the form that the DP takes, with the same solutions.

Defined variables are substituted, each argument of a constraint that is not linear has one
variable at most, each variable has a short list of values, and circuits are graphs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import parities
from cpsolve.derive.dp.circuits import MOST_VISITED, Arc, Circuit, as_edges, uses_of
from cpsolve.models import evaluate, scheduling
from cpsolve.models.data import BOOLEAN, Constraint, Domain, ModelData, Sum, Table, single, total
from cpsolve.models.linearise import COUNTED

MOST_VALUES = 1024
_MOST_EDGES = 10  # for each node of a circuit that is scanned; with more, its frontier is too wide
_MOST_PAIRED = 30  # intervals or boxes; more could never be in a state together
_MOST_ROUNDS = 20  # of looking for variables that others decide; stopping early only costs time
_WITH_TARGET = {"int_prod", "lin_max", "element", "int_div", "int_mod"}

Sourced = tuple[int, Constraint]  # with the index of the model's constraint that it comes from


class Normal:
    """A model's constraints and each variable's `values`, simplified for the DP.

    `tours` are the `circuits` that go to Held and Karp's DP, and `free` lists the variables that
    are left to choose beside theirs. `impossible` is set if simplifying shows that there is no
    solution.
    """

    def __init__(
        self, data: ModelData, objective: Sum, outputs: Sequence[Sum] | None, exposed: bool = False
    ) -> None:
        """`objective` is maximised. Solutions are told apart by the `outputs`, if given.

        If they are to be `exposed`, then each of `self.outputs` has one variable at most.
        """
        if unknown := evaluate.unchecked(data):
            raise ReachError(unknown)
        self.data, self.objective, self.domains = data, objective, list(data.domains)
        self.definitions: list[tuple[int, Sum]] = []  # of the variables that were substituted
        self.helpers: dict[int, str] = {}  # the variables that are added here, and what for
        self.impossible = False
        self.circuits: list[Circuit] = []
        self.free: list[int] = []
        self._sort_constraints()
        every, self.outputs = outputs is None, list(outputs or ())
        self.circuits = [self._undirected(circuit, every) for circuit in self.circuits]

        visible = {output.terms[0][1] for output in self.outputs if len(output.terms) == 1}
        visible |= {circuit.backwards for circuit in self.circuits if circuit.backwards is not None}
        # A free variable that is no output could make one solution count several times.
        inflated = not every and any(
            variable not in visible and domain[0][0] != domain[-1][1]
            for variable, domain in enumerate(self.domains)
        )
        exposed = exposed or inflated
        self._substitute(kept={v for own in self.outputs if exposed for _, v in own.terms})
        if exposed:
            self._narrow()
            self.outputs = [self._unary(output, -1) for output in self.outputs]
            visible |= {variable for output in self.outputs for _, variable in output.terms}
        for source, constraint in self._take():
            self.constraints += ((source, piece) for piece in self._pieces(source, constraint))
        self.constraints += list(parities.implied(self.constraints, self.domains))
        self.values = self._filtered()
        # The variables that tell solutions apart; None if no two assignments have the same outputs.
        self.kept = visible if inflated and not self._decided_by(visible) else None
        self.tours: list[Circuit] = []
        if self.circuits:
            self._settle_circuits()
        self.firsts = [own[0] for own in self.values]

    def name(self, variable: int) -> str:
        """How a message names a variable, be it the model's own or a helper."""
        return self.helpers.get(variable) or self.data.variable_name(variable)

    def source_name(self, source: int) -> str:
        """How a message names the model's constraint with this index; -1 stands for an output."""
        return self.data.constraint_name(source) if source >= 0 else "a choice"

    def completed(self, chosen: dict[int, int]) -> list[int]:
        """The values of the model's own variables, given those that the DP had to choose."""
        values = self.firsts.copy()
        for variable, value in chosen.items():
            values[variable] = value
        for variable, definition in reversed(self.definitions):
            values[variable] = definition.value(values)
        for circuit in self.circuits:
            if not circuit.directed:
                circuit.orient(values)
        return values[: len(self.data.domains)]

    def number_true(self) -> tuple[int, list[Sourced]] | None:
        """If a constraint says that exactly K of all the variables are true, K and the others."""
        if self.kept is not None or self.circuits:
            return None
        for place, (_, constraint) in enumerate(self.constraints):
            if _is_equation(constraint):
                terms, constant = constraint.arguments[0]
                true = constraint.domain[0][0] - constant
                if 0 <= true <= len(terms) == len(self.free) and all(
                    a == 1 and self.values[v] == (0, 1) for a, v in terms
                ):
                    return true, self.constraints[:place] + self.constraints[place + 1 :]
        return None

    def _sort_constraints(self) -> None:
        """Set apart the circuits, and conflicts in bulk, which are in normal form already."""
        self.constraints: list[Sourced] = []
        self.conflicts: list[Sourced] = []
        for source, constraint in enumerate(self.data.constraints):
            if constraint.kind == "conflicts":
                self.conflicts.append((source, constraint))
            elif constraint.kind == "circuit" and constraint.arcs and not constraint.when:
                self.circuits.append(self._circuit(source, constraint))
            else:
                self.constraints.append((source, constraint))

    def _circuit(self, source: int, constraint: Constraint) -> Circuit:
        arcs = []
        for (tail, head), literal in zip(constraint.arcs, constraint.arguments, strict=True):
            if not literal.terms:
                literal = self._helper(((literal.constant,) * 2,), "a fixed arc")
            arcs.append(Arc(tail, head, literal.terms[0][1], 1 - literal.constant))
        nodes = sorted({node for ends in constraint.arcs for node in ends})
        return Circuit(source, nodes, arcs).within(self.domains)

    def _undirected(self, circuit: Circuit, every: bool) -> Circuit:
        """The circuit without directions, if every tour can be turned round and that helps.

        Directions make many more states. The reverse of each edge is then fixed as not taken, and
        if the outputs tell arcs apart, one more variable says which way the tour runs.
        """
        if len(circuit.nodes) > MOST_VISITED:
            self._require_sparse(circuit)
        others = [own for at, own in enumerate(self.data.constraints) if at != circuit.source]
        sums = [output for output in self.outputs if len(output.terms) > 1]
        if circuit.suits_held_karp and uses_of(others, sums).keys().isdisjoint(circuit.variables):
            return circuit
        edges = as_edges(circuit, uses_of(others, [self.objective, *sums]), self.domains)
        if edges is None:
            return circuit
        reverses = {arc.reverse for arc in edges.arcs if arc.reverse is not None}
        paired = reverses | {arc.variable for arc in edges.arcs if arc.reverse is not None}
        shown = paired & {own.terms[0][1] for own in self.outputs if len(own.terms) == 1}
        if shown and shown != paired:
            return circuit
        for variable in reverses:
            self.domains[variable] = ((0, 0),)
        if shown or every:
            backwards = self._helper(BOOLEAN, "the tour's direction")
            return edges._replace(backwards=backwards.terms[0][1])
        self.outputs = [
            Sum(tuple(term for term in terms if term[1] not in reverses), constant)
            for terms, constant in self.outputs
        ]
        return edges

    def _require_sparse(self, circuit: Circuit) -> None:
        if circuit.edge_count > _MOST_EDGES * len(circuit.nodes):
            raise ReachError(
                f"{len(circuit.nodes):,} nodes in {self.source_name(circuit.source)}; its reach is "
                f"{MOST_VISITED}, or more if each has only a few arcs"
            )

    def _settle_circuits(self) -> None:
        """Drop the arcs that are ruled out, and pick the circuits for Held and Karp's DP."""
        spans = [((own[0], own[-1]),) for own in self.values]
        self.circuits = [circuit.within(spans) for circuit in self.circuits]
        uses = Counter(arc.variable for circuit in self.circuits for arc in circuit.arcs)
        for _, constraint in (*self.constraints, *self.conflicts):
            uses.update(constraint.variables)
        free = set(self.free)
        for place, circuit in enumerate(self.circuits):
            if len({node for arc in circuit.arcs for node in arc[:2]}) < len(circuit.nodes):
                self.impossible = True
            elif tour := self._as_tour(circuit, uses):
                self.circuits[place] = tour
                self.tours.append(tour)
                free -= {v for v in circuit.variables if len(self.values[v]) > 1}
            else:
                free.update(circuit.variables)  # even a fixed arc takes its step
        if self.impossible:
            self.circuits, self.tours = [], []
        self.free = sorted(free)

    def _as_tour(self, circuit: Circuit, uses: Counter[int]) -> Circuit | None:
        """The circuit as `HeldKarp` wants it, unless something else bears on its arcs."""
        fixed = [arc for arc in circuit.arcs if len(self.values[arc.variable]) == 1]
        open_arcs = [arc for arc in circuit.arcs if len(self.values[arc.variable]) > 1]
        forced = {arc.tail for arc in fixed}
        if (
            not (circuit.directed and circuit.suits_held_karp)
            or len(forced) < len(fixed)
            or any(uses[arc.variable] > 1 for arc in open_arcs)
            or (self.kept is not None and any(arc.variable not in self.kept for arc in open_arcs))
        ):
            return None
        for arc in open_arcs:
            self.values[arc.variable] = 1 - arc.taken, arc.taken
        return circuit._replace(arcs=fixed + [arc for arc in open_arcs if arc.tail not in forced])

    def _take(self) -> list[Sourced]:
        """Remove all the constraints and return them, so that they can be put back rewritten."""
        taken, self.constraints = self.constraints, []
        return taken

    def _substitute(self, kept: set[int]) -> None:
        """`z == sum(...)` would put the sum in every state, so z gives way to its definition."""
        wide = {index for index, own in enumerate(self.domains) if own[-1][1] - own[0][0] > 1}
        wide -= kept
        if not wide:
            return
        uses = defaultdict(set)
        for place, (_, constraint) in enumerate(self.constraints):
            for variable in constraint.variables:
                uses[variable].add(place)
                if constraint.kind != "linear":
                    wide.discard(variable)
        for place, (source, constraint) in enumerate(self.constraints):
            if not _is_equation(constraint):
                continue
            terms = constraint.arguments[0].terms
            choices = [(self._size(v), a, v) for a, v in terms if abs(a) == 1 and v in wide]
            if not choices or max(choices)[0] < max(self._size(v) for _, v in terms):
                continue
            _, sign, defined = max(choices)
            definition = _solved(constraint, sign, defined)
            # What is left of the equation keeps z's own domain.
            in_domain = constraint._replace(arguments=[definition], data=self.domains[defined])
            self.constraints[place] = source, in_domain
            for other in uses[defined] - {place}:
                origin, user = self.constraints[other]
                replaced = _replaced(user.arguments[0], defined, definition)
                self.constraints[other] = origin, user._replace(arguments=[replaced])
                for _, variable in definition.terms:
                    uses[variable].add(other)
            self.objective = _replaced(self.objective, defined, definition)
            self.definitions.append((defined, definition))
            self.domains[defined] = ((0, 0),)

    def _narrow(self) -> None:
        """A total that was not substituted may be loosely bounded; its equation knows better."""
        for equation in filter(_is_equation, (own for _, own in self.constraints)):
            for sign, variable in equation.arguments[0].terms:
                if abs(sign) == 1 and self._size(variable) > MOST_VALUES:
                    least, most = _solved(equation, sign, variable).span(self.domains)
                    cut = [
                        (max(low, least), min(high, most)) for low, high in self.domains[variable]
                    ]
                    left = tuple((low, high) for low, high in cut if low <= high)
                    self.impossible |= not left
                    self.domains[variable] = left or ((least, least),)

    def _size(self, variable: int) -> int:
        return sum(high - low + 1 for low, high in self.domains[variable])

    def _pieces(self, source: int, constraint: Constraint) -> Iterator[Constraint]:
        """Constraints in normal form that together say the same; none if it always holds."""
        if constraint.kind == "bool_and":
            for literal in constraint.arguments:
                yield constraint._replace(kind="bool_or", arguments=[literal])
        elif constraint.kind == "linear":
            least, most = constraint.arguments[0].span(self.domains)
            if not any(low <= least and most <= high for low, high in constraint.domain):
                yield constraint
        elif constraint.kind in COUNTED:
            yield constraint
        elif len(pairs := scheduling.pair_by_pair(constraint, _MOST_PAIRED)) > 1:
            for pair in pairs:  # or a state would hold every start at once
                yield from self._pieces(source, pair)
        else:
            constraint = constraint._replace(
                arguments=[self._unary(each, source) for each in constraint.arguments]
            )
            if constraint.kind == "automaton":
                yield from self._chain(source, constraint)
            else:
                yield constraint

    def _chain(self, source: int, automaton: Constraint) -> Iterator[Constraint]:
        """An automaton as tables, with a variable for each state on the way, to suit any order."""
        start, accepting, moves = automaton.automaton
        heads, before, states = dict(moves), Sum((), start), {start}
        # A state that is none of the automaton's, to go to where it has no move.
        stuck = min([start, *heads.values(), *(tail for tail, _ in heads), *accepting]) - 1
        for place, label in enumerate(automaton.arguments):
            labels = {label.value(_only(label, value)) for value in self._listed(label)}
            rows = {
                (state, each, heads.get((state, each), stuck))
                for state in states
                for each in labels
            }
            rows = {row for row in rows if automaton.when or row[2] != stuck}
            states = {after for _, _, after in rows} or {stuck}
            after = self._helper(
                tuple((s, s) for s in sorted(states)), f"state {place + 1} of constraint {source}"
            )
            yield Constraint(
                "table", [before, label, after], Table(frozenset(rows), False), name=_DEFINES
            )
            before = after
        yield Constraint(
            "linear", [before], tuple((s, s) for s in sorted(accepting)), automaton.when
        )

    def _listed(self, unary: Sum) -> tuple[int, ...]:
        """The values of a sum's one variable; a constant has the single placeholder 0."""
        return self._values(unary.terms[0][1]) if unary.terms else (0,)

    def _unary(self, expression: Sum, source: int) -> Sum:
        """The expression with one variable at most: a helper stands in for a longer sum."""
        if len(expression.terms) <= 1:
            return expression
        helper = self._helper(
            (expression.span(self.domains),), f"a sum in {self.source_name(source)}"
        )
        difference = total([expression, helper.times(-1)])
        self.constraints.append((source, Constraint("linear", [difference], ((0, 0),))))
        return helper

    def _helper(self, domain: Domain, purpose: str) -> Sum:
        """Add a variable, which messages will call by its `purpose`."""
        self.helpers[len(self.domains)] = purpose
        self.domains.append(domain)
        return single(len(self.domains) - 1)

    def _values(self, variable: int) -> tuple[int, ...]:
        """Every value in a variable's domain. Raises `ReachError` if there are too many."""
        if (size := self._size(variable)) > MOST_VALUES:
            raise ReachError(
                f"{self.name(variable)} has {size:,} values; its reach is {MOST_VALUES:,}"
            )
        return tuple(
            value for low, high in self.domains[variable] for value in range(low, high + 1)
        )

    def _filtered(self) -> list[tuple[int, ...]]:
        """Each variable's values, thinned by the constraints that have no other free variable.

        Those constraints are dropped. A variable with one value left is fixed, which may leave more
        constraints like them.
        """
        values = [
            (0, 1) if domain == BOOLEAN else self._values(i)
            for i, domain in enumerate(self.domains)
        ]
        fixed = {index: own[0] for index, own in enumerate(values) if len(own) == 1}
        live, waiting = dict(enumerate(self._take())), defaultdict(list)
        # The shortest come first, so that a long one is not rewritten for each link of a chain.
        pending = sorted(
            (len(constraint.variables), place) for place, (_, constraint) in live.items()
        )
        queued, seen = set(live), set[int]()
        while pending:
            length, place = heappop(pending)
            queued.remove(place)
            source, constraint = live.pop(place)
            if fixed and not fixed.keys().isdisjoint(constraint.variables):
                constraint = constraint.given(fixed)
            if not all(literal.terms or literal.constant for literal in constraint.when):
                continue  # an enforcement literal is fixed as false
            if len(variables := constraint.variables) > 1:
                live[place] = source, constraint
                for variable in variables if place not in seen else ():
                    waiting[variable].append((length, place))
                seen.add(place)
            elif not variables:
                self.impossible |= not evaluate.holds(constraint, [])
            else:
                [free] = variables
                left = tuple(v for v in values[free] if evaluate.holds(constraint, {free: v}))
                self.impossible |= not left
                values[free] = left or values[free]
                if len(left) == 1:
                    fixed[free] = left[0]
                    for entry in waiting.pop(free, ()):
                        if entry[1] in live and entry[1] not in queued:
                            queued.add(entry[1])
                            heappush(pending, entry)
        self.constraints = [live[place] for place in sorted(live)]
        # Conflicts are not thinned, so with them even a fixed variable takes its step.
        self.free = [index for index in range(len(values)) if index not in fixed or self.conflicts]
        return values

    def _decided_by(self, kept: set[int]) -> bool:
        """Whether each other variable is plainly a function of these."""
        known = kept | {index for index, own in enumerate(self.values) if len(own) == 1}
        pending = [constraint for _, constraint in self.constraints if not constraint.when]
        for _ in range(_MOST_ROUNDS):
            before = len(known)
            for constraint in pending:
                unknown = [
                    v for part in constraint.arguments for _, v in part.terms if v not in known
                ]
                if len(unknown) == 1 and unknown[0] in _functions(constraint):
                    known.add(unknown[0])
            if len(known) == before:
                break
        return len(known) == len(self.values)


# The name that marks the tables made from an automaton.
_DEFINES = "\0its last argument is a function of the others"


def _functions(constraint: Constraint) -> Iterable[int]:
    """The variables of a constraint that its other variables decide."""
    if constraint.kind in ("exactly_one", "bool_xor") or (
        constraint.kind == "linear" and _is_point(constraint.domain)
    ):
        return constraint.variables
    parts = constraint.arguments[:1] if constraint.kind in _WITH_TARGET else []
    parts = constraint.arguments[-1:] if constraint.name == _DEFINES else parts
    return [variable for part in parts for _, variable in part.terms]


def _is_equation(constraint: Constraint) -> bool:
    return constraint.kind == "linear" and not constraint.when and _is_point(constraint.domain)


def _solved(equation: Constraint, sign: int, variable: int) -> Sum:
    """What an equation makes of a variable whose coefficient in it is `sign`, which is 1 or −1."""
    expression, value = equation.arguments[0], equation.domain[0][0]
    return total([expression.times(-sign, sign * value), single(variable)])


def _is_point(domain: Domain) -> bool:
    return len(domain) == 1 and domain[0][0] == domain[0][1]


def _only(unary: Sum, value: int) -> dict[int, int]:
    """An assignment that gives this value to the sum's one variable, if it has one."""
    return {variable: value for _, variable in unary.terms}


def _replaced(expression: Sum, variable: int, definition: Sum) -> Sum:
    """The expression with the definition in the variable's place."""
    factor = sum(a for a, other in expression.terms if other == variable)
    return total([expression, single(variable).times(-factor), definition.times(factor)])
