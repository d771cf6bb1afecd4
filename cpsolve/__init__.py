"""From a CP-SAT model to its bitmask DP, its graph algorithm and a checked proof."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cpsolve.core.version import __version__ as __version__

__all__ = [
    "AuditReport",
    "Check",
    "Comparison",
    "CpsolveError",
    "Explanation",
    "ImproveReport",
    "InputError",
    "ModelError",
    "Result",
    "StressReport",
    "Sweep",
    "WhyReport",
    "audit",
    "bench",
    "check",
    "compare",
    "count",
    "explain",
    "export",
    "generate",
    "graph",
    "improve",
    "load",
    "marginals",
    "model",
    "record_lines",
    "sample",
    "solutions",
    "solve",
    "spectrum",
    "stress",
    "why",
]

if TYPE_CHECKING:
    from cpsolve.api.asking import check, compare, explain, graph, load, model, solve, stress
    from cpsolve.api.counting import count, marginals, sample, solutions, spectrum
    from cpsolve.api.making import bench, export, generate
    from cpsolve.api.reasoning import audit, improve, record_lines, why
    from cpsolve.core.errors import CpsolveError, InputError, ModelError
    from cpsolve.jobs.audit.report import AuditReport
    from cpsolve.jobs.check import Check
    from cpsolve.jobs.compare import Comparison
    from cpsolve.jobs.improve.report import ImproveReport
    from cpsolve.jobs.stress.report import StressReport
    from cpsolve.jobs.why import WhyReport
    from cpsolve.solving.result import Result
    from cpsolve.views.bench.notebook import Sweep
    from cpsolve.views.notebook import Explanation
else:
    # The API loads on first use, so that the command line and the workers start without it. Solving
    # a board does not wait for all that draws a sweep, either.
    _MODULES = {
        **dict.fromkeys(("count", "marginals", "sample", "solutions", "spectrum"), "api.counting"),
        **dict.fromkeys(("Sweep", "bench", "export", "generate"), "api.making"),
        **dict.fromkeys(("AuditReport", "WhyReport", "audit", "why"), "api.reasoning"),
        **dict.fromkeys(("ImproveReport", "improve", "record_lines"), "api.reasoning"),
        **dict.fromkeys(("CpsolveError", "InputError", "ModelError"), "core.errors"),
    }

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'cpsolve' has no attribute {name!r}")
        return getattr(import_module(f"cpsolve.{_MODULES.get(name, 'api.asking')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
