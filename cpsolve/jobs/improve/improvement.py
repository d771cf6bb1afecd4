"""One model's findings, their race and the report of both. All of this runs in the worker."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from cpsolve.core.errors import ReachError
from cpsolve.core.exact import ratio
from cpsolve.core.text import listing
from cpsolve.derive import structure
from cpsolve.derive.logic.findings import Cited
from cpsolve.derive.structure import minizinc
from cpsolve.derive.structure.code import UnnamedError, Writer
from cpsolve.jobs.improve.race import AS_IT_IS, Contender, Race, Trial
from cpsolve.jobs.improve.report import Found, ImproveReport, Timing
from cpsolve.models.bare import ScriptNames
from cpsolve.models.data import ModelData, Sum
from cpsolve.models.families import family
from cpsolve.models.model import Model, PackedText
from cpsolve.solvers.parameters import FULL_LP, described
from cpsolve.solvers.proto import cp_of
from cpsolve.solvers.rewriting import Rewritten, for_cpsat, require_no_blind_spot

_MOST_LINES = 20
_NO_CODE = "# This is on variables that CPMpy or MiniZinc makes for itself, which have no names."


class Improvement:
    """Findings of one kind are raced together, as a group: a job shop's machines, say."""

    def __init__(self, model: Model, script: ScriptNames, is_wary: bool) -> None:
        self.model, self.script = model, script
        self.parameters = {**model.parameters, **({"cp_model_presolve": False} if is_wary else {})}
        self._built: dict[frozenset[int], Rewritten] = {}

    def steps(self, first: ImproveReport, seconds: float | None) -> Iterator[ImproveReport]:
        """The report as it grows, with a race of so many seconds if any are given."""
        model, groups = self.model, self._groups
        usable = [place for place in range(len(groups)) if self._is_usable(place)]
        usual = frozenset(place for place in usable if groups[place][0].usually_helps)
        needs_lp = any(finding.needs_full_lp for place in usual for finding in groups[place])
        full_lp = {key: own for key, own in FULL_LP.items() if key not in model.parameters}
        chosen = Contender(usual, full_lp if needs_lp else {})
        report = replace(
            first,
            script=self.script,
            own_parameters=model.parameters,
            has_objective=model.data.has_objective,
        )
        if seconds is not None:
            require_no_blind_spot(model.data, listing=False)
            race = Race(self._run, seconds)
            so_far = self._with(report, chosen)
            for contender in race.steps(chosen, usable):
                timings = self._timings(race.trials)
                yield replace(so_far, doing=f"timing it {self._words(contender)}", timings=timings)
            chosen = race.best if race.has_gain else AS_IT_IS
            report = replace(
                report,
                verdict="quicker" if race.has_gain else "no-gain",
                timings=self._timings(race.trials),
                medians=(self._median(race.trials, AS_IT_IS), self._median(race.trials, chosen)),
            )
        packed = PackedText.of(str(cp_of(self._stronger(chosen.groups)).proto))
        yield replace(self._with(report, chosen), doing="", packed=packed)

    @cached_property
    def _form(self) -> structure.NormalForm:
        return structure.NormalForm(self.model.data)

    @cached_property
    def _groups(self) -> list[list[structure.Finding]]:
        """Those that CP-SAT can be given: a finding's numbers may pass 64 bits."""
        by_kind = defaultdict(list)
        for finding in structure.findings(self._form):
            by_kind[finding.kind, finding.keeps, finding.usually_helps].append(finding)
        return [own for own in by_kind.values() if self._fits(own)]

    @cached_property
    def _found(self) -> list[list[Found]]:
        data = self.model.data
        writer = Writer(self.script, data.domains)
        return [
            [
                Found(
                    own.kind,
                    own.keeps,
                    own.text(self._form),
                    _lines(data, own.sources),
                    _code(own, writer),
                )
                for own in group
            ]
            for group in self._groups
        ]

    def _is_usable(self, group: int) -> bool:
        """Whether its code can go into the script, if there is one, and do no harm there."""
        is_unwritten = self.script.place and any(own.code == _NO_CODE for own in self._found[group])
        drops = self._groups[group][0].keeps == "optimum"
        return not (is_unwritten or (drops and self.script.needs_every_solution))

    def _fits(self, findings: Sequence[structure.Finding]) -> bool:
        try:
            return not cp_of(structure.strengthened(self.model, findings)).validate()
        except ReachError:
            return False

    def _stronger(self, groups: frozenset[int]) -> Model:
        findings = (finding for place in sorted(groups) for finding in self._groups[place])
        return structure.strengthened(self.model, findings)

    def _with(self, report: ImproveReport, chosen: Contender) -> ImproveReport:
        found = [
            own._replace(used=place in chosen.groups)
            for place, group in enumerate(self._found)
            for own in group
        ]
        return replace(report, found=found, changes=chosen.parameters)

    def _run(self, contender: Contender, seed: int, seconds: float) -> Trial:
        if contender.groups not in self._built:
            self._built[contender.groups] = for_cpsat(self._stronger(contender.groups))
        parameters = {**self.parameters, **contender.parameters, "random_seed": seed}
        start = time.perf_counter()
        answer = self._built[contender.groups].solve(seconds, parameters, watched=True)
        took, data, value = time.perf_counter() - start, self.model.data, None
        if answer.solution is not None:
            self.model.check(answer.solution[: len(data.domains)], "CP-SAT")
            value = data.sense * (data.objective or Sum()).value(answer.solution)
        bound = None if answer.search.bound is None else data.sense * answer.search.bound
        return Trial(contender, seed, took, answer.is_decided, value, bound)

    def _kinds(self, contender: Contender) -> list[str]:
        return [self._groups[place][0].kind for place in sorted(contender.groups)]

    def _words(self, contender: Contender) -> str:
        parts = self._kinds(contender)
        parts += [described(contender.parameters)] if contender.parameters else []
        return f"with {listing(parts)}" if parts else "as it is"

    def _timings(self, trials: Sequence[Trial]) -> list[Timing]:
        return [self._timing(trial, trials) for trial in trials]

    def _timing(self, trial: Trial, trials: Sequence[Trial]) -> Timing:
        data = self.model.data
        status: Any = "timeout" if trial.value is None else "feasible"
        if trial.is_decided:
            status = "impossible" if trial.value is None else "optimal"
        if any(map(trial.is_refuted_by, trials)):
            status = "wrong"
        value, bound = (
            None
            if own is None or data.objective is None
            else ratio(data.sense * own, data.denominator)
            for own in (trial.value, trial.bound)
        )
        kinds, parameters = self._kinds(trial.contender), trial.contender.parameters
        return Timing(kinds, parameters, trial.seed, status, value, bound, trial.seconds)

    def _median(self, trials: Sequence[Trial], contender: Contender) -> Timing:
        """Of its runs on the seeds that the search did not pick it by, if there are any."""
        first, *later = (trial for trial in trials if trial.contender == contender)
        own = sorted(later or [first], key=lambda trial: (not trial.is_decided, trial.seconds))
        return self._timing(own[len(own) // 2], trials)


def _code(finding: structure.Finding, writer: Writer) -> str:
    try:
        if writer.script.is_minizinc:
            names = {variable: str(path[0]) for variable, path in writer.script.paths.items()}
            return "\n".join(minizinc.code(finding, names, writer.domains))
        return "\n".join(finding.code(writer))
    except UnnamedError:
        return _NO_CODE


def _lines(data: ModelData, sources: Sequence[int]) -> list[tuple[Cited, int]]:
    """These constraints by their line, or if they have none, by the family of their name."""
    groups = defaultdict(list)
    for index in sources:
        constraint = data.constraints[index]
        groups[constraint.origin or family(constraint.name)].append(index)
    return [
        (Cited.of(data, data.constraints[own[0]], own[0]), len(own))
        for own in list(groups.values())[:_MOST_LINES]
    ]
