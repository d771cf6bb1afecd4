"""What `cpsolve count` prints with --spectrum or --marginals."""

from collections.abc import Mapping
from typing import Any

from cpsolve.cli import options
from cpsolve.core.errors import Exit
from cpsolve.core.text import decimal
from cpsolve.core.version import JSON_FORMAT
from cpsolve.jobs import surveys as job
from cpsolve.running.limits import Limits
from cpsolve.solving.posed import Posed
from cpsolve.views import surveys as view
from cpsolve.views import terminal


def print_surveys(cases: list[Posed], limits: Limits, *, of_objective: bool, as_json: bool) -> Exit:
    """Each input's spectrum if it is `of_objective`, or else its marginals."""
    out = terminal.console()
    for case, posed in enumerate(cases, 1):
        head = {"format": JSON_FORMAT, "problem": posed.name, "case": case}
        if case > 1 and not as_json:
            out.print()
        if of_objective:
            spectrum = job.spectrum(posed, limits)
            for note in spectrum.notes:
                options.note(f"note: {note}")
            if as_json:
                options.print_json(head | {"spectrum": _in_decimal(spectrum)})
            else:
                view.print_spectrum(out, spectrum)
        else:
            marginals = job.marginals(posed, limits)
            if as_json:
                by_name = {marginals.names[key]: _in_decimal(own) for key, own in marginals.items()}
                options.print_json(head | {"marginals": by_name})
            else:
                view.print_marginals(out, marginals)
    return Exit.OK


def _in_decimal(ways: Mapping[Any, int]) -> dict[str, str]:
    return {decimal(value): decimal(count) for value, count in ways.items()}
