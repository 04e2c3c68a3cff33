"""What only the CPU backend has: its paths, its threads, and the key set-up as arrays."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from strategies import noise

import cipherassay
import reference.dkema
import reference.essence
from cipherassay import _native
from cipherassay.backends import cpu
from cipherassay.backends.cpu import dkema, essence
from cipherassay.errors import BadInput

KEY, NONCE = noise(32), noise(16)
DYNAMIC_KEYS = [noise(64), noise(65)[1:], bytes(64)]


def test_the_set_up_of_dkema():
    equations = dkema.tables(DYNAMIC_KEYS, 300)
    listing = np.empty((3, 256), np.uint8), np.empty((3, 64), np.uint64), np.empty((3, 256), np.uint8)
    _native.dkema_listing_tables(np.frombuffer(b"".join(DYNAMIC_KEYS), np.uint8).reshape(3, 64), *listing, 1)
    for i, dk in enumerate(DYNAMIC_KEYS):
        expected = reference.dkema.Dkema(dk, seeds=300)
        assert [part[i].tolist() for part in equations] == [[expected.s1, expected.s2], expected.seed]
        expected = reference.dkema.DkemaListing(dk)
        assert [part[i].tolist() for part in listing] == [expected.s1, expected.k, [s % 64 for s in expected.s1]]


def test_the_set_up_of_essence():
    tables = essence.tables(DYNAMIC_KEYS, 96)
    for i, dk in enumerate(DYNAMIC_KEYS):
        expected = reference.essence.Essence(dk, lanes=96)
        assert [part[i].tolist() for part in tables] == [expected.p, expected.s, columns(expected.seeds)]


def columns(states):
    return [list(column) for column in zip(*states, strict=True)]


def test_a_short_dynamic_key_is_refused():
    with pytest.raises(BadInput, match="64 bytes"):
        essence.tables([bytes(63), bytes(65)], 32)


@pytest.mark.parametrize("steps", [0, 1, 63, 64, 127, 128, 129, 2**32 + 5, 2**64 - 1])
def test_jumps(cpu_path, steps):
    states = essence.tables(DYNAMIC_KEYS[:2], 32).states
    for before, after in zip(states.tolist(), essence.jump(states, steps).tolist(), strict=True):
        assert after == columns(reference.essence.jump(state, steps) for state in zip(*before, strict=True))


def test_the_jump_polynomial():
    state, total, polynomial = (1, 2), np.zeros(2, np.uint64), essence.jump_polynomial(10**15)
    for i in range(128):
        if polynomial >> i & 1:
            total ^= np.array(state, np.uint64)
        state = reference.essence.xoroshiro(state)
    assert tuple(total.tolist()) == reference.essence.jump((1, 2), 10**15)


@pytest.mark.parametrize("pboxes", [16, 32])
@pytest.mark.parametrize(("lane", "first_step"), [(0, 0), (31, 1), (32, 1000), (95, 2**40)])
def test_one_lane(cpu_path, pboxes, lane, first_step):
    keyed = essence.CpuEssence(DYNAMIC_KEYS[0], 96, pboxes)
    words = np.frombuffer(keyed.keystream(8 * 96 * 300, 8 * 96 * first_step), np.uint64)
    assert keyed.lane(lane, 300, first_step).tolist() == words[lane::96].tolist()


def test_lanes_that_are_too_many_to_store(cpu_path):
    """A group's keystream does not depend on the number of lanes, so the widest key that is stored can vouch for it."""
    stored, wide = (essence.CpuEssence(DYNAMIC_KEYS[0], lanes, 32) for lanes in (2**20, 2**20 + 96))
    for step, start in [(0, 0), (1, 8191), (2**33, 2**23 - 20_001)]:
        expected = stored.encrypt(noise(20_001), step * 2**23 + start)
        assert wide.encrypt(noise(20_001), step * (2**23 + 768) + start) == expected
    last_lanes = np.stack([wide.lane(lane, 1, 5) for lane in range(2**20, 2**20 + 96)]).tobytes()
    assert wide.keystream(868, 6 * (2**23 + 768) - 768) == last_lanes + stored.keystream(100, 6 * 2**23)
    assert (wide.lane(1057, 9, 3) == stored.lane(1057, 9, 3)).all()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_most_lanes_fit_in_the_promised_memory(tmp_path):
    (tmp_path / "in").write_bytes(bytes(9 << 20))
    program = "from cipherassay.cli import main\ntry: main()\nfinally: print(open('/proc/self/status').read())"
    arguments = ["encrypt", "essence", "in", "out", "-p", "lanes=2^24", "--key", KEY.hex(), "--nonce", NONCE.hex()]
    status = subprocess.check_output([sys.executable, "-c", program, *arguments], cwd=tmp_path, text=True)
    assert int(status.partition("VmHWM:")[2].split()[0]) * 1024 < 200e6
    assert (tmp_path / "out").stat().st_size == 9 << 20


@pytest.mark.parametrize("arguments", [(96, 1), (-1, 1), (0, -1), (0, 1, -1), (0, 2, 2**64 - 1)])
def test_a_lane_or_step_out_of_range_is_refused(arguments):
    with pytest.raises(BadInput):
        essence.CpuEssence(DYNAMIC_KEYS[0], 96, 16).lane(*arguments)


@pytest.mark.parametrize("name", ["dkema", "dkema-listing", "dkema-stream", "essence"])
def test_threads_change_no_result(cpu_path, monkeypatch, name):
    monkeypatch.setattr("cipherassay.support.cores.BYTES_PER_THREAD", 1000)
    scheme, data = cipherassay.scheme(name), noise(100_003)
    rows = np.frombuffer(data, np.uint8, 900 * 111).reshape(900, 111)
    batches = [(rows[:count, :32], rows[:count, 32:48]) for count in (2, 23)]

    def results(threads):
        monkeypatch.setenv("CIPHERASSAY_THREADS", str(threads))
        assert cpu.threads(len(data)) == threads
        keyed = scheme.prepare(KEY, NONCE)
        if isinstance(scheme, cipherassay.Mac):
            found = [keyed.tag(data), keyed.tag_many(rows), keyed.tag_many(rows.reshape(2, -1))]
            found += [scheme.tag_many(keys, nonces, [data] * len(keys)) for keys, nonces in batches]
        else:
            found = [keyed.encrypt(data, offset) for offset in (5, 5 + len(data), 2**40)]
            found += [scheme.keystream_many(keys, nonces, 30_001) for keys, nonces in batches]
        if name == "essence":
            found.append(keyed.lane(40, 1001))
        return list(map(bytes, found))

    assert results(1) == results(2) == results(7)


def test_threads_may_share_a_prepared_key():
    keyed, size = cipherassay.scheme("essence").prepare(KEY, NONCE), 100_003
    with ThreadPoolExecutor(4) as pool:
        pieces = list(pool.map(lambda i: keyed.keystream(size, i * size), range(100)))
    assert b"".join(pieces) == bytes(keyed.keystream(100 * size))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity masks")
def test_threads_follow_the_affinity_mask(monkeypatch):
    monkeypatch.delenv("CIPHERASSAY_THREADS", raising=False)
    usable = os.sched_getaffinity(0)
    assert cpu.threads() == len(usable)
    os.sched_setaffinity(0, {min(usable)})
    try:
        assert cpu.threads(2**30) == 1
    finally:
        os.sched_setaffinity(0, usable)


@pytest.mark.parametrize("setting", ["0", "-1", "two", "1.5", "99999"])
def test_a_bad_thread_count_is_refused(monkeypatch, setting):
    monkeypatch.setenv("CIPHERASSAY_THREADS", setting)
    with pytest.raises(BadInput, match="CIPHERASSAY_THREADS"):
        cpu.threads()


def test_a_path_is_forced_only_for_a_while():
    before = cpu.path()
    with cpu.forced("portable"):
        assert cpu.path() == "portable"
    assert cpu.path() == before
    with pytest.raises(BadInput, match="did you mean 'avx2'"), cpu.forced("avx"):
        pass


@pytest.mark.parametrize(("setting", "expected"), [("", cpu.paths()[-1]), ("portable", "portable")])
def test_the_environment_chooses_the_path(monkeypatch, setting, expected):
    monkeypatch.setenv("CIPHERASSAY_CPU", setting)
    code = "from cipherassay.backends import cpu; print(cpu.path())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == expected
