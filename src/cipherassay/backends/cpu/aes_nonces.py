"""GCM's nonces of other lengths than 12 bytes, which it hashes into the first counter block (SP 800-38D, 7.1).

This is Python's integer arithmetic on the hash key, so its time depends on that key.
"""

from cryptography.hazmat.primitives.ciphers import Cipher, modes
from cryptography.hazmat.primitives.ciphers.algorithms import AES

_ONE, _REDUCTION = 1 << 127, 0xE1 << 120  # a block's first bit is its constant term
_ACCEPTED = range(8, 129)  # the lengths that `cryptography` takes


def first_block(key: bytes, nonce: bytes) -> bytes:
    """Compute J_0, the counter block that masks the tag."""
    if len(nonce) == 12:
        return nonce + (1).to_bytes(4)
    h = _hash_key(key)
    return _product(_absorbed(h, nonce), h).to_bytes(16)


def accepted(key: bytes, nonce: bytes) -> bytes:
    """Return the nonce or, if `cryptography` refuses its length, 16 bytes that hash to the same J_0."""
    if len(nonce) in _ACCEPTED:
        return nonce
    h = _hash_key(key)
    return _product(_absorbed(h, nonce) ^ 8 * 16, _inverse(h)).to_bytes(16)


def _hash_key(key: bytes) -> int:
    return int.from_bytes(Cipher(AES(key), modes.ECB()).encryptor().update(bytes(16)))


def _absorbed(h: int, nonce: bytes) -> int:
    """GHASH of the nonce and its length, before the last multiplication."""
    total = 0
    for start in range(0, len(nonce), 16):
        total = _product(total ^ int.from_bytes(nonce[start : start + 16].ljust(16, b"\0")), h)
    return total ^ 8 * len(nonce)


def _product(x: int, y: int) -> int:
    total = 0
    for bit in reversed(range(128)):
        total ^= y * (x >> bit & 1)
        y = y >> 1 ^ _REDUCTION * (y & 1)
    return total


def _inverse(x: int) -> int:
    """The inverse in GCM's field: x^(2^128 - 2), which is the product of x^2, x^4 and so on to x^(2^127)."""
    total = _ONE
    for _ in range(127):
        x = _product(x, x)
        total = _product(total, x)
    return total
