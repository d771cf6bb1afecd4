"""The explanation page, in real browsers."""

import re
import subprocess

import pytest

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.core.legend import Detail
from cpsolve.jobs.explain import explain
from cpsolve.running.limits import Limits
from cpsolve.views.explanation.page import explanation_page
from tests.support import BUILT_IN, EXAMPLES, cli, needs
from tests.views.pages import page_of

HOSTILE = '<img src=x onerror="alert(1)">&amp;.txt'
CELLS = {"seating": "1,2", "bishops": "2,1", "paper": "2,1"}


@pytest.fixture(scope="module", params=BUILT_IN, ids=lambda problem: problem.name)
def written(request, tmp_path_factory):
    problem, folder = request.param, tmp_path_factory.mktemp("page")
    (folder / HOSTILE).write_text(problem.reader.format.write([problem.reader.example()]))
    assert cli("explain", problem.name, HOSTILE, "--html", "page.html", cwd=folder).returncode == 0
    return folder / "page.html", CELLS[problem.name]


def lit_cells(page):
    return {it.get_attribute("data-cells") for it in page.locator(".cell.lit").all()}


def test_cells_and_parts_light_each_other(written, visit):
    path, cell = written
    page = visit(path)
    page.hover(f'.cell[data-cells="{cell}"]')
    for kind in ("bit", "variable", "constraint", "vertex", "edge"):
        lit = page.locator(f'[data-kind="{kind}"] .lit:visible').all()
        assert lit
        assert all(cell in part.get_attribute("data-cells").split() for part in lit)
    assert page.locator(".graph .vertex.lit:visible").count()

    for selector in ('[data-kind="constraint"] li:visible', ".graph .vertex:visible >> nth=1"):
        part = page.locator(selector).first
        part.hover()
        assert lit_cells(page) == set(part.get_attribute("data-cells").split())


def test_the_keyboard_does_the_same(written, visit):
    page = visit(written[0])
    for key in ("Tab", "Tab", "Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert lit_cells(page) == {"1,1"}
    assert page.inner_text("#readout").startswith("Cell (1, 1)")
    page.keyboard.press("Enter")
    for _ in range(12):
        page.keyboard.press("Tab")
        assert lit_cells(page) == {"1,1"}
    page.keyboard.press("Escape")
    assert lit_cells(page) == set()
    page.locator('[data-kind="variable"] li:visible').first.focus()
    page.keyboard.press("ArrowRight")
    assert lit_cells(page) == {page.evaluate("document.activeElement.dataset.cells")}


@pytest.mark.parametrize("written", BUILT_IN[:1], indirect=True, ids=repr)
def test_the_mouse_takes_over_from_the_keys_only_when_it_moves(written, visit):
    page = visit(written[0])
    page.hover('.cell[data-cells="0,2"]')
    for key in ("Tab", "Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    for event in ("pointerover", "pointermove"):
        page.dispatch_event('.cell[data-cells="0,2"]', event)
        assert lit_cells(page) == {"1,0"}
    page.hover('.cell[data-cells="0,2"]', position={"x": 9, "y": 9})
    assert lit_cells(page) == {"0,2"}
    page.hover('.cell[data-cells="0,1"]')
    assert lit_cells(page) == {"0,1"}


def test_a_step_stays_on_the_board_until_a_button_changes_it(written, visit):
    page = visit(written[0])
    button = page.locator("button:visible >> text=Next")
    box = button.bounding_box()
    button.click()
    assert "step 1 of" in page.inner_text(".step:visible")
    assert (button.bounding_box(), page.locator(".drawn:visible").count()) == (box, 0)
    button.click()
    page.hover(f'.cell[data-cells="{written[1]}"]')
    page.hover("#model-cpsat")
    assert "step 2 of" in page.inner_text(".step:visible")
    assert "bitmask, step 2 of" in page.inner_text("#whose")
    assert page.locator(".marks text:visible").count() >= 2
    assert page.locator(".solution:visible").count() == 0
    page.hover(".step:visible .mask li")
    assert "set, it means: " in page.inner_text("#readout")
    assert page.locator(".cell.held").count()
    page.click("button:visible >> text=Whole solution")
    assert page.locator(".solution:visible").count() == 1


def test_a_variable_is_ticked_only_where_the_board_agrees(written, visit):
    page = visit(written[0])
    for method in ("cpsat", "flow", "bitmask-fast", "mip"):
        page.click(f'[data-opens="model-{method}"]')
        assert page.inner_text("#whose") == f"The solution by {method}"
        placed = page.get_attribute(".solution.shown", "data-placed").split()
        ticked = page.locator('.own [data-kind="variable"] .chosen').all()
        if placed:  # paper has strips
            assert {it.get_attribute("data-cells") for it in ticked} <= set(placed)
            assert "placed" in page.get_attribute(f'.cell[data-cells="{placed[0]}"]', "aria-label")


def test_a_list_keeps_its_place_and_the_boxes_survive_going_back(written, visit):
    page = visit(written[0])
    page.click('.cell[data-cells="0,1"]')
    page.add_style_tag(content=".parts { max-height: 2rem }")
    parts = page.locator('[data-kind="constraint"]:visible').first
    parts.evaluate("it => it.scrollTop = 999")
    scrolled = parts.evaluate("it => it.scrollTop")
    page.hover('.cell[data-cells="1,1"]')
    page.hover("h1")
    assert (parts.evaluate("it => it.scrollTop"), lit_cells(page)) == (scrolled, {"0,1"})
    page.uncheck("text=certificate")
    page.goto("about:blank")
    page.go_back()
    drawn = page.locator("#board .knot:visible, #board .price:visible").count()
    assert page.is_checked("#with-proof") == bool(drawn)


def test_a_drawing_can_be_enlarged_and_its_vertices_come_first(written, visit):
    page = visit(written[0])
    assert len({round(it.bounding_box()["y"]) for it in page.locator(".view").all()}) == 1
    before = page.locator("#board svg").bounding_box()["width"]
    page.click("#board >> text=Enlarge")
    assert page.locator("#board svg").bounding_box()["width"] > 1.5 * before
    first = page.locator('.graph:visible [tabindex="0"]')
    assert "vertex" in first.get_attribute("class")
    first.press("End")
    assert "edge" in page.evaluate("document.activeElement.getAttribute('class')")


def test_on_a_phone_a_tap_is_read_out_in_view_and_a_swipe_only_scrolls(written, visit):
    page = visit(written[0], viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    cell = f'.cell[data-cells="{written[1]}"]'
    for way_out in (cell, "#clear"):
        page.tap(cell)
        page.tap(way_out)
        assert lit_cells(page) == set()
    page.tap(cell)
    said, box = page.inner_text("#readout"), page.locator("#readout").bounding_box()
    assert all(it in said for it in ("Bits: bit", "Variables: ", "Edges: "))
    assert 400 < box["y"] < box["y"] + box["height"] <= 721
    touch = page.context.new_cdp_session(page)
    for kind, y in [("Start", 520), *(("Move", it) for it in range(500, 340, -20)), ("End", 0)] * 4:
        points = [{"x": 150, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_function("scrollY > 200")
    assert page.inner_text("#readout") == said
    page.set_viewport_size({"width": 640, "height": 360})
    picture, views = (page.locator(it).bounding_box() for it in ("#board", "#views"))
    assert picture["x"] + picture["width"] <= views["x"]


@pytest.mark.parametrize("written", BUILT_IN[:1], indirect=True, ids=repr)
def test_in_firefox_too(written, tmp_path):
    """Playwright drives only its own build of Firefox, so here the page reports on itself."""
    script = """<script>
      const over = (it) => it.dispatchEvent(new PointerEvent("pointerover", {bubbles: true}));
      all("[data-move='1']")[0].click();
      all("[data-move='1']")[0].click();
      squares.get("0,1").dispatchEvent(new MouseEvent("click", {bubbles: true}));
      over(squares.get("1,1"));
      over(document.body);
      const hidden = getComputedStyle(board.querySelector(".solution.shown")).display;
      dump(`${whose.textContent}|${all(".cell.lit").map(cellsOf)}|${hidden}\\n`);

      const press = (key) => document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", {key, bubbles: true}));
      press("Escape");
      squares.get("0,0").focus();
      ["ArrowDown", "ArrowRight", "Enter"].forEach(press);
      dump(`picked ${all(".cell.picked").map(cellsOf)}\\n`);
      const rows = all(".states tr[data-cells]");
      rows.find((it) => it.tabIndex === 0).focus();
      ["End", "Enter"].forEach(press);
      const digits = all(".step .mask li").map((it) => it.firstChild.textContent).join("");
      const isLast = rows.at(-1).matches(".set") && rows.at(-1).textContent.startsWith(digits);
      dump(`${rows.length} states, the last is drawn: ${isLast}\\n`);
    </script>"""
    (page := tmp_path / "page.html").write_text(written[0].read_text() + script)
    (tmp_path / "user.js").write_text('user_pref("browser.dom.window.dump.enabled", true);')
    options = ["--headless", "--offline", "--profile", tmp_path, "--screenshot", tmp_path / "a.png"]
    command = [needs("firefox-esr"), *options, page.as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert re.search(r"bitmask, step 2 of \d+\|0,1\|none", done.stdout)
    assert re.search(r"picked 1,1\n[2-9] states, the last is drawn: true", done.stdout)


@pytest.mark.parametrize(
    ("name", "size", "said", "unsaid"),
    [
        ("seating", 40, ["The page holds the first 600; <code>cpsolve explain --method flow"], []),
        ("seating", 101, ["the first 3 are listed"], ["drawn on the board", "Point at a cell"]),
        ("paper", 10, ["Long prices are cut"], []),
    ],
)
def test_a_page_says_what_it_leaves_out(name, size, said, unsaid):
    problem = find(name)
    board, methods = (
        problem.reader.of_python(cpsolve.generate(name, size)),
        [problem.menu.named(problem.question, "flow")],
    )
    page = explanation_page(explain(problem.pose(board), methods, Limits(60), Detail(600, 9)), "")
    assert ([it for it in said if it not in page], [it for it in unsaid if it in page]) == ([], [])


def test_papers_walk_ends_on_the_optimum_and_takes_only_that():
    [walk] = cpsolve.explain("paper", ["001", "001", "110"], "bitmask").formulations
    *earlier, last = walk.legend.steps
    assert (last.value, last.standing) == (121, "taken")
    assert {it.standing for it in earlier} == {"best so far"}


def test_the_certificate_and_the_methods_can_be_switched(written, visit):
    page = visit(written[0])
    assert page.locator("#board .knot:visible, #board .price:visible").count()
    page.uncheck("text=certificate")
    assert page.locator("#board .knot:visible, #board .price:visible").count() == 0
    page.click("button >> text=flow")
    assert (page.is_visible("#model-flow"), page.is_visible("#model-networkx")) == (True, False)


def test_a_phone_in_the_dark_and_a_hostile_file_name(written, visit):
    page = visit(written[0], viewport={"width": 360, "height": 740}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 27)"
    assert HOSTILE in page.inner_text("h1")
    assert page.locator("img").count() == 0
    assert "`" not in page.inner_text("body")


def test_a_page_with_no_board_keeps_the_models_own_names_and_speaks_of_none():
    page = cpsolve.explain("assignment", "3\n1 2 3\n3 1 2\n2 3 1").to_html().partition("<body>")[2]
    assert "does[1,1]: person[1] → job[1]" in page
    assert "on the board" not in page.partition("<script>")[0]


def test_a_line_of_a_script_lights_its_constraints(visit, tmp_path):
    source = (EXAMPLES / "roster.py").read_text().replace(">= 2)", f">= 2)  # {HOSTILE}")
    (tmp_path / "r.py").write_text(source)
    assert cli("explain", "r.py", "--html", "page.html", cwd=tmp_path).returncode == 0
    page = visit(tmp_path / "page.html")
    assert HOSTILE in page.inner_text('[data-line="r.py:8"]')
    page.click('[data-line="r.py:10"]')
    lit = page.locator('[data-kind="constraint"] .lit:visible').all_inner_texts()
    assert [text[-3:] for text in lit] == ["≤ 3"] * 3
    page.locator('[data-kind="constraint"] li:visible').first.click()
    assert page.get_attribute("#script .lit", "data-line") == "r.py:8"


def test_a_count_is_stepped_and_any_state_is_drawn_with_its_moves(visit, tmp_path):
    page = page_of(visit, tmp_path, "dominoes", stdin="4 4")
    assert "broken profile" in page.inner_text("#editorial")
    assert "36 in all" in page.inner_text("#surveys")
    page.locator(".stepper input").fill("8")
    rows = page.locator(".states tr[data-cells]").all()
    assert len(rows) == 6
    for row in rows:
        row.click()
        brought = page.locator(".arrivals td.number").all_inner_texts()
        assert sum(map(int, brought)) == int(row.locator(".number").inner_text())
        # Two columns are covered, and whatever the state says of the third.
        assert 2 * page.locator(".marks path").count() == 8 + page.locator(".cell.held").count()


def test_a_tour_is_drawn_between_its_cities(visit, tmp_path):
    page = page_of(visit, tmp_path, "tsp", "--example")
    page.locator(".cell").nth(2).click()
    assert page.inner_text("#said").startswith("City 2")
    assert page.locator('[data-kind="variable"] .lit:visible').count() == 5
    page.locator(".stepper input").fill("2")
    assert (page.locator(".marks path").count(), page.locator(".cell.held").count()) == (2, 2)
    assert "visited: 2; at 2" in page.inner_text(".arrivals")


def test_a_long_list_is_folded_but_can_be_picked_from_and_searched(visit, tmp_path):
    page = page_of(visit, tmp_path, "knights", stdin="\n".join(["." * 4] * 60))
    variables = page.locator('[data-kind="variable"]:visible li:visible')
    assert variables.count() == 120
    page.click('.cell[data-cells="58,3"]')
    assert "Variables: piece_r58c3" in page.inner_text("#said")
    assert page.locator('[data-kind="variable"] .lit:visible').count() == 1
    for _ in range(3):
        page.click("#board >> text=Enlarge")
    pane, cell = (page.locator(it).bounding_box() for it in ("#board .pane", ".cell.picked"))
    assert pane["y"] < cell["y"] < pane["y"] + pane["height"]
    page.fill("#search input", "R55C")
    assert variables.count() == 4
    page.fill("#search input", "")
    page.click('.fold:has([data-kind="variable"]):visible [data-unfolds]')
    names = [it.split()[0] for it in variables.all_inner_texts()]
    assert names == [f"piece_r{r}c{c}" for r in range(60) for c in range(4)]
