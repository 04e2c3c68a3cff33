"""ESSENCE and DKEMA's stream cipher against reference/, on every CPU path and on the GPU."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from strategies import dkema_params, essence_params, keys, lengths, noise, nonces, unaligned

from reference import dkema, essence
from reference.rc4 import dynamic_key

ciphers = st.tuples(st.just("dkema-stream"), dkema_params) | st.tuples(st.just("essence"), essence_params)
far_offsets = st.builds(lambda power, near: 2**power - near, st.sampled_from([32, 35, 36, 48, 63]), lengths)


def reference(name, params, key, nonce):
    return (essence.Essence if name == "essence" else dkema.Dkema)(dynamic_key(key, nonce), **params)


@given(ciphers, keys, nonces, lengths, lengths | far_offsets)
@example(("essence", {}), bytes(32), bytes(16), 20_000, 2**35 - 9999)
def test_any_length_at_any_offset(make_scheme, cipher, key, nonce, length, offset):
    name, params = cipher
    stream = make_scheme(name, **params).keystream(key, nonce, length, offset)
    assert bytes(stream) == reference(name, params, key, nonce).keystream(length, offset)


@pytest.mark.parametrize(("name", "params"), [("dkema-stream", {"seeds": 7}), ("essence", {"lanes": 96})])
@pytest.mark.parametrize("length", [0, 1, 5000])
def test_the_end_of_the_keystream(make_scheme, name, params, length):
    key, nonce, offset = noise(32), noise(16), 2**64 - length
    stream = make_scheme(name, **params).keystream(key, nonce, length, offset)
    assert bytes(stream) == reference(name, params, key, nonce).keystream(length, offset)


@given(ciphers, keys, nonces, lengths, lengths, st.integers(0, 63), st.integers(0, 63))
def test_encryption_at_any_alignment(make_scheme, cipher, key, nonce, length, offset, source_shift, target_shift):
    name, params = cipher
    keyed = make_scheme(name, **params).prepare(key, nonce)
    plaintext = unaligned(noise(length), source_shift)
    fenced = np.zeros(target_shift + length + 64, np.uint8)
    target = fenced[target_shift:-64]
    keyed.encrypt(plaintext, offset, out=target)
    assert bytes(target ^ plaintext) == bytes(keyed.keystream(length, offset))
    assert not fenced[:target_shift].any() and not fenced[-64:].any()
    keyed.decrypt(target, offset, out=target)
    assert bytes(target) == bytes(plaintext)


@given(ciphers, keys, nonces, st.lists(st.tuples(st.just(0) | st.integers(-9000, 200_000), lengths), max_size=8))
@example(("essence", {}), bytes(32), bytes(16), [(0, 1000), (0, 30_000), (-1, 9000), (2**21, 5), (0, 20_000)])
def test_a_prepared_key_reads_on_skips_and_goes_back(make_scheme, cipher, key, nonce, reads):
    name, params = cipher
    scheme = make_scheme(name, **params)
    keyed, offset = scheme.prepare(key, nonce), 0
    for move, length in reads:
        offset = max(0, offset + move)
        assert bytes(keyed.keystream(length, offset)) == bytes(scheme.keystream(key, nonce, offset + length))[offset:]
        offset += length


@given(ciphers, st.lists(st.tuples(keys, nonces), max_size=5), lengths)
def test_many_keys(make_scheme, cipher, pairs, length):
    name, params = cipher
    scheme = make_scheme(name, **params)
    streams = scheme.keystream_many([key for key, _ in pairs], [nonce for _, nonce in pairs], length)
    assert streams.shape == (len(pairs), length)
    assert streams.tobytes() == b"".join(bytes(scheme.keystream(*pair, length)) for pair in pairs)
