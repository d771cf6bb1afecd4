"""One model on one instance, held against the rules. This runs in a worker.

The solver only ever proposes: each solution that it finds is checked against the model and scored
by the rules. Where its "there is none" would accuse the model, it gets a second opinion.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from math import isclose

from cpsolve.core.errors import ProblemFileError, ReachError, RuleError
from cpsolve.core.question import Question
from cpsolve.core.types import Chosen, Instance, Key
from cpsolve.derive.logic.oracle import UndecidedError
from cpsolve.derive.logic.probe import Condition, Probe, at_least
from cpsolve.jobs.audit.budget import SOLVER_TURN, work_of
from cpsolve.jobs.audit.report import Examined, Finding
from cpsolve.models import evaluate, wording
from cpsolve.models.data import Sum, Values
from cpsolve.models.model import Model
from cpsolve.solvers.proto import cp_of
from cpsolve.solving import brute
from cpsolve.solving.attempt import refuse_stray_choices
from cpsolve.solving.rules import ChoiceRules

MOST_COMPARED = 1 << 10  # candidates on a board whose whole sets of solutions are compared
_WALK_STEPS = 150


class _FaultError(Exception):
    """Ends an examination at the first fault, from however deep it is found."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


def examine(
    rules: ChoiceRules,
    question: Question,
    model: Model,
    ours: Model | None,
    board: Instance,
    best: Chosen | None,
    seed: int,
    blame: bool,
) -> Examined:
    """What this board shows of the model, and the work that it took to find out.

    `best` is an optimal solution, and `ours` a model that is known to be right, if there are.
    """
    notes = (*model.notes, *evaluate.doubts(model.data))
    if model.data.objective is None and question.uses_scores:
        notes += (
            "the objective has fractions, so only its best solutions were held to the scores",
        )
    valid, candidates = _all_valid(rules, question, model, board)
    known = (*(valid or ()), best or frozenset())
    keys = [key for chosen in known for key in model.worth_in(chosen)]
    keys += ours.decisions if ours else ()
    examination, finding, undecided = None, None, False
    try:
        refuse_stray_choices(model, SOLVER_TURN)
        probe = Probe(model, keys, SOLVER_TURN)
    except ReachError as error:
        return Examined(None, undecided=True, notes=(*notes, str(error)), work=work_of())
    try:
        examination = _Examination(rules, question, probe, ours, board, blame)
        if valid is None:
            finding = examination.by_probes(best, random.Random(seed))
        else:
            finding = examination.in_full(valid)
    except _FaultError as fault:
        finding = fault.finding
    except UndecidedError:
        undecided = True
    except ReachError as error:
        undecided, notes = True, (*notes, str(error))
    work = work_of(
        parts=sum(model.size.values()),
        searches=probe.searches,
        solver_time=probe.solver_time,
        candidates=candidates,
    )
    met_valid = bool(valid or (examination and examination.met_valid))
    return Examined(finding, valid is not None, undecided, notes, met_valid, work=work)


def _all_valid(
    rules: ChoiceRules, question: Question, model: Model, board: Instance
) -> tuple[dict[Chosen, int] | None, int]:
    """The score of each valid solution, if there are few candidates; and how many were tried."""
    try:
        candidates = list(rules.candidates(board, lambda: list(model.decisions), MOST_COMPARED))
    except ReachError:
        return None, MOST_COMPARED
    found = brute.valid(rules, question, board, candidates)
    return {rules.chosen(solution): int(score) for solution, score in found}, len(candidates)


class _Examination:
    """The checks of one model on one board. Scores and objectives are turned: higher is better."""

    def __init__(
        self,
        rules: ChoiceRules,
        question: Question,
        probe: Probe,
        ours: Model | None,
        board: Instance,
        blame: bool,
    ) -> None:
        self.rules, self.question = rules, question
        self.sign = question.sign
        self.probe, self.model, self.ours = probe, probe.model, ours
        self.board, self.blame = board, blame
        self.met_valid = False
        self.worth: Sum | None = None  # what the model makes of an assignment
        objective, sense = self.model.data.objective, self.model.data.sense
        if objective is None or not self.question.uses_scores:
            return
        # CP-SAT does not record which way a constant is to go.
        is_the_score = sense == self.sign and objective.terms and not self.model.data.rounded
        if is_the_score or not self.model.data.has_objective:
            self.worth = objective.times(self.sign)
        elif (values := probe.find(most=objective.times(sense))) is not None:
            # It counts the other way, as with the seats left empty, or CP-SAT has rounded its
            # constant. So a constant difference is no fault.
            offset = self._judge(values) - sense * objective.value(values)
            self.worth = objective.times(sense, offset)

    def in_full(self, valid: Mapping[Chosen, int]) -> Finding | None:
        """Compare the model's solutions with all the valid ones, whose scores are given."""
        probe, scores = self.probe, {chosen: self.sign * score for chosen, score in valid.items()}
        fewest = probe.weighted(dict.fromkeys(probe.flags, -1))
        if self._try(probe.among(valid, negated=True), most=fewest):
            raise ProblemFileError(
                "`candidates` leaves out a solution that `score` accepts; it must hold all"
            )
        if not valid:
            return None
        if self.worth is None:
            held = set(probe.every())
        else:
            self._try(probe.valued(self.worth, scores, above=True), most=fewest)
            held = set(probe.every(probe.valued(self.worth, scores, above=False)))
        top = max(scores.values())
        optima = [chosen for chosen in valid if scores[chosen] == top]
        self._own_optimum(optima[0])
        lacking = sorted(
            (chosen for chosen in valid if chosen not in held), key=lambda chosen: -scores[chosen]
        )
        return self._shortfall(lacking, optima[0], probe.among(optima))

    def by_probes(self, best: Chosen | None, rng: random.Random) -> Finding | None:
        """Search for a difference from the rules, where the solutions are too many to list."""
        probe = self.probe
        if self.ours:
            with suppress(ReachError):
                self._try(probe.breaking(self.ours))
        if best is not None and self.worth is not None:
            self._try(at_least(self.worth, self._score(best) + 1))
        # Mostly a reward for each choice, since a missing rule most often lets too much through.
        weights = {key: rng.randint(-2, 9) for key in probe.flags}
        with suppress(UndecidedError):  # another objective may be far harder than the model's own
            if (values := probe.find(most=probe.weighted(weights))) is not None:
                self._judge(values)
                self._best_value(self.model.chosen(values))
        if best is None:
            return None
        self._own_optimum(best)
        known = [best, *self._walks(best, rng)]
        if (pieces := self.question.pieces) is not None:
            known = list(
                self._valid(
                    frozenset(rng.sample(sorted(chosen, key=repr), pieces))
                    for chosen in known
                    if len(chosen) >= pieces
                )
            )
        return self._shortfall(known, best, None)

    def _shortfall(
        self, suspects: Iterable[Chosen], best: Chosen, among_optima: Condition | None
    ) -> Finding | None:
        """What follows if the model forbids or undervalues one of these valid solutions."""
        lacking = (
            chosen
            for chosen in suspects
            if not self._holds(chosen) and not self._holds(chosen, careful=True)
        )
        if (lost := next(lacking, None)) is None:
            return None
        value, top = self._best_value(lost, careful=True), self._score(best)
        if self.question.counts and (self._score(lost) == top or not self.question.optimal_only):
            if value is None:
                raise self._forbids(
                    lost, "the model forbids this solution, so its count is too low"
                )
            raise self._misvalues(lost, value, "below")
        conditions = [at_least(self.worth, top)] if self.worth is not None else []
        if self.worth is not None and self._try(*conditions, careful=True):
            return self._narrowed(lost, value)
        optimum = self._an_optimum(best, among_optima)
        if optimum is None:
            worth = f"worth {self.sign * top}"
            raise self._forbids(
                best, f"the model forbids every optimal solution, such as this one, {worth}"
            )
        if self.worth is None:
            return self._narrowed(lost, value)
        raise self._misvalues(optimum, self._best_value(optimum, careful=True) or 0, "below")

    def _an_optimum(self, best: Chosen, among_optima: Condition | None) -> Chosen | None:
        """An optimal solution that the model allows, whatever it makes of it."""
        if self._best_value(best, careful=True) is not None:
            return best
        if among_optima is None and self.ours:
            among_optima = self.probe.optimal_in(self.ours, self.sign * self._score(best))
        if among_optima is None:
            raise UndecidedError("no optimum is known but the one that it forbids")
        values = self.probe.find(among_optima, careful=True)
        return None if values is None else self.model.chosen(values)

    def _own_optimum(self, best: Chosen) -> None:
        """An objective with fractions cannot be searched exactly, but its optimum can be judged."""
        data = self.model.data
        if data.objective or not self.question.uses_scores:
            return
        if (values := self.probe.own_optimum()) is None:
            return
        goal, score = cp_of(self.model).proto.floating_point_objective, self._judge(values)
        value = goal.offset + sum(
            coefficient * values[variable]
            for coefficient, variable in zip(goal.coeffs, goal.vars, strict=True)
        )
        if data.sense == self.sign and not isclose(value, self.sign * score):
            worth = f"{value:g}, but the rules score it {self.sign * score}"
            reason = f"the model values this solution at {worth}"
        elif score < self._score(best) and self._holds(best):
            reason = (
                f"the objective prefers this solution to one of {self.sign * self._score(best)}"
            )
        else:
            return
        raise _FaultError(Finding("misvalued", reason, self.model.chosen(values)))

    def _try(self, *conditions: Condition, most: Sum | None = None, careful: bool = False) -> bool:
        """Whether the model has such an assignment. If so, the rules judge it."""
        values = self.probe.find(*conditions, most=most, careful=careful)
        if values is not None:
            self._judge(values)
        return values is not None

    def _judge(self, values: Values) -> int:
        """The score of an assignment. Raises a fault if it is invalid or overvalued."""
        chosen = self.model.chosen(values)
        try:
            score = self._score(chosen)
        except RuleError as error:
            reason = f"the model allows this, but {error}"
            raise _FaultError(Finding("unsound", reason, chosen)) from None
        self.met_valid = True
        if self.worth is not None and (value := self.worth.value(values)) > score:
            raise self._misvalues(chosen, value, "above")
        return score

    def _best_value(self, chosen: Chosen, careful: bool = False) -> int | None:
        """The most that the model makes of a solution, or None if it forbids it."""
        values = self.probe.find(self.probe.exactly(chosen), most=self.worth, careful=careful)
        if values is None:
            return None
        score = self._judge(values)
        return score if self.worth is None else self.worth.value(values)

    def _holds(self, chosen: Chosen, careful: bool = False) -> bool:
        """Whether the model allows this valid solution, and values it at its score."""
        return self._best_value(chosen, careful) == self._score(chosen)

    def _score(self, chosen: Chosen) -> int:
        return self.sign * self.rules.score(self.board, self.rules.solution(self.board, chosen))

    def _valid(self, candidates: Iterable[Chosen]) -> Iterator[Chosen]:
        for chosen in candidates:
            with suppress(RuleError):
                self._score(chosen)
                yield chosen

    def _walks(self, best: Chosen, rng: random.Random) -> Iterator[Chosen]:
        """Valid solutions that owe nothing to any model: random steps that the rules allow."""
        keys = list(self.probe.flags)
        for here in self._valid([best] if self.model.integers else [best, frozenset()]):
            for key in rng.choices(keys, k=min(_WALK_STEPS, 2 * len(keys))):
                here = next(self._valid([self._changed(here, key, rng)]), here)
            yield here

    def _changed(self, chosen: Chosen, key: Key, rng: random.Random) -> Chosen:
        """With one choice flipped. An integer moves by one, or takes another's value."""
        if not self.model.integers:
            return chosen ^ {key}
        worth = self.model.worth_in(chosen)
        now = worth.get(key, 0)
        others = sorted({now - 1, now + 1, *worth.values()})
        return frozenset((worth | {key: rng.choice(others)}).items())

    def _misvalues(self, chosen: Chosen, value: int, side: str) -> _FaultError:
        worth = f"{self.sign * value}, but the rules score it {self.sign * self._score(chosen)}"
        which = "this solution" if side == "above" else "this optimal solution"
        reason = f"the model values {which} at {worth}"
        if not self.model.data.has_objective:
            reason += "; it has no objective"
        elif side == "below" and not self.question.counts:
            reason += ", and no optimum fares better"
        return _FaultError(Finding("misvalued", reason, chosen))

    def _forbids(self, chosen: Chosen, reason: str) -> _FaultError:
        return _FaultError(self._blamed(Finding("incomplete", reason, chosen)))

    def _narrowed(self, chosen: Chosen, value: int | None) -> Finding:
        if value is None:
            return self._blamed(
                Finding("narrowed", "the model forbids this valid solution", chosen)
            )
        scores = f"{self.sign * value}, below its score of {self.sign * self._score(chosen)}"
        return Finding("narrowed", f"the model values this valid solution at {scores}", chosen)

    def _blamed(self, finding: Finding) -> Finding:
        """The finding, with the constraints that forbid its solution if those are asked for."""
        chosen, data = finding.chosen or frozenset(), self.model.data
        keys = self.model.worth_in(chosen).keys()
        if absent := sorted(keys - self.model.decisions.keys(), key=repr):
            return finding._replace(reason=f"{finding.reason}: it has no choice for {absent[0]!r}")
        if not self.blame:
            return finding
        guilty = [(index, data.constraints[index]) for index in self.probe.guilty(chosen)]
        if not guilty:
            cause = "no constraint does, but the choices themselves or their variables' domains"
            return finding._replace(reason=f"{finding.reason}: {cause}")
        named = [
            (constraint.name or index, wording.constraint(data, constraint))
            for index, constraint in guilty
        ]
        return finding._replace(constraints=named)
