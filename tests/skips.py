"""A pytest plugin: a test that skips for want of a program or a package fails, so that a failed install cannot hide."""

import re

import pytest

EXCUSES = re.compile(r"no GPU|has a GPU|this processor|PractRand")


def pytest_addoption(parser):
    parser.addoption("--allow-skips", action="store_true", help="let tests skip where a program or package is missing")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if item.get_closest_marker("gpu") else judged(report, item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return judged((yield), collector.config)


def judged(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and not config.getoption("allow_skips"):
        reason = report.longrepr[2]
        if not EXCUSES.search(reason):
            report.outcome, report.longrepr = "failed", f"{reason}. Install what it needs, or pass --allow-skips."
    return report
