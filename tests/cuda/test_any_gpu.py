"""A GPU that cannot be used, for whatever reason, is explained in one line. Stand-ins play the driver and PyCUDA."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

STAND_IN = Path(__file__).parent / "stand_in"
CHOOSE = "from cipherassay.backends import cuda; print(cuda.default_backend())"

NVCC = """#!/bin/sh
if [ "$1 $GPU_FAULT" = "--cubin no host compiler" ]; then echo "gcc: No such file or directory" >&2; exit 1; fi
while [ $# -gt 0 ]; do [ "$1" = --output-file ] && : > "$2"; shift; done
echo V13.0.88; echo sm_75; echo sm_90
"""


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("the stand-in for the driver needs Linux and a C compiler")
    folder = tmp_path_factory.mktemp("tools")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "libcuda.so.1", STAND_IN / "libcuda.c"], check=True)
    (folder / "nvcc").write_text(NVCC)
    (folder / "nvcc").chmod(0o755)
    return folder


@pytest.fixture
def python(tools, tmp_path):
    def run(fault, architecture, *arguments):
        environment = os.environ | {"GPU_FAULT": fault, "GPU_ARCHITECTURE": str(architecture)}
        for name, folder in [("PATH", tools), ("LD_LIBRARY_PATH", tools), ("PYTHONPATH", STAND_IN)]:
            environment[name] = os.pathsep.join(filter(None, [str(folder), os.environ.get(name)]))
        environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        return subprocess.run(
            [sys.executable, *arguments], env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    return run


def test_a_gpu_that_works_is_chosen(python):
    done = python("", 90, "-c", CHOOSE)
    assert (done.stdout, done.stderr) == ("cuda\n", "")


@pytest.mark.parametrize(
    ("fault", "architecture", "cause"),
    [
        ("no device", 90, "finds no device"),
        ("mismatch", 90, "unsupported display driver"),
        ("driver crashes", 90, "Killed"),
        ("PyCUDA is for another CUDA", 90, "libcurand"),
        ("", 61, "sm_70 or later, not sm_61"),
        ("", 990, "nvcc 13.0.88 cannot compile for this GPU"),
        ("busy", 90, "busy or unavailable"),
        ("no host compiler", 90, "gcc: No such file"),
        ("driver is too old", 90, "kernel image is invalid"),
        ("kernel crashes", 90, "Killed"),
        ("wrong answer", 90, "wrong answer"),
    ],
)
def test_the_default_backend_says_why_and_takes_the_cpu(python, fault, architecture, cause):
    done = python(fault, architecture, "-c", CHOOSE)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (0, "cpu\n")
    assert line.startswith("Using the CPU: ") and cause in line


def test_doctor_tries_the_gpu(python):
    program = "from cipherassay.cli.commands import doctor; doctor._battery = str; doctor.doctor()"
    [line] = [line for line in python("busy", 90, "-c", program).stdout.splitlines() if line.startswith("GPU")]
    assert line.split()[1] == "missing" and "busy" in line


def test_the_workflow_goes_on_with_the_cpu(python):
    command = ["-m", "cipherassay", "reproduce", "keccak", "--profile", "quick", "--dry-run"]
    done = python("driver is too old", 90, *command)
    assert done.returncode == 0 and done.stderr.count("Using the CPU: CUDA error: device kernel image") == 1
    assert "keccak" in done.stdout + done.stderr and "compile_cuda" not in done.stdout + done.stderr
