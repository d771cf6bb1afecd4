"""The list of commands, and the one place where errors become messages."""

import io
import sys
import traceback
from importlib import import_module

import click

from cpsolve.cli.options import note
from cpsolve.core import activity
from cpsolve.core.errors import CpsolveError, Exit
from cpsolve.core.version import __version__

COMMANDS = (
    "solve",
    "compare",
    "methods",
    "check",
    "stress",
    "why",
    "improve",
    "audit",
    "generate",
    "grade",
    "explain",
    "export",
    "bench",
    "count",
    "sample",
    "new",
)


class _Commands(click.Group):
    """Loads only the command that is asked for, which keeps the start quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"cpsolve.cli.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="cpsolve %(version)s")
def cpsolve() -> None:
    """From a CP-SAT model to its bitmask DP, its graph algorithm and a checked proof.

    PROBLEM is one of those that `cpsolve methods` lists, a rules or problem file, or a whole
    model: a CP-SAT or CPMpy script, or a file in MiniZinc, CNF, WCNF, OPB, LP, MPS or CP-SAT's own
    format. To see the methods at work, run `cpsolve compare`.
    """


def run(arguments: list[str]) -> int:
    """Run the command that these arguments name, and give its exit code, even after an error.

    Click's own `main` would exit with 1, "wrong answer", on a closed pipe or Ctrl-C.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for terminals that cannot show × or ő
    try:
        with activity.announced(note), cpsolve.make_context("cpsolve", arguments) as context:
            code = int(cpsolve.invoke(context))
        sys.stdout.flush()
        return code
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except (KeyboardInterrupt, SystemExit) as interruption:
        for salvaged in getattr(interruption, "__notes__", ()):
            note(salvaged)
        raise
    except BrokenPipeError:
        raise
    except Exception as error:
        message, exit_code = _explained(error)
        note(f"error: {message}")
        return exit_code


def _explained(error: Exception) -> tuple[str, Exit]:
    """The message and the exit code for an error that ends a command."""
    if isinstance(error, CpsolveError):
        return str(error), error.exit_code
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}", Exit.BAD_INPUT
    if isinstance(error, MemoryError):
        return "out of memory", Exit.NO_VERDICT
    return f"this is a fault in cpsolve, not in your input\n{traceback.format_exc()}", Exit.FAULT
