"""Compiling the kernels, and saying what is missing. None of this needs a GPU."""

import os
import subprocess
import sys

import pytest

from cipherassay import Unavailable
from cipherassay.backends.cuda import build
from cipherassay.support import files


@pytest.fixture
def compiler():
    try:
        return build.nvcc()
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture
def kernels(compiler, tmp_path, monkeypatch):
    """A folder with one small kernel, and an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(build, "folder", lambda: tmp_path)
    (tmp_path / "inner.cuh").write_text("constexpr int VALUE = 1;")
    (tmp_path / "outer.cuh").write_text('#include "inner.cuh"')
    (tmp_path / "small.cu").write_text('#include "outer.cuh"\n__global__ void small(int* x) { *x = VALUE; }')
    return tmp_path


@pytest.mark.parametrize("architecture", [build.OLDEST, 90])
@pytest.mark.parametrize("name", build.names())
def test_every_kernel_compiles(compiler, name, architecture):
    assert build.build(name, architecture).read_bytes().startswith(b"\x7fELF")


def test_the_cache_follows_headers(kernels):
    first = build.build("small", 90)
    written = first.stat().st_mtime_ns
    (kernels / "unrelated.cuh").write_text("// not included")
    assert build.build("small", 90) == first and first.stat().st_mtime_ns == written
    (kernels / "inner.cuh").write_text("constexpr int VALUE = 2;")
    assert build.build("small", 90).read_bytes() != first.read_bytes()


def test_a_compiler_error_is_one_line_and_leaves_nothing(kernels):
    (kernels / "inner.cuh").write_text("")
    with pytest.raises(Unavailable, match=r"^nvcc failed: .*VALUE.*$"):
        build.build("small", 90)
    assert list(files.cache("cuda").iterdir()) == []


def test_a_cache_that_cannot_be_written(kernels):
    (kernels / "cache").write_text("a file in the folder's place")
    with pytest.raises(Unavailable, match="XDG_CACHE_HOME"):
        build.build("small", 90)


def test_an_old_gpu_is_refused():
    with pytest.raises(Unavailable, match="sm_75 or later, not sm_70"):
        build.build("dkema", 70)


def test_a_missing_compiler_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(build, "_candidates", lambda: [tmp_path / "nvcc"])
    with pytest.raises(Unavailable, match="needs nvcc"):
        build.nvcc.__wrapped__()


def test_no_gpu_is_one_line():
    program = """
import cipherassay
try:
    cipherassay.scheme("dkema", backend="cuda")
except cipherassay.Unavailable as error:
    print(error)
"""
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    [line] = subprocess.check_output([sys.executable, "-c", program], env=hidden, text=True).splitlines()
    assert line.startswith("no GPU: ")
