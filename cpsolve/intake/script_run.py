"""Runs a script up to its call of CP-SAT, in a worker that ends with it."""

import errno
import inspect
import io
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ortools.sat.python.cp_model import CpModel, CpSolver

from cpsolve import intake
from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, plural, shorten
from cpsolve.intake import later_calls, objects, script_text
from cpsolve.intake.names import title_of
from cpsolve.intake.recording import Recorder
from cpsolve.intake.script_names import index_finder, names_of
from cpsolve.intake.script_reads import reads_of
from cpsolve.models.bare import Remarks
from cpsolve.running import serve
from cpsolve.running.limits import StoppedError
from cpsolve.running.user_code import Guard, Script
from cpsolve.solvers import parameters

_OTHER_SOLVERS = {
    "ortools.linear_solver.pywraplp": "pywraplp",
    "ortools.linear_solver.python.model_builder": "OR-Tools' model_builder",
    "ortools.math_opt": "MathOpt",
    "ortools.constraint_solver.pywrapcp": "pywrapcp",
    "pulp": "PuLP",
    "pyomo": "Pyomo",
    "gurobipy": "Gurobi",
    "docplex": "CPLEX",
    "mip": "Python-MIP",
    "pyscipopt": "SCIP",
    "highspy": "HiGHS",
    "cvxpy": "CVXPY",
    "z3": "Z3",
    "pysat": "PySAT",
    "minizinc": "MiniZinc",
    "constraint": "python-constraint",
}
_GLANCE_SECONDS = 2.0  # for which a script runs on, to see whether it solves another model
_MOST_LISTED = 10
_LONGEST_LIMIT = 1e9  # seconds
_PROBLEM_NAMES = ("parse", "score", "model", "generate")
_HINTS_FIXED = "it fixes variables to their hints by a solver parameter, which is not applied here"


class _ClosedInput(io.TextIOBase):
    """Standard input. An empty one would make the script fail later, and hide the cause."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError

    readline = read

    @property
    def buffer(self) -> "_ClosedInput":
        return self

    def fileno(self) -> int:
        return 0


def as_text(cp: CpModel) -> tuple[str, Remarks]:
    """The model in a form that can be pickled."""
    return str(cp.proto), objects.remarks_of(cp)


def run(
    script: Script,
    name: str | None,
    call: intake.Call,
    seconds: float,
    pack: Callable[[CpModel], Any],
) -> Any:
    """What `pack` makes of the script's model, or of its global `name`; None for a problem file."""
    running = _Running(script, name, call, seconds, pack)
    serve.enter("build")
    try:
        with serve.watched(seconds), alarm(seconds):
            found = running.to_its_end()
    except Overtime as late:
        running.refuse_another_solver()
        where = running.guard.where(traceback.walk_tb(late.__traceback__))
        raise StoppedError("time", "out of time", where) from None
    return None if found is None else running.packed(running.remarked(objects.as_cp(found)))


class _Running:
    """One script under way. From the call of CP-SAT that is awaited, it never returns."""

    def __init__(
        self,
        script: Script,
        name: str | None,
        call: intake.Call,
        seconds: float,
        pack: Callable[[CpModel], Any],
    ) -> None:
        self.script, self.name, self.call, self.pack = script, name, call, pack
        self.seconds, self.process = seconds, os.getpid()
        self.onlooker: later_calls.Onlooker | None = None  # in the copy that runs on
        self.guard, self.recorder = (
            Guard(script.path, script.shown),
            Recorder(script, call.notes_names or call.notes_uses, call.notes_uses),
        )
        self.module = ModuleType("__main__" if name is None else title_of(script.path))
        self.printed = tempfile.TemporaryFile()  # noqa: SIM115 (it ends with the process)
        # Only one may answer, though several threads or forked processes call CP-SAT at once.
        self.turn, offered = os.pipe()
        os.write(offered, b"1")
        self.calls, self.is_importing = 0, name is not None
        self.imported_before = set(sys.modules)

    def to_its_end(self) -> Any:
        """The model that it leaves, if it ends before that call; None if it is a problem file."""
        self._prepare()
        try:
            with _may_exit():
                self.script.run_in(self.module)
            self.is_importing = False
            found = self._only_global() if self.name is None else self._named(self.name)
        except (Exception, SystemExit) as error:
            if self.onlooker:
                has_ended = isinstance(error, _NoModelError)
                self.onlooker.end(
                    "" if has_ended else f"our copy of it stops at {self.guard.told(error)}"
                )
            if self._is_problem_file():
                return None
            self.refuse_another_solver(error)
            raise InputError(self._explained(error)) from None
        return self.onlooker.end() if self.onlooker else found

    def remarked(self, cp: CpModel) -> CpModel:
        """The model, which from now on knows its lines."""
        remarks = objects.remarks_of(cp)._replace(title=title_of(self.script.path))
        return objects.with_remarks(cp, self.recorder.with_lines(cp, remarks))

    def packed(self, cp: CpModel) -> Any:
        """The model, ready to send."""
        try:
            return self.pack(cp)
        except InputError as error:
            for place, cause in self.recorder.empty_domains:
                raise InputError(f"{self.guard.line(place.path, place.line)}: {cause}") from None
            raise InputError(f"{self.script.shown}: {error}") from None

    def refuse_another_solver(self, error: BaseException | None = None) -> None:
        """Raise `InputError` if the script has made no `CpModel`, and imports another solver."""
        imported = sys.modules.keys() - self.imported_before
        if isinstance(error, ModuleNotFoundError) and error.name:
            imported |= {error.name}
        others = [solver for module, solver in _OTHER_SOLVERS.items() if module in imported]
        if others and not self.recorder.models_made:
            raise InputError(
                f"{self.script.shown} builds its model for {others[0]}, and not for CP-SAT; "
                "have it write an LP, MPS or CNF file, and give that"
            ) from None

    def _prepare(self) -> None:
        self.recorder.start()
        self.imported_before = set(sys.modules)
        solve = CpSolver.solve

        def stopping(solver: CpSolver, model: CpModel, *arguments: Any, **options: Any) -> Any:
            really = partial(solve, solver, model, *arguments, **options)
            if self._is_awaited(model) and not self.onlooker:
                self._hand_over(self._as_called(solver, model))
            if self.onlooker:
                return self.onlooker.solve(self.calls, self._as_called(solver, model), really)
            return really()

        # Every other way to solve goes through `solve`. The second name is gone from OR-Tools.
        for name in ("solve", "SolveWithSolutionCallback"):
            setattr(CpSolver, name, stopping)
        sys.argv = [self.script.shown, *self.call.words]
        sys.stdin = _ClosedInput()
        for stream in (sys.stdout, sys.stderr):  # `argparse` and others say there why they exit
            os.dup2(self.printed.fileno(), stream.fileno())

    def _as_called(self, solver: CpSolver, model: CpModel) -> CpModel:
        """The model, with what the call under way says of it."""
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        callers = (frame.f_locals.get("self") for frame in frames)
        of_cpmpy: Any = next(
            (own for own in callers if getattr(own, "ort_model", 0) is model), None
        )
        if of_cpmpy is not None:
            objects.of_cpmpy_solver(of_cpmpy, of_cpmpy.user_vars)
        seconds = solver.parameters.max_time_in_seconds
        remarks = objects.remarks_of(model)._replace(
            notes=(_HINTS_FIXED,) if solver.parameters.fix_variables_to_their_hinted_value else (),
            time_limit=seconds if 0 < seconds < _LONGEST_LIMIT else None,
            parameters=parameters.steering(str(solver.parameters)),
        )
        if self.call.notes_names:
            users = filter(self.recorder.is_users, frames)
            own, again = solver.parameters, self.call.solve is not None
            names = names_of(model, solver, users, of_cpmpy)._replace(
                workers="num_search_workers" if own.num_search_workers else "num_workers",
                solves_again=again,
                needs_every_solution=again
                or own.enumerate_all_solutions
                or own.fix_variables_to_their_hinted_value,
            )
            remarks = remarks._replace(script_names=names)
        if self.call.notes_uses:
            users = filter(self.recorder.is_users, frames)
            remarks = remarks._replace(reads=reads_of(users, index_finder(model, of_cpmpy)))
        return objects.with_remarks(model, remarks)

    def _last_words(self) -> str:
        """The end of what the script has printed."""
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # it may have closed or replaced either
                stream.flush()
        size = os.fstat(self.printed.fileno()).st_size
        end = os.pread(self.printed.fileno(), 2000, max(size - 2000, 0)).decode(errors="replace")
        return shorten(" ".join(end.strip().splitlines()[-2:]), 300)

    def _is_awaited(self, model: CpModel) -> bool:
        if self.is_importing:  # another model that the file solves as it loads is not the one
            return model is getattr(self.module, self.name or "", None)
        self.calls += 1
        return self.calls == (self.call.solve if isinstance(self.call.solve, int) else 1)

    def _hand_over(self, model: CpModel) -> None:
        """Send a model from here, since the script could catch any exception that unwound it.

        It returns only in a copy of this process, which runs on to show the later calls.
        """
        os.read(self.turn, 1)
        is_chosen = self.is_importing or isinstance(self.call.solve, int)
        if is_chosen or not script_text.may_solve_again(self.script.path):
            serve.end_with(lambda: self.packed(self.remarked(model)))
        onlooker = later_calls.Onlooker(self.guard, self._kept, self.process)
        if not onlooker.is_copy:
            serve.end_with(lambda: self.packed(self._chosen(onlooker, self.remarked(model))))
        self.onlooker = onlooker

    def _kept(self, model: CpModel) -> tuple[str, Remarks] | None:
        """A later call's model, if the choice may fall on it."""
        may_be_chosen = self.call.solve == "last" or self.call.prefers_unsolved
        return as_text(self.remarked(model)) if may_be_chosen else None

    def _chosen(self, onlooker: later_calls.Onlooker, first: CpModel) -> CpModel:
        """The model that is meant, now that the script may have several."""
        if self.call.solve == "last":
            sequel = onlooker.watch(self.seconds, lambda so_far: False)
            if sequel.last and not sequel.unfinished:
                return objects.cp_of_text(*sequel.last.model)
            raise self._must_choose("which call is its last cannot be told", sequel)
        if self.call.prefers_unsolved:
            sequel = onlooker.watch(self.seconds, lambda so_far: so_far.may_have_solution is False)
            if sequel.last and not sequel.may_have_solution:
                cp = objects.cp_of_text(*sequel.last.model)
                which = f"this is call {sequel.last.number}, the first that has no solution"
                return _noted(cp, which) if len(sequel.calls) > 1 else cp
        else:
            sequel = onlooker.watch(_GLANCE_SECONDS, lambda seen: len(seen.calls) > _MOST_LISTED)
        if len(sequel.calls) > 1:
            raise self._must_choose("it solves more than one model", sequel)
        if sequel.unfinished:
            unseen = f"this is its first model, and any later one went unseen: {sequel.unfinished}"
            return _noted(first, f"{unseen}; --solve picks a call")
        return first

    def _must_choose(self, cause: str, sequel: later_calls.Sequel) -> InputError:
        lines = [f"  call {call.number}: {call.line}" for call in sequel.calls[:_MOST_LISTED]]
        if sequel.unfinished or len(sequel.calls) > _MOST_LISTED:
            lines.append(f"  others went unseen: {sequel.unfinished or 'these are the first'}")
        ways = "--solve N" if self.call.solve else "--solve N or --solve last"
        advice = f"pick one with {ways}, or in Python with load(..., solve=)"
        return InputError("\n".join([f"{self.script.shown}: {cause}; {advice}", *lines]))

    def _only_global(self) -> Any:
        if self.calls:
            wanted = f"so there is no call {self.call.solve}"
            raise _NoModelError(f"it calls CP-SAT only {plural(self.calls, 'time')}, {wanted}")
        models, said = self._global_models(), self._last_words()
        name, last = next(iter(models), ""), f"; it last printed {said!r}" if said else ""
        if models and (self.call.solve not in (None, 1) or script_text.solves(self.script.path)):
            raise _NoModelError(
                "it ended before it called CP-SAT, or called it only in a process that it spawned"
                f"{last}. If `{name}` is whole by then, give {self.script.shown}:{name}"
            )
        if len(set(map(id, models.values()))) == 1:
            if not said:
                return models[name]
            taken = f"it ended with no call of CP-SAT, so `{name}` is taken as it was{last}"
            return _noted(objects.as_cp(models[name]), taken)
        if models:
            advice = f"name one, as in {self.script.shown}:{next(iter(models))}"
            raise _NoModelError(
                f"it never calls CP-SAT, and has the models {listing(models)}; {advice}"
            )
        raise _NoModelError(
            "it ends with no call of CP-SAT and no global model; have it solve its model, or name "
            f"a function that returns one, as in {self.script.shown}:{self._likely_function()}"
        )

    def _named(self, name: str) -> Any:
        if not hasattr(self.module, name):
            known = [*self._global_models(), *self._functions()]
            raise _NoModelError(
                f"it has no `{name}`" + (f"; it has {listing(known)}" if known else "")
            )
        found = getattr(self.module, name)
        if callable(found) and not intake.is_object(found):
            if needed := _required_arguments(found):
                raise _NoModelError(f"`{name}` needs {listing(needed)}; name a function of none")
            with _may_exit():
                found = found()
        parts = found if isinstance(found, tuple | list) else [found]
        for part in filter(intake.is_object, parts):
            return part
        raise _NoModelError(f"`{name}` is no model, and neither returns nor solves one")

    def _global_models(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self.module).items() if intake.is_object(value)}

    def _functions(self) -> list[str]:
        return [
            key
            for key, value in vars(self.module).items()
            if inspect.isfunction(value) and value.__module__ == self.module.__name__
        ]

    def _likely_function(self) -> str:
        functions = self._functions()
        fit = (key for key in functions if not _required_arguments(getattr(self.module, key)))
        return next(fit, "NAME")

    def _is_problem_file(self) -> bool:
        """Whether it has so many of a problem file's names that it is meant as one."""
        names = vars(self.module)
        found = [key for key in _PROBLEM_NAMES if callable(names.get(key))]
        if "GOAL" in names:
            found.append("GOAL")
        elif "CpSolver" in self.script.text:
            return False
        return not (self.name or self.call.words or self.call.solve) and len(found) >= 3

    def _explained(self, error: BaseException) -> str:
        """One message with the script's line, and what to do."""
        if isinstance(error, _NoModelError):
            return f"{self.script.shown}: {error}"
        if isinstance(error, MemoryError):
            raise error
        where = self.guard.where(traceback.walk_tb(error.__traceback__))
        if isinstance(error, EOFError):
            advice = "have it read a file, or give it arguments after --"
            return f"{where}: it reads standard input, which is closed; {advice}"
        if isinstance(error, SystemExit):
            said = error.code if isinstance(error.code, str) else self._last_words()
            cause = f": {shorten(said, 300)}" if said else f", with code {error.code}"
            return f"{where}: it exits before it calls CP-SAT{cause}; its arguments go after --"
        return f"{self.guard.told(error)}; {self._advice(error)}"

    def _advice(self, error: BaseException) -> str:
        if isinstance(error, OSError) and error.errno == errno.ENOENT:
            return f"it runs in {Path.cwd()}, so run cpsolve where you would run the script"
        if isinstance(error, ImportError):
            return "install that where cpsolve is installed"
        if isinstance(error, IndexError) and not self.call.words and "argv" in self.script.text:
            return "its arguments go after --"
        return "mend that, so that it runs as far as its call of CP-SAT"


def _noted(cp: CpModel, note: str) -> CpModel:
    remarks = objects.remarks_of(cp)
    return objects.with_remarks(cp, remarks._replace(notes=(*remarks.notes, note)))


class _NoModelError(Exception):
    """The script ran well, but gave no model."""


@contextmanager
def _may_exit() -> Iterator[None]:
    """Let the block end by `sys.exit(0)`, as `absl.app.run` always does."""
    try:
        yield
    except SystemExit as leaving:
        if leaving.code:
            raise


def _required_arguments(function: Callable[..., Any]) -> list[str]:
    return [
        f"`{parameter.name}`"
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
