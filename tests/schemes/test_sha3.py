"""SHA-3, SHAKE and Keccak-256 on every path, and the reference, against NIST's vectors and hashlib."""

import hashlib
import random

import nist
import numpy as np
import pytest
from strategies import noise, unaligned

from cipherassay import BadInput, scheme
from reference import keccak

RATES = {"sha3-224": 144, "sha3-256": 136, "sha3-384": 104, "sha3-512": 72, "shake128": 168, "shake256": 136}
each_function = pytest.mark.parametrize("name", RATES)


def expected(hash_function, messages):
    name = hash_function.name.replace("-", "_").replace("shake", "shake_")
    size = [hash_function.digest_size] if "shake" in name else []
    return [hashlib.new(name, bytes(message)).digest(*size) for message in messages]


def digests(hash_function, rows):
    result = hash_function.digest_many(rows)
    assert (result.dtype, result.shape) == (np.uint8, (len(rows), hash_function.digest_size))
    return list(map(bytes, result))


def table(count, length):
    return unaligned(noise(count * length), 1).reshape(count, length)


def nists(name, kind):
    folder, stem = ("SHAKE" if "shake" in name else "SHA3"), name.upper().replace("-", "_")
    cases = [case for case in nist.cases(f"hashes/{folder}/{stem}{kind}.rsp") if "msg" in case]
    messages = [bytes.fromhex(case["msg"]) * (case.get("len") != "0") for case in cases]
    return messages, [bytes.fromhex(case.get("md") or case["output"]) for case in cases]


@each_function
@pytest.mark.parametrize("kind", ["ShortMsg", "LongMsg"])
def test_nists_messages(make_scheme, name, kind):
    messages, answers = nists(name, kind)
    function = make_scheme(name, **{"digest_size": len(answers[0])} if "shake" in name else {})
    assert digests(function, messages) == list(map(function.digest, messages)) == answers


@pytest.mark.parametrize("name", ["shake128", "shake256"])
def test_nists_output_lengths(make_scheme, name):
    for message, answer in list(zip(*nists(name, "VariableOut"), strict=True))[::23]:
        assert digests(make_scheme(name, digest_size=len(answer)), [message] * 2) == [answer] * 2


@each_function
@pytest.mark.sanitized
def test_every_length_to_two_blocks_in_one_ragged_batch(make_scheme, name):
    messages = [noise(length) for length in [*range(2 * RATES[name] + 2), 0, 0, 5000]]
    random.Random(1).shuffle(messages)
    function = make_scheme(name)
    assert digests(function, messages) == expected(function, messages)


@each_function
@pytest.mark.sanitized
def test_equal_lengths_around_each_boundary(make_scheme, name):
    function, rate = make_scheme(name), RATES[name]
    for length in [*range(35), *(blocks * rate + near for blocks in (1, 2) for near in (-8, -1, 0, 1, 8))]:
        rows = table(11, length)
        assert digests(function, rows) == expected(function, rows), length


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5, 7, 8, 9, 127, 128, 129])
def test_counts_around_a_vector_and_a_thread_block(make_scheme, count):
    function = make_scheme("sha3-256")
    for rows in (table(count, 10), table(count, 300), list(map(bytes, table(count, 10)))):
        assert digests(function, rows) == expected(function, rows)


@pytest.mark.sanitized
@pytest.mark.parametrize("size", [1, 7, 32, 135, 136, 137, 168, 169, 336, 500])
@pytest.mark.parametrize("name", ["shake128", "shake256"])
def test_outputs_of_several_blocks(make_scheme, name, size):
    function = make_scheme(name, digest_size=size)
    for rows in (table(9, 10), [noise(50 * index) for index in range(13)]):
        assert digests(function, rows) == list(map(function.digest, rows)) == expected(function, rows)


@each_function
def test_input_in_pieces(make_scheme, name):
    function, rate = make_scheme(name), RATES[name]
    message, so_far = function.start(), b""
    for piece in map(noise, [0, 1, rate - 1, rate, 3, 2 * rate + 5, 0, 1000]):
        message.update(piece)
        so_far += piece
        assert [message.finalize()] == expected(function, [so_far])


def test_keccak_256_differs_only_in_its_padding(make_scheme):
    function = make_scheme("keccak-256")
    assert function.digest(b"").hex() == "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
    for rows in (table(3, 10), [noise(length) for length in (0, 135, 136, 300)]):
        assert digests(function, rows) == [keccak.keccak_256(bytes(row)) for row in rows]


def test_other_buffers_and_strided_arrays(make_scheme):
    function, rows = make_scheme("sha3-256"), table(10, 40)
    mixed = [b"a", bytearray(b"bc"), memoryview(b"def")[::2], rows[:, 0], np.arange(3, dtype=np.uint32), b""]
    for batch in (rows[::2, ::3], rows.T, tuple(rows), mixed):
        assert digests(function, batch) == expected(function, batch)
    assert (function.digest_many(iter(rows)) == function.digest_many(rows.data)).all()


def test_digests_go_to_out(make_scheme):
    function, rows = make_scheme("sha3-224"), table(5, 40)
    for batch in (rows, list(rows)):
        assert function.digest_many(batch, out=(out := bytearray(5 * 28))) is out
        assert out == b"".join(expected(function, rows))
    with pytest.raises(BadInput, match="out holds 3 bytes"):
        function.digest_many(rows, out=bytearray(3))
    with pytest.raises(BadInput, match="overlap"):
        function.digest_many(rows, out=rows.reshape(-1)[: 5 * 28])


def test_threads_share_a_batch(cpu_path, monkeypatch):
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")
    function = scheme("sha3-256")
    for rows in (table(25_001, 10), [noise(size << 19) for size in (1, 2, 3, 1)]):
        assert digests(function, rows) == expected(function, rows)


@pytest.mark.parametrize(
    "batch",
    [
        b"one message",
        b"",
        "text",
        None,
        {b"a set has no order"},
        np.zeros(10, np.uint8),
        np.zeros((2, 3, 4), np.uint8),
        np.array([[1, 2]]),
        np.array([[b"a", None]]),
        [b"fine", "text"],
        [[1, 2]],
    ],
    ids=lambda batch: " ".join(repr(batch).split())[:24],
)
def test_a_malformed_batch(make_scheme, batch):
    for name in ("sha3-256", "parallelhash128"):
        with pytest.raises(BadInput, match=r"a batch must be|each message must be"):
            make_scheme(name).digest_many(batch)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("sha3-256", {"digest_size": 16}),
        ("shake128", {"digest_size": 0}),
        ("shake256", {"digest_size": "32"}),
        ("parallelhash128", {"block_size": 0}),
        ("parallelhash256", {"customization": 7}),
        ("parallelhash256", {"customization": "\ud800"}),
    ],
)
def test_a_bad_parameter(name, parameters):
    with pytest.raises(BadInput, match=next(iter(parameters))):
        scheme(name, **parameters)


@each_function
def test_the_reference_gives_nists_answers(name):
    messages, answers = nists(name, "ShortMsg")
    for length in (0, 1, RATES[name] - 1, RATES[name]):
        message, answer, bits = messages[length], answers[length], int(name[-3:])
        assert answer == (keccak.shake(bits, message, bits) if "shake" in name else keccak.sha3(bits, message))
    assert keccak.shake(128, b"", 4000) == hashlib.shake_128().digest(500)


@pytest.mark.parametrize(
    ("b", "start"),
    [(200, "3c2826841cb35c17"), (400, "f509ac40a90ff514"), (800, "5dd431e5fbc604f4"), (1600, "e7dde140798f25f1")],
)
def test_the_designers_permutations_of_zero(b, start):
    assert keccak.to_bytes(keccak.keccak_f("0" * b)).hex().startswith(start)


@pytest.mark.parametrize("b", keccak.WIDTHS[:-1])
def test_a_narrow_round_is_the_widest_one_on_repeated_lanes(b):
    """No known answers exist for the three narrowest widths. Only iota tells a lane's positions apart."""
    (w, ell), draw = keccak.lane_size(b), random.Random(b)
    narrow = {lane: draw.getrandbits(w) for lane in keccak.LANES}
    wide = {lane: bits * (2**64 - 1) // (2**w - 1) for lane, bits in narrow.items()}
    wide = keccak.iota(keccak.chi(keccak.pi(keccak.rho(keccak.theta(wide, 64), 64))), 11 + 2 * ell, 6)
    truncated = {lane: bits % 2**w for lane, bits in wide.items()}
    assert keccak.keccak_p(keccak.to_string(narrow, w), 1) == keccak.to_string(truncated, w)
