import os
import time

import numpy as np
import pytest

from cipherassay.backends import cpu
from cipherassay.checks.speed import host, timings
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.timings import Effort, Timing
from cipherassay.checks.speed.workloads import Workload, builtin_specs
from cipherassay.errors import Unavailable
from cipherassay.schemes.spec import Spec

LEAST = Effort(samples=3, seconds=0)


def timing(samples, **fields):
    usual = {"scheme": "dkema", "backend": "cuda", "mode": "kernel", "operation": "tag", "memory": "device"}
    return Timing(**usual | fields, bytes=6 * 10**9, hardware="a GPU", samples=samples)


def test_a_row_reports_the_median_and_the_quartiles_and_survives_json(tmp_path):
    row = timing([3, 100, 1, 2, 4])
    assert (row.seconds, row.gb_per_s, row.spread) == (3, 2, pytest.approx(2 / 3))
    (tmp_path / "rows.json").write_text(timings.to_json([row, row]))
    assert timings.load(tmp_path / "rows.json") == [row, row]


def test_each_row_is_held_against_its_own_ceiling():
    bounds = [timing([seconds] * 3, scheme=name) for name, seconds in (("read", 1), ("copy", 2), ("upload", 4))]
    changes = [{}, {"operation": "encrypt"}, {"mode": "end-to-end"}, {"operation": "keystream"}, {"backend": "cpu"}]
    assert [timing([8] * 3, **each).share_of_ceiling(bounds) for each in changes] == [1 / 8, 1 / 4, 1 / 2, None, None]


def test_samplers_take_turns_until_their_time_is_spent(monkeypatch):
    order = []
    monkeypatch.setattr(time, "perf_counter", lambda: order.count("slow"))
    Effort(samples=5, seconds=2).take([lambda: order.append("slow"), lambda: order.append("quick")])
    assert order == ["slow", "quick"] * 3 + ["quick"] * 2


def test_a_quick_call_is_repeated_and_its_time_divided(monkeypatch):
    calls = []
    monkeypatch.setattr(time, "perf_counter", lambda: len(calls) * 1e-5)
    assert timings.by_clock(lambda: calls.append(None))() == pytest.approx(1e-5)
    assert len(calls) > 100


@pytest.mark.parametrize("place", [0, (1 << 20) + 1, -1])
def test_one_wrong_byte_anywhere_fails_the_check(place, monkeypatch):
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")
    right = np.zeros((5 << 20) + 7, np.uint8)
    host.check("it", right.copy(), right)
    wrong = right.copy()
    wrong[place] = 1
    for bad in (wrong, right[:-1]):
        with pytest.raises(Unavailable, match="not timed"):
            host.check("it", bad, right)


@pytest.mark.parametrize("name", ["aes-ecb", "aes-ctr", "chacha20"])
def test_an_output_that_threads_share_out_equals_the_whole(name, monkeypatch):
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")
    subject, memory, size = Workload.of(Spec(name, backend="cpu")), host.Host(), (3 << 20) + 16
    assert subject.divisible
    assert memory.expected(subject, size).tobytes() == bytes(subject.prepare().encrypt(memory.source(size)))


def test_a_cpu_path_that_disagrees_with_another_is_not_timed(monkeypatch):
    if len(cpu.paths()) == 1:
        pytest.skip("this processor has one path")
    subject = Workload.of(Spec("dkema", backend="cpu"))
    monkeypatch.setattr(subject, "run", lambda *_: cpu.path().encode())
    with pytest.raises(Unavailable, match="not timed"):
        CpuBench(LEAST).measure([subject], 64)


def test_only_end_to_end_samples_prepare_keys_and_calls_get_the_cores_asked_for(monkeypatch):
    monkeypatch.delenv("CIPHERASSAY_THREADS", raising=False)
    subject, tags, threads = Workload.of(Spec("dkema", backend="cpu")), set(), []
    run = subject.run

    def spy(*arguments):
        tags.add(tag := run(*arguments))
        threads.append(cpu.threads())
        return tag

    monkeypatch.setattr(subject, "run", spy)
    CpuBench(LEAST).measure([subject], 64, ["kernel"], cores=7)
    assert (len(tags), set(threads[1:])) == (1, {7})
    CpuBench(LEAST).measure([subject], 64, ["end-to-end"])
    assert len(tags) > 2
    assert "CIPHERASSAY_THREADS" not in os.environ


@pytest.fixture
def gpu_bench(monkeypatch):
    from cipherassay.checks.speed import gpu

    monkeypatch.setattr(gpu, "_EVICTED", 0)  # no test looks at a speed
    monkeypatch.setattr(gpu, "_FETCHED_AT_ONCE", 4096)
    return gpu.GpuBench(LEAST)


@pytest.mark.gpu
def test_every_gpu_scheme_passes_its_check_in_every_kind_of_memory(gpu_bench):
    variants = ["dkema-listing[kernel=plain]", "essence[kernel=plain,lanes=64]", "essence[output=keystream]"]
    subjects = [Workload.of(Spec(spec, backend="cuda")) for spec in [*builtin_specs("cuda"), *variants]]
    specs = [subject.name for subject in subjects]
    assert {"sha3-256[record_size=8192]", "parallelhash128"} < set(specs)
    rows = gpu_bench.measure(subjects, 10_001) + gpu_bench.ceilings(10_001)
    places = [("kernel", "device"), ("end-to-end", "pinned"), ("end-to-end", "ordinary")]
    moves = zip(timings.YARDSTICKS, [places[0], *places], strict=True)
    expected = [*((spec, place) for spec in specs for place in places), *moves]
    assert [(row.scheme, (row.mode, row.memory)) for row in rows] == expected
    assert all(row.seconds > 0 for row in rows)


@pytest.mark.gpu
@pytest.mark.parametrize("mode", timings.MODES)
def test_a_kernel_that_writes_nothing_cannot_pass_on_an_earlier_output(gpu_bench, mode, monkeypatch):
    from cipherassay.backends.cuda.essence import PlainEssence

    gpu_bench.measure([Workload.of(Spec("essence", backend="cuda"))], 10_000, [mode])
    monkeypatch.setattr(PlainEssence, "enqueue" if mode == "kernel" else "_apply", lambda *_: None)
    with pytest.raises(Unavailable, match="not timed"):
        gpu_bench.measure([Workload.of(Spec("essence[kernel=plain]", backend="cuda"))], 10_000, [mode])
