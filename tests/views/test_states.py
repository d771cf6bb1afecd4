"""What the page draws for a state is what it calls that state."""

import re
from ast import literal_eval
from fractions import Fraction
from itertools import pairwise

import pytest
from ortools.sat.python.cp_model import CpModel

import cpsolve
from cpsolve.contest.catalogue import gallery_files
from tests.support import EXAMPLES, cli
from tests.views.pages import page_of

EVERY_STATE = """(method) => {
  openTab(document.querySelector(`[data-opens="model-${method}"]`));
  const stepper = steppers.find((it) => it.view.dataset.method === method);
  const cells = (selector) => all(selector).map((it) => it.dataset.cells);
  const seen = [];
  for (let place = 1; place <= Number(stepper.slider.max); place++) {
    stepper.goTo(place);
    for (const row of all(".states tr[data-cells]", stepper.root)) {
      row.click();
      seen.push({
        step: place, name: row.firstChild.firstChild.textContent, value: row.lastChild.textContent,
        title: stepper.title.textContent,
        caption: stepper.root.querySelector(".caption").textContent,
        held: cells(".cell.held"), current: cells(".cell.current"), dashed: cells(".cell.at"),
        placed: cells('.cell[aria-label*="placed"]'),
        marks: all(".marks :not(.tag)").map((it) => it.textContent),
        moves: all(".arrivals tr", stepper.root).slice(1).map((it) => it.children[1].textContent),
      });
    }
  }
  return seen;
}"""
CELL, INDEX = r"(\d+),(\d+)", r"\[(\d+)[],]"
NAMED_BY = {  # what in a state's name is a place, or a row or a column of them
    "tsp": r"(?:visited:|,) (\d+)",
    "routes": r"(?:visited:|,) (\d+)",
    "dominoes": CELL,
    "lights-out": CELL,
    "grid-tours": CELL,
    "knights": r"r(\d+)c(\d+)",
    **dict.fromkeys(("independent-set", "dominating-set", "colouring", "grouping"), INDEX),
    **dict.fromkeys(("assignment", "matchings", "lift-rides"), INDEX),
}
AXIS = {"assignment": 1, "matchings": 1, "lift-rides": 0}


def places(cells, axis=None):
    """A page names a cell by its row and column, and any other place by its text in hex."""
    found = {literal_eval(cell if "," in cell else bytes.fromhex(cell).decode()) for cell in cells}
    return found if axis is None else {place[axis] for place in found}


def test_every_shipped_problem_is_held_to_its_names():
    assert set(gallery_files()) - set(NAMED_BY) == {"sudoku"}  # which propagation alone settles


@pytest.mark.parametrize("name", NAMED_BY)
def test_what_is_drawn_is_what_is_named(name, visit, tmp_path):
    states = page_of(visit, tmp_path, name, "--example").evaluate(EVERY_STATE, "bitmask")
    assert any(state["held"] for state in states)
    for state in states:
        found = re.findall(NAMED_BY[name], state["name"])
        named = {tuple(map(int, it)) if isinstance(it, tuple) else int(it) for it in found}
        assert places(state["held"], AXIS.get(name)) == named, state
        assert places(state["current"]) == set(map(int, re.findall(r"at (\d+)", state["name"])))
        promised = {
            "dashed": "dashed",
            "held": "hatched",
            "current": "ringed",
            "moves": "the moves",
        }
        assert [
            it for it, word in promised.items() if word in state["caption"] and not state[it]
        ] == []


@pytest.mark.parametrize("method", ["bitmask", "bitmask-fast"])
def test_every_state_of_a_classic_has_its_pieces_and_its_own_move(method, visit, tmp_path):
    for state in page_of(visit, tmp_path, "seating", "--example").evaluate(EVERY_STATE, method):
        row = {(state["step"] - 1, at) for at, bit in enumerate(state["name"][::-1]) if bit == "1"}
        seated = places(state["placed"])
        assert places(state["held"]) == row == {it for it in seated if it[0] == state["step"] - 1}
        assert len(seated) == int(state["value"])
        assert not any((r + dr, c + 1) in seated for r, c in seated for dr in (-1, 0, 1))

    for state in page_of(visit, tmp_path, "bishops", "--example").evaluate(EVERY_STATE, method):
        colour = ("light", "dark").index(re.match(r"\w+", state["title"])[0])
        own = {(r, c) for r, c in places(state["placed"]) if (r + c) % 2 == colour}
        lines = 2 if method == "bitmask" else 1  # that a bishop has a bit for
        assert lines * len(own) == state["name"].count("1")
        assert len({r + c for r, c in own}) == len({r - c for r, c in own}) == len(own)
        assert own <= places(state["held"])
        assert state["moves"]
        assert method != "bitmask" or state["title"].endswith(state["moves"][0])

    for state in page_of(visit, tmp_path, "paper", "--example").evaluate(EVERY_STATE, method):
        assert len(state["held"]) == state["name"].count("1") <= state["marks"].count("→")
        assert len(state["marks"]) >= len(state["name"])
        assert "moves" not in state["caption"]


def test_a_sum_is_shown_as_its_number_and_paints_nothing(visit, tmp_path):
    assert cli("new", "bag.py", cwd=tmp_path).returncode == 0
    page = page_of(visit, tmp_path, "bag.py", stdin="4 25\n20 9\n3 2\n4 7\n5 5\n")
    assert not any(state["held"] for state in page.evaluate(EVERY_STATE, "bitmask"))
    page.locator(".stepper input").fill("1")
    page.click(".states tr:has-text('is 20')")
    assert page.locator(".mask li").all_inner_texts() == ["20\ncapacity"]


def test_a_plug_says_what_it_is(visit, tmp_path):
    page = page_of(visit, tmp_path, "grid-tours", "--example")
    page.locator(".stepper input").fill("10")
    page.hover(".mask li:has-text('end a')")
    assert "is one end of a path, and node" in page.inner_text("#said")
    assert page.locator(".marks .tag").all_text_contents().count("a") == 2


def test_with_no_solution_the_last_step_is_where_the_states_die(visit, tmp_path):
    page = page_of(visit, tmp_path, "dominoes", stdin="3 3")
    page.locator(".stepper input").press("End")
    assert "step 8 of 8\n\nNo state is left" in page.inner_text(".step")
    assert page.locator(".cell.at").count() == 1
    assert "No state is left" in cli("explain", "dominoes", "--step", 8, stdin="3 3").stdout
    assert re.search(r"8  cover\[2,2] +0  no state", cli("explain", "dominoes", stdin="3 3").stdout)


def test_a_scheme_with_no_solution_dies_too():
    m = CpModel()
    colour = [m.new_int_var(0, 2, f"colour[{at}]") for at in range(9)]
    for one in range(9):
        for other in range(one):
            if one % 4 != other % 4:
                m.add(colour[one] != colour[other])
    [made] = cpsolve.explain(m, method="bitmask", whole=True).formulations
    assert "submask" in made.legend.editorial.pattern
    assert [step.size for step in made.legend.steps][-1] == 0


def test_a_script_has_short_labels_and_a_graph_with_two_sides(visit, tmp_path):
    said = cli("explain", EXAMPLES / "queens.py", "--step", 3, "--", 6).stdout
    assert "used in line 8: 1, 3, 5; used in line 9: " in said
    assert max(map(len, said.splitlines())) < 120
    page = page_of(visit, tmp_path, EXAMPLES / "roster.py")
    assert any(
        "met: line 10 (shift[2,*])" in it["name"] for it in page.evaluate(EVERY_STATE, "bitmask")
    )
    columns = {}
    for vertex in page.locator("#model-flow .vertex[data-origin]").all():
        columns.setdefault(round(vertex.locator("rect").bounding_box()["x"]), []).append(
            vertex.text_content()
        )
    assert list(columns.values()) == [
        [f"line 10 (shift[{nurse},*])" for nurse in range(3)],
        [f"line 8 (shift[*,{day}])" for day in range(4)],
    ]
    page.click("#model-flow .vertex:has-text('*,1')")
    assert page.get_attribute("#script .lit", "data-line") == "roster.py:8"


def test_unnamed_parts_go_by_their_key_or_their_own_variable(tmp_path):
    source = gallery_files()["lights-out"].read_text()
    source = source.replace('f"press[{r},{c}]"', '""').replace('.with_name(f"out[{r},{c}]")', "")
    (tmp_path / "lights.py").write_text(source)
    said = cli("explain", "lights.py", "--example", "--step", 7, cwd=tmp_path).stdout
    assert "by x[1,2] = 0" in said
    assert "odd: constraint (at x[1,1])  =" in said


@pytest.mark.parametrize("model", ["roster.py", "trucks.mps", "pigeons.cnf"])
def test_what_the_prices_bring_adds_up(model):
    made = cpsolve.explain(str(EXAMPLES / model), whole=True).formulations
    priced = [[it for it in own.legend.groups if it.kind == "price"] for own in made if own.legend]
    assert any(priced)
    for groups in filter(None, priced):
        brought = [part.text.split(" brings ")[1] for it in groups for part in it.members]
        total = re.search(r"adds up to ≈?([-\d/.]+)", groups[0].reason)[1]
        added = sum(Fraction(it.lstrip("≈")) for it in brought)
        assert added == pytest.approx(Fraction(total), abs=1e-3)


def test_the_search_goes_to_what_it_finds_under_any_method(visit, tmp_path):
    page = page_of(visit, tmp_path, "paper", "--example", viewport={"width": 1280, "height": 800})
    page.fill("#search input", "row_strip")
    assert page.is_visible("#model-cpsat-strips")
    first = page.inner_text(".reached")
    page.keyboard.press("Enter")
    assert page.inner_text(".reached") != first
    assert page.inner_text("#search span").startswith("2 of ")
    for selector in (".reached", "#search input"):
        assert 0 < page.locator(selector).bounding_box()["y"] < 780


def test_a_command_on_the_page_prints_that_methods_states(visit, tmp_path):
    room = "\n".join(["." * 13] * 2)
    page = page_of(visit, tmp_path, "seating", stdin=room)
    page.click('[data-opens="model-bitmask-fast"]')
    page.click("#model-bitmask-fast >> text=Next")
    command = page.locator(".step:visible code").first.inner_text().split()
    assert command[2:4] == ["--method", "bitmask-fast"]
    assert cli("explain", "seating", *command[2:], stdin=room).stdout.count("  =  ") == 610


def test_every_family_of_a_script_is_drawn_and_named(visit, tmp_path):
    (tmp_path / "s.py").write_text(
        (EXAMPLES / "queens.py")
        .read_text()
        .replace(
            "solver = ", 'spare = [model.new_bool_var(f"spare[{at}]") for at in "ab"]\nsolver = '
        )
    )
    page = page_of(visit, tmp_path, "s.py", "--", 4)
    labels = {it.get_attribute("aria-label") for it in page.locator(".cell").all()}
    assert labels >= {"queen[0]", "queen[3]", "spare[a]", "spare[b]"}
    assert "The picture has queen and spare." in page.inner_text("#board")
    assert "nothing does better" not in page.inner_text("#models")
    assert "nothing does better" not in cli("explain", "s.py", "--", 4, cwd=tmp_path).stdout


def test_a_scripts_page_keeps_its_readout_and_its_picture_in_view(visit, tmp_path):
    page = page_of(visit, tmp_path, EXAMPLES / "roster.py", viewport={"width": 1280, "height": 800})
    readout = page.locator("#readout").bounding_box()
    assert readout["y"] + readout["height"] <= 800
    tops = []
    while len(tops) < 2 or not page.evaluate("document.activeElement === document.body"):
        page.keyboard.press("Tab")
        for focused in page.locator("#views :focus").all():
            tops.append(focused.evaluate("it => it.getBoundingClientRect().top + scrollY"))
    assert max(one - other for one, other in pairwise(tops)) < 300

    phone = visit(tmp_path / "p.html", viewport={"width": 390, "height": 720}, is_mobile=True)
    phone.locator('[data-kind="constraint"] li').first.click()
    assert phone.locator("#board").bounding_box()["y"] == 0
    assert "roster.py:8" in phone.inner_text("#said")


def test_a_picked_state_stays_hatched_and_the_arrows_pick_the_next(visit, tmp_path):
    page = page_of(visit, tmp_path, "lights-out", "--example")
    page.locator(".stepper input").fill("7")
    page.click(".states tr.set")
    page.keyboard.press("ArrowDown")
    named = set(re.findall(r"\d,\d", page.inner_text(".states tr:focus td")))
    assert {it.get_attribute("data-cells") for it in page.locator(".cell.held").all()} == named
    assert page.locator(".cell.lit").count() == 0


def test_a_city_with_one_neighbour_is_drawn_alone(visit, tmp_path):
    page = page_of(visit, tmp_path, "tsp", stdin="2\n0 1\n1 0\n")
    first = page.evaluate(EVERY_STATE, "bitmask")[0]
    assert places(first["held"]) == places(first["current"]) == {1}


def test_a_row_of_a_cover_is_no_place_even_if_there_are_as_many_as_sets():
    m = CpModel()
    take = [m.new_bool_var(f"take[{at}]") for at in range(5)]
    for sets in ((0, 1, 3), (1, 2, 4), (1, 2, 3), (0, 3, 4), (0, 2, 4)):
        m.add_bool_or(take[at] for at in sets)
    m.minimize(sum(take))
    [made] = cpsolve.explain(m, method="bitmask", whole=True).formulations
    states = [step.state(mask) for step in made.legend.steps for mask, _ in step.table]
    met = [own for state in states for own in state.fields if own.meaning.endswith("is met")]
    assert met
    assert not any(own.drawn or "at take" in own.meaning for own in met)
