"""Fixtures that run one test on every implementation of a scheme."""

from functools import partial

import pytest
from hypothesis import HealthCheck, settings

import cipherassay
from cipherassay.backends import cpu, cuda
from cipherassay.errors import Unavailable

# The same examples in every run. A fixture here only picks an implementation, so examples may share it.
settings.register_profile(
    "cipherassay",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("cipherassay")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        try:
            cuda.require()
        except Unavailable as reason:
            pytest.skip(str(reason))


def forcing(path):
    if path not in cpu.paths():
        pytest.skip(f"this processor cannot run the {path} path")
    return cpu.forced(path)


@pytest.fixture(params=cpu.PATHS)
def cpu_path(request):
    """Forces each CPU path in turn."""
    with forcing(request.param):
        yield request.param


@pytest.fixture(params=[*cpu.PATHS, pytest.param("cuda", marks=pytest.mark.gpu)])
def make_scheme(request):
    """`cipherassay.scheme` on each CPU path, and on the GPU."""
    if request.param == "cuda":
        yield partial(cipherassay.scheme, backend="cuda")
    else:
        with forcing(request.param):
            yield cipherassay.scheme
