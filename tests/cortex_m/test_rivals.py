"""The readable rivals, which the Cortex-M programs are compared with, against others' answers."""

import random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.poly1305 import Poly1305

from reference import gf128, rivals

each_length = pytest.mark.parametrize("length", [0, 1, 15, 16, 17, 32, 100])

# The designers' test vectors for Chaskey-12: 64-bit tags of the bytes 0, 1, 2, ... up to a length.
CHASKEY_KEY = bytes.fromhex("00112233445566778899aabbccddeeff")
CHASKEY_TAGS = {
    0: "dd3e1849d6824555",
    1: "ed1da89ec93179ca",
    15: "6a3ee3d35c043397",
    16: "d13970d7be9b2350",
    17: "32acd914bfda3bc8",
    32: "b465c2412610bf84",
    48: "aa047f07c5ae8db4",
    63: "fc7f9df7991b87bc",
}


def aes(key, block):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)


def drawn(*sizes):
    return map(random.Random(str(sizes)).randbytes, sizes)


@pytest.mark.parametrize("length", CHASKEY_TAGS)
def test_chaskey(length):
    assert rivals.chaskey(CHASKEY_KEY, bytes(range(length)))[:8].hex() == CHASKEY_TAGS[length]


@each_length
def test_poly1305_with_aes_is_openssls(length):
    key, nonce, message = drawn(32, 16, length)
    assert rivals.poly1305(key, nonce, message, aes) == Poly1305.generate_tag(key[16:] + aes(key[:16], nonce), message)


@each_length
def test_gmac_with_aes_is_openssls(length):
    key, nonce, message = drawn(16, 12, length)
    assert rivals.gmac(key, nonce, message, aes) == AESGCM(key).encrypt(nonce, b"", message)


@each_length
def test_cbc_mac_with_aes_is_openssls_last_block(length):
    key, message = drawn(16, length)
    padded = message + bytes(-length % 16 if length else 16)
    chained = Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(padded)
    assert rivals.cbc_mac(key, message, aes) == chained[-16:]


def test_the_larger_binary_field_is_gcms_reflected():
    def reflected(x):
        return int(f"{x:0128b}"[::-1], 2)

    a, b = map(int.from_bytes, drawn(16, 16))
    assert rivals.binary_product(a, b, 128) == reflected(gf128.multiply(reflected(a), reflected(b)))


@pytest.mark.parametrize("n", rivals.MODULI)
def test_x_generates_the_whole_field(n):
    """x^(2^n) = x, and no smaller subfield holds x. As n is a power of two, the modulus is then irreducible."""
    powers = [2]
    for _ in range(n):
        powers.append(rivals.binary_product(powers[-1], powers[-1], n))
    assert powers.index(2, 1) == n
