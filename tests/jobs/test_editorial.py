"""What `explain` says of a derived DP, of a problem file's input, and of a user's wrong model."""

import re
from xml.etree import ElementTree

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve import kit
from cpsolve.contest.catalogue import GALLERY, find, gallery_files
from cpsolve.core.legend import Detail
from cpsolve.core.question import Question
from cpsolve.derive.figures import suggested
from cpsolve.engines.bitmask import Bitmask
from cpsolve.intake.objects import bare_of
from cpsolve.solvers.proto import model_of
from tests import graphs, grids, models
from tests.derive.enumerated import always_by_tree, branching_model, circuit_model
from tests.support import EXAMPLES, cli, seeds

TREES = {
    "independent-set": kit.write_graph(nx.balanced_tree(2, 3), "edge"),
    "dominating-set": kit.write_graph(nx.balanced_tree(2, 5), "edge"),
}
SAID = {
    "tsp": ["tsp, 4 cities", "The DP: Held–Karp", "dp[S | bit(b)][b] = min(", "0 → 2 → 3 → 1 → 0"],
    "assignment": ["4 people and 4 jobs", "subset mask", "needs job[3] free", "[2]"],
    "matchings": ["3 men and 3 women", "subset mask", "dp[i + 1][mask | bit(c)] += dp[i][mask]"],
    "dominoes": ["2×4 cells", "broken profile", "which of the next 2 of `cover` are taken"],
    "lights-out": [
        "broken profile",
        "flips the parity of",
        "out[0,2] says press[0,1] + press[0,2] + ",
    ],
    "independent-set": ["15 vertices", "tree DP", "│ │ take[4]", "the sum of dp[c][its keys]"],
    "dominating-set": ["tree DP", "the table of seen["],
    "colouring": ["5 vertices", "colour 3:"],
    "sudoku": ["9×9 cells", "leaves only one solution"],
    "grid-tours": ["plug DP", "paths: (1,0) ~ (0,2)", "+--+"],
    "routes": ["5 cities", "Held–Karp", "5 → 1:  always taken"],
    "lift-rides": ["4 people", "with (groups, load)", "the weights are 4, 8, 6, 1", "n·2^n"],
    "grouping": ["submask DP", "sub = (sub − 1) & rest", "group[1] & group[3]: 30", "3^n"],
}


@pytest.mark.parametrize("name", gallery_files())
def test_the_gallery_is_explained_in_its_own_terms(name):
    given = TREES.get(name) or find(name).reader.example().text
    explanation = cpsolve.explain(name, given, "bitmask")
    said = str(explanation)
    assert [it for it in SAID[name] if it not in said] == []
    assert not re.search(r"\bv\d+\b", said)
    assert len(explanation.figure.covers) == len(cpsolve.model(name, given)[1])
    assert ElementTree.fromstring(explanation._repr_svg_()).find(".//*[@class='strip']") is not None


def legend_of(m, question):
    built = Bitmask().prepare(bare_of(m).model, question)
    answer = built.solve(None)
    return answer, built.legend(answer).excerpt(Detail(None, None, None))


def marks_on(legend, way):
    after, marks = legend.ways[way]
    return {key: it for place in after for key, it in marks_on(legend, place).items()} | marks


@pytest.mark.parametrize(
    "make", [models.random_model, branching_model, lambda seed: circuit_model(seed)[0]]
)
def test_each_state_is_what_its_moves_bring_and_the_last_is_the_answer(make, monkeypatch):
    if make is branching_model:
        always_by_tree(monkeypatch)
    walked = 0
    for seed in seeds(100):
        if (m := make(seed)).validate():
            continue
        data = bare_of(m).model.data
        for question in (Question(), Question("count"), Question("count", optimal_only=True)):
            answer, legend = legend_of(m, question)
            gather = sum if question.counts else max if data.sense > 0 else min
            for step in legend.steps:
                assert len(step.table) == step.size
                for mask, value in step.table:
                    assert gather(it.value for it in step.state(mask).arrivals) == value, seed
            values = (legend.example or answer).solution
            if values and legend.steps:
                walked, last = walked + 1, legend.steps[-1]
                right = answer.claimed if question.counts else data.objective.value(values)
                assert last.value == right, seed
                marks = marks_on(legend, last.state(last.mask).way)
                if make is branching_model:
                    assert all(
                        str(values[key]) == it.replace("●", "1") for key, it in marks.items()
                    )
    assert walked > 20


def knapsack():
    m = cp_model.CpModel()
    pack = [m.new_bool_var(f"pack[{it}]") for it in range(4)]
    m.add(5 * pack[0] + 3 * pack[1] + 4 * pack[2] + 15 * pack[3] <= 24).with_name("bag")
    m.maximize(sum(pack))
    return m


def all_different():
    m = cp_model.CpModel()
    m.add_all_different(m.new_int_var(0, 4, "") for _ in range(5))
    return m


@pytest.mark.parametrize(
    ("m", "pattern"),
    [
        (knapsack(), "knapsack"),
        (all_different(), "subset mask"),
        (grids.model("permutations", 5)[0], "subset mask"),
        (grids.model("kings", 5)[0], "broken profile"),
        (grids.model("dominoes", 6)[0], "broken profile"),
        (graphs.tour_model(4), "plug DP"),
        (graphs.model("independent", nx.path_graph(9)), ""),
        (graphs.model("independent", nx.gnp_random_graph(14, 0.4, seed=1)), ""),
    ],
)
def test_the_pattern_is_found_with_no_name_to_go_by(m, pattern):
    assert legend_of(m, Question("count"))[1].editorial.pattern == pattern


def test_a_merged_state_gives_the_sums_that_it_stands_for():
    said = str(cpsolve.explain(knapsack(), step=3))
    assert "the sum in bag is 0, 3, 4, 5, 7, 8 or 9  =  2" in said
    assert "from [the sum in bag is 8] by pack[2] = 1: 3" in said
    with pytest.raises(cpsolve.InputError, match="there is no step 5: bitmask has 4 steps"):
        cpsolve.explain(knapsack(), step=5)


def test_each_refusal_is_said_once_and_what_is_cut_can_be_had():
    brief, whole = (cli("explain", "tsp", "--example", *it).stdout for it in ([], ["--all"]))
    assert brief.count("has no linear form") == 1
    assert "No answer from mip or flow, and no LP bound: the circuit `tour`" in brief
    assert ("… and 8 more" in brief, "--all prints" in brief) == (True, True)
    assert ("3→2 if take[3,2])" in whole, "…" in whole) == (True, False)


@pytest.mark.parametrize(("given", "stepless"), [("2 4", "cover[1,3]"), ("3 6", "cover[1,5]")])
def test_a_cell_with_no_step_is_named_and_the_whole_text_cuts_nothing(given, stepless):
    said = " ".join(str(cpsolve.explain("dominoes", given, "bitmask", whole=True)).split())
    assert f"There is no step for {stepless}, since" in said
    assert "let bit j be about the step j ahead" in said
    assert ("…" in said, re.search(r"\] = 0 ", said.split("The way")[1])) == (False, None)


def test_the_prices_of_a_minimum_add_up_to_it_as_they_are_written():
    m = cp_model.CpModel()
    x = [m.new_bool_var(name) for name in "abcde"]
    m.add_bool_or(x[:2]), m.add_exactly_one(x[2:])
    m.minimize(2 * x[0] + 2 * x[1] + 3 * sum(x[2:]))
    said = str(cpsolve.explain(m, method="cpsat"))
    lines = ["adds up to 5", "2 × (constraint 0: a + b ≥ 1) brings 2", "c + d + e = 1) brings 3"]
    assert [it for it in lines if it not in said] == []


def test_the_solution_shown_is_the_one_that_the_steps_lead_to():
    said = cli("explain", "assignment", "--example").stdout
    stepped = re.findall(r"person\[\d\]: does\[(\d),(\d)\] = 1  ", said)
    assert (len(stepped), re.findall(r"person (\d) does job (\d)", said)) == (4, stepped)


def test_with_no_solution_no_way_to_one_is_promised():
    assert "The way to" not in cli("explain", "dominoes", stdin="3 3").stdout
    assert "`solve` prints -1" in cli("explain", "tsp", stdin="2\n0 0\n1 0").stdout


def test_a_forest_of_lone_nodes_has_an_editorial(monkeypatch):
    always_by_tree(monkeypatch)
    answer, legend = legend_of(graphs.model("independent", nx.empty_graph(3)), Question("count"))
    assert (answer.claimed, legend.editorial.pattern) == (8, "tree DP")


def test_each_city_has_its_own_bit():
    tsp = find("tsp").reader.example().text
    [formulation] = cpsolve.explain("tsp", tsp, "bitmask").formulations
    [bits] = (it for it in formulation.legend.groups if it.kind == "bit")
    assert [part.text for part in bits.members[:3]] == [
        f"bit {city - 1}, after steps 1–3: node {city} is visited" for city in (1, 2, 3)
    ]


def test_only_indices_are_folded_into_a_family():
    m = cp_model.CpModel()
    x = [m.new_bool_var("") for _ in range(4)]
    for place in range(3):
        for name in ("C1 apart", "C2 apart", f"row0_beside_{place}", f"row0_upleft_{place}"):
            m.add_at_most_one(x[place : place + 2]).with_name(name)
    said = str(cpsolve.explain(m, method="cpsat"))
    for title in ("C1 apart", "C2 apart", "row0_beside_*", "row0_upleft_*"):
        assert f"  {title} (3): " in said
    assert "row0_upleft_2: v2 + v3 ≤ 1" in said


def test_every_cell_has_the_bits_that_it_sets_or_is_ruled_out_by():
    board = ["..x..", ".....", ".x..x", ".....", "....x"]
    [formulation] = cpsolve.explain("knights", board, "bitmask", whole=True).formulations
    [bits] = (it for it in formulation.legend.groups if it.kind == "bit")
    assert len({cell for part in bits.members for cell in part.cells}) == 21
    listed = {part.text.split(": ")[1].split(" (by")[0] for part in bits.members}
    fields = (it for step in formulation.legend.steps for it in step.state(step.mask).fields)
    assert listed == {it.meaning.partition("it means: ")[2] for it in fields}


def test_a_wrong_model_is_named_first(tmp_path):
    done = cli("explain", "seating", "--example", "--model", EXAMPLES / "seating_model_wrong.py")
    assert (
        "seating_model_wrong.py is wrong on this input: it gives 4, but the answer is 8"
        in (done.stdout.splitlines()[3])
    )
    assert "(optimal" not in done.stdout
    loose = re.sub(r"m\.add\(.*", "pass", (EXAMPLES / "seating_model_wrong.py").read_text())
    (tmp_path / "loose.py").write_text(loose)
    done = cli(
        "explain", "seating", "--example", "--model", "loose.py", "--html", "p.html", cwd=tmp_path
    )
    assert (done.returncode, "mip" in done.stderr) == (1, False)
    assert (
        "loose.py is wrong on this input: the model allows an invalid"
        in (tmp_path / "p.html").read_text()
    )


def test_a_problem_file_is_held_to_its_score_and_survives_a_broken_picture(tmp_path):
    source = (GALLERY / "starter.py").read_text().replace("<= capacity", "< capacity")
    (tmp_path / "bag.py").write_text(source + "\n\ndef illustrate(bag):\n    return 7\n")
    done = cli("explain", "bag.py", stdin="1 5\n5 9", cwd=tmp_path)
    assert "bag.py is wrong on this input: it gives 0, but the answer is 9" in done.stdout
    assert "`illustrate` gave 7" in done.stderr


@pytest.mark.parametrize(
    ("keys", "shape", "covered"),
    [
        ([(1, 5), (2, 7)], (2, 2), [(1, 1)]),
        ([("ann", "mon"), ("bob", "mon")], (2, 1), [(1, 0)]),
        ([((0, 0), (0, 1)), ((1, 1), (2, 1))], (3, 2), [(1, 1), (2, 1)]),
        (list("abcdefghi"), (2, 8), [(1, 0)]),
    ],
)
def test_the_keys_suggest_a_picture(keys, shape, covered):
    m = cp_model.CpModel()
    figure = suggested(model_of(m, {it: m.new_bool_var("") for it in keys}))
    assert (figure.shape, list(figure.covers[keys[-1]])) == (shape, covered)


def test_a_dp_that_is_no_classic_says_what_it_costs_at_the_judges_size():
    said = " ".join(
        str(cpsolve.explain("independent-set", "p edge 3 2\ne 1 2\ne 2 3", "bitmask")).split()
    )
    assert "At the judge's size: on a random input of the largest size, it " in said
