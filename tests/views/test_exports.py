"""Each format is loaded by two readers that are not ours, and both must reach the same optimum."""

import re
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from xml.etree import ElementTree

import igraph
import networkx as nx
import pyscipopt
import pytest
from google.protobuf import text_format
from ortools.linear_solver.python import model_builder
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.contest.grid.reading import as_board
from cpsolve.core.errors import ReachError
from cpsolve.intake.objects import bare_of
from cpsolve.jobs import export as job
from cpsolve.jobs.reference import reference
from cpsolve.running.limits import Limits
from cpsolve.solving.run import run
from cpsolve.solving.whole import pose
from cpsolve.views.exports import WRITERS, header
from tests import models
from tests.support import PROBLEMS, cli, every_problem, needs, seeds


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


def output_of(tool, *arguments):
    done = subprocess.run([needs(tool), *map(str, arguments)], capture_output=True, text=True)
    return done.stdout + done.stderr


def by_scip(form, path):
    loaded = pyscipopt.Model()
    loaded.hideOutput()
    loaded.readProblem(str(path), form)
    loaded.optimize()
    assert loaded.getStatus() == "optimal"
    return round(loaded.getObjVal())


def lp_by_glpk(path):
    return glpsol(path, "--lp")


def mps_by_ortools(path):
    loaded, solver = model_builder.Model(), model_builder.Solver("scip")
    assert loaded.import_from_mps_file(str(path))
    assert solver.solve(loaded) == model_builder.SolveStatus.OPTIMAL
    return round(solver.objective_value)


def minizinc_by_gecode(path):
    source = shutil.copy(path, path.with_suffix(".mzn"))
    printed = output_of("minizinc", "--solver", "gecode", source)
    assert "==========" in printed
    return int(re.findall(r"answer = (-?\d+)", printed)[-1])


def wcnf_by_pysat(path):
    with RC2(WCNF(from_file=str(path))) as solver:
        assert solver.compute() is not None
        return solver.cost


def wcnf_by_clasp(path):
    printed = output_of("clasp", path)
    assert re.search("^s (OPTIMUM FOUND|SATISFIABLE)", printed, re.MULTILINE)
    return int(["0", *re.findall(r"^o (\d+)", printed, re.MULTILINE)][-1])


def solved_by_cpsat(text):
    loaded, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert loaded.proto.parse_text_format(text)
    assert solver.solve(loaded) == cp_model.OPTIMAL
    return round(solver.objective_value)


def cpsat_by_ortools(path):
    return solved_by_cpsat(path.read_text())


def cpsat_by_protobuf(path):
    return solved_by_cpsat(str(text_format.Parse(path.read_text(), cp_model_pb2.CpModelProto())))


def graph_optimum(graph):
    if not graph.is_directed():
        return sum(int(graph.edges[it].get("weight", 1)) for it in nx.max_weight_matching(graph))
    for *_, arc in graph.edges(data=True):
        arc.update({key: int(arc[key]) for key in ["capacity"] if key in arc})
    return nx.maximum_flow_value(graph, graph.graph["source"], graph.graph["sink"])


def graphml_by_networkx(path):
    return graph_optimum(nx.read_graphml(path))


def graphml_by_igraph(path):
    loaded = igraph.Graph.Read_GraphML(str(path))
    graph = nx.DiGraph() if loaded.is_directed() else nx.Graph()
    graph.graph.update({key: loaded[key] for key in loaded.attributes()})
    graph.add_nodes_from(vertex["id"] for vertex in loaded.vs)
    for edge in loaded.es:  # it fills a missing attribute with NaN or an empty text
        given = {key: it for key, it in edge.attributes().items() if it == it and it != ""}
        graph.add_edge(edge.source_vertex["id"], edge.target_vertex["id"], **given)
    return graph_optimum(graph)


def dimacs_by_glpk(path):
    return glpsol(path, "--mincost" if "\np min" in path.read_text() else "--maxflow")


def dimacs_by_lemon(path):
    printed = output_of("dimacs-solver", "-long", path)
    return int(re.search(r"(?:Max flow value|Min flow cost): (-?\d+)", printed)[1])


READERS = {
    "lp": (lp_by_glpk, partial(by_scip, "lp")),
    "mps": (mps_by_ortools, partial(by_scip, "mps")),
    "minizinc": (minizinc_by_gecode,),  # the language has no second parser
    "wcnf": (wcnf_by_pysat, wcnf_by_clasp),
    "cpsat": (cpsat_by_ortools, cpsat_by_protobuf),
    "graphml": (graphml_by_networkx, graphml_by_igraph),
    "dimacs": (dimacs_by_glpk, dimacs_by_lemon),
}


def whole(cp):
    return SimpleNamespace(pose=pose), bare_of(cp)


def exported(problem, board, form, method, path):
    """The answer on which both of the format's readers agree, and the export's warning."""
    served, chosen = job.chosen(problem.pose(board), WRITERS[form][0], method)
    write = partial(WRITERS[form][1], header(served, chosen))
    text, warning = job.export(served, chosen, write)
    path.write_text(text)
    [optimum] = {read(path) for read in READERS[form]}
    return converted(text, optimum), warning


@pytest.mark.parametrize("name", ["seating", "kings"])
def test_two_readers_take_a_conflict_graph(name, tmp_path):
    board = ["..x.", "....", ".x.."]
    (path := tmp_path / "graph").write_text(cpsolve.export(name, board, "dimacs-graph"))
    graph = nx.from_sparse6_bytes(output_of("nauty-dimacs2g", path).strip().encode())
    assert nx.max_weight_clique(nx.complement(graph), None)[1] == cpsolve.solve(name, board).value
    clique = nx.max_weight_clique(graph, None)[1]
    assert f"size={clique}, " in output_of("cliquer", path)


def test_a_model_that_reduces_to_nothing_is_a_network_all_the_same(tmp_path):
    m = cp_model.CpModel()
    x, y = m.new_bool_var("x"), m.new_bool_var("y")
    m.add(x + y == 2)
    m.maximize(3 * x + y)
    for form in READERS:
        assert exported(*whole(m), form, None, tmp_path / "model") == (4, None), form


@pytest.mark.parametrize("form", [it for it in WRITERS if it != "dimacs-graph"])
@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_an_outside_reader_reaches_the_answer(problem, form, tmp_path):
    example = problem.reader.example()
    blank = example[:2, :2].copy()
    blank[:] = problem.generator.values[0]
    methods = [
        it for it in problem.menu.solving.listed if it.kind == WRITERS[form][0] and it.name != "mip"
    ]
    assert methods
    for board in (example, example[-1:, :1], blank):
        for method in (it for it in methods if run(problem.pose(board), it, Limits()).final):
            found = exported(problem, board, form, method.name, tmp_path / "model")
            assert found == (reference(problem.pose(board)).value, None), (method.name, board)


@pytest.mark.parametrize(("form", "method"), [("graphml", "networkx"), ("graphml", "flow")])
def test_graphs_stay_exact_past_64_bits(form, method, tmp_path):
    paper = find("paper")
    board = as_board(["9" * 24, "1" * 23 + "7"], paper.reader.format)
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
    picture = reference(problem.pose(problem.reader.example())).picture()
    drawn = ElementTree.fromstring(cli("export", problem.name, "--example", "--to", "svg").stdout)
    kinds = [element.get("class") for element in drawn.iter()]
    assert kinds.count("piece") == "".join(picture.rows).count("O")
    assert kinds.count("strip") == len(picture.strips)


@pytest.mark.parametrize("form", ["lp", "mps", "minizinc", "wcnf", "cpsat"])
def test_random_models_with_awkward_names_are_exported_exactly(form, tmp_path):
    written = 0
    for seed in seeds(40 if form == "minizinc" else 120):
        cp = models.random_model(seed, models.LINEAR, integers=form != "wcnf")
        if (best := models.optimum(cp)) is not None:
            with suppress(ReachError):
                found, _ = exported(*whole(cp), form, "cpsat", tmp_path / "model")
                assert found == best, seed
                written += 1
    assert written >= len(seeds(15))
