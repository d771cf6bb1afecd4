"""Methods that are the same for every problem."""

from collections.abc import Callable

from cpsolve.core.grid import Board
from cpsolve.core.lazy import Lazy
from cpsolve.core.method import Method

# SCIP works in doubles. On aimed paper boards it was first seen to err when the objective's
# coefficients summed past 10^16 (tests/benchmarks/mip_exactness.py); this is well inside that.
MOST_MIP_OBJECTIVE = 10**12


def on_mip(cpsat_model: Lazy, beyond: Callable[[Board], str | None]) -> Method:
    build = Lazy("cpsolve.engines.mip:on_mip", cpsat_model)
    return Method("mip", "the cpsat model on SCIP", build, beyond, "constraints")
