"""LP and MPS files as solvers write them, and as the formats allow them to be written."""

import random
from fractions import Fraction
from itertools import product
from operator import mul

import pyscipopt
import pytest
from ortools.linear_solver import pywraplp

from cpsolve.intake import lp, mps
from tests.intake.test_formats import worths
from tests.support import seeds

NAMES = ("x[0,1]", "y#2", "end")


def random_program(rng):
    """Its bounds, its rows as (weights, low, high), its costs, and its constant."""

    def weights():
        return [rng.randint(-8, 8) / 4 for _ in NAMES]

    ends = [sorted(rng.choices(range(-2, 4), k=2)) for _ in NAMES]
    sides = [(None, 2.5), (-1.5, None), (-2, 3), (0, 0)]
    return ends, [(weights(), *rng.choice(sides)) for _ in range(2)], weights(), rng.randint(-2, 2)


def by_or_tools(ends, rows, costs, constant, folder):
    solver = pywraplp.Solver.CreateSolver("SCIP")
    x = [solver.IntVar(*own, name) for own, name in zip(ends, NAMES, strict=True)]
    for weights, low, high in rows:
        row = solver.Constraint(-1e400 if low is None else low, 1e400 if high is None else high)
        list(map(row.SetCoefficient, x, weights))
    solver.Maximize(sum(map(mul, costs, x)) + constant)
    return solver.ExportModelAsLpFormat(False), solver.ExportModelAsMpsFormat(False, False)


def by_scip(ends, rows, costs, constant, folder):
    solver = pyscipopt.Model()
    x = [solver.addVar(name, "I", *own) for own, name in zip(ends, NAMES, strict=True)]
    for weights, low, high in rows:
        solver.addCons(pyscipopt.ExprCons(sum(map(mul, weights, x)), low, high))
    solver.setObjective(sum(map(mul, costs, x)) + constant, "maximize")
    for name in ("m.lp", "m.mps"):
        solver.writeProblem(str(folder / name), verbose=False)
    return (folder / "m.lp").read_text(), (folder / "m.mps").read_text()


@pytest.mark.parametrize("write", [by_or_tools, by_scip])
def test_what_solvers_write_has_the_solutions_of_their_model(write, tmp_path):
    for seed in seeds(200):
        ends, rows, costs, constant = program = random_program(random.Random(seed))
        right = {
            point: sum(map(mul, costs, point)) + constant
            for point in product(*(range(low, high + 1) for low, high in ends))
            if all(
                (low is None or low <= sum(map(mul, weights, point)))
                and (high is None or sum(map(mul, weights, point)) <= high)
                for weights, low, high in rows
            )
        }
        for reader, text in zip((lp, mps), write(*program, tmp_path), strict=True):
            bare = reader.read(text, "m")
            found = {tuple(map(dict(key).get, NAMES)): at for key, at in worths(bare).items()}
            assert (found, bare.model.data.sense) == (right, 1), text


def best(reader, text):
    bare = reader.read(text, "m")
    return (max if bare.model.data.sense > 0 else min)(worths(bare).values(), default=None)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Minimize\n x\nst\n x >= -3\nBounds\n x free\n 0 <= x <= 4\nGeneral\n x\nEnd", 0),
        ("Minimize\n x\nBounds\n -inf <= x <= 4\n -3 <= x\nGeneral\n x\nEnd", -3),
        ("Maximize\n 2 x\nSubject To\n x <= 3\nGeneral\n x\nBinary\n y\nEnd", 6),
        ("Maximize\n 2x+5 one\nst\n x+1<4\nBounds\n one = 1\nGenerals\n x\nEnd", 11),
        ("Maximize\n x\nBounds\n 1 <= x <= 7\nBinaries\n x\nEnd", 1),
        ("Maximize\n x\nSubject To:\n 0.666666666667 * x == 4\nGeneral\n x\nEnd", 6),
        ("Maximize\n x\nSubject To\n st - x >= 0\nBounds\n st <= 3\nGeneral\n x st\nEnd", 3),
        # As HiGHS writes it, and as PuLP does.
        ("max\n obj: +2 x +7\nst\n r: +1 x <= +3\nbounds\nbin\n b\ngen\n x\nsemi\nend\n", 13),
        ("\\* m *\\\nMax\nOBJ: 2 bin + end\nBounds\n end <= 5\nGen\nend\nBin\nbin\nEnd", 7),
    ],
)
def test_the_corners_of_lp(text, right):
    assert best(lp, text) == right


def with_bounds(*lines, head="NAME", cost="-1", rest=""):
    """Minimise the cost of one integer x, which a row keeps within ±5."""
    bounds = "".join(f" {line}\n" for line in lines)
    columns = f" M 'MARKER' 'INTORG'\n x cost {cost}\n x near 1\n M 'MARKER' 'INTEND'\n"
    limits = f"RHS\n rhs near 5\n{rest}RANGES\n near 10\nBOUNDS\n{bounds}"
    return f"{head}\nROWS\n N cost\n L near\nCOLUMNS\n{columns}{limits}ENDATA\n"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (with_bounds(), -1),
        (with_bounds("LO b x 0"), -5),
        (with_bounds("UP b x 1", "LO b x 0"), -1),
        (with_bounds("MI b x", "UP b x -2", cost="1"), -5),
        (with_bounds("FR x", cost="1"), -5),
        (with_bounds("BV b x 1", rest=" rhs cost 2.5\n"), Fraction(-7, 2)),
        (with_bounds("FX x 3"), -3),
        (with_bounds("PL b x", head="OBJSENSE\n MAX\nNAME m", cost="3"), 15),
        # PuLP 3 leaves the costs of a maximisation as they are, and PuLP 4 negates them.
        (with_bounds("UP b x 4", head="*SENSE:Maximize\nNAME", cost="3.000000000000e+00"), 12),
        (with_bounds("UP b x 4", head="*SENSE:Maximize\nNAME", cost="-3.000000000000e0"), 12),
        (with_bounds("UP b x 4", head="*SENSE:Minimize\nNAME", cost="-3.000000000000e0"), -12),
    ],
)
def test_the_corners_of_mps(text, right):
    assert best(mps, text) == right


def test_fixed_mps_may_have_blanks_in_names_and_no_rhs():
    lines = [
        *("NAME", "ROWS", " N  cost", " L  my cap", "COLUMNS"),
        "    my x      cost      -1             my cap    1",
        "    y         my cap    -1",
        *("BOUNDS", " UI bnd       my x      9", " UI bnd       y         2", "ENDATA"),
    ]
    assert best(mps, "\n".join(lines)) == -2
