"""RC4, from which DKEMA and ESSENCE draw all their tables, and the dynamic key that seeds it."""

import hashlib
from collections.abc import Iterator
from itertools import islice


def dynamic_key(key: bytes, nonce: bytes) -> bytes:
    """DK = SHA-512(key ^ nonce), with both extended by zeros to 64 bytes."""
    pairs = zip(key.ljust(64, b"\0"), nonce.ljust(64, b"\0"), strict=True)
    return hashlib.sha512(bytes(k ^ n for k, n in pairs)).digest()


def ksa(key: bytes, n: int = 256) -> list[int]:
    """The key schedule: a permutation of 0 .. n-1."""
    table, j = list(range(n)), 0
    for i in range(n):
        j = (j + table[i] + key[i % len(key)]) % n
        table[i], table[j] = table[j], table[i]
    return table


def prga(key: bytes) -> Iterator[int]:
    """The endless stream of bytes, with nothing dropped."""
    table, i, j = ksa(key), 0, 0
    while True:
        i = (i + 1) % 256
        j = (j + table[i]) % 256
        table[i], table[j] = table[j], table[i]
        yield table[(table[i] + table[j]) % 256]


def rc4(key: bytes, length: int) -> bytes:
    return bytes(islice(prga(key), length))


def distinct_words(key: bytes, count: int) -> list[int]:
    """The seeds: the first `count` different 64-bit words of the stream."""
    stream = prga(key)
    found: dict[int, None] = {}
    while len(found) < count:
        found[int.from_bytes(bytes(islice(stream, 8)), "little")] = None
    return list(found)
