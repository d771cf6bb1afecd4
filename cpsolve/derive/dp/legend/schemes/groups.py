"""The words for steps by which group is next, and for groups that are filled item by item."""

from collections.abc import Iterator

from typing_extensions import override

from cpsolve.core.legend import Field, Passage
from cpsolve.core.text import plural
from cpsolve.derive.dp.legend.schemes.words import FULL, Words
from cpsolve.derive.dp.schemes.groups import Groups, Rides
from cpsolve.derive.dp.schemes.labelling import Labelling
from cpsolve.derive.dp.schemes.labels import Labelled


class OfGroups(Words[Groups]):
    """The submask DP."""

    dealt_with = "in a group"

    @override
    def pattern(self) -> str:
        return "submask DP" if self._by_submasks() else "subset mask, by the lowest item left"

    @override
    def growth(self) -> str:
        if self._by_submasks():
            return "3^n, since each item is in the mask, in the group, or in neither"
        return "2^n states × the groups that hold one item"

    @override
    def passages(self) -> Iterator[Passage]:
        scheme = self.scheme
        steps = "A step takes the lowest item that is in no group yet, and picks its whole group"
        yield Passage("Steps", f"{self._items()}. {steps}")
        number = ", and g, the number of groups so far" if scheme.counts_groups else ""
        yield Passage("State", f"the mask of the items that are in a group{number}")
        yield self._worth()
        g, onward, first = ("[g]", "[g + 1]", "[0]") if scheme.counts_groups else ("", "", "")
        source = f"dp[mask]{g}"
        start, line = self._relaxed(f"dp[mask | S]{onward}", source, "S", scheme.is_bottleneck)
        body = [
            "for each allowed S that holds i:"
            if scheme.reusable
            else "for each allowed S that holds i, and nothing of the mask:"
        ]
        if self._by_submasks():
            body = [
                "rest = the clear bits of the mask, less bit i",
                "for each submask sub of rest, from rest down to 0 by sub = (sub − 1) & rest:",
                "    S = sub | bit(i); skip it unless it is allowed",
            ]
        body.append(f"    {line}")
        if scheme.optional:
            body.append(f"if i may be in no group, carry {source} on to dp[mask | bit(i)]{g}")
        code = [
            f"dp[0]{first} = {start}",
            "for each mask but the full one, in rising order, with i its lowest clear bit:",
            *(f"    {own}" for own in body),
            f"answer = {self._answer()}",
        ]
        yield self.algebra.passage(f"for the items of a mask, {source}", code)

    @override
    def title(self, step: int) -> str:
        if (later := step - self.scheme.items) >= 0:
            return f"the label of group {later}" if later else "finish"
        return f"the group of {self.scheme.names[step]}"

    @override
    def move(self, step: int, choice: int) -> str:
        if step >= self.scheme.items:
            return "finishing" if step == self.scheme.items else f"free label number {choice + 1}"
        return (
            f"{{{self._members(int(self.scheme.masks[choice - 1]))}}}" if choice else "no new group"
        )

    @override
    def beside(self, step: int, key: int, resource: int, value: int) -> Iterator[Field]:
        scheme = self.scheme
        groups = key if step >= scheme.items else key >> scheme.items
        if groups or (scheme.counts_groups and step < scheme.items):
            yield Field("groups", str(groups), plural(groups, "group"), [])

    def _by_submasks(self) -> bool:
        scheme = self.scheme
        return isinstance(scheme.writing, Labelling) or len(scheme.masks) == scheme.full

    def _answer(self) -> str:
        scheme, how = self.scheme, self.algebra.how
        gains = list(scheme.by_number.values())
        is_paid = any(gains) and self.algebra.sense and not scheme.is_bottleneck
        if not scheme.counts_groups:
            return f"{FULL} + {self._amount(gains[0])}" if is_paid else FULL
        entry = f"{FULL}[g]"
        if scheme.labels and how == "sum":
            entry += f" × {scheme.labels}!/({scheme.labels} − g)!, the ways to label the groups"
        elif is_paid:
            entry += f" + in turn {self._few(map(self._amount, gains))}"
        elif scheme.is_bottleneck and len(set(gains)) > 1:
            entry += f"; with a label left over it is no better than {self._amount(gains[0])}"
        return f"the {how}, over g = {self._few(scheme.by_number)}, of {entry}"

    def _worth(self) -> Passage:
        scheme, gain = self.scheme, self.algebra.gain
        if isinstance(scheme.writing, Labelling):
            what = (
                f"whether it is allowed, and {gain}(S)"
                if self.algebra.sense
                else "whether it is allowed"
            )
            lines = list(self._rules(scheme.writing.model))
            return Passage("Groups", f"first work out, for each set S of items, {what}:", lines)
        lines = [
            f"{gain}({{{self._members(int(mask))}}}) = {self._amount(worth)}"
            for mask, worth in zip(scheme.masks[-3:], scheme.worth[-3:], strict=True)
        ]
        return Passage(
            "Groups", f"the model lists the {len(scheme.masks):,} that are allowed, such as:", lines
        )

    def _rules(self, model: Labelled) -> Iterator[str]:
        names, gain = self.scheme.names, self.algebra.gain
        pairs = {f"{names[i]} & {names[j]}": own for (i, j), own in model.together.items()}
        if scored := [f"{pair}: {self._amount(own)}" for pair, own in pairs.items() if own]:
            yield "each two items of S add what the objective gives for their being together:"
            yield f"    {self._few(scored, 6)}"
            yield f"so for any j in S, {gain}(S) = {gain}(S less j) + what j adds with the others"
        if apart := [pair for pair, own in pairs.items() if own is None]:
            yield f"S may not hold both of: {self._few(apart, 6)}"
        if joined := [f"{names[i]} & {names[j]}" for i, j in model.inseparable]:
            yield f"S holds both or neither of: {self._few(joined, 6)}"
        if not (constraints := model.of_label[0].constraints):
            yield from () if apart or joined else ["every set is allowed"]
            return
        if any(self.scheme.by_number.values()) and not self.scheme.is_bottleneck:
            yield f"what the objective gives for each group as such is no part of {gain}(S),"
            yield "but is added in the answer" + ("" if scored else f", so {gain}(S) = 0")
            yield "give the first label to just the items of S. Then these must hold:"
        else:
            yield "give the first label to just the items of S. Then these must hold, and S is"
            yield "worth the best that they let the objective's variables be:"
        yield from self._formulas(constraints)


class OfRides(Words[Rides]):
    """The DP of the lift rides."""

    @override
    def pattern(self) -> str:
        return "subset mask, with (groups, load)"

    @override
    def growth(self) -> str:
        return "n·2^n, since there are 2^n states with n moves each"

    @override
    def passages(self) -> Iterator[Passage]:
        scheme = self.scheme
        yield Passage(
            "Steps",
            f"{self._items()}. The groups are all alike, and have only a capacity, so they are "
            "filled one after another. A step puts any item that is left into the last group, or "
            "if it does not fit there, into a new one",
        )
        yield Passage(
            "State",
            "the mask of the items placed. For each mask only one pair (groups, load of the last) "
            "is kept: the fewest groups, and of those the lightest load",
        )
        weights = self._few(scheme.weights, 24)
        yield Passage(
            "Groups",
            f"the weights are {weights}. The model allows a group just when its load is at most "
            f"{scheme.capacity}, and then that load fits",
        )
        code = [
            "dp[0] = (1, 0)",
            "for each mask in rising order, with (groups, load) = dp[mask], and each i not in it:",
            "    next = (groups, load + weight(i)) if that load fits, else (groups + 1, weight(i))",
            "    dp[mask | bit(i)] = min(dp[mask | bit(i)], next), comparing groups first",
            f"answer = the groups of {FULL}",
        ]
        values = {
            number: self._amount(scheme.base + own) for number, own in scheme.by_number.items()
        }
        if any(str(number) != value for number, value in values.items()):
            code.append(f"for 1 group, 2 and so on, the objective is {self._few(values.values())}")
        if max(values) < scheme.items:
            code.append(f"there is no solution if they are more than {max(values)}")
        yield Passage(
            "Recurrence", "dp[mask] is the least pair (groups, load), or at first (∞, ∞)", code
        )

    @override
    def title(self, step: int) -> str:
        return f"item number {step + 1}" if step < self.scheme.items else "finish"

    @override
    def move(self, step: int, choice: int) -> str:
        return f"adding {self.scheme.names[choice]}" if step < self.scheme.items else "finishing"

    @override
    def beside(self, step: int, key: int, resource: int, value: int) -> Iterator[Field]:
        groups, load = self.scheme.groups_and_load(value)
        yield Field("groups", str(groups), plural(groups, "group"), [])
        yield Field("load", str(load), f"the last has {load}", [])

    @override
    def shown(self, step: int, value: int) -> int:
        if step < self.scheme.items:
            groups, by_number = self.scheme.groups_and_load(value)[0], self.scheme.by_number
            value = by_number.get(groups, min(by_number.values()))
        return super().shown(step, value)
