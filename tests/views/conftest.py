import pytest
from playwright.sync_api import sync_playwright

from tests.support import needs

DESKTOP = {"width": 1440, "height": 1000}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """Chromium's headless shell draws pages as the whole browser does, with half the work."""
    chromium = needs("chromium-headless-shell")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def desktop(browser):
    """One window for many pages, since each new one starts processes of its own."""
    return browser.new_context(viewport=DESKTOP)


@pytest.fixture
def visit(browser, desktop):
    """Opens a file. The test fails if the page asks for anything else, or raises an error."""
    pages, trouble = [], []

    def open_page(path, **options):
        page = (
            browser.new_page(**{"viewport": DESKTOP} | options) if options else desktop.new_page()
        )
        pages.append(page)
        page.on("request", lambda it: it.url == path.as_uri() or trouble.append(it.url))
        page.on("pageerror", trouble.append)
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
