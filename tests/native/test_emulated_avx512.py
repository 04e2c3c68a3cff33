"""The AVX-512 source, built against SIMDe, on a processor that cannot run the real instructions."""

import subprocess

import pytest
from native import sanitize
from vectors import each_case

from cipherassay.backends import cpu


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if "avx512" in cpu.paths():
        pytest.skip("this processor runs the AVX-512 path itself")
    if "avx2" not in cpu.paths():
        pytest.skip("this processor lacks AVX2, which emulating the AVX-512 path needs")
    if not sanitize.has_simde():
        pytest.skip("SIMDe's headers are missing (on Debian and Ubuntu: libsimde-dev)")
    return sanitize.build(tmp_path_factory.mktemp("native"), emulate_avx512=True)


def test_it_agrees_with_the_portable_path_around_every_boundary(program):
    assert "agree, up to the avx512 path" in subprocess.check_output([program], text=True)


@each_case("dkema", "dkema-listing", "dkema-stream", "essence")
def test_known_answers(program, name, case):
    sanitize.check_known_answer([program], name, case)
