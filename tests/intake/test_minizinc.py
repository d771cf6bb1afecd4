"""MiniZinc models, against Gecode and against what they are known to give."""

import gzip
import json
import re
import subprocess
from pathlib import Path

import pytest

import cpsolve
from cpsolve import InputError
from cpsolve.core.question import Question
from cpsolve.engines import ENGINES
from cpsolve.intake.minizinc import flattening
from cpsolve.running.limits import Limits
from tests.support import EXAMPLES, cli, needs, some

HEAD = """include "globals.mzn";
array[1..3] of var -2..3: x; array[0..3] of var 0..3: p; var bool: b;
"""
ON_X = [
    "all_different(x) /\\ x[1] + 2 * x[2] != x[3]",
    "b <-> x[1] * x[2] < x[3] \\/ x[1] in {-2, 3}",
    "x[1] div x[2] = x[3] xor b",
    "x[1] mod x[2] = x[3] /\\ (b -> abs(x[1]) > max(x[2], x[3]))",
    "min(x) = x[2] - b /\\ pow(x[1], 2) > x[3]",
    "[3, 1, -2][x[1]] = x[2] /\\ x[x[3]] >= b",
    "table(x, [| 1, 2, 3 | -2, 0, 0 | 1, 1, 9 |]) \\/ b",
    "table(x, [| 1, 2, 3 | -2, 0, 0 | 1, 1, 9 |])",
    "regular(x, 2, 3, [| 1, 2, 0 | 0, 2, 1 |], 1, {2})",
    "disjunctive([x[1], x[2]], [2, x[3]]) /\\ xorall([b, x[1] > 0, x[2] > 0])",
    "disjunctive_strict([x[1], x[2], 0], [2, x[3], 1])",
    "cumulative([x[1], x[2], 0], [2, abs(x[3]), 2], [1, 2, 1 + b], 3)",
    "diffn([x[1], x[2]], [x[3], 0], [2, 1 + b], [2, 2])",
    "diffn([x[1], x[2]], [x[3], 0], [2, b], [2, 2])",
    "let {var set of 1..3: s} in card(s) = x[1] /\\ x[2] in s /\\ not (x[3] in s)",
]
ON_P = [
    "circuit(p)",
    "subcircuit(p)",
    "let {array[0..3] of var 0..3: q} in inverse(p, q) /\\ q[0] > 1",
]
CONSTRAINTS = [f"({own}) /\\ sum(p) = 0" for own in ON_X]
CONSTRAINTS += [f"({own}) /\\ x[1] = [1, 3, 0, 3][p[1] + 1] /\\ x[2] = x[3]" for own in ON_P]
COLOURS = """enum Colour = {red, green, blue};
enum City;
array[City] of var Colour: paint;
var set of City: big;
var opt 1..2: late;
var 0..9: fixed;
var 0..9: same;
var int: twice = 2 * same;
constraint forall(a, b in City where a < b)(
  paint[a] != paint[b]);
constraint fixed = 4 /\\ same = card(big);
constraint paint[Rome] = blue;
solve maximize twice + sum(paint);
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    needs("minizinc")
    monkeypatch.chdir(tmp_path)


def written(text, name="m.mzn"):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_each_constraint_has_the_solutions_that_gecode_finds(constraint):
    model = written(f"{HEAD}constraint {constraint};\nsolve satisfy;")
    listed = subprocess.run(["minizinc", "-G", "std", "-a", model], capture_output=True, text=True)
    ways = len(set(listed.stdout.split("----------\n")[:-1]))
    assert ways > 0
    loaded = cpsolve.load(model)
    assert cpsolve.count(loaded) == cpsolve.count(loaded, method="ganak") == ways


@pytest.mark.parametrize("constraint", some(CONSTRAINTS[:7], 3))
def test_flatzinc_from_the_standard_library_gives_the_same(constraint):
    model = written(f"{HEAD}constraint {constraint};\nsolve maximize sum(x) + 2 * b;")
    subprocess.run(["minizinc", "-G", "std", "-c", model], check=True)
    flat, whole = cpsolve.solve("m.fzn"), cpsolve.solve(model)
    assert (flat.value, "x[3]" in flat.values) == (whole.value, True)


def test_names_indices_and_enums_are_the_models_own():
    model, data = written(COLOURS), written("City = {Oslo, Rome};", "d.dzn")
    printed = cli("solve", model, "--", data).stdout.splitlines()
    assert printed[:3] == ["9", "paint[Oslo] = green", "paint[Rome] = blue"]
    assert {"big[Oslo] = 1", "fixed = 4", "twice = 4"} < set(printed)
    assert cli("count", model, "--", "-D", "City={Oslo,Rome}").stdout == f"{2 * 4 * 3}\n"
    assert "paint[Rome] = blue" in cli("why", model, "--", data).stdout


def test_why_names_the_lines_even_of_what_minizinc_could_fold_away():
    model = written(COLOURS + "constraint paint[Oslo] > green;\n")
    found = json.loads(cli("why", model, "--json", "--", "-D", "City={Oslo,Rome}").stdout)
    assert {(own["file"], own["line"]) for own in found["constraints"]} == {
        ("m.mzn", line) for line in (10, 12, 14)
    }


@pytest.mark.parametrize(
    ("text", "words", "said"),
    [
        ("var 0..1: a;\nvar 0.0..1.0: f;\nsolve satisfy;", [], "m.mzn, line 2: f is a float"),
        ("var 0..9: a;\nconstraint sqrt(a) > 1.5;\nsolve satisfy;", [], "m.mzn, line 2"),
        (
            "var 0..1: a;\nvar int: n;\nconstraint n > a;\nsolve satisfy;",
            [],
            "line 2: n has no bounds",
        ),
        ("var 1..n: a;\nsolve satisfy;", [], "m.mzn:1.8"),
        ("int: n; var 1..n: a; solve satisfy;", ["--", "-a"], "takes data files and -D"),
        ("int: n; var 1..n: a; solve satisfy;", ["--", "no.dzn"], "no.dzn"),
    ],
)
def test_what_cannot_be_taken_is_refused_by_name_and_line(text, words, said):
    done = cli("solve", written(text), *words)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("var 1..3: a;\nconstraint odd(a);\nsolve satisfy;", "line 2: the constraint odd is not"),
        ("var 1..3: a;\nconstraint int_le(a, c);\nsolve satisfy;", "line 2: c is not declared"),
        ("var 1..3: a;\nconstraint int_le(a", "line 2: this statement has no closing"),
        ("var 1..3: a;", "it does not end with a `solve`"),
        ("var set of 1..3: s;\nsolve satisfy;", "line 1: s is a set"),
    ],
)
def test_bad_flatzinc(text, said):
    with pytest.raises(InputError, match=said):
        cpsolve.solve(written(text, "m.fzn"))


def test_a_power_of_two():
    assert (
        cpsolve.solve(written("var 0..9: e; constraint pow(2, e) < 99; solve maximize e;")).value
        == 6
    )


def test_bounds_that_the_constraints_imply_are_found():
    text = "var int: a; var int: b; var 1..4: c;\nconstraint int_lin_eq([2, -1], [c, a], 1);\n"
    text += "constraint int_times(a, a, b);\nsolve maximize b;"
    assert cpsolve.solve(written(text, "m.fzn")).value == 49


def test_it_says_how_to_get_minizinc_and_keeps_it_to_the_limits(monkeypatch):
    endless = written("var 0..1: a; constraint a <= sum(i, j, k in 1..9999)(0); solve satisfy;")
    done = cli("solve", endless, "--time-limit", 1)
    assert (done.returncode, "flattening m.mzn" in done.stderr) == (3, True)
    monkeypatch.setenv("PATH", "")
    assert "apt install minizinc" in cli("solve", endless).stderr


def test_a_port_is_audited_against_its_script():
    model = (EXAMPLES / "queens.mzn").read_text()
    Path("queens.mzn.gz").write_bytes(gzip.compress(model.encode("utf-16")))
    words = (EXAMPLES / "queens.py", "--", "-D", "n=5", "5")
    assert cli("audit", "queens.mzn.gz", *words).returncode == 0
    done = cli("audit", written(model.replace("queen[row] - row", "queen[row] - 2 * row")), *words)
    assert done.returncode == 1


@pytest.mark.parametrize(
    "given", [["seating", "--example"], [EXAMPLES / "queens.py"], ["lift-rides", "--example"]]
)
def test_our_export_comes_back_with_its_optimum_and_its_count(given):
    words = ["--", 5] if len(given) == 1 else []
    model = written(cli("export", *given, "--to", "minizinc", *words).stdout)
    for command in ("solve", "count"):
        ours, back = (
            json.loads(cli(command, *own).stdout)["value"]
            for own in ([*given, "--json", *words], [model, "--json"])
        )
        assert ours == back


def test_improve_gives_minizinc_that_keeps_the_optimum():
    text = """array[1..5] of int: lasts = [3, 2, 4, 2, 5];
array[1..5] of var 0..30: start;
constraint forall(i, j in 1..5 where i < j)(
  start[i] + lasts[i] <= start[j] \\/ start[j] + lasts[j] <= start[i]);
solve minimize sum(start);
"""
    printed = cli("improve", written(text), "--no-race").stdout
    assert "m.mzn:4" in printed
    pasted = printed[printed.index("include") :]
    assert re.search(r"disjunctive_strict\(\[start\[1\]", pasted)
    assert cpsolve.solve(written(text + pasted, "n.mzn")).value == cpsolve.solve("m.mzn").value


def test_a_tour_by_successors_goes_to_the_dp():
    text = """include "circuit.mzn";
array[1..9] of var 1..9: next;
array[1..9, 1..9] of int: far = array2d(1..9, 1..9, [i * j * 7 mod 11 | i, j in 1..9]);
constraint circuit(next);
solve minimize sum(i in 1..9)(far[i, next[i]]);
"""
    assert (
        len({cpsolve.solve(written(text), method=name).value for name in ("bitmask", "cpsat")}) == 1
    )


def test_a_file_beside_the_model_is_included_only_if_it_is_asked_for():
    Path("in").mkdir()
    written("constraint false;", "in/knapsack.mzn")
    written("predicate is_big(var int: x) = x > 1;", "in/mine.mzn")
    text = 'include "globals.mzn"; include "mine.mzn"; var 1..3: x; constraint is_big(x);'
    assert cli("count", written(text, "in/circuit.mzn")).stdout == "2\n"


def test_the_decisions_are_the_variables_and_no_parameter():
    text = "any: f = 0.5; any: S = 1..3; var 1..(let {int: k = 3} in k): x;"
    text += "var 1..2: y :: add_to_output; constraint let {var 1..9: z} in z > x;"
    assert set(cpsolve.solve(written(text)).values) == {"x", "y"}
    assert cpsolve.count("m.mzn") == 6


@pytest.mark.parametrize(
    ("lines", "blamed"),
    [
        (["array[1..3] of var 1..3: x", "x[2] = x[1]", "x[3] > 1", "all_different(x)"], {2, 4}),
        (["array[1..3] of var 1..3: x", "forall(i in 1..2)(x[i] = x[3])", "x[1] < x[2]"], {2, 3}),
        (["var set of 1..3: s", "card(s) = 3", "not (2 in s)"], {2, 3}),
        (["var int: x", "x >= 0", "x <= 5", ':: "seven; or more" x >= 7 % so; there\n'], {3, 4}),
        (["var 1..2: p", "p > 0", "p > 5"], {3}),
        (["var 1..2: p", "p > 1", "2 > 3"], {3}),
        (["var 3..1: p"], {1}),
    ],
)
def test_why_blames_the_very_lines(lines, blamed):
    text = ";\nconstraint ".join(lines)
    done = cli("why", written(f'include "globals.mzn"; {text};'), "--json")
    assert {own["line"] for own in json.loads(done.stdout)["constraints"]} == blamed


@pytest.mark.parametrize("constraint", some(CONSTRAINTS, 3))
def test_a_model_that_keeps_every_line_has_the_same_solutions(constraint):
    model = written(f"{HEAD}constraint {constraint};\nconstraint p[0] = p[1] /\\ not b;")
    folded, whole = (flattening.take(model, [], keeps, Limits()) for keeps in (False, True))
    ways = [ENGINES["cpsat"].prepare(own.model, Question("count")) for own in (folded, whole)]
    assert ways[0].solve(60).claimed == ways[1].solve(60).claimed
