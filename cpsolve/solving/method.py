"""A method as plain data: an engine with its options, and the model that it is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

from cpsolve.core.question import Question
from cpsolve.core.reach import SkipReason, never_skipped
from cpsolve.core.types import Certificate, Instance
from cpsolve.engines.engine import Engine, Kind, Work
from cpsolve.models.model import MakeModel, Model
from cpsolve.solvers.parameters import Parameters

FILE = "{}"  # in a solver's command, where the model's file goes


class Evidence(Enum):
    """What a method's answer rests on, beyond a solution that the rules have scored."""

    CERTIFICATE = "checked certificate"
    CERTIFICATE_IF_TIGHT = "checked certificate, if its LP is tight"
    MODEL_CERTIFICATE = "checked, about the model"
    MODEL_CERTIFICATE_IF_TIGHT = "about the model, if its LP is tight"
    ENUMERATION = "every candidate, by the rules"
    WORD = "its own word"


class Function(NamedTuple):
    """A function of ours by its name, so that only a worker imports the library that it needs."""

    path: str  # MODULE:NAME
    arguments: tuple[Any, ...] = ()  # that come before the instance

    def load(self) -> Callable[..., Any]:
        """Import it."""
        return partial(resolve_name(self.path), *self.arguments)


class ModelLoader(NamedTuple):
    """Where an instance's model comes from. It can go to another process or machine."""

    name: str
    summary: str
    # Does the imports, and gives the function that builds it. A whole model is built already.
    load: Callable[[], MakeModel] | None = None
    skip_reason: SkipReason = never_skipped
    digest: str = ""  # of the code, if that is a user's
    file: str = ""  # that the code is in, as a user would name it
    # Lets this process unpickle its choices' keys, if those are of classes of the user's own.
    import_key_classes: Callable[[], object] | None = None

    @property
    def by_user(self) -> bool:
        """Whether it is a user's code, which is not trusted and has workers of its own."""
        return bool(self.digest)


class ByHand(NamedTuple):
    """In place of an engine: a function from one problem's instance to a `Reformulation`.

    One that counts is given the question too.
    """

    function: Function
    summary: str
    kind: Kind = "bitmask"
    certifies: bool = False  # each of its answers comes with a certificate about the rules
    quick_cells: int = 0  # boards up to this size take milliseconds, and need no worker
    runs_program: bool = False  # of a user's, which answers for what it says


class Brute(NamedTuple):
    """In place of an engine: every candidate, scored by the rules."""

    most: int = 1 << 20
    summary: str = "every set of choices"
    kind: Kind = "bitmask"


@dataclass(frozen=True, eq=False)
class Method:
    """One named way to an answer."""

    name: str
    engine: Engine | ByHand | Brute
    model: ModelLoader | None = None  # that the engine is given
    own_skip_reason: SkipReason | None = None  # in place of that model's
    proves: bool = True  # whether to look for a certificate about the model
    lift: Callable[[Model, Certificate], Certificate] | None = None  # that, to one about the rules
    # As one default of several:
    turn: float | None = None  # the seconds before the next is tried
    is_brief: bool = False  # its engine stops itself after a little work, and the next is tried
    is_last_resort: bool = False  # it is tried only if CP-SAT has failed

    @classmethod
    def of(cls, engine: Engine, model: ModelLoader, name: str = "", proves: bool = True) -> Self:
        """The method that gives this model to this engine, by default under the engine's name."""
        return cls(name or engine.name, engine, model, proves=proves)

    @property
    def summary(self) -> str:
        """What it does, in a few words."""
        if not isinstance(self.engine, Engine):
            return self.engine.summary
        return self.engine.summary_of(self.model.summary if self.model else "")

    @property
    def kind(self) -> Kind:
        """What it makes of an instance."""
        return self.engine.kind

    @property
    def by_user(self) -> bool:
        """Whether it runs a user's code: their model, or their program."""
        return self.runs_program or bool(self.model and self.model.by_user)

    @property
    def runs_program(self) -> bool:
        """Whether it is a solver with a command line, whose memory is not our worker's."""
        return isinstance(self.engine, ByHand) and self.engine.runs_program

    def skip_reason(self, instance: Instance) -> str | None:
        """Why the instance is out of its reach, if a glance at it tells."""
        reason = self.own_skip_reason or (self.model.skip_reason if self.model else never_skipped)
        missing = self.engine.missing() if isinstance(self.engine, Engine) else None
        return missing or reason(instance)

    def parameters_for(self, question: Question) -> Parameters | None:
        """What its solver is given, or None if it has no solver."""
        return self.engine.parameters_for(question) if isinstance(self.engine, Engine) else None

    def evidence_for(self, question: Question) -> Evidence:
        """What its answer to this question can rest on."""
        if isinstance(self.engine, Brute):
            return Evidence.ENUMERATION
        if isinstance(self.engine, ByHand):
            return Evidence.CERTIFICATE if self.engine.certifies else Evidence.WORD
        if question.counts or not self.proves:
            return Evidence.WORD
        if self.lift:
            return Evidence.CERTIFICATE_IF_TIGHT
        if self.engine.proves:
            return Evidence.MODEL_CERTIFICATE
        return Evidence.MODEL_CERTIFICATE_IF_TIGHT

    def within(self, work: Work) -> Self:
        """The method bounded by work, and with no search for a certificate."""
        if not isinstance(self.engine, Engine):
            return self
        return replace(self, engine=self.engine.within(work), proves=False)
