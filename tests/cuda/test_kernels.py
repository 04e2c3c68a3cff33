"""The kernels of DKEMA and ESSENCE against the CPU, in the cases that only a GPU has."""

import functools

import numpy as np
import pytest

import cipherassay
from cipherassay.backends.cuda import batch, ceilings, device, memory
from cipherassay.backends.cuda.dkema import PlainListing
from cipherassay.backends.cuda.essence import PlainEssence

pytestmark = pytest.mark.gpu

DK = bytes(range(64))
MACS = [("dkema-listing", {})] + [("dkema", {"words": w, "seeds": n}) for w in (2, 4, 8, 16) for n in (256, 1001)]
CIPHERS = [
    *[("dkema-stream", {"words": words, "seeds": seeds}) for words, seeds in [(2, 1), (4, 256), (8, 7), (16, 1001)]],
    *[("essence", {"lanes": lanes, "pboxes": p}) for lanes, p in [(32, 16), (96, 32), (1024, 16), (4128, 32)]],
]


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


class DeviceTable:
    """A two-dimensional array on the GPU."""

    ndim = 2

    def __init__(self, table):
        self._rows, self._memory = list(table), memory.upload(table)
        self.__cuda_array_interface__ = self._memory.__cuda_array_interface__ | {"shape": table.shape}

    def __len__(self):
        return len(self._rows)

    def __iter__(self):
        return map(memory.upload, self._rows)


def both(name, params):
    return cipherassay.scheme(name, **params), cipherassay.scheme(name, backend="cuda", **params)


@pytest.fixture
def small_gpu(monkeypatch):
    """Launch as if on two multiprocessors, so that little data takes several turns of a kernel's loop."""
    monkeypatch.setattr(device.current(), "multiprocessors", 2)
    monkeypatch.setattr("cipherassay.backends.cuda.kernel.Kernel.resident_blocks", 2)


@pytest.mark.sanitized
@pytest.mark.parametrize(("name", "params"), MACS, ids=str)
def test_tags(small_gpu, name, params):
    cpu, gpu = (scheme.prepare_dynamic(DK) for scheme in both(name, params))
    for size in (0, 1, 129, 8192, 140_003):
        assert gpu.tag(noise(size)) == cpu.tag(noise(size))


@pytest.mark.sanitized
@pytest.mark.parametrize(("name", "params"), CIPHERS, ids=str)
def test_streams(small_gpu, name, params):
    cpu, gpu = (scheme.prepare_dynamic(DK) for scheme in both(name, params))
    for size, offset in [(1, 0), (263, 2**40 + 250), (140_003, 768)]:
        assert gpu.encrypt(noise(size), offset) == cpu.encrypt(noise(size), offset)
        assert gpu.keystream(size, offset) == cpu.keystream(size, offset)


@pytest.mark.sanitized
def test_plain_kernels(small_gpu):
    listing = cipherassay.scheme("dkema-listing").prepare_dynamic(DK)
    for size in (0, 33, 40_001):
        assert PlainListing(DK).tag(noise(size)) == listing.tag(noise(size))
    for lanes, pboxes, offset in [(32, 32, 0), (1056, 16, 2**33 + 777)]:
        cpu = cipherassay.scheme("essence", lanes=lanes, pboxes=pboxes).prepare_dynamic(DK)
        assert PlainEssence(DK, lanes, pboxes).encrypt(noise(20_001), offset) == cpu.encrypt(noise(20_001), offset)


@pytest.mark.sanitized
@pytest.mark.parametrize("size", [0, 20, 300_004])
def test_ceilings_move_every_byte(small_gpu, size):
    data, target = memory.upload(noise(size)), memory.zeros(size)
    ceilings.copy(data, target)
    assert bytes(target) == noise(size).tobytes()
    assert bytes(ceilings.read(data)) == np.bitwise_xor.reduce(noise(size).view(np.uint32)).tobytes()


@pytest.mark.sanitized
@pytest.mark.parametrize("launch_bytes", [batch.LAUNCH_BYTES, 40_000])
def test_batches_whole_and_in_several_launches(monkeypatch, launch_bytes):
    monkeypatch.setattr(batch, "LAUNCH_BYTES", launch_bytes)
    keys, nonces = noise(6, 32), noise(6, 16)
    ragged = [noise(size) for size in (5, 0, 50_000, 64, 30_001, 9000)]
    for name in ("dkema", "dkema-listing"):
        cpu, gpu = both(name, {})
        mixed = [memory.upload(row) if i % 2 else row for i, row in enumerate(ragged)]
        tables = [noise(6, width) for width in (9001, 32, 0)]
        for given, messages in [(mixed, ragged), *((DeviceTable(table), table) for table in tables)]:
            assert (gpu.tag_many(keys, nonces, given) == cpu.tag_many(keys, nonces, messages)).all()
            assert (gpu.prepare_dynamic(DK).tag_many(given) == cpu.prepare_dynamic(DK).tag_many(messages)).all()


@pytest.mark.sanitized
@pytest.mark.parametrize("length", [1, 1001, 70_003])
@pytest.mark.parametrize(
    ("name", "params", "key_size", "nonce_size"),
    [
        *((name, params, 17, 64) for name, params in CIPHERS),
        *(("aes-ctr", {}, size, 8) for size in (16, 24, 32)),
        *(("chacha20", {}, 32, size) for size in (8, 12)),
    ],
    ids=str,
)
def test_keystreams_left_on_the_device(monkeypatch, name, params, key_size, nonce_size, length):
    monkeypatch.setattr(batch, "STAGED_BYTES", 40_000)
    monkeypatch.setattr(batch, "_staging", functools.cache(batch._staging.__wrapped__))
    monkeypatch.setattr(memory, "SMALL", 256)
    (cpu, gpu), keys, nonces = both(name, params), noise(5, key_size), noise(5, nonce_size)
    target = memory.zeros(5 * batch.aligned(length))
    gpu._enqueue_keystreams(keys, nonces, length, target)
    rows = memory.download(target).reshape(5, -1)
    assert (rows[:, :length] == cpu.keystream_many(keys, nonces, length)).all() and not rows[:, length:].any()


def test_a_batch_is_one_launch_and_host_data_takes_none(monkeypatch):
    launched = []
    monkeypatch.setattr("cipherassay.backends.cuda.kernel.Kernel.launch", lambda *a, **k: launched.append(a[0].name))
    keys, nonces, messages = noise(1000, 32), noise(1000, 16), noise(1000, 4096)
    mac, cipher = (cipherassay.scheme(name, backend="cuda") for name in ("dkema", "essence"))
    for given in (messages, list(messages), DeviceTable(messages)):
        mac.tag_many(keys, nonces, given)
        mac.prepare_dynamic(DK).tag_many(given)
    cipher.keystream_many(keys, nonces, 4096)
    cipher._enqueue_keystreams(keys, nonces, 4096, memory.empty(messages.size))
    assert launched == ["dkema_tag_4", "dkema_tag_4", "essence"]


@pytest.mark.sanitized
@pytest.mark.parametrize("name", ["dkema", "dkema-listing", "aes-gmac", "poly1305", "mac611"])
def test_replays_follow_the_key_the_size_and_the_address(name):
    cpu, gpu = both(name, {})
    secrets = [(key, noise(cpu.nonce_size)) for key in noise(2, cpu.key_size)]
    pairs, data = [(cpu.prepare(*each), gpu.prepare(*each)) for each in secrets], noise(50_000)
    resident = memory.upload(data)
    for start, size in [(0, 33), (16, 33), (32, 40_001), (0, 40_001), (48, 33)]:
        for expected, keyed in pairs:
            assert keyed.tag(resident[start : start + size]) == expected.tag(data[start : start + size])


def test_the_key_changes_at_every_launch():
    """A kernel that reads its tables too early finds the last launch's, and a benchmark with one key never notices."""
    data = noise(1 << 16)
    resident, keys = memory.upload(data), noise(50, 64)
    for name, plain in [("dkema", None), ("dkema-listing", None), ("dkema-listing", PlainListing)]:
        cpu, gpu = both(name, {})
        macs = [(plain or gpu.prepare_dynamic)(key.tobytes()) for key in keys]
        states = [mac.enqueue(resident) for mac in macs]
        assert [bytes(state)[:32] for state in states] == [cpu.prepare_dynamic(key).tag(data) for key in keys]
    for name in ("dkema-stream", "essence"):
        cpu, gpu = both(name, {})
        for key in keys:
            assert bytes(gpu.prepare_dynamic(key).encrypt(resident)) == cpu.prepare_dynamic(key).encrypt(data)


@pytest.mark.parametrize(("name", "params"), [*MACS, *CIPHERS, ("essence", {"lanes": 2**18 + 32})], ids=str)
def test_input_that_fills_the_gpu(name, params):
    data = noise(device.current().multiprocessors * 300_000 + 5)
    cpu, gpu = (scheme.prepare_dynamic(DK) for scheme in both(name, params))
    for given in (data, memory.upload(data)):
        if hasattr(cpu, "tag"):
            assert gpu.tag(given) == cpu.tag(data)
        else:
            assert bytes(gpu.encrypt(given, 1 << 20)) == bytes(cpu.encrypt(data, 1 << 20))
