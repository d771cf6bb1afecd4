import os
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

from cpsolve.core.startup import ONE_THREAD, collect_rarely, set_aside
from tests.support import THOROUGH, without_plots
from tests.warm_workers import forked_workers

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40 if THOROUGH else 10,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    """Give NumPy one thread in the processes that run the tests, which start after this."""
    os.environ.update(ONE_THREAD)


def pytest_collection_finish():
    """Collect garbage as the command does: rarely, and never among the imported libraries."""
    collect_rarely()
    set_aside()


@pytest.fixture
def no_plots():
    """Spares a sweep its drawing, which takes longer than its runs."""
    with without_plots():
        yield


@pytest.fixture(scope="session", autouse=True)
def warm_workers():
    """Workers start with CP-SAT imported. In a thorough run each imports it, as for a user."""
    with nullcontext() if THOROUGH else forked_workers():
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI provides everything that a test can need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
