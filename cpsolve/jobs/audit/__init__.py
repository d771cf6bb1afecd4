"""Is this model the problem? A search for the smallest instance on which it is not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import prod

from cpsolve.contest.generating import Judge
from cpsolve.contest.problem import Problem
from cpsolve.core import activity
from cpsolve.core.errors import ModelError
from cpsolve.core.types import Instance
from cpsolve.jobs.audit import plan
from cpsolve.jobs.audit.budget import SHRINK_WORK, Budget
from cpsolve.jobs.audit.report import AuditReport, Coverage, Examined, Finding
from cpsolve.jobs.audit.trial import examine_within
from cpsolve.jobs.descent import descend
from cpsolve.jobs.generate import seeded
from cpsolve.running.limits import Limits
from cpsolve.solving.method import ModelLoader
from cpsolve.solving.run import require_loadable

Progress = Callable[[int, int | None], None]  # takes the boards done, and their number


def audit(
    problem: Problem,
    source: ModelLoader,
    judge: Judge,
    seed: int = 1,
    seconds: float | None = None,
    progress: Progress = lambda done, total: None,
) -> AuditReport:
    """Hold a model to the rules. Unless `seconds` run out, a seed always gives the same report."""
    seeded(seed)  # refuse a bad seed before anything runs
    seconds = Limits(seconds).seconds
    try:  # the imports, before the clock starts
        require_loadable(source)
    except ModelError as error:
        finding = Finding("model-error", str(error))
        return AuditReport(problem, source.name, finding.verdict, finding.reason, finding)

    auditor = _Auditor(problem, source, judge, seed, Budget(seconds))
    with activity.doing(f"auditing {source.name}"):
        found = auditor.search(progress)
    if found is None:
        return auditor.report(None, None)
    progress(0, None)
    with activity.doing("looking for a smaller input that shows the same"):
        return auditor.report(*auditor.shrunk(*found))


class _Auditor:
    """One audit under way: its budget, and what each board has shown so far."""

    def __init__(
        self, problem: Problem, loader: ModelLoader, judge: Judge, seed: int, budget: Budget
    ) -> None:
        self.problem, self.loader, self.judge, self.seed = problem, loader, judge, seed
        self.generator, self.budget, self.rng = problem.generator, budget, seeded(seed)
        self.coverage, self.notes, self.total = Coverage(), list[str](), 0
        self.met_valid = False
        self._examined: dict[str, Examined] = {}

    def search(self, progress: Progress) -> tuple[Instance, Finding] | None:
        """The first fault. A narrowing does not end the search, since a fault may follow."""
        narrowed, coverage = None, self.coverage
        for done, board in enumerate(self._boards(), 1):
            examined = self.examine(board)
            progress(done, max(self.total, done))
            self.met_valid |= examined.met_valid
            if examined.undecided:
                coverage.undecided += 1
                continue
            if examined.exhaustive:
                coverage.exhaustive += 1
            else:
                coverage.sampled += 1
            extent = self.problem.reader.extent(board)
            coverage.largest = max(coverage.largest or extent, extent, key=prod)
            if examined.finding and examined.finding.is_fault:
                return board, examined.finding
            if examined.finding:
                narrowed = narrowed or (board, examined.finding)
        return narrowed

    def shrunk(self, board: Instance, finding: Finding) -> tuple[Instance, Finding]:
        """A smaller board with such a finding, and the constraints that are to blame for it."""
        if self.examine(board).hung:  # each step would wait as long again
            return board, finding
        self.budget.work = SHRINK_WORK

        def fails(boards: Sequence[Instance]) -> bool:
            found = self.examine(boards[0]).finding
            return found is not None and found.is_fault == finding.is_fault

        [board] = descend(self.generator, self.judge, [board], fails, self.budget.allows)
        finding = self.examine(board).finding or finding
        if finding.verdict in ("incomplete", "narrowed"):
            finding = self._examine(board, blame=True).finding or finding
        return board, finding

    def report(self, board: Instance, finding: Finding | None) -> AuditReport:
        """The report of this finding, or of a search that ended with none."""
        self.coverage.cut_short = self.budget.cut_short
        if finding is None and not self.met_valid:
            finding = Finding("inconclusive", self._why_inconclusive())
        return AuditReport(
            self.problem,
            self.loader.name,
            finding.verdict if finding else "passed",
            finding.reason if finding else None,
            finding,
            None if board is None else self.problem.pose(board),
            self.coverage,
            self.notes,
        )

    def examine(self, board: Instance) -> Examined:
        """What this board shows. It is examined only the first time."""
        text = self.problem.reader.write([board])
        if text not in self._examined:
            examined = self._examined[text] = self._examine(board, blame=False)
            self.notes += [note for note in examined.notes if note not in self.notes]
        return self._examined[text]

    def _examine(self, board: Instance, blame: bool) -> Examined:
        return examine_within(self.budget, self.problem, self.loader, board, self.seed, blame)

    def _boards(self) -> Iterator[Instance]:
        """The plan's boards, for as long as the budget lasts."""
        generator, judge, rng, budget = self.generator, self.judge, self.rng, self.budget
        tiny, small = list(plan.tiny(generator, judge)), plan.small(generator, judge, rng)
        ladder, larger = plan.ladder(judge), plan.larger(generator, judge, rng)
        self.total = sum(len(boards) for _, boards in tiny) + len(small) + len(ladder) + len(larger)

        for cells, boards in tiny:
            yield from (board for board in boards if budget.allows())
            if budget.allows() and not self.coverage.undecided:
                self.coverage.every_board_to = cells
        yield from (board for board in small if budget.allows())
        took = 0.0
        for below, shape in zip([judge.nearest((4, 4)), *ladder], ladder, strict=False):
            if not budget.allows(4 * took):  # the next is over twice as large, and more follow
                larger = plan.larger(generator, replace(judge, largest=below), rng)
                break
            before = budget.work
            yield plan.dense(generator, rng, shape)
            took = before - budget.work
        families = generator.families()
        for family, shape, density in larger:
            if budget.allows():
                yield generator.make(families[family], rng, shape, density)

    def _why_inconclusive(self) -> str:
        if self.budget.cut_short:
            return "the time limit came before any valid solution was met; give it longer"
        cause = "neither the rules nor the model found a valid solution on any input that was tried"
        if self.problem.menu.oracle is None:
            return f"{cause}; try another --seed, or a larger --max-size"
        return (
            f"{cause}, so the model may allow nothing at all. Write `candidates`, so that the "
            "rules can find solutions of larger inputs without the model, and see that `generate` "
            "makes some inputs that have one"
        )
