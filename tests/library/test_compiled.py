"""Calls to compiled functions, alone and in batches."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cipherassay import BadInput, InvalidTag
from cipherassay.schemes.loaders import library

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

SOURCE = """
typedef unsigned char u8;
typedef unsigned long long ull;
static u8 sum(const u8 *in, ull n) { u8 s = n; while (n--) s = 3 * s + in[n]; return s; }

int crypto_hash(u8 *out, const u8 *in, ull n) { out[0] = sum(in, n); return 0; }
int crypto_onetimeauth(u8 *out, const u8 *in, ull n, const u8 *k) {
    out[0] = sum(in, n), out[1] = k[0] ^ k[1];
    ((u8 *)k)[0] = 0, ((u8 *)in)[0] = 0;  /* careless code changes its inputs */
    return *(volatile u8 *)(k + 100) & 0;  /* and reads past them */
}
int crypto_stream(u8 *out, ull n, const u8 *nonce, const u8 *k) {
    for (ull i = 0; i < n; i++) out[i] = k[0] + nonce[0] * i;
    return 0;
}
int crypto_aead_encrypt(u8 *c, ull *cn, const u8 *m, ull n, const u8 *a, ull an, u8 *s, const u8 *nonce, const u8 *k) {
    for (ull i = 0; i < n + 16; i++) c[i] = m[i] ^ k[0];  /* a whole block too many */
    c[n] = sum(m, n) + sum(a, an) + nonce[0];
    *cn = n + 1;
    return 0;
}
int crypto_aead_decrypt(u8 *m, ull *n, u8 *s, const u8 *c, ull cn, const u8 *a, ull an, const u8 *nonce, const u8 *k) {
    *n = cn - 1;
    for (ull i = 0; i < *n; i++) m[i] = c[i] ^ k[0];
    return c[*n] == (u8)(sum(m, *n) + sum(a, an) + nonce[0]) ? 0 : -1;
}
int crypto_hash_crowded(u8 *out, const u8 *in, ull n) {
    static volatile int inside;
    inside++;
    for (volatile int i = 0; i < 1000; i++) {}
    out[0] = inside--;
    return 0;
}
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    file = tmp_path_factory.mktemp("compiled") / "all.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", file], input=SOURCE.encode(), check=True)

    def load(symbol, **sizes):
        cls = library.load(file, symbol)
        cls.__abstractmethods__ -= {"prepare"}
        return cls(**sizes)

    return load


def rows(count, width):
    return np.random.default_rng(width).integers(1, 256, (count, width), np.uint8)


def checksum(message):
    return (len(message) * 3 ** len(message) + sum(byte * 3**i for i, byte in enumerate(bytes(message)))) % 256


def test_every_length_and_shape_of_batch_gives_the_same(load):
    hashed = load("crypto_hash", digest_size=1)
    messages = [rows(1, width)[0] for width in (*range(70), 3, 0)]
    assert hashed.digest_many(messages).ravel().tolist() == list(map(checksum, messages))
    table = rows(6, 40)
    for batch in (table, table[::-2], table[:, ::2], table[:, :0], table[:0], np.broadcast_to(table[0], (3, 40)), []):
        assert hashed.digest_many(batch).ravel().tolist() == list(map(checksum, batch))
    assert hashed.digest(b"abc") == bytes([checksum(b"abc")])


def test_careless_code_harms_neither_its_caller_nor_the_next_call(load):
    mac = load("crypto_onetimeauth", key_size=2, tag_size=2)
    assert mac.one_time
    keys, messages = rows(5, 2), rows(5, 9)
    expected = [[checksum(message), key[0] ^ key[1]] for key, message in zip(keys, messages, strict=True)]
    assert mac.tag_many(keys, rows(5, 0), messages).tolist() == expected
    assert (keys == rows(5, 2)).all() and (messages == rows(5, 9)).all()
    assert mac.prepare(keys[0], b"").tag_many(messages).tolist() == [[tag[0], expected[0][1]] for tag in expected]
    with pytest.raises(BadInput, match="a key of 2 bytes, but this one has 3"):
        mac.tag_many([b"ab", b"abc"], [b"", b""], [b"", b""])
    with pytest.raises(BadInput, match="equally long"):
        mac.tag_many(keys, rows(5, 0), messages[1:])


@pytest.mark.parametrize("length", [0, 5, 100_000])
@pytest.mark.parametrize("count", [1, 3])
def test_keystreams(load, count, length):
    cipher = load("crypto_stream", key_size=1, nonce_size=1)
    keys, nonces = rows(count, 1), rows(count, 2)[:, 1:]
    assert not cipher.seeks
    assert np.array_equal(cipher.keystream_many(keys, nonces, length), (keys + nonces * np.arange(length)) % 256)


@pytest.mark.parametrize("tag_size", [1, 4], ids=["exact", "an upper bound"])
def test_aead(load, tag_size):
    aead = load("crypto_aead", key_size=1, nonce_size=1, tag_size=tag_size)
    assert aead.tag_size == 1
    output = aead.encrypt(b"\1", b"\0", b"abc", b"header")
    assert output[:-1] == b"`cb" and aead.decrypt(b"\1", b"\0", output, b"header") == b"abc"
    for forged in (output, b""):
        with pytest.raises(InvalidTag):
            aead.decrypt(b"\1", b"\0", forged)
    keys, messages, associated = rows(3, 1), rows(3, 7), rows(3, 2)
    outputs = aead._encrypt_many(keys, keys, messages, associated)
    outputs[1, -1] ^= 1
    plaintexts, accepted = aead._decrypt_many(keys, keys, outputs, associated)
    assert accepted.tolist() == [True, False, True]
    assert np.array_equal(plaintexts, messages * accepted[:, None])


def test_a_tag_that_is_longer_than_given_is_refused(load):
    with pytest.raises(BadInput, match="wrote past the end"):
        load("crypto_aead_encrypt", key_size=1, nonce_size=1, tag_size=0)


def test_two_threads_are_never_in_a_function_at_once(load):
    crowded = load("crypto_hash_crowded", digest_size=1)
    with ThreadPoolExecutor(4) as pool:
        assert all((digests == 1).all() for digests in pool.map(crowded.digest_many, [rows(5000, 1)] * 4))
