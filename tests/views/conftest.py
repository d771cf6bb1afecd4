import pytest
from playwright.sync_api import sync_playwright

from tests.support import needs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium = needs("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for anything else, or raises an error."""
    pages, trouble = [], []

    def open_page(path, **options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 1000}} | options)
        pages.append(page)
        page.on("request", lambda it: it.url == path.as_uri() or trouble.append(it.url))
        page.on("pageerror", trouble.append)
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
