"""A sweep's page, in a real browser."""

from tests.support import cli


def test_a_table_of_models_keeps_its_totals_in_view_and_says_if_it_scrolls(visit, tmp_path):
    for number in range(30):
        (tmp_path / f"model_{number}.cnf").write_text("p cnf 2 1\n1 2 0\n")
    methods = ("--method", "brute", "--method", "bitmask", "--repeats", 1)
    assert cli("bench", ".", *methods, "--out", "out", cwd=tmp_path).returncode == 0
    page = visit(tmp_path / "out" / "report.html", viewport={"width": 1000, "height": 600})
    pane = page.locator(".scroll")
    pane.evaluate("it => it.scrollTop = 9999")
    assert pane.evaluate("it => it.scrollTop") > 100
    assert abs(page.locator("thead").bounding_box()["y"] - pane.bounding_box()["y"]) < 2
    assert "PAR-2" in page.inner_text("thead")
    assert not page.is_visible(".sideways")
    page.set_viewport_size({"width": 300, "height": 600})
    page.wait_for_selector(".sideways:visible")
