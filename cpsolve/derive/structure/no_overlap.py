"""Tasks that never overlap, as on one machine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from typing_extensions import override

from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.refutation import refuted
from cpsolve.derive.structure.rows import Row, Rows
from cpsolve.derive.structure.separations import Separations, Sizes, Task, fitted
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint


@dataclass(frozen=True, eq=False)
class NoOverlap(Finding):
    """Of any two tasks that are present, one ends before the other starts."""

    kind = "no_overlap"

    tasks: Sequence[Task]
    reasons: Mapping[tuple[int, int], Sequence[Row]]  # for each two, by their places

    @override
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(self.reasons.values())

    @override
    def holds(self, model: Rows) -> bool:
        for (i, one), (j, other) in combinations(enumerate(self.tasks), 2):
            present = [task.present for task in (one, other) if task.present is not None]
            if not refuted(model, self.reasons[i, j], [one.overlap_with(other)], present):
                return False
        return True

    @override
    def text(self, model: Rows) -> str:
        is_optional = any(task.present is not None for task in self.tasks)
        tasks = "optional tasks" if is_optional else "tasks"
        return self._they_say(f"{len(self.tasks):,} {tasks} never overlap")

    @override
    def add_to(self, builder: Builder) -> None:
        spans = [part for task in self.tasks for part in task.declared_in(builder)]
        builder.add([Constraint("no_overlap", spans)])

    @override
    def code(self, writer: Writer) -> list[str]:
        name = writer.fresh("tasks")
        return [*intervals(writer, name, self.tasks), f"{writer.model}.add_no_overlap({name})"]


def find(separations: Separations) -> Iterator[NoOverlap]:
    """Each clique of either-or pairs, unless its tasks are all of length 1."""
    line = separations.on_a_line
    seeds = [spots for spots in separations.by_choice if max(line[spots].sizes.values()) > 1]
    rivals = cover.neighbours(separations.by_choice)
    # What has a fixed side of all the others, as a makespan has, is no task of theirs.
    machines = [
        [spot for spot in clique if not rivals.get(spot, set()).isdisjoint(clique)]
        for clique in (cover.cliques(seeds, cover.neighbours(line)) if seeds else ())
    ]
    for spots in cover.maximal([own for own in machines if len(own) >= cover.FEWEST]):
        spots.sort(key=lambda spot: spot.point)
        sizes: Sizes = {}
        reasons = {}
        for (i, one), (j, other) in combinations(enumerate(spots), 2):
            separation = line[one, other]
            sizes |= separation.sizes
            reasons[i, j] = separation.rows
        yield NoOverlap(fitted(spots, sizes), reasons)


def intervals(writer: Writer, name: str, tasks: Sequence[Task]) -> list[str]:
    """Code that makes a list of these tasks' intervals."""
    model, (at, length, on) = writer.model, map(writer.inner, ("at", "length", "on"))
    lines, starts = writer.as_variables(writer.fresh("starts"), [task.start for task in tasks])
    lengths = writer.fresh("lengths")
    lines.append(f"{lengths} = {writer.numbers([task.length for task in tasks])}")
    if all(task.present is None for task in tasks):
        made = f'{model}.new_fixed_size_interval_var({at}, {length}, "")'
        loop = f"for {at}, {length} in zip({starts}, {lengths})"
    else:
        flags = writer.fresh("present")
        lines.append(f"{flags} = {writer.literals([task.present for task in tasks])}")
        made = f'{model}.new_optional_fixed_size_interval_var({at}, {length}, {on}, "")'
        loop = f"for {at}, {length}, {on} in zip({starts}, {lengths}, {flags})"
    return [*lines, f"{name} = [{made} {loop}]"]
