"""The standard primitives on the GPU, against OpenSSL. Published vectors are in tests/schemes/test_baselines.py."""

import itertools
import random

import numpy as np
import pytest

from cipherassay import BadInput, InvalidTag, scheme
from cipherassay.backends.cpu import aes as cpu_aes
from cipherassay.backends.cpu import macs
from cipherassay.backends.cuda import memory, pipeline, poly1305, polynomial
from cipherassay.backends.cuda.kernel import Kernel

pytestmark = pytest.mark.gpu

AES_KEYS = (16, 24, 32)
MACS = [("poly1305", 32, 12), *(("aes-gmac", size, 12) for size in AES_KEYS)]
CIPHERS = [("chacha20", 32, 8), ("chacha20", 32, 12), *(("aes-ctr", size, 8) for size in AES_KEYS)]
BLOCK_MODES = [*(("aes-ecb", size, 0) for size in AES_KEYS), *(("aes-gcm", size, 12) for size in AES_KEYS)]
GCM = ("aes-gcm", 16, 12)
ONE_OF_EACH = [MACS[0], MACS[1], CIPHERS[0], CIPHERS[2], BLOCK_MODES[0], GCM]

# Around a block, a warp's bytes in each kernel, and a thread block's.
LENGTHS = [0, *(edge + step for edge in (16, 64, 512, 2048, 8192, 16384, 32768) for step in (-1, 0, 1)), 40_001]


def each(variants):
    return pytest.mark.parametrize("variant", variants, ids=lambda variant: "-".join(map(str, variant)))


@pytest.fixture
def draw(request):
    """Random bytes, the same in every run."""
    generator = np.random.default_rng(random.Random(request.node.name).getrandbits(64))
    return lambda size: generator.bytes(size) if size else b""


@pytest.fixture
def pair(draw):
    """A scheme under a new key: on the GPU, and from OpenSSL."""

    def prepare(variant):
        name, key, nonce = variant[0], draw(variant[1]), draw(variant[2])
        return scheme(name, "cuda").prepare(key, nonce), scheme(name).prepare(key, nonce)

    return prepare


def apply(keyed, data, **options):
    return bytes(keyed.tag(data) if hasattr(keyed, "tag") else keyed.encrypt(data, **options))


def fitted(variant, length):
    return length - length % 16 if variant[0] == "aes-ecb" else length


def shifted(data, by):
    """On the device, `by` bytes into an allocation."""
    return memory.upload(bytes(by) + data)[by:]


def cut(data, *places):
    return [data[start:stop] for start, stop in itertools.pairwise([0, *places, len(data)])]


@pytest.mark.sanitized
@each(MACS[:2] + CIPHERS[1:] + BLOCK_MODES[:4])
def test_each_kernel_on_arrays_that_end_with_their_allocation(variant, pair, draw):
    for length in (17, 32768 + 531):
        ours, openssl = pair(variant)
        data = draw(fitted(variant, length))
        expected = apply(openssl, data)
        assert apply(ours, memory.upload(data)) == expected
        if variant in BLOCK_MODES:
            assert bytes(ours.decrypt(memory.upload(expected))) == data


@each(MACS + CIPHERS + BLOCK_MODES)
def test_boundaries_with_a_new_key_at_every_launch(variant, pair, draw):
    for length in LENGTHS:
        ours, openssl = pair(variant)
        data = draw(fitted(variant, length))
        assert apply(ours, data) == apply(openssl, data), length


@each(BLOCK_MODES)
def test_decryption(variant, pair, draw):
    for length in (0, 16, 47, 16384, 40_001):
        ours, openssl = pair(variant)
        data = draw(fitted(variant, length))
        assert bytes(ours.decrypt(openssl.encrypt(data))) == data


@each(MACS[:2])
@pytest.mark.parametrize(("blocks", "rows"), [(1, 2), (2, 3), pytest.param(2, 4, marks=pytest.mark.sanitized), (3, 9)])
def test_every_thread_takes_several_blocks(variant, blocks, rows, pair, draw, monkeypatch):
    """With few thread blocks, a short message reaches the table and the loads that run ahead."""
    ours, openssl = pair(variant)
    monkeypatch.setattr(ours._horner, "resident_blocks", blocks)
    for step in (-17, -1, 0, 1):
        data = draw(16 * polynomial.THREADS * blocks * rows + step)
        assert ours.tag(data) == openssl.tag(data), step


@each(ONE_OF_EACH)
def test_more_than_one_piece_of_the_pipeline(variant, pair, draw):
    ours, openssl = pair(variant)
    data = draw(fitted(variant, pipeline.PIECE + 300_007))
    expected = apply(openssl, data)
    for given in (data, memory.upload(data), shifted(data, 3)):
        same = apply(ours, given) == expected  # pytest would take minutes to show how they differ
        assert same


@each(ONE_OF_EACH)
@pytest.mark.parametrize("shift", [0, 1, 8])
def test_device_arrays_at_any_alignment(variant, shift, pair, draw):
    ours, openssl = pair(variant)
    data = draw(fitted(variant, 5003))
    expected = apply(openssl, data)
    assert apply(ours, shifted(data, shift)) == expected
    if variant in MACS:
        return
    assert isinstance(ours.encrypt(shifted(data, shift)), memory.DeviceArray)
    room = memory.zeros(len(expected) + 64)
    out = room[16 + shift :][: len(expected)]
    assert ours.encrypt(shifted(data, shift), out=out) is out
    assert bytes(room) == bytes(16 + shift) + expected + bytes(48 - shift)
    ours.decrypt(out, out=out[: len(data)])
    assert bytes(out[: len(data)]) == data


@each(ONE_OF_EACH[2:])
@pytest.mark.parametrize("place", [memory.upload, lambda data: memoryview(bytearray(data))], ids=["device", "host"])
@pytest.mark.parametrize("start", [0, 32, 64])
def test_output_may_overlap_input(variant, place, start, pair, draw):
    ours, openssl = pair(variant)
    data = draw(40_000)
    expected, room = apply(openssl, data), place(bytes(32) + data + bytes(64))
    assert apply(ours, room[32:][: len(data)], out=room[start:][: len(expected)]) == expected


@each(MACS[:2])
def test_messages_in_pieces_share_a_key(variant, pair, draw):
    ours, openssl = pair(variant)
    messages, states = [draw(50_000), draw(50_003)], [ours.start(), ours.start()]
    for index, pieces in enumerate(
        zip(*(cut(data, 0, 1, 15, 16, 40, 20_000, 20_001) for data in messages), strict=True)
    ):
        for state, piece in zip(states, pieces, strict=True):
            state.update(memory.upload(piece) if index % 2 else piece)
    assert [state.finalize() for state in states] == [openssl.tag(data) for data in messages]


@pytest.mark.parametrize("r", [0, 1, 2, 2**128 - 1])
@pytest.mark.parametrize("byte", [0, 0xFF])
def test_poly1305_at_the_bounds_of_its_limbs(r, byte, monkeypatch):
    key = r.to_bytes(16, "little") + b"\xff" * 16
    monkeypatch.setattr(poly1305.CudaPoly1305._horner, "resident_blocks", 2)
    for length in (*range(1, 34), 16 * polynomial.THREADS * 24):
        data = bytes([byte]) * length
        assert poly1305.CudaPoly1305(key).tag(data) == macs.CpuPoly1305(key).tag(data)


@each([CIPHERS[0], *CIPHERS[2:]])
@pytest.mark.parametrize("bits", [8, 16, 24, 32, 40, 56])
def test_the_counter_carries(variant, bits, pair, monkeypatch):
    """AES-CTR keeps its first rounds from step to step, which only shows when a thread takes several."""
    ours, openssl = pair(variant)
    offset, length = max((ours.granule << bits) - 40_003, 5), 100_000
    if variant[0] == "aes-ctr":
        monkeypatch.setattr(ours._kernel, "resident_blocks", 1)
    assert bytes(ours.keystream(length, offset)) == bytes(openssl.keystream(length, offset))


@each(CIPHERS[:3])
def test_the_end_of_the_keystream(variant, pair):
    ours, openssl = pair(variant)
    assert bytes(ours.keystream(100, openssl.end - 100)) == bytes(openssl.keystream(100, openssl.end - 100))
    with pytest.raises(BadInput, match="past the end"):
        ours.keystream(101, openssl.end - 100)


def test_lengths_that_a_mode_refuses(pair, monkeypatch):
    ecb, gcm = pair(BLOCK_MODES[0])[0], pair(GCM)[0]
    with pytest.raises(BadInput, match="whole blocks"):
        ecb.encrypt(memory.zeros(17))
    with pytest.raises(InvalidTag, match="too few"):
        gcm.decrypt(bytes(15))
    monkeypatch.setattr(cpu_aes, "GCM_LIMIT", 32)
    for too_long in (lambda: gcm.encrypt(bytes(33)), lambda: list(gcm.encrypt_pieces([bytes(32), bytes(1)]))):
        with pytest.raises(BadInput, match="at most 32 bytes"):
            too_long()


@pytest.mark.parametrize(("length", "associated_length"), [(0, 1), (1, 16), (33, 17), (20_000, 20_001)])
def test_gcm_releases_nothing_unless_all_is_authentic(length, associated_length, pair, draw):
    ours, openssl = pair(GCM)
    data, associated = draw(length), draw(associated_length)
    sealed = bytes(openssl.encrypt(data, associated))
    assert bytes(ours.encrypt(data, shifted(associated, 1))) == sealed
    assert bytes(ours.decrypt(memory.upload(sealed), associated)) == data
    forgeries = [(bytes([sealed[0] ^ 1]) + sealed[1:], associated), (sealed, associated + b"\0")]
    for (forged, header), out in itertools.product(forgeries, [memory.zeros(length), bytearray(length)]):
        with pytest.raises(InvalidTag):
            ours.decrypt(memory.upload(forged), header, out=out)
        assert bytes(out) == bytes(length)


def test_gcm_in_pieces(pair, draw, monkeypatch):
    monkeypatch.setattr("cipherassay.support.files.PIECE", 4096)
    ours, openssl = pair(GCM)
    data = draw(20_003)
    sealed = bytes(openssl.encrypt(data))
    for place in (bytes, memory.upload):
        assert b"".join(ours.encrypt_pieces(map(place, cut(data, 0, 5, 16, 48, 9000, 9001)))) == sealed
        assert b"".join(ours.decrypt_pieces(map(place, cut(sealed, 7, len(data) + 3)))) == data
    assert b"".join(ours.encrypt_pieces([])) == bytes(openssl.encrypt(b""))


@each(ONE_OF_EACH[:4])
def test_only_batches_on_the_device_reach_a_kernel(variant, draw, monkeypatch):
    ours, openssl, launches = scheme(variant[0], "cuda"), scheme(variant[0]), []
    keying, messages = [[draw(size), draw(size)] for size in variant[1:]], [draw(1), draw(2 << 20)]
    keyed, expected = (each.prepare(keying[0][0], keying[1][0]) for each in (ours, openssl))
    launch = Kernel.launch
    monkeypatch.setattr(Kernel, "launch", lambda *given: launches.append(launch(*given)))
    if variant not in MACS:
        assert np.array_equal(ours.keystream_many(*keying, 2 << 20), openssl.keystream_many(*keying, 2 << 20))
        assert not launches
        return
    for given in (messages, list(map(memory.upload, messages))):
        assert np.array_equal(ours.tag_many(*keying, given), openssl.tag_many(*keying, messages))
        assert np.array_equal(keyed.tag_many(given), expected.tag_many(messages))
        assert bool(launches) == (given is not messages)


@each(ONE_OF_EACH)
def test_more_than_4_gib_in_one_launch(variant, pair, draw):
    ours, openssl = pair(variant)
    data = np.resize(np.frombuffer(draw(1_000_003), np.uint8), fitted(variant, (4 << 30) + 1_000_001))
    resident = memory.upload(data)
    if variant in MACS:
        assert ours.tag(resident) == openssl.tag(data)
        return
    got, expected = ours.encrypt(resident), np.frombuffer(openssl.encrypt(data), np.uint8)
    assert len(got) == len(expected)
    for start in range(0, len(got), pipeline.PIECE):
        part = slice(start, start + pipeline.PIECE)
        assert np.array_equal(memory.download(got[part]), expected[part]), start
