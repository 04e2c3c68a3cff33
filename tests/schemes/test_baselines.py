"""The standard baselines, from OpenSSL and on the GPU, against published vectors."""

import hmac

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from nist import cases, fields
from strategies import noise

from cipherassay import BadInput, InvalidTag, scheme
from cipherassay.backends.cpu import aes_nonces

AES_BITS = pytest.mark.parametrize("bits", [128, 192, 256])


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
    return request.param


@pytest.mark.parametrize("name", ["sha256", "sha512"])
def test_hmac_rfc_4231(name):
    for case in cases(f"HMAC/rfc-4231-{name}.txt"):
        key, message, tag = fields(case, "key", "msg", "md")
        assert scheme(f"hmac-{name}").tag(key, b"", message) == tag


@pytest.mark.parametrize("key_size", [0, 32, 136, 137])
def test_hmac_sha3_agrees_with_the_standard_library(key_size):
    key = bytes(range(key_size))
    assert scheme("hmac-sha3-256").tag(key, b"", b"abc") == hmac.digest(key, b"abc", "sha3_256")


@AES_BITS
def test_cmac_sp_800_38b(bits):
    for case in cases(f"CMAC/nist-800-38b-aes{bits}.txt"):
        key, message, tag = fields(case, "key", "message", "output")
        assert scheme("aes-cmac").tag(key, b"", message) == tag


@AES_BITS
def test_ecb(bits, backend):
    ecb = scheme("aes-ecb", backend)
    for case in cases(f"ciphers/AES/ECB/ECBMMT{bits}.rsp"):
        key, plaintext, ciphertext = fields(case, "key", "plaintext", "ciphertext")
        assert bytes(ecb.encrypt(key, b"", plaintext)) == ciphertext
        assert bytes(ecb.decrypt(key, b"", ciphertext)) == plaintext


def test_ctr_is_ecb_of_the_nonce_and_a_big_endian_counter(backend):
    key, nonce = bytes(range(16)), bytes(range(8))
    for first in (0, 2**32 - 2, 2**60 - 4):
        blocks = b"".join(nonce + (first + index).to_bytes(8, "big") for index in range(4))
        expected = bytes(scheme("aes-ecb", backend).encrypt(key, b"", blocks))
        assert bytes(scheme("aes-ctr", backend).keystream(key, nonce, 59, 16 * first + 5)) == expected[5:]


@AES_BITS
def test_ctr_rfc_3686(bits, backend):
    for case in cases(f"ciphers/AES/CTR/aes-{bits}-ctr.txt"):
        key, block, plaintext, ciphertext = fields(case, "key", "iv", "plaintext", "ciphertext")
        keyed = scheme("aes-ctr", backend).prepare(key, block[:8])
        keyed.end = 16 << 64  # the RFC's counters lie past the 2^64 bytes that the interface allows
        assert bytes(keyed.encrypt(plaintext, 16 * int.from_bytes(block[8:], "big"))) == ciphertext


@AES_BITS
def test_gcm_and_gmac(bits, backend):
    gcm, seen = scheme("aes-gcm", backend), set()
    for case in cases(f"ciphers/AES/GCM/gcmDecrypt{bits}.rsp"):
        key, nonce, ciphertext, associated, tag = fields(case, "key", "iv", "ct", "aad", "tag")
        if (len(nonce), len(tag)) != (12, 16):
            continue
        if "fail" in case:
            seen.add("forgery")
            with pytest.raises(InvalidTag):
                gcm.decrypt(key, nonce, ciphertext + tag, associated)
            continue
        plaintext = bytes.fromhex(case["pt"])
        assert bytes(gcm.encrypt(key, nonce, plaintext, associated)) == ciphertext + tag
        assert bytes(gcm.decrypt(key, nonce, ciphertext + tag, associated)) == plaintext
        if not plaintext:
            seen.add("gmac")
            assert scheme("aes-gmac", backend).tag(key, nonce, associated) == tag
    assert seen == {"forgery", "gmac"}


def test_gcm_releases_nothing_before_the_tag_verifies(backend):
    keyed = scheme("aes-gcm", backend).prepare(bytes(16), bytes(12))
    sealed = bytearray(keyed.encrypt(b"attack at dawn"))
    assert b"".join(keyed.decrypt_pieces([sealed[:3], sealed[3:20], sealed[20:]])) == b"attack at dawn"
    sealed[-1] ^= 1
    out = bytearray(14)
    with pytest.raises(InvalidTag):
        keyed.decrypt(sealed, out=out)
    assert out == bytes(14)
    with pytest.raises(InvalidTag):
        next(keyed.decrypt_pieces([sealed]))


def test_chacha20_rfc_8439(backend):
    for case in cases("ciphers/ChaCha20/rfc7539.txt"):
        key, nonce, plaintext, ciphertext = fields(case, "key", "nonce", "plaintext", "ciphertext")
        offset = 64 * int(case["initial_block_counter"])
        assert bytes(scheme("chacha20", backend).encrypt(key, nonce, plaintext, offset)) == ciphertext


def test_chacha20_counter_carries_with_a_short_nonce_and_ends_with_a_long_one(backend):
    chacha, key, edge = scheme("chacha20", backend), bytes(range(32)), 64 << 32
    across = bytes(chacha.keystream(key, bytes(8), 128, edge - 64))
    assert across[:64] == bytes(chacha.keystream(key, bytes(12), 64, edge - 64))
    assert across[64:] == bytes(chacha.keystream(key, b"\x01" + bytes(11), 64))
    with pytest.raises(BadInput, match="past the end"):
        chacha.keystream(key, bytes(12), 65, edge - 64)


def test_poly1305_rfc_8439(backend):
    Poly1305 = scheme("poly1305").engines[backend]
    for case in cases("poly1305/rfc7539.txt"):
        key, message, tag = fields(case, "key", "msg", "tag")
        assert Poly1305(key).tag(message) == tag
    one_time_key = bytes.fromhex("8ad5a08b905f81cc815040274ab29471a833b637e3fd0da508dbb8e2fdd1a646")  # section 2.6.2
    key, nonce = bytes(range(0x80, 0xA0)), bytes(4) + bytes(range(8))
    assert scheme("poly1305", backend).tag(key, nonce, b"message") == Poly1305(one_time_key).tag(b"message")


@pytest.mark.parametrize(("name", "nonce", "extra"), [("aes-ecb", b"", 0), ("aes-gcm", bytes(12), 16)])
def test_block_modes_work_in_place(name, nonce, extra, backend):
    keyed, plaintext = scheme(name, backend).prepare(bytes(16), nonce), bytes(range(256)) * 600
    memory = memoryview(bytearray(plaintext + bytes(extra)))
    keyed.encrypt(memory[: len(plaintext)], out=memory)
    assert memory == keyed.encrypt(plaintext)
    keyed.decrypt(memory, out=memory[: len(plaintext)])
    assert memory[: len(plaintext)] == plaintext


@pytest.mark.parametrize("iv", ["ff" * 16, "ff" * 15 + "fd", "01" * 8 + "ff" * 7 + "fe", "0123456789abcdef" * 2])
@pytest.mark.parametrize("offset", [0, 21])
def test_ctr_takes_openssls_iv(backend, iv, offset):
    key, first = bytes(range(16)), int(iv, 16)
    blocks = b"".join(((first + index) % 2**128).to_bytes(16) for index in range(9))
    expected = bytes(scheme("aes-ecb").encrypt(key, b"", blocks))[offset : offset + 100]
    assert bytes(scheme("aes-ctr", backend).keystream(key, bytes.fromhex(iv), 100, offset)) == expected


@pytest.mark.parametrize("counter", [0, 1, 2**32 - 2, 2**64 - 2])
def test_chacha20_takes_openssls_iv(backend, counter):
    key, nonce = bytes(range(32)), bytes(range(8))
    counters = (((counter + index) % 2**64).to_bytes(8, "little") for index in range(4))
    blocks = (Cipher(algorithms.ChaCha20(key, each + nonce), None).encryptor().update(bytes(64)) for each in counters)
    found = scheme("chacha20", backend).keystream(key, counter.to_bytes(8, "little") + nonce, 250, 6)
    assert bytes(found) == b"".join(blocks)[6:]


def test_gcm_with_nists_nonces_of_1_and_128_bytes(backend):
    chosen = [case for case in cases("ciphers/AES/GCM/gcmEncryptExtIV128.rsp") if len(case["iv"]) != 24][::97]
    assert {len(case["iv"]) for case in chosen} == {2, 256}
    for case in chosen:
        key, nonce, plaintext, associated, ciphertext, tag = fields(case, "key", "iv", "pt", "aad", "ct", "tag")
        sealed = bytes(scheme("aes-gcm", backend).encrypt(key, nonce, plaintext, associated))
        assert sealed.startswith(ciphertext + tag)
        assert bytes(scheme("aes-gcm", backend).decrypt(key, nonce, sealed, associated)) == plaintext


@pytest.mark.parametrize("size", [7, 129, 257])
def test_gcm_hashes_a_nonce_of_any_length(backend, size):
    key, nonce = bytes(range(16)), noise(size)
    masks = scheme("aes-gmac", backend).tag(key, nonce, b"")  # the hash of nothing is 0
    assert masks == bytes(scheme("aes-ecb").encrypt(key, b"", aes_nonces.first_block(key, nonce)))


def test_gcms_counter_wraps_in_32_bits(backend):
    key = bytes(range(16))
    h = aes_nonces._inverse(aes_nonces._hash_key(key))
    nonce = aes_nonces._product(aes_nonces._product(7 << 32 | 2**32 - 3, h) ^ 128, h).to_bytes(16)
    assert aes_nonces.first_block(key, nonce)[12:].hex() == "fffffffd"
    assert bytes(scheme("aes-gcm", backend).encrypt(key, nonce, noise(99))) == AESGCM(key).encrypt(
        nonce, noise(99), b""
    )
