"""The modes `batch` and `call` of `cipherassay bench`."""

import json

import pytest

from cipherassay.backends.cpu.dkema import CpuDkema


@pytest.fixture(autouse=True)
def few_keys(monkeypatch):
    monkeypatch.setattr("cipherassay.checks.speed.calls._MOST_KEYS", 20)


def test_a_batch_reports_keys_a_second(run):
    arguments = "bench", "dkema", "aes-ctr[key_size=32]", "--mode", "batch", "--size", "100"
    rows = json.loads(run(*arguments, "--json").out)
    assert [(row["operation"], row["bytes"]) for row in rows] == [("tag_many", 100), ("keystream_many", 100)]
    assert "Keys/s" in run(*arguments).out


def test_a_wrong_batch_is_not_timed(run, monkeypatch):
    right = CpuDkema.batch
    monkeypatch.setattr(CpuDkema, "batch", lambda *arguments: right(*arguments)[::-1].copy())
    result = run("bench", "dkema", "--mode", "batch", "--size", "100")
    assert result.status == 2 and "was not timed" in result.err


@pytest.mark.parametrize("arguments", [("dkema", "sha3-256", "--mode", "batch"), ("--mode", "call")])
def test_a_mode_that_does_not_apply(run, arguments):
    result = run("bench", *arguments)
    assert result.status == 2 and "times only" in result.err


@pytest.mark.gpu
def test_a_call_on_device_arrays(run):
    rows = json.loads(run("bench", "dkema", "--backend", "cuda", "--mode", "call", "--size", "1001", "--json").out)
    assert "pycuda" in [row["memory"] for row in rows]
