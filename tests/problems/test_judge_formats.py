"""Problem files with several cases, solutions in their outputs, and integer choices."""

import json
import random

import pytest

import cpsolve
from cpsolve import kit
from cpsolve.contest.catalogue import find, gallery_files
from cpsolve.contest.files import cases
from cpsolve.contest.files.draws import Replay
from cpsolve.core.errors import InputError
from tests.problems import textbook
from tests.support import EXAMPLES, cli

BLACK, RIGHT = EXAMPLES / "black_nodes.py", EXAMPLES / "black_nodes_right.py"
TWO_GRAPHS = "2\n3 2\n1 2\n2 3\n2 1\n1 2\n"
RING = "5 5\n1 2\n2 3\n3 4\n4 5\n5 1"


def edited(source, path, *changes):
    text = source.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)
    return path


def stressed(problem, program, *flags):
    return json.loads(cli("stress", problem, program, "--json", *flags).stdout)


def a_row(numbers):
    return kit.read_row(numbers, "an entry", numbers.take("a length", 1, 9), 0, 9)


@pytest.mark.parametrize(
    ("framing", "text"),
    [
        ("count", "2\n2\n5 6\n\n1\n7\n"),
        ("count", "2 2\n5 6 1\n7"),
        ("until-zero", "2\n5 6\n1\n7\n0 0\n"),
        ("until-end", "2\n5 6\n1\n7\n"),
    ],
)
def test_cases_are_told_apart_and_framed_again(framing, text):
    found = cases.split(text, framing, a_row)
    assert found == ["2\n5 6\n", "1\n7\n"]
    assert cases.split(cases.framed(found, framing), framing, a_row) == found


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3\n1 0\n1 0", "line 3: the input ends here, before case 3"),
        ("1\n1 0\n1 0", "line 3: '1' follows the end"),
        ("2\n1 0\n2 1\n1 3", "line 4: a vertex is a whole number from 1 to 2"),
        (TWO_GRAPHS, "2 cases, and a Python call takes just one"),
    ],
)
def test_a_fault_among_the_cases_names_its_line(text, said):
    with pytest.raises(InputError, match=said):
        cpsolve.solve(BLACK, text)


@pytest.mark.parametrize(
    ("output", "code", "said"),
    [
        ("2\n3 1\n1\n1\n", 0, "all 2 answers are right"),
        ("2\n1 3\n1\n2\n", 0, "all 2 answers are right"),
        ("2\n1 2\n1\n2\n", 1, "case 1: invalid solution: 1 and 2 are joined"),
        ("1\n2\n1\n2\n", 1, "case 1: 1 is too low"),
        ("2\n1 1\n1\n2\n", 1, "1 is listed more than once"),
        ("2\n1 3\n1\n", 2, "case 2, line 3: the output ends here, before a node"),
        ("2\n1 03\n1\n2\n", 2, "not a plainly written integer"),
    ],
)
def test_check_is_the_special_judge(output, code, said, tmp_path):
    for name, text in (("in", TWO_GRAPHS), ("out", output), ("ans", "2\n1 3\n1\n1\n")):
        (tmp_path / name).write_text(text)
    done = cli(
        "check", BLACK, "--protocol", "testlib", *(tmp_path / it for it in ("in", "out", "ans"))
    )
    assert (done.returncode, said in done.stderr) == (code, True), done.stderr


def test_labels_and_a_word_for_none_go_through_solve_packs_and_check(tmp_path):
    problem = edited(
        BLACK,
        tmp_path / "labelled.py",
        ("range(1, 26)", "range(1, 5)"),
        (
            "    return len(black)",
            "    if len(black) < 2:\n        raise ValueError\n    return len(black)",
        ),
        ("    return m, black", "    m.add(sum(black.values()) >= 2)\n    return m, black"),
        ("write_rows([[value], sorted(black)])", "f\"Case #{case}: {value or 'NO WAY'}\""),
        ("def read_answer", "IMPOSSIBLE = 'NO WAY'\n\n\ndef unused"),
    )
    assert cli("solve", problem, stdin=TWO_GRAPHS).stdout == "Case #1: 2\nCase #2: NO WAY\n"
    assert cli("count", problem, stdin=TWO_GRAPHS).stdout == "1\n0\n"
    cli("generate", problem, "--pack", tmp_path / "pack")
    [longest] = (tmp_path / "pack").rglob("*-longest.in")
    assert "Case #5:" in longest.with_suffix(".out").read_text()
    assert cli("check", problem, longest, longest.with_suffix(".out")).returncode == 0


def test_a_valid_solution_that_beats_the_model_blames_the_problem_file(tmp_path):
    pruned = (
        "    return m, black",
        "    return m, {node: black[node] for node in black if node > 1}",
    )
    problem = edited(
        BLACK, tmp_path / "p.py", pruned, ("    m.max", "    m.add(black[1] == 0)\n    m.max")
    )
    with pytest.raises(InputError, match="problem file p is at fault"):
        cpsolve.check(problem, "2 0", "2\n1 2")
    done = cli("stress", problem, RIGHT)
    assert (done.returncode, "problem file p is at fault" in done.stderr) == (2, True)


def test_none_is_not_taken_for_minus_one(tmp_path):
    problem = edited(
        BLACK,
        tmp_path / "p.py",
        ("return len(black)", "return len(black) - 2"),
        ("sum(black.values())", "sum(black.values()) - 2"),
        (
            "    count = numbers",
            "    numbers.expect('NONE')\n    return None, None\n    count = numbers",
        ),
    )
    assert cpsolve.solve(problem, "1 0").value == -1
    assert not cpsolve.check(problem, "1 0", "NONE")


def test_a_file_that_cannot_read_its_own_output_is_told_so(tmp_path):
    problem = edited(BLACK, tmp_path / "p.py", ("def read_answer", "def unused"))
    with pytest.raises(InputError, match="it needs `def read_answer"):
        cpsolve.check(problem, "1 0", "1\n2")
    assert cpsolve.check(problem, "1 0", "1\n1")


def test_stress_passes_another_optimal_set():
    assert stressed(BLACK, RIGHT, "--runs", 25, "--max-size", 8)["verdict"] == "passed"


def test_stress_catches_the_right_size_with_a_wrong_set(tmp_path):
    wrong = edited(RIGHT, tmp_path / "w.py", ("*sorted(nodes)", "*range(1, len(nodes) + 1)"))
    report = stressed(BLACK, wrong)
    assert (report["input"], report["verdict"]) == ("1\n3 1\n1 2\n", "wrong-answer")
    assert "1 and 2 are joined" in report["reason"]


def test_stress_catches_a_graph_that_is_not_cleared(tmp_path):
    changes = ("    near = [0] * 101\n", ""), ("import sys\n", "import sys\nnear = [0] * 101\n")
    report = stressed(BLACK, edited(RIGHT, tmp_path / "stale.py", *changes))
    assert report["input"] == "2\n2 1\n1 2\n2 0\n"
    assert "Each of these cases passes alone" in report["notes"][-1]


def test_a_replay_with_no_draws_is_the_seeds_own_stream():
    def drawn(rng):
        return rng.sample(range(50), 5), rng.random(), rng.randint(1, 10**30), rng.getrandbits(9)

    recorded = Replay(7)
    assert drawn(recorded) == drawn(random.Random(7)) == drawn(Replay(8, recorded.draws))


def test_shrinking_by_draws_keeps_the_judges_promise(tmp_path):
    problem = edited(gallery_files()["tsp"], tmp_path / "t.py", ("def simpler", "def unused"))
    report = cpsolve.stress(problem, lambda text: textbook.tsp(text, "no road home"))
    assert (report.verdict, report.expected != [-1]) == ("wrong-answer", True)
    assert len(report.input) <= len("3\n0 1 1\n1 0 1\n0 1 0\n")


def test_integer_choices_are_counted_stored_and_audited(tmp_path):
    # A ring of five has (k − 1)^5 − (k − 1) colourings in k colours.
    assert cpsolve.count("colouring", RING) == cpsolve.count("colouring", RING, "brute") == 4**5 - 4
    assert cpsolve.count("colouring", RING, maximum=True) == 2**5 - 2
    stored = json.loads(json.dumps(cpsolve.solve("colouring", RING).to_json()))
    assert cpsolve.check("colouring", RING, stored)
    assert not cpsolve.check("colouring", RING, stored | {"solution": stored["solution"][1:]})
    assert cpsolve.audit("colouring", max_size=3).verdict == "passed"
    for old, new, verdict in [
        ("for clique in cliques:", "for clique in cliques[1:]:", "unsound"),
        ("<= highest", "<= highest + 1", "misvalued"),
    ]:
        wrong = edited(gallery_files()["colouring"], tmp_path / f"{verdict}.py", (old, new))
        assert cpsolve.audit(wrong, max_size=4).verdict == verdict


def test_where_any_solution_will_do_each_is_accepted():
    blank = "0 0 0 0 0 0 0 0 0\n" * 9
    assert cpsolve.check("sudoku", blank, textbook.sudoku(blank)).reason == "the solution is valid"
    assert "there is a solution" in cpsolve.check("sudoku", blank, "-1").reason
    clash = "1 1" + blank[3:]
    assert (cpsolve.solve("sudoku", clash).output, bool(cpsolve.check("sudoku", clash, "-1"))) == (
        "-1",
        True,
    )
    assert cpsolve.compare("sudoku", find("sudoku").reader.example(), ["cpsat", "bitmask"]).agree


@pytest.mark.parametrize(
    ("name", "output", "accepted"),
    [
        ("dominating-set", "c found quickly\n1\n2\n", True),
        ("dominating-set", "1", True),
        ("dominating-set", "1\n1\n", False),
        ("dominating-set", "2\n1\n3\n", False),
        ("independent-set", "2\n1\n3\n", True),
        ("independent-set", "3\n1\n3\n", False),
    ],
)
def test_a_pace_solution_file(name, output, accepted):
    assert cpsolve.check(name, "p ds 3 2\n1 2\n2 3", output).accepted is accepted


@pytest.mark.parametrize(
    ("text", "said"),
    [("#.\n#", "line 2: this row has 1 character, not 2"), ("# .\n. x", "line 2: a cell is")],
)
def test_a_grid_names_the_line_of_a_fault(text, said):
    with pytest.raises(ValueError, match=said):
        kit.read_grid(kit.Numbers(text), 2, 2, "#.")


class TestReference:
    """The model gives up past six nodes, so only another program can answer there."""

    BEYOND = "    (n, edges), m = graph, CpModel()\n"
    SLIP = "    print(len(nodes))\n"

    @pytest.fixture
    def problem(self, tmp_path):
        slow = f"{self.BEYOND}    __import__('time').sleep(9 if n > 6 else 0)\n"
        changes = (self.BEYOND, slow), ("range(1, 26)", "[1, 2, 3, 9]")
        return edited(BLACK, tmp_path / "slow.py", *changes)

    def run(self, problem, program, reference):
        flags = "--reference", reference, "--runs", 4, "--reference-limit", 1, "--json"
        return cli("stress", problem, program, *flags)

    def short_past(self, size, path, source=RIGHT):
        return edited(source, path, (self.SLIP, f"    nodes = nodes[n > {size} :]\n{self.SLIP}"))

    def test_a_better_solution_shows_who_is_wrong(self, problem, tmp_path):
        wrong = self.short_past(6, tmp_path / "wrong.py")
        assert json.loads(self.run(problem, wrong, RIGHT).stdout)["verdict"] == "wrong-answer"
        done = self.run(problem, RIGHT, wrong)
        assert (done.returncode, "the reference program is wrong" in done.stderr) == (2, True)

    def test_the_reference_is_held_to_our_answers_first(self, problem, tmp_path):
        done = self.run(problem, RIGHT, self.short_past(0, tmp_path / "wrong.py"))
        assert (done.returncode, "it answers 0, but the answer is 1" in done.stderr) == (2, True)

    def test_bare_numbers_that_differ_blame_neither(self, problem, tmp_path):
        edited(problem, problem, ("def read_answer", "def unused"), ("def write_a", "def a"))
        right = edited(RIGHT, tmp_path / "right.py", ("    print(*sorted(nodes))\n", ""))
        done = self.run(problem, self.short_past(6, tmp_path / "wrong.py", right), right)
        report = json.loads(done.stdout)
        assert (done.returncode, report["verdict"], report["expected"]) == (3, "inconclusive", None)
        assert report["disputed"] != report["got"]
