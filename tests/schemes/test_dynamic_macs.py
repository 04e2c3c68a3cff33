"""Both DKEMAs against reference/, on every CPU path and on the GPU."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import dkema_params, keys, lengths, noise, nonces, unaligned

from reference import dkema
from reference.rc4 import dynamic_key
from reference.words import to_le_bytes

macs = st.tuples(st.just("dkema"), dkema_params) | st.just(("dkema-listing", {}))


def reference(name, params, key, nonce):
    return (dkema.Dkema if name == "dkema" else dkema.DkemaListing)(dynamic_key(key, nonce), **params)


@given(macs, keys, nonces, lengths, st.integers(0, 63))
def test_any_length_at_any_alignment(make_scheme, mac, key, nonce, length, shift):
    name, params = mac
    message = noise(length)
    tag = make_scheme(name, **params).tag(key, nonce, unaligned(message, shift))
    assert tag == reference(name, params, key, nonce).tag(message)


@given(macs, keys, nonces, st.lists(lengths, max_size=6))
def test_input_in_pieces(make_scheme, mac, key, nonce, sizes):
    name, params = mac
    keyed = make_scheme(name, **params).prepare(key, nonce)
    message, state = noise(sum(sizes)), keyed.start()
    for piece in np.split(np.frombuffer(message, np.uint8), np.cumsum(sizes, dtype=int)):
        state.update(piece)
    assert state.finalize() == keyed.tag(message)


@given(macs, keys, nonces, st.sampled_from([32, 33, 47, 60]), st.integers(-70, 70), st.integers(1, 140))
def test_blocks_past_word_two_to_the_32(make_scheme, mac, key, nonce, power, before, count):
    name, params = mac
    keyed = make_scheme(name, **params).prepare(key, nonce)
    if not hasattr(keyed, "partial_sum"):
        pytest.skip("this backend cannot start in the middle of a message")
    expected = reference(name, params, key, nonce)
    first, data = 2**power // expected.words - before, noise(count * keyed.tag_size)
    assert keyed.partial_sum(data, first) == to_le_bytes(expected.sum(expected.blocks(data), first))


@given(macs, keys, nonces, st.sampled_from([0, 1, 15, 16, 17, 64, 131]), st.integers(0, 40) | lengths)
def test_many_messages_under_one_key(make_scheme, mac, key, nonce, count, length):
    name, params = mac
    keyed = make_scheme(name, **params).prepare(key, nonce)
    rows = np.frombuffer(noise(count * length), np.uint8).reshape(count, length)
    tags = keyed.tag_many(rows)
    assert tags.shape == (count, keyed.tag_size)
    assert tags.tobytes() == b"".join(keyed.tag(row) for row in rows)
    assert (keyed.tag_many(rows[::-2]) == tags[::-2]).all()
    assert (keyed.tag_many([row.tobytes() for row in rows]) == tags).all()


@given(macs, st.lists(st.tuples(keys, nonces, lengths.map(noise)), max_size=5))
def test_messages_of_different_lengths(make_scheme, mac, items):
    name, params = mac
    scheme = make_scheme(name, **params)
    columns = [[item[i] for item in items] for i in range(3)]
    assert scheme.tag_many(*columns).tobytes() == b"".join(scheme.tag(*item) for item in items)
    keyed = scheme.prepare(bytes(16), b"n")
    assert keyed.tag_many(columns[2]).tobytes() == b"".join(map(keyed.tag, columns[2]))


@given(macs, st.integers(0, 9), lengths)
def test_many_keys_as_arrays(make_scheme, mac, count, length):
    name, params = mac
    scheme = make_scheme(name, **params)
    table = np.frombuffer(noise(count * (48 + length)), np.uint8).reshape(count, 48 + length)
    columns = np.hsplit(table, [32, 48])
    assert scheme.tag_many(*columns).tobytes() == b"".join(map(scheme.tag, *columns))
