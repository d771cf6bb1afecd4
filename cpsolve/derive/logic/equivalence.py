"""Is the new model the old one? Each step says what it does, and the last gives the verdict."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from cpsolve.core.exact import Number, ratio
from cpsolve.core.reach import require
from cpsolve.core.text import decimal
from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.conflicts import LostSolutionError
from cpsolve.derive.logic.findings import Asked, Budget, Cited, Difference, Pair, Shared
from cpsolve.derive.logic.inclusion import GLANCE, Side, common, twins_of, unmatched
from cpsolve.derive.logic.relabelling import Relabelling, differ_in_any_order, held_to, keeps_any
from cpsolve.derive.logic.twins import Twins
from cpsolve.derive.logic.why import Inquiry
from cpsolve.models import evaluate
from cpsolve.models.constraints import at_least
from cpsolve.models.data import ModelData, Sum, Values

_MOST_LOST = 6  # solutions, that are each tried for a relabelling which is kept
_MOST_NOVEL = 3  # lines
_KINDEST = ("passed", "narrowed", "inconclusive", "misvalued", "incomplete", "unsound")


def compare(
    old: ModelData,
    new: ModelData,
    pairings: Sequence[Sequence[Pair]],
    budget: Budget,
    is_wary: bool = False,
) -> Iterator[Difference]:
    """The old model plays the rules. The evaluator checks every assignment that is shown.

    The verdict is the kindest that any of the pairings of their decisions gives.
    """
    require(evaluate.unchecked(old) or evaluate.unchecked(new))
    yield Difference("looking for a solution of each", pairs=pairings[0])
    ends, is_sure = [], len(pairings) == 1 and not any(pair.is_guess for pair in pairings[0])
    for pairs in pairings:
        shared = [own for pair in pairs for own in pair.shared]
        comparison = _Comparison(old, new, shared, budget)
        with oracle.inquiring(is_wary) as trust:
            for step in comparison.steps():
                has_verdict = step.verdict != "inconclusive"
                told = step._replace(
                    pairs=pairs, confirmed_by=trust.confirmed_by if has_verdict else None
                )
                if is_sure or step.doing:
                    yield told if is_sure else Difference(step.doing, pairs=pairs)
        ends.append((told, comparison))
        if told.verdict == "passed":
            break
    if not is_sure:
        kindest, comparison = min(ends, key=lambda own: _KINDEST.index(own[0].verdict))
        if kindest.convicts and any(pair.is_guess for pair in kindest.pairs):
            yield Difference("asking if they differ in any pairing", pairs=kindest.pairs)
            if not comparison.stands_in_any_pairing():
                kindest = kindest.as_a_guess()
        yield kindest


class _Comparison:
    def __init__(
        self, old: ModelData, new: ModelData, shared: Sequence[Shared], budget: Budget
    ) -> None:
        self.names, self.budget = [decision.name for decision in shared], budget
        goals = [data.objective or Sum() for data in (old, new)]
        self.valued = any(goal.terms or goal.constant for goal in goals)
        # If the old objective is constant, then any direction is the old one's.
        self.sense = old.sense if goals[0].terms else new.sense
        self.unit = old.denominator * new.denominator
        self.is_turned = bool(goals[0].terms and goals[1].terms) and old.sense != new.sense
        new_sense = new.sense if goals[1].terms else self.sense
        self.old = Side(
            old, [each.old for each in shared], goals[0].times(self.sense * new.denominator)
        )
        self.new = Side(
            new, [each.new for each in shared], goals[1].times(new_sense * old.denominator)
        )
        self.notes: tuple[str, ...] = ()
        self.open: list[str] = []  # why a question could not be settled
        self._twins: dict[bool, Twins] = {}

    def steps(self) -> Iterator[Difference]:
        """What it does next, over and over, and then the verdict."""
        old, new = self.old, self.new
        if _is_plainly_impossible(old) and _is_plainly_impossible(new):
            yield Difference("", reason="neither has a solution; `why` says why not")
            return
        yield Difference("asking if the new model allows what the old forbids")
        if extra := self._unmatched(new, old, valued=False):
            yield from self._forbidden("unsound", "the new model allows this", extra, "old")
            return
        self._align_directions()
        if self.valued and not self.open:
            yield Difference("asking if the new model values a solution too well")
            if flattered := self._unmatched(new, old, valued=True):
                yield self._misvalued("misvalued", new.decided(flattered))
                return
        yield from self._losses()

    def stands_in_any_pairing(self) -> bool:
        """Whether the two are shown to differ however their decisions correspond."""
        old, new = self.old, self.new
        if self.is_turned:  # the constant between their objectives came from this pairing
            old, new = old._replace(worth=Sum()), new._replace(worth=Sum())
        return differ_in_any_order(old, new, self.budget)

    def _losses(self) -> Iterator[Difference]:
        """Does the new model lack anything that the old has, and does that matter?"""
        old, new = self.old, self.new
        yield Difference("asking if the new model forbids what the old allows")
        lost, slighted = self._unmatched(old, new, valued=False), None
        if self.valued and not self.open:
            yield Difference("asking if the new model values a solution too poorly")
            slighted = self._slighted() if lost else self._unmatched(old, new, valued=True)
        if not (lost or slighted):
            yield self._settled(Difference("", "passed", is_valued=self.valued))
            return
        yield Difference("comparing their best solutions")
        try:
            best = self._best()
            is_kept = self._is_rivalled(best)
        except oracle.UndecidedError:
            yield from self._of_unknown_weight(lost, slighted)
            return
        if is_kept:
            kept = "an optimum" if self.valued else "some solutions"
            if slighted:  # which is less often meant, so it is the one to show
                yield self._settled(self._misvalued("narrowed", old.decided(slighted)))
            elif lost:
                reason = f"the new model keeps {kept}, but not this solution"
                lost, is_symmetric = self._unlike_any_kept(lost)
                for step in self._forbidden("narrowed", reason, lost, "new"):
                    yield self._settled(step._replace(cause="symmetry") if is_symmetric else step)
        elif new.best_with(old.decided(best), valued=False) is not None:
            yield self._misvalued("misvalued", old.decided(best))
        else:
            what = (
                "every solution"
                if not self.valued or _is_plainly_impossible(new)
                else "every optimum"
            )
            reason = f"the new model has lost {what}, such as this one"
            if self.valued:
                reason += f", worth {decimal(self._value(old, best))}"
            yield from self._forbidden("incomplete", reason, best, "new")

    def _slighted(self) -> Values | None:
        """A solution of both that the new model values lower, if a brief search finds one.

        Where some are lost, that decides only which solution is shown.
        """
        with suppress(oracle.UndecidedError):
            return unmatched(common(self.old, self.new), self.new, True, Budget(GLANCE, listed=3))
        return None

    def _best(self) -> Values:
        """Of the old model, which is known to have a solution."""
        data, goal = self.old.data, self.old.worth if self.valued else None
        if (
            best := oracle.solution(data.domains, data.constraints, goal, self.budget.work)
        ) is None:
            raise LostSolutionError
        return best

    def _is_rivalled(self, best: Values) -> bool:
        """Whether the new model has a solution that is as good."""
        new, worth = self.new, self.old.worth.value(best)
        same = new.best_with(self.old.decided(best), self.valued)
        if same is not None and new.worth.value(same) >= worth:
            return True
        constraints = [*new.data.constraints, at_least(new.worth, worth)]
        return oracle.solution(new.data.domains, constraints, work=self.budget.work) is not None

    def _of_unknown_weight(
        self, lost: Values | None, slighted: Values | None
    ) -> Iterator[Difference]:
        """A difference that may or may not touch the optimum, which is past reach."""
        unknown = "whether it keeps an optimum could not be settled"
        if slighted:
            found = self._misvalued("narrowed", self.old.decided(slighted))
            yield found._replace(verdict="inconclusive", reason=f"{unknown}, but {found.reason}")
        elif lost:
            reason = f"{unknown}, but the new model has lost this solution"
            for step in self._forbidden("narrowed", reason, lost, "new"):
                yield step._replace(verdict="inconclusive")

    def _unlike_any_kept(self, lost: Values) -> tuple[Values, bool]:
        """A lost solution with no relabelling that is kept; or else this one, and True."""
        relabelling, others, tried = Relabelling(self.old), self.old, lost
        with suppress(oracle.UndecidedError):
            for _ in range(_MOST_LOST):
                images = relabelling.images(tried)
                if len(images) == 1 or not keeps_any(self.new, images):
                    return tried, False
                others = held_to(others, images, inside=False)
                if (another := unmatched(others, self.new, False, self.budget)) is None:
                    break
                tried = another[: len(lost)]
        return lost, True

    def _unmatched(self, source: Side, target: Side, valued: bool) -> Values | None:
        try:
            return unmatched(source, target, valued, self.budget, self._twins_in(target))
        except oracle.UndecidedError as error:
            self.open.append(str(error))
            return None

    def _twins_in(self, side: Side) -> Twins:
        """What this model has in common with the other."""
        is_old = side is self.old
        if is_old not in self._twins:
            self._twins[is_old] = twins_of(self.new if is_old else self.old, side)
        return self._twins[is_old]

    def _settled(self, found: Difference) -> Difference:
        """A verdict in the new model's favour stands only if every question was answered."""
        if self.open:
            reason = f"no difference that matters was found, but there is no proof: {self.open[0]}"
            return Difference(found.doing, reason=reason, notes=self.notes)
        return found._replace(notes=self.notes)

    def _align_directions(self) -> None:
        """A model that minimises where the other maximises may differ from it by a constant."""
        new = self.new.data
        if not self.is_turned or (some := oracle.solution(new.domains, new.constraints)) is None:
            return
        decided = self.new.decided(some)
        ours, theirs = (side.best_with(decided, valued=True) for side in (self.old, self.new))
        if ours is not None and theirs is not None:
            shift = self.old.worth.value(ours) - self.new.worth.value(theirs)
            self.new = self.new._replace(worth=self.new.worth.times(1, shift))
            constant = decimal(ratio(self.sense * shift, self.unit))
            self.notes = (
                "one model maximises and the other minimises, so they agree only if their "
                f"objectives always add up to the same, which on one solution is {constant}",
            )

    def _value(self, side: Side, values: Values) -> Number:
        return ratio((side.data.objective or Sum()).value(values), side.data.denominator)

    def _misvalued(
        self, verdict: Literal["misvalued", "narrowed"], decided: list[int]
    ) -> Difference:
        ours, theirs = (side.best_with(decided, valued=True) or () for side in (self.old, self.new))
        worths = (decimal(self._value(self.new, theirs)), decimal(self._value(self.old, ours)))
        reason = "the new model values this at {}, and the old at {}".format(*worths)
        values = dict(zip(self.names, decided, strict=True))
        places = self._twins_in(self.new).novel
        novel = [self.new.data.constraints[at] for at in places]
        if not 0 < len({own.origin or own.name for own in novel}) <= _MOST_NOVEL:
            return Difference("", verdict, reason, values, notes=self.notes)
        cited = [Cited.of(self.new.data, own, at) for own, at in zip(novel, places, strict=True)]
        return Difference(
            "", verdict, reason, values, "new", cited, notes=self.notes, cause="lines"
        )

    def _forbidden(
        self,
        verdict: Literal["unsound", "incomplete", "narrowed"],
        reason: str,
        values: Values,
        forbidder: Literal["old", "new"],
    ) -> Iterator[Difference]:
        """The verdict at once, and again with the constraints that forbid this solution."""
        side, other = (self.old, self.new) if forbidder == "old" else (self.new, self.old)
        decided = other.decided(values)
        named = dict(zip(self.names, decided, strict=True))
        found = Difference(
            "looking for the constraints that tell them apart",
            verdict,
            reason,
            named,
            forbidder,
            notes=self.notes,
        )
        yield found
        asked = Asked(list(zip(side.decisions, decided, strict=True)))
        inquiry = Inquiry(side.data, asked)
        if (conflict := _outcome(inquiry.conflict())) is None:
            raise LostSolutionError
        bounds, novel = inquiry.bounds(conflict), self._twins_in(side).novel
        cause: Literal["bounds"] | None = (
            "bounds" if bounds and set(novel).isdisjoint(conflict) else None
        )
        yield found._replace(
            doing="", constraints=inquiry.cited(conflict), bounds=bounds, cause=cause
        )


def _is_plainly_impossible(side: Side) -> bool:
    with suppress(oracle.UndecidedError):
        return oracle.solution(side.data.domains, side.data.constraints, work=GLANCE) is None
    return False


def _outcome(steps: Generator[object, None, list[int] | None]) -> list[int] | None:
    """What a generator returns at its end."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            outcome: list[int] | None = end.value
            return outcome
