"""MAC611 against its authors' tags and against the reference."""

import itertools

import numpy as np
import pytest
from strategies import noise, unaligned
from vectors import each_case

import cipherassay
from cipherassay import BadInput, _native
from cipherassay.backends.cpu.mac611 import CHUNK
from reference import mac611, noekeon

KEY, NONCE = noise(16), noise(8)
BOUNDARIES = [max(0, edge + near) for edge in (0, 7, 224, CHUNK - 7, CHUNK, 3 * CHUNK + 448) for near in (-1, 0, 1)]


@pytest.mark.parametrize(
    ("fill", "expected"), [(0x00, "b1656851699e29fa24b70148503d2dfc"), (0xFF, "2a78421b87c7d0924f26113f1d1349b2")]
)
def test_noekeon_known_answers(fill, expected):
    assert noekeon.encrypt(bytes([fill] * 16), bytes([fill] * 16)).hex() == expected


@each_case("mac611")
def test_the_reference_gives_the_authors_tags(name, case):
    assert mac611.tag(case.key, case.nonce, case.message) == case.tag


@each_case("mac611")
def test_known_answers(make_scheme, name, case):
    assert make_scheme(name).tag(case.key, case.nonce, case.message) == case.tag


@pytest.mark.sanitized
def test_lengths_around_every_boundary_under_changing_keys(make_scheme):
    for length in BOUNDARIES:
        key = noise(length + 16)[:16]
        for message in (noise(length), b"\xff" * length):  # the second gives the largest sums
            assert make_scheme("mac611").tag(key, NONCE, unaligned(message, 3)) == mac611.tag(key, NONCE, message)


def test_input_in_pieces(make_scheme):
    message, state = noise(4 * CHUNK + 5), make_scheme("mac611").prepare(KEY, NONCE).start()
    cuts = [0, 1, 1, 9, CHUNK, CHUNK + 1, 3 * CHUNK + 2, len(message)]
    for start, stop in itertools.pairwise(cuts):
        state.update(message[start:stop])
        assert state.finalize() == mac611.tag(KEY, NONCE, message[:stop])


def test_a_long_message_on_several_threads(make_scheme, monkeypatch):
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")
    message = noise(3 * 2**20 + 1234)
    assert make_scheme("mac611").tag(KEY, NONCE, message) == mac611.tag(KEY, NONCE, message)


def test_chunks_past_2_to_the_32():
    first, message = 2**32 - 1, noise(2 * CHUNK)
    expected = mac611.xpoly(lambda j: mac611.subkeys(KEY)(first + j), mac611.encode(message)[:-1])
    assert _native.Mac611Key(KEY, NONCE).absorb(0, np.frombuffer(message, np.uint8), first, 1) % mac611.P == expected


def test_many_messages_under_one_key(make_scheme):
    table = np.frombuffer(noise(5 * 230), np.uint8).reshape(5, 230)
    expected = b"".join(mac611.tag(KEY, NONCE, row.tobytes()) for row in table)
    assert make_scheme("mac611").prepare(KEY, NONCE).tag_many(table).tobytes() == expected


@pytest.mark.parametrize(("key", "nonce", "cause"), [(bytes(32), NONCE, "key of 16"), (KEY, bytes(12), "nonce of 8")])
def test_wrong_sizes(key, nonce, cause):
    with pytest.raises(BadInput, match=cause):
        cipherassay.scheme("mac611").tag(key, nonce, b"")


def test_the_sum_and_the_composition_agree_on_one_chunk_only():
    def subkey(j):
        return 3 + j

    assert mac611.polynomial(3, [1, 2], 101) == 1 * 9 + 2 * 3
    assert mac611.xpoly(subkey, [1, 2], 2, 101) == mac611.polynomial_sum(subkey, [1, 2], 2, 101) == 15
    assert mac611.xpoly(subkey, [1, 2, 5], 2, 101) == (15 + 5) * 4
    assert mac611.polynomial_sum(subkey, [1, 2, 5], 2, 101) == 15 ^ 5 * 4


def test_the_modes_mask_the_hash_as_the_slides_define():
    e2, e3 = mac611.cipher(KEY), mac611.cipher(KEY[::-1])
    for masked in (mac611.wegman_carter, mac611.wegman_carter_shoup):
        assert masked(5, 1, e2) ^ masked(6, 1, e2) == 5 ^ 6 != masked(5, 1, e2) ^ masked(6, 2, e2)
    assert (
        mac611.ewcdm(5, 1, e2, e3) == mac611.ewcdm(5 ^ e2(1) ^ 1 ^ e2(2) ^ 2, 2, e2, e3) != mac611.ewcdm(5, 2, e2, e3)
    )
