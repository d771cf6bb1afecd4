"""CP-SAT as it comes, on the model with the structure that it hides."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.derive import legend
from cpsolve.engines.cpsat import Cpsat
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.models.model import Model
from cpsolve.solvers import parameters
from cpsolve.solvers.parameters import Parameters


@dataclass(frozen=True)
class Improved(Cpsat):
    """Adds the findings that usually help, and gives our tuning a worker where it may win."""

    name, summary, use, counts = "improved", "{}, with its hidden structure", "on request", False
    libraries = ("cpsolve.engines.cpsat.searching", "cpsolve.derive.structure")

    parameters: Parameters = field(default_factory=lambda: parameters.EXACT)
    is_watched: bool = True

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The strengthened model. Its answers are of the model that was given."""
        from cpsolve.derive import structure
        from cpsolve.engines.cpsat.searching import report
        from cpsolve.solvers.rewriting import for_cpsat, require_no_blind_spot

        require_no_blind_spot(model.data, listing=False)
        form = structure.NormalForm(model.data)
        found = structure.findings(form, only_helpful=True)
        stronger = structure.strengthened(model, found)
        try:
            rewritten = for_cpsat(stronger)
        except ReachError:  # a finding's numbers may pass 64 bits where the model's do not
            found, stronger, rewritten = [], model, for_cpsat(model)
        wanted = {**self.parameters, **model.parameters}
        if any(finding.needs_full_lp for finding in found):
            wanted = {**parameters.with_full_lp(workers=1), **wanted}
        elif form.is_packing_or_covering:
            wanted = {**parameters.with_full_lp(workers=3), **wanted}

        def own(answer: Answer) -> Answer:
            values = answer.solution and answer.solution[: len(model.data.domains)]
            return answer._replace(solution=values)

        def solve(seconds: float | None) -> Answer:
            tell = (lambda so_far: report(model, own(so_far))) if model.is_bare else None
            return own(rewritten.solve(seconds, wanted, self.is_watched, tell))

        describe = partial(legend.of_answer, model, question)
        return Reformulation(model.size, solve, describe, stronger=stronger)

    def with_parameters(self, text: str) -> Self:
        """The engine with these of CP-SAT's, on top of OR-Tools' own."""
        given = parameters.parsed(f"default,{text}")
        return replace(self, parameters={**parameters.EXACT, **given})
