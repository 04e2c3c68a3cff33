"""Unsigned 64-bit words, stored little-endian."""

from collections.abc import Iterable, Sequence

MASK = 2**64 - 1


def rotl(x: int, count: int) -> int:
    return (x << count | x >> (64 - count)) & MASK


def sub(x: int, even: Sequence[int], odd: Sequence[int]) -> int:
    """Replace bytes 0, 2, 4 and 6 through one table, and bytes 1, 3, 5 and 7 through the other."""
    replaced = bytes((odd if i % 2 else even)[byte] for i, byte in enumerate(x.to_bytes(8, "little")))
    return int.from_bytes(replaced, "little")


def from_le_bytes(data: bytes) -> list[int]:
    return [int.from_bytes(data[i : i + 8], "little") for i in range(0, len(data), 8)]


def to_le_bytes(words: Iterable[int]) -> bytes:
    return b"".join(word.to_bytes(8, "little") for word in words)
