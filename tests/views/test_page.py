"""The explanation page, in real Chromium."""

import pytest

from cpsolve.problems import BUILT_IN
from tests.support import cli

HOSTILE = '<img src=x onerror="alert(1)">&amp;.txt'
CELLS = {"seating": "1,2", "bishops": "2,1", "paper": "2,1"}


@pytest.fixture(scope="module", params=BUILT_IN, ids=lambda problem: problem.name)
def written(request, tmp_path_factory):
    problem, folder = request.param, tmp_path_factory.mktemp("page")
    (folder / HOSTILE).write_text(problem.inputs.format.write([problem.inputs.example()]))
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
    page.locator('[data-kind="variable"] li:visible').first.focus()
    page.keyboard.press("ArrowRight")
    assert lit_cells(page) == {page.evaluate("document.activeElement.dataset.cells")}


def test_the_stepper_builds_the_solution_on_the_board(written, visit):
    page = visit(written[0])
    assert "step 1 of" in page.inner_text(".step:visible")
    page.hover(".step:visible")
    assert page.locator(".marks text:visible").count()
    page.locator("button:visible", has_text="Next").press("Enter")
    assert "step 2 of" in page.inner_text(".step:visible")
    assert page.locator(".marks text:visible").count() >= 2
    assert page.locator(".solution:visible").count() == 0
    page.click("button:visible >> text=Whole solution")
    assert page.locator(".solution:visible").count() == 1
    page.hover(".step:visible")
    page.hover("#model-cpsat")
    assert page.locator(".solution:visible").count() == 1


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
