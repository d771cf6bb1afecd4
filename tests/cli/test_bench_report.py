"""Every statement of a sweep's report is true of what ran."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from distributed import LocalCluster

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.core.errors import Exit
from cpsolve.jobs.bench.crosscheck import cross_checked
from cpsolve.jobs.bench.summary import summarise
from cpsolve.models.answer import Answer
from cpsolve.solving.result import Cost, verify
from cpsolve.views.bench.grid import grid_of
from cpsolve.views.bench.latex import latex
from tests.support import (
    EXAMPLES,
    cli,
    cluster_worker_of,
    gone,
    needs,
    start_cli,
    wait_for,
    without_plots,
)

LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
ONCE = ("--repeats", 1, "--out", "out")
TSP = """import sys
text = sys.stdin.read()
assert int(text.split()[0]) <= 16
sys.path.insert(0, {!r})
from tests.problems.textbook import tsp
print(tsp(text))
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records():
    return [json.loads(line) for line in Path("out/results.jsonl").read_text().splitlines()]


def compiled(table):
    """What pdflatex logs of the table in a plain article."""
    Path("table.tex").write_bytes(table)
    article = r"\documentclass{article}\usepackage{booktabs,longtable}"
    article += r"\begin{document}\input{table}\end{document}"
    command = [needs("pdflatex"), "-halt-on-error", "-interaction=batchmode", "-jobname=a", article]
    for _ in range(2):  # a longtable learns its widths from the run before
        subprocess.run(command, check=True, capture_output=True)
    return Path("a.log").read_text(errors="replace")


def test_a_folder_of_models_is_solved_resumed_and_reported():
    Path("in").mkdir()
    for name in ("pigeons.cnf", "trucks.mps", "roster.py"):
        shutil.copy(EXAMPLES / name, "in")
    Path("in/식 10\x1b[31m.cnf").write_text("p cnf 1 1\n1 0\n")
    Path("in/bad.opb").write_text("1 x1 >= ;\n")
    Path("in/notes.txt").write_text("no model")
    arguments = ("bench", "in", "--method", "bitmask", "--method", "flow", "--jobs", 2, *ONCE)
    done = cli(*arguments)
    assert done.returncode == 0
    assert re.search(r"trucks.mps +[\d.]+ ms +– +[\d.]+ ms +13.7\n", done.stdout)
    assert re.search(r"solved +4 of 4 +3 of 4 +4 of 4\nPAR-2 +[\d.]+ ms +5.0\d s", done.stdout)
    assert "bad.opb was not run: line 1: a constraint ends" in done.stdout
    page = Path("out/report.html").read_text()
    assert page.index("Models solved") < page.index("PAR-2") < page.index("bad.opb was not run")
    assert "\x1b" not in page
    assert all(Path("out", link).exists() for link in re.findall('<a href="(.*?)"', page))
    assert "Overfull" not in compiled(Path("out/summary.tex").read_bytes())
    with Path("out/results.csv").open() as file:
        answers = {row["file"]: row["expected"] for row in csv.DictReader(file) if row["seconds"]}
    assert (answers["roster.py"], answers["pigeons.cnf"]) == ("10.75", "impossible")

    before = records()
    Path("in/bad.opb").write_text("1 x1 >= 1;\n")
    Path("in/roster.py").unlink()
    with without_plots():
        assert "was not run" not in cli(*arguments).stdout
    assert (records()[:-2], {run["file"] for run in records()[-2:]}) == (before, {"bad.opb"})
    assert "different settings: task" in cli("bench", "in", *ONCE, "--count").stderr


@pytest.mark.usefixtures("no_plots")
def test_a_sweep_knows_its_files_however_they_are_named_later():
    for folder, text in (("a", "1 0\n"), ("b", "1 2 0\n")):
        Path(folder).mkdir()
        Path(folder, "x.cnf").write_text(text)
    for paths in (["a/x.cnf", "typo.cnf"], ["b/x.cnf"], ["a", "b"]):
        done = cli("bench", *paths, "--method", "brute", *ONCE)
    assert ("2 models" in done.stdout, "typo" in done.stdout, len(records())) == (True, False, 2)
    Path("a/x.cnf").write_text("junk")
    assert "inputs (x.cnf changed)" in cli("bench", "a", "b", *ONCE).stderr


def test_models_are_counted_from_python():
    Path("a.cnf").write_text("p cnf 3 1\n1 2 0\n")
    sweep = cpsolve.bench(["a.cnf", "./a.cnf", "gone.cnf"], count=True, repeats=1)
    assert {(run["method"], run["value"]) for run in sweep.records} == {
        *(("bitmask", "6"), ("cpsat", "6"), ("brute", "6"))
    }
    assert "gone.cnf was not run: cannot read" in str(sweep)
    assert "1 agreed by two or more methods" in str(sweep)


def run(method, status, value, file="f", goal="min", **more):
    return {
        "method": method,
        "status": status,
        "value": value,
        "file": file,
        "goal": goal,
        "seconds": None if status == "feasible" else 1.0,
        "wrong": False,
        "program": False,
        "proved": status == "certified",
        "by_enumeration": method == "brute",
        "reason": None,
        "series": "files",
        "rows": 1,
        "columns": 1,
        "board": file,
        "case": 1,
        "cases": 1,
        "repeat": 1,
        "checked_by": None,
        "expected": None,
        "at_once": 1,
        "versions": {},
        "machine": {"processor": "", "cores": 1, "system": ""},
        **more,
    }


def of_models(runs):
    summary = summarise(
        "models", list(dict.fromkeys(r["method"] for r in runs)), cross_checked(runs, ["file"])
    )
    return summary._replace(of_models=True, settings={"time limit": 10, "task": "solve"})


@pytest.mark.parametrize(
    ("runs", "wrong", "answer"),
    [
        ([run("a", "optimal", "0.5"), run("b", "optimal", "0.25")], ["a"], "0.25"),
        ([run("a", "optimal", "5"), run("b", "feasible", "4")], ["a"], "unknown"),
        ([run("a", "optimal", "4"), run("b", "feasible", "5")], [], "4"),
        (
            [run("a", "impossible", None), run("b", "optimal", "0", goal="any")],
            ["a"],
            "satisfiable",
        ),
        ([run("a", "counted", "7"), run("brute", "counted", "8")], ["a"], "8"),
        ([run("a", "counted", "7"), run("b", "counted", "8")], [], "unknown"),
    ],
)
def test_only_evidence_names_a_wrong_method(runs, wrong, answer):
    summary = of_models(runs)
    assert [record["method"] for record in summary.wrong] == wrong
    assert summary.series[0].answer("f") == answer
    assert summary.exit_code == (Exit.OK if answer == "4" else Exit.FAULT)


def test_par2_and_the_best_of_all():
    late = {"status": "timeout", "value": None, "seconds": None}
    runs = [run("a", "optimal", "1", "2", seconds=2.0), run("a", file="10", **late)]
    runs += [run("b", "optimal", "1", name, seconds=4.0) for name in ("2", "10")]
    summary = of_models([*runs, run("c", "optimal", "1", "2", seconds=3.0)])
    grid = grid_of(summary, summary.series[0])
    assert [row[0] for row in grid.body] == ["2", "10"]
    assert grid.foot == [
        ["solved", "1 of 2", "2 of 2", "1 of 1", "2 of 2", ""],
        ["PAR-2", "11.00 s", "4.00 s", "not on all", "3.00 s", ""],
    ]


def test_a_wide_and_long_table_fits_a_plain_article():
    methods = [f"cpsat:num_workers={n},MAX_PRESOLVE_ITERATIONS=1" for n in range(3)] + list(
        "abcdefg"
    )
    files = [f"WIDE/{'문제_%&#' * (n % 3)}{'m' * n}.cnf" for n in range(45)]
    summary = of_models([run(name, "optimal", "1", file) for name in methods for file in files])
    assert "Overfull" not in compiled(latex(summary))


@pytest.mark.usefixtures("no_plots")
class TestOnAProblem:
    def test_a_text_has_no_density_and_a_skipped_method_no_parameters(self):
        done = cli("bench", "tsp", "--sizes", 5, "--density", "0.5,1", "--method", "mip", *ONCE)
        assert "has no density" in done.stderr
        assert [(r["board"], r["density"]) for r in records()] == [("random-size5-seed1", None)]
        assert not re.search("density|ran with", done.stdout)

    def test_a_file_that_was_cut_short_is_not_solved(self):
        Path("in").mkdir()
        Path("in/a.in").write_text("3\n" + "1 1\n.\n" * 3)
        cli("bench", "seating", "--inputs", "in", "--method", "bitmask", *ONCE)
        Path("out/results.jsonl").write_text(json.dumps(records()[0]) + "\n")
        printed = cli("bench", "seating", "--inputs", "in", "--method", "flow", *ONCE).stdout
        assert re.search(r"solved +0 of 1 +1 of 1", printed)
        assert ("only 1 of the file's 3 boards" in printed, "Fastest" in printed) == (True, False)

    def test_a_failure_past_the_judges_sizes_is_not_held_against_a_program(self):
        Path("dir").mkdir()
        Path("dir/a.py").write_text(TSP.format(str(EXAMPLES.parent.parent)))
        programs = ("--program", "dir/a.py", "--program", "./dir/a.py")
        done = cli("bench", "tsp", "--sizes", "4,17", "--method", "mip", *programs, *ONCE)
        assert (done.returncode, "is wrong" in done.stdout) == (0, False)
        assert "larger than its judge sends" in done.stdout
        assert "Fastest: a.py from 4." in done.stdout
        cli("bench", "tsp", "--sizes", 4, "--method", "mip", *programs[2:], *ONCE)
        assert {record["method"] for record in records()} == {"mip", "dir/a.py"}

    def test_a_count_reports_what_the_solver_was_given(self):
        done = cli("bench", "dominoes", "--sizes", 2, "--method", "cpsat:num_workers=2", *ONCE)
        assert records()[0]["parameters"]["num_workers"] == 1
        assert re.search("ran with num_workers=1, .*enumerate_all_solutions=true", done.stdout)

    def test_the_board_at_fault_is_saved(self):
        Path("in").mkdir()
        Path("in/a.in").write_text("3\n1 1\n.\n1 2\nxx\n1 1\n.\n")
        ones = "sh -c 'read n; yes 1 | head -n $n'"
        cli("bench", "seating", "--inputs", "in", "--method", "flow", "--program", ones, *ONCE)
        [saved] = [record["saved"] for record in records() if record["wrong"]]
        assert Path("out", saved).read_text() == "1\n1 2\nxx\n"

    def test_what_was_not_tried_is_said(self):
        families = ("--family", "random,full,sparse", "--density", 0.5, "--method", "flow")
        done = cli("bench", "seating", "--sizes", "2,3", *families, *ONCE)
        assert "the family sparse is the same as random" in done.stderr
        wrong = ("--program", EXAMPLES / "seating_wrong.py")
        printed = cli("bench", "seating", "--sizes", 2, *families, *wrong, *ONCE).stdout
        assert re.search(r"largest solved +3×3 +≥ 2×2", printed)
        assert "the stress command sends several" in printed
        assert {record["family"] for record in records()} == {"random"}

    def test_a_problem_file_on_a_cluster_is_resumed_after_a_lost_worker(self):
        cli("new", "bag.py")
        gate = Path("gate").absolute()
        gate.touch()
        waits = f"sh -c 'echo $$ > $0.pid; while [ -e $0 ]; do sleep 0.05; done; echo -5' {gate}"
        with LocalCluster(1, 1, scheduler_kwargs={"dashboard": False}, **LOOPBACK) as cluster:
            arguments = ["bench", "bag.py", "--sizes", "2,3", "--method", "bitmask", *ONCE]
            arguments += ["--program", waits, "--scheduler", cluster.scheduler_address]
            sweep = start_cli(*arguments)
            pid = int(wait_for(lambda: Path("gate.pid").exists() and Path("gate.pid").read_text()))
            cluster_worker_of(pid, cluster).kill()
            sweep.kill()
            sweep.communicate()
            assert wait_for(lambda: gone(pid))
            gate.unlink()
            assert cli(*arguments).returncode == 1
        ran = sorted((record["program"], record["rows"], record["wrong"]) for record in records())
        assert ran == [(False, 2, False), (False, 3, False), (True, 2, True), (True, 3, True)]


def test_a_typeset_sweep_tells_how_to_repeat_it():
    model = ("--model", EXAMPLES / "seating_model.py", "--method", "cpsat:default")
    limits = ("--time-limit", 7, "--repeats", 2, "--seed", 5, "--out", "out")
    assert cli("bench", "seating", "--sizes", "2,3", *model, *limits).returncode == 0
    table = Path("out/summary.tex").read_text()
    [caption] = re.findall(r"\\caption{(.*)}", table)
    told = [
        "2 runs",
        "seeds from 5",
        "7 s",
        r"Tuned by cpsolve: seating\_model. Not tuned: cpsat:d",
    ]
    assert [words for words in told if words not in caption] == []
    assert (table.count(r"\textbf"), r"num\_workers=1" in table, "ortools" in table) == (
        2,
        True,
        True,
    )
    assert "Overfull" not in compiled(table.encode())

    plot = Path("out/scaling.svg").read_text()
    assert ("time limit, 7 s" in plot, "seating_model (tuned)" in plot) == (True, True)
    to_a_line = 345 / float(re.search(r'width="([\d.]+)pt"', plot)[1])
    assert min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", plot))) * to_a_line > 7.5


def test_six_methods_on_many_files_are_one_table():
    runs = [run(name, "optimal", "1", f"model_{n}.cnf") for name in "abcdef" for n in range(45)]
    table = latex(of_models(runs))
    assert table.count(rb"\begin{longtable}") == 1
    assert "Overfull" not in compiled(table)


@pytest.mark.usefixtures("no_plots")
def test_a_method_that_always_runs_out_of_time_has_its_parameters_stated():
    limit = ("--time-limit", 0.001, "--method", "cpsat", "--method", "cpsat:default")
    printed = cli("bench", "seating", "--sizes", 60, *limit, *ONCE).stdout
    assert re.search("cpsat ran with num_workers=1", printed)
    assert "cpsat:default ran with OR-Tools' own defaults" in printed


@pytest.mark.parametrize(
    ("given", "stops"), [("default", False), ("stop_after_presolve=true", True)]
)
def test_parameters_are_blamed_only_if_they_can_stop_a_search(given, stops):
    problem = find("seating")
    posed = problem.pose(problem.reader.example())
    result = verify(posed, posed.method(f"cpsat:{given}"), Answer(None), Cost())
    assert ("its parameters" in result.reason) == stops


def test_the_page_links_a_board_past_the_judges_size_and_lists_no_model_of_ours():
    Path("a.py").write_text(TSP.format(str(EXAMPLES.parent.parent)))
    cli("bench", "tsp", "--sizes", 17, "--method", "bitmask", "--program", "a.py", *ONCE)
    page = Path("out/report.html").read_text()
    [link] = re.findall('href="(wrong/.*?)"', page)
    assert Path("out", unquote(link)).read_text().startswith("17\n")
    assert ("<h1>tsp " in page, "<dt>models" in page) == (True, False)


@pytest.mark.usefixtures("no_plots")
def test_whole_models_are_swept_on_a_cluster():
    needs("minizinc")
    Path("three.mzn").write_text("var 1..3: x; solve maximize x;")
    models = (EXAMPLES / "roster.py", EXAMPLES / "pigeons.cnf", "three.mzn")
    with LocalCluster(1, 1, scheduler_kwargs={"dashboard": False}, **LOOPBACK) as cluster:
        venue = ("--scheduler", cluster.scheduler_address)
        done = cli("bench", *models, "--method", "bitmask", "--method", "highs", *venue, *ONCE)
    assert done.returncode == 0, done.stderr
    answers = {(Path(it["file"]).name, it["value"] or it["status"]) for it in records()}
    assert answers == {("roster.py", "10.75"), ("pigeons.cnf", "impossible"), ("three.mzn", "3")}
    assert re.search(r"solved +3 of 3 +3 of 3", done.stdout)


@pytest.mark.parametrize(
    ("asked", "says", "verdict", "code"),
    [
        ([], "s UNSATISFIABLE", "wrong", Exit.WRONG),
        (["--count"], "s mc 7", "disputed", Exit.NO_VERDICT),
    ],
)
def test_a_sweep_in_which_two_solvers_disagree(asked, says, verdict, code):
    Path("a.cnf").write_text("p cnf 3 1\n1 2 0\n")
    other = ("--program", f"sh -c 'echo {says}'")
    done = cli("bench", "a.cnf", *asked, "--method", "bitmask", *other, *ONCE)
    assert done.returncode == code
    for name in ("summary.md", "summary.tex", "report.html"):
        assert verdict in Path("out", name).read_text()
    assert "Fastest: sh" not in done.stdout
    with Path("out/results.csv").open() as file:
        assert "True" in {row[verdict] for row in csv.DictReader(file)}
