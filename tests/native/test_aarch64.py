"""The portable kernels on 64-bit Arm, under qemu."""

import shutil
import subprocess

import pytest
from native import sanitize
from vectors import each_case

COMPILER, EMULATOR = "aarch64-linux-gnu-g++", "qemu-aarch64"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not (shutil.which(COMPILER) and shutil.which(EMULATOR)):
        pytest.skip("needs the packages g++-aarch64-linux-gnu and qemu-user")
    return [EMULATOR, sanitize.build(tmp_path_factory.mktemp("arm"), ["-O2", "-static"], cross_compiler=COMPILER)]


def test_the_native_checks_pass(program):
    assert "agree, up to the portable path" in subprocess.check_output(program, text=True)


@each_case("dkema", "dkema-listing", "dkema-stream", "essence")
def test_known_answers(program, name, case):
    sanitize.check_known_answer(program, name, case)
