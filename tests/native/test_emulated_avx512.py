"""The AVX-512 source, built against SIMDe, on a processor that cannot run the real instructions."""

import subprocess

import pytest
from native import sanitize
from vectors import each_case

from cipherassay.backends import cpu
from reference.rc4 import dynamic_key


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if "avx512" in cpu.paths():
        pytest.skip("this processor runs the AVX-512 path itself")
    if "avx2" not in cpu.paths():
        pytest.skip("emulating the AVX-512 path needs AVX2")
    if not sanitize.has_simde():
        pytest.skip("SIMDe's headers are missing (on Debian and Ubuntu: libsimde-dev)")
    return sanitize.build(tmp_path_factory.mktemp("native"), emulate_avx512=True)


def test_it_agrees_with_the_portable_path_around_every_boundary(program):
    assert "agree, up to the avx512 path" in subprocess.check_output([program], text=True)


@each_case("dkema", "dkema-listing", "dkema-stream", "essence")
def test_known_answers(program, name, case):
    numbers = [*(case.params.values() or (0, 0)), case.length]
    given = dynamic_key(case.key, case.nonce) + (case.message if case.tag else b"")
    answer = subprocess.check_output([program, name, *map(str, numbers)], input=given)
    if case.tag:
        assert answer == case.tag
    else:
        case.check_keystream(answer)
