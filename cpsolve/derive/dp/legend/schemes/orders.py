"""The words for steps by who is next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from typing_extensions import override

from cpsolve.core.legend import Field, Passage
from cpsolve.core.types import Integers
from cpsolve.derive.dp.legend.schemes.words import FULL, Words
from cpsolve.derive.dp.schemes.chain import Chain
from cpsolve.derive.dp.schemes.clock import Clock
from cpsolve.derive.dp.schemes.orders import Orders
from cpsolve.derive.dp.schemes.scheme import bits_of
from cpsolve.derive.dp.schemes.tasks import Tasks
from cpsolve.models.data import Constraint


class OfOrders(Words[Orders]):
    """The DP over subsets, with whatever else its state needs."""

    @override
    def pattern(self) -> str:
        beside = ["the last item"] if self.scheme.has_last else []
        beside += ["time as a resource"] if self.scheme.dominates else []
        beside += ["values carried along"] if self._chain else []
        return "subset mask, by who is next" + (f", with {' and '.join(beside)}" if beside else "")

    @override
    def growth(self) -> str:
        scheme, clock = self.scheme, self._clock
        growth = "n²·2^n" if scheme.has_last else "n·2^n"
        if scheme.dominates or self._chain:
            growth += f" × the {'times' if clock else 'carried values'} that a mask has"
        is_thinned = any(scheme.placing.needs) or (clock and clock.has_deadlines)
        return f"{growth}, less the masks that no order reaches" if is_thinned else growth

    @override
    def passages(self) -> Iterator[Passage]:
        scheme, algebra = self.scheme, self.algebra
        yield Passage(
            "Steps",
            f"{self._items()}. A step picks the item j that is next. What the model says of one "
            "item or of two, through any other variables, is in the lists below",
        )
        state, before, after = "the mask of the items placed, whose size is the next place", "", ""
        if scheme.has_last:
            state, before, after = f"{state}; and the last of them", "[last]", "[j]"
        if chain := self._chain:
            handed = self._few(map(self._carried, chain.links[self._middle].handed))
            state += f"; and c, what later places need of earlier ones, such as {handed or 'none'}"
            before, after = f"{before}[c]", f"{after}[the next c]"
        if scheme.dominates:
            state += (
                "; and the time. An earlier time is never worse, so of the pairs (time, value) of "
                "one key, sort by time and keep only those with a better value than all before"
            )
            before, after = f"{before}[time]", f"{after}[the next time]"
        yield Passage("State", state)
        rules = [*self._conditions(), *self._timing(), *self._gains()]
        if algebra.sense and not any(own.startswith(self._has) for own in rules):
            rules.append(f"its {algebra.gain} is 0")
        yield Passage("Transition", "to place j:", rules or ["it need only be left"])
        source, is_bottleneck = f"dp[mask]{before}", bool(self._clock and self._clock.is_bottleneck)
        start, line = self._relaxed(f"dp[mask | bit(j)]{after}", source, "j", is_bottleneck)
        code = [
            f"dp[0] = {start}",
            "for each mask in rising order, each of its entries, and each j that may be next:",
            f"    {line}",
            f"answer = the {algebra.how} of the entries of {FULL}"
            if before
            else f"answer = {FULL}",
        ]
        yield algebra.passage(f"for an order of a mask's items, {source}", code)

    @override
    def title(self, step: int) -> str:
        return f"place {step}"

    @override
    def move(self, step: int, choice: int) -> str:
        return self.scheme.names[choice]

    @override
    def beside(self, step: int, key: int, resource: int, value: int) -> Iterator[Field]:
        scheme = self.scheme
        if scheme.has_last:
            name = scheme.names[last := int(scheme.last(np.array(key)))]
            yield Field("last", name, f"last: {name}", self.keys[last], "current")
        if scheme.dominates:
            yield Field("time", str(resource), f"time {resource}", [])
        if chain := self._chain:
            values = chain.passages[step].values[key >> scheme.bits]
            for variable, own in zip(chain.links[step].handed, values, strict=False):
                name = self._carried(variable)
                yield Field(name, str(own), f"{name} = {own}", [])

    @property
    def _clock(self) -> Clock | None:
        own = self.scheme.carried
        return own if isinstance(own, Clock) and own.is_timed else None

    @property
    def _chain(self) -> Chain | None:
        own = self.scheme.carried
        return own if isinstance(own, Chain) and not own.is_empty else None

    @property
    def _has(self) -> str:
        """How a line on a part of an item's cost begins."""
        return f"its {self.algebra.gain} has"

    def _typical(self, things: Sequence[int], some: Sequence[int]) -> Sequence[int]:
        """These few in a short text, and else all."""
        return sorted(set(some)) if self.cuts else things

    @property
    def _middle(self) -> int:
        """A place that is typical."""
        return (self.scheme.items - 1) // 2

    def _conditions(self) -> Iterator[str]:
        placing, names = self.scheme.placing, self.scheme.names
        needs = [(i, j) for j, own in enumerate(placing.needs) for i in bits_of(own)]
        if needs:
            listed = self._few([f"{names[i]} before {names[j]}" for i, j in needs], 6)
            yield f"all that must be before it are in the mask: {listed}"
        if barred := [f"{names[j]} in place {at}" for at, j in np.argwhere(~placing.allowed)]:
            yield f"its place, from 0, is allowed; these are not: {self._few(barred, 4)}"
        pairs = np.argwhere(~placing.may_follow[self._middle])
        if barred := [f"{names[i]} → {names[j]}" for j, i in pairs if i != j]:
            yield f"it may follow the last; these may not: {self._few(barred, 4)}"
        if chain := self._chain:
            yield from self._links(chain)

    def _links(self, chain: Chain) -> Iterator[str]:
        """The last place's constraints are those that accept an order."""
        names = [self._carried(variable) for variable in range(len(chain.plain.names))]
        data = self.data._replace(names=names, domains=chain.plain.domains)
        named = replace(self, model=replace(self.model, data=data))
        places = range(self.scheme.items)
        yield "its place's constraints hold, and give the next c:"
        for place in self._typical(places, [self._middle, places[-1]]):
            if constraints := chain.links[place].gadget.constraints:
                yield f"    for {'the last place' if place == places[-1] else f'place {place}'}:"
                yield from named._formulas(constraints, indent=" " * 8)
        if self.algebra.sense and any(own.gain.any() for own in chain.passages):
            yield f"{self._has} what the objective gives for the variables that those settle"

    def _timing(self) -> Iterator[str]:
        if (clock := self._clock) is None:
            return
        tasks, lengths = clock.tasks, self._few(clock.length, 24)
        if clock.has_resource:
            setup = " + the setup from the last to j" if clock.links_neighbours else ""
            yield f"it starts at max(time{setup}, its release): {self._few(tasks.release, 24)}"
            if (tasks.first_release != tasks.release).any():
                yield f"or if it is the first, at: {self._few(tasks.first_release, 24)}"
            yield f"the next time is that start + its length: {lengths}"
            if setup:
                names, pairs = self.scheme.names, np.argwhere(clock.setup)
                listed = [f"{names[i]} → {names[j]}: {clock.setup[i, j]}" for i, j in pairs]
                yield f"the setups that are not 0: {self._few(listed, 4)}"
        else:
            yield f"it starts at {tasks.release[0]} + the lengths of the mask's items: {lengths}"
        if clock.has_deadlines:
            yield f"it starts by its deadline: {self._few(tasks.deadline, 24)}"
            yield "drop the state if that leaves any other item too late for its own"
        yield from self._by_start(
            tasks, f"{self._has} the", [own.constraints for own in tasks.of_task]
        )
        if tasks.shared is not None and not clock.is_bottleneck:
            name = self.data.variable_name(tasks.shared)
            yield f"{self._has}, if it is the last, the best {name} that its start then allows"
        yield from self._by_start(tasks, f"{self._has}, if it is the last, the", tasks.if_last)
        if tasks.worth and self.algebra.sense:
            terms = (
                f"{self._amount(a)}·{self.data.variable_name(v)}" for v, a in tasks.worth.items()
            )
            yield f"the objective's terms in all that are: {self._few(terms, 6)}"

    def _by_start(
        self, tasks: Tasks, opening: str, rows: Sequence[list[Constraint]]
    ) -> Iterator[str]:
        """Each item's own rows, or those of the one that has most."""
        if any(rows):
            items = range(tasks.count)
            shown = self._typical(items, [max(items, key=lambda item: len(rows[item]))])
            yield f"{opening} best objective that its start allows{', as' if self.cuts else ''} by:"
            yield from self._formulas([row for item in shown for row in rows[item]])

    def _gains(self) -> Iterator[str]:
        placing, names, has = self.scheme.placing, self.scheme.names, self._has
        if not self.algebra.sense:
            return
        if placing.after[1:].any():
            yield f"{has}, for each item i of the mask{self._by_pair(placing.after)}"
        if placing.following[1:].any():
            yield f"{has}, for the last item i{self._by_pair(placing.following)}"
        if placing.gain.any():
            own = [
                f"{names[j]} in place {at}: {self._amount(placing.gain[at, j])}"
                for at, j in np.argwhere(placing.gain)
            ]
            yield f"{has}, by its place from 0: {self._few(own, 4)}"
        times = self._clock.tasks.worth.keys() & self._clock.tasks.task_of if self._clock else ()
        if times:
            yield f"{has} its start, times its weight in the objective"

    def _by_pair(self, gains: Integers) -> str:
        names, is_alike = self.scheme.names, (gains[1:] == gains[1]).all()
        own = [
            f"{names[i]}, {names[j]}{'' if is_alike else f' in place {place}'}: "
            f"{self._amount(gains[place, j, i])}"
            for place in ([1] if is_alike else range(1, len(gains)))
            for j, i in np.argwhere(gains[place])
        ]
        return f", by (i, j): {self._few(own, 4)}"

    def _carried(self, variable: int) -> str:
        assert self._chain is not None
        names, sums = self._chain.plain.names, self._chain.sums
        added = (
            [names[v] for _, v in sums[variable].terms if v not in sums] if variable in sums else []
        )
        return f"the running sum with {added[-1]}" if added else names[variable]
