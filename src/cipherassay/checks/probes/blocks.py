"""Blocks that a MAC combines without regard to their place.

A MAC may bind a word to its place by mixing its index in. If it does so by XOR or addition, the attacker can too:
every pair of messages is tried as it is, and with each `Correction`.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cipherassay.checks.probes.search import Lead, Search

_LONGEST_BLOCK = 256


class Correction(NamedTuple):
    """Undoes a scheme's mixing of each word with its index."""

    word: int
    order: str
    operation: str
    first: int

    def __call__(self, content: bytes) -> bytes:
        lane = min(self.word, 8)  # the index goes into the low 64 bits of a wider word
        words = np.frombuffer(content, f"{'<' if self.order == 'little' else '>'}u{lane}").copy()
        low = words.reshape(-1, self.word // lane)[:, 0 if self.order == "little" else -1]
        indices = np.arange(self.first, self.first + len(low)).astype(words.dtype)
        low[:] = low ^ indices if self.operation == "XOR" else low - indices
        return words.tobytes()

    def __str__(self) -> str:
        order = f" {self.order}-endian" if self.word > 1 else ""
        return f"each {8 * self.word}-bit{order} word is corrected by {self.operation} of its index (from {self.first})"


CORRECTIONS = [
    Correction(*fields)
    for fields in itertools.product((8, 4, 16, 32, 1), ("little", "big"), ("XOR", "subtraction"), (0, 1))
    if fields[:2] != (1, "big")
]


def distances(reach: int) -> list[int]:
    """List the distances to try between two blocks, in bytes. A period is found if it divides one of them."""
    powers = (1 << exponent for exponent in range(reach.bit_length()))
    others = (3 << 10, 5 << 10, 7 << 10, 9 << 10, 255 << 4, 257 << 4, 63 << 6, 127 << 5)
    return sorted(distance for distance in {*range(1, 33), *powers, *others} if distance <= reach)


def exchanged(search: Search) -> Iterator[Lead]:
    def pair(x: bytes, y: bytes, gap: bytes, end: bytes) -> tuple[bytes, bytes]:
        return x + gap + y + end, y + gap + x + end

    return _leads(search, pair, "Two {block:,}-byte blocks, {distance:,} bytes apart, can change places")


def cancelled(search: Search) -> Iterator[Lead]:
    def pair(x: bytes, y: bytes, gap: bytes, end: bytes) -> tuple[bytes, bytes]:
        return x + gap + x + end, y + gap + y + end

    return _leads(search, pair, "Two equal {block:,}-byte blocks, {distance:,} bytes apart, can both be replaced")


def repeated(search: Search) -> Iterator[Lead]:
    def pair(x: bytes, y: bytes, gap: bytes, _: bytes) -> tuple[bytes, bytes]:
        return x, x + 2 * (y + gap)

    return _leads(search, pair, "Any {distance:,} bytes can be appended twice")


def _leads(search: Search, pair: Callable[..., tuple[bytes, bytes]], says: str) -> Iterator[Lead]:
    """At each distance, test whether the two messages that `pair` makes of random blocks and a gap have one tag."""
    query = search.query()._replace(message=search.random("message", search.reach + 2 * _LONGEST_BLOCK * 257))
    for distance in distances(search.reach):
        power = distance & -distance
        block = distance // power * min(power, _LONGEST_BLOCK)  # a multiple of any likely block that divides distance
        x, y, end = (query.message[start : start + block] for start in (0, block, 2 * block))
        contents = pair(x, y, query.message[3 * block : 2 * block + distance], end)
        corrections = [correction for correction in CORRECTIONS if block % correction.word == 0]
        messages = [*contents, *(correction(content) for correction in corrections for content in contents)]
        for first, second, relation in search.collisions([query._replace(message=each) for each in messages]):
            if (first % 2, second - first) == (0, 1):
                condition = f", if {corrections[first // 2 - 1]}" if first else ""
                change = says.format(block=block, distance=distance)
                yield Lead(f"{change} with no effect on the tag{condition}.", relation)
