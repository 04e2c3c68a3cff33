import os
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from cipherassay.support import pipes

DATA = np.random.default_rng(0).integers(0, 256, 7_000_001, np.uint8)
linux = pytest.mark.skipif(not hasattr(os, "splice"), reason="needs Linux")


def fill(target, offset):
    target[:] = DATA[offset : offset + target.size]


def poured(read):
    """What `read` makes of a pipe that gets all but the first bytes."""
    ours, theirs = os.pipe()

    def pour():
        with os.fdopen(theirs, "wb"):
            pipes.pour(fill, 3, DATA.size, theirs)

    with ThreadPoolExecutor(1) as pool, os.fdopen(ours, "rb") as pipe:
        writing = pool.submit(pour)
        result = read(pipe)
    writing.result()
    return result


@pytest.fixture(params=[False, pytest.param(True, marks=linux)], ids=["copied", "by-page"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(pipes, "_has_huge_pages", lambda: request.param)


def test_a_pipe_gets_every_byte(either_way):
    assert poured(lambda pipe: pipe.read()) == DATA[3:].tobytes()


def test_a_reader_may_leave_early(either_way):
    assert poured(lambda pipe: pipe.read(10)) == DATA[3:13].tobytes()


def test_a_file_gets_every_byte(tmp_path):
    with (tmp_path / "data").open("wb") as file:
        pipes.pour(fill, 3, DATA.size, file.fileno())
    assert (tmp_path / "data").read_bytes() == DATA[3:].tobytes()


@linux
def test_pages_that_a_reader_passes_on_stay_as_they_were(either_way):
    """As pv does. Some pages of each piece wait in a second pipe until the writer has finished."""
    held, holding = os.pipe()

    def pass_on(pipe):
        position, expected = 3, b""
        while count := os.splice(pipe.fileno(), holding, 100):
            expected += DATA[position : position + count].tobytes()
            position += count
            while position % (1 << 20) and (skipped := pipe.raw.read(-position % (1 << 20))):
                position += len(skipped)
        return expected

    with os.fdopen(held, "rb") as kept:
        with os.fdopen(holding, "wb"):
            pipes.widen(holding)
            expected = poured(pass_on)
        assert len(expected) > 200 and kept.read() == expected


@linux
def test_a_sandbox_may_forbid_handing_pages_over(monkeypatch):
    monkeypatch.setattr(pipes, "_has_huge_pages", lambda: True)
    monkeypatch.setattr(pipes, "_LIBC", SimpleNamespace(vmsplice=lambda *arguments: -1))
    assert poured(lambda pipe: pipe.read()) == DATA[3:].tobytes()
