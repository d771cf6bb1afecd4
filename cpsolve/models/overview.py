"""What a model is about, in a form that any of its solutions can be drawn from."""

from collections.abc import Sequence
from typing import NamedTuple

from cpsolve.models.data import Sum
from cpsolve.models.scheduling import Span


class Task(NamedTuple):
    """A bar of a Gantt chart. Those of one job share a colour."""

    name: str
    span: Span
    job: int


class Machine(NamedTuple):
    """Tasks that never overlap, or that share a capacity."""

    name: str
    tasks: Sequence[Task]


class Box(NamedTuple):
    """A rectangle of a packing."""

    name: str
    x: Span
    y: Span


class Share(NamedTuple):
    """The part of the objective whose variables come from one line, or are of one family."""

    source: str
    part: Sum  # in the units of `ModelData.objective`


class Overview(NamedTuple):
    """A model's structure, whether it was stated or hidden."""

    titles: Sequence[str] = ()  # such as "a job shop: 7 machines, 13 jobs"
    hidden: Sequence[str] = ()  # what it does not state, by its lines
    machines: Sequence[Machine] = ()
    packings: Sequence[Sequence[Box]] = ()
    shares: Sequence[Share] = ()
