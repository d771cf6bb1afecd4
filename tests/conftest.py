import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import THOROUGH

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40 if THOROUGH else 10,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def no_plots(monkeypatch):
    """Spares a sweep its drawing, which takes longer than its runs."""
    monkeypatch.setattr("cpsolve.views.bench.report.can_plot", lambda: False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI provides everything that a test can need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
