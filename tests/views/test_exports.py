"""Each format is loaded by a reader that is not ours, and must reach the same optimum."""

import re
import subprocess
from contextlib import suppress
from functools import partial
from xml.etree import ElementTree

import networkx as nx
import pytest
from ortools.linear_solver.python import model_builder
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from cpsolve.core.errors import ReachError
from cpsolve.grid.reading import as_board
from cpsolve.jobs import export as job
from cpsolve.jobs.solve import reference
from cpsolve.problems import bare, find
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run
from cpsolve.views.exports import WRITERS, header
from tests import models
from tests.support import PROBLEMS, cli, every_problem, needs


def converted(text, optimum):
    """The answer, by the file's own word on how its optimum converts."""
    offset = re.search(r"answer = (-?\d+) ([-+]) (?:the|m)", text)
    if offset:
        return int(offset[1]) + int(f"{offset[2]}1") * optimum
    return -optimum if "-(minimum cost)" in text else optimum


def glpsol(path, *flags):
    solution = path.with_suffix(".sol")
    subprocess.run([needs("glpsol"), *flags, path, "-o", solution], check=True, capture_output=True)
    assert "OPTIMAL" in solution.read_text()
    return round(float(re.search(r"Objective:\D*?(-?[\d.]+)", solution.read_text())[1]))


def read_lp(path):
    return glpsol(path, "--lp")


def read_mps(path):
    loaded, solver = model_builder.Model(), model_builder.Solver("scip")
    assert loaded.import_from_mps_file(str(path))
    assert solver.solve(loaded) == model_builder.SolveStatus.OPTIMAL
    return round(solver.objective_value)


def read_minizinc(path):
    command = [needs("minizinc"), "--solver", "gecode", path.rename(path.with_suffix(".mzn"))]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "==========" in printed
    return int(re.findall(r"answer = (-?\d+)", printed)[-1])


def read_wcnf(path):
    with RC2(WCNF(from_file=str(path))) as solver:
        assert solver.compute() is not None
        return solver.cost


def read_cpsat(path):
    loaded, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert loaded.proto.parse_text_format(path.read_text())
    assert solver.solve(loaded) == cp_model.OPTIMAL
    return round(solver.objective_value)


def read_graphml(path):
    graph = nx.read_graphml(path)
    if not graph.is_directed():
        return sum(graph.edges[it].get("weight", 1) for it in nx.max_weight_matching(graph))
    for *_, arc in graph.edges(data=True):
        arc.update({key: int(arc[key]) for key in ["capacity"] if key in arc})
    return nx.maximum_flow_value(graph, graph.graph["source"], graph.graph["sink"])


def read_dimacs(path):
    text = path.read_text()
    return glpsol(path, "--mincost" if "\np min" in text else "--maxflow")


def exported(problem, board, form, method, path):
    served, chosen = job.chosen(problem, WRITERS[form][0], method)
    write = partial(WRITERS[form][1], header(served, board, chosen))
    text, warning = job.export(served, board, chosen, write)
    path.write_text(text)
    return converted(text, globals()[f"read_{form}"](path)), warning


@pytest.mark.parametrize("form", [it for it in WRITERS if it != "dimacs-graph"])
@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_an_outside_reader_reaches_the_answer(problem, form, tmp_path):
    example = problem.inputs.example()
    blank = example[:2, :2].copy()
    blank[:] = problem.inputs.values[0]
    methods = [it for it in problem.methods if it.kind == WRITERS[form][0] and it.name != "mip"]
    assert methods
    for board in (example, example[-1:, :1], blank):
        for method in (it for it in methods if run(problem, it, board, Limits()).final):
            found = exported(problem, board, form, method.name, tmp_path / "model")
            assert found == (reference(problem, board).value, None), (method.name, board)


@pytest.mark.parametrize(("form", "method"), [("graphml", "networkx"), ("graphml", "flow")])
def test_graphs_stay_exact_past_64_bits(form, method, tmp_path):
    paper = find("paper")
    board = as_board(["9" * 24, "1" * 23 + "7"], paper.inputs.format)
    value, warning = exported(paper, board, form, method, tmp_path / "model")
    assert value == int("9" * 24) + int("1" * 23 + "7")
    assert "decimal strings" in warning


@pytest.mark.parametrize("form", ["lp", "mps", "minizinc", "cpsat", "dimacs"])
def test_large_coefficients_are_written_in_full_with_a_warning(form):
    done = cli(
        "export",
        "paper",
        "--method",
        "networkx" if form == "dimacs" else "cpsat-strips",
        "--to",
        form,
        stdin="123456789123456789",
    )
    assert (done.returncode, done.stderr.startswith("warning: "), "Warning: " in done.stdout) == (
        0,
        True,
        True,
    )
    assert ("90000000000000000" if form == "dimacs" else "123456789123456789") in done.stdout


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        (["--to", "lp"], 3, "objective coefficients"),
        (["--to", "lp", "--method", "flow"], 2, "cpsat, cpsat-strips or mip"),
        (["--to", "svg", "--case", "2"], 2, "there is no board 2"),
    ],
)
def test_refusals(options, code, cause):
    done = cli("export", "paper", *options, stdin="9" * 30)
    assert (done.returncode, done.stdout, cause in done.stderr) == (code, "", True)


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "board").write_text("12\n34\n")
    assert (
        cli("export", "paper", "board", "--to", "lp", "-o", "board", cwd=tmp_path).returncode == 2
    )
    assert (tmp_path / "board").read_text() == "12\n34\n"


@every_problem
def test_svg_shows_the_solution(problem):
    picture = reference(problem, problem.inputs.example()).picture()
    drawn = ElementTree.fromstring(cli("export", problem.name, "--example", "--to", "svg").stdout)
    kinds = [element.get("class") for element in drawn.iter()]
    assert kinds.count("piece") == "".join(picture.rows).count("O")
    assert kinds.count("strip") == len(picture.strips)


@pytest.mark.parametrize("form", ["lp", "mps", "minizinc", "wcnf", "cpsat"])
def test_random_models_with_awkward_names_are_exported_exactly(form, tmp_path):
    written = 0
    for seed in range(40 if form == "minizinc" else 120):
        cp = models.random_model(seed, models.LINEAR, integers=form != "wcnf")
        if (best := models.optimum(cp)) is not None:
            with suppress(ReachError):
                found, _ = exported(*bare.problem_of(cp), form, "cpsat", tmp_path / "model")
                assert found == best, seed
                written += 1
    assert written >= 15
