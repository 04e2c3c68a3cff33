"""What the probes share: inputs to start from, and three ways of finding a relation among the answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.budget import CallCost
from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.checks.probes.relation import Parity, Relation
from cipherassay.checks.probes.witness import LEAST_KEYS, MOST_KEYS, Witness, surprise
from cipherassay.schemes.function import ANY_LENGTH
from cipherassay.stats.gf2 import dependencies
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, xor
from cipherassay.support.trials import draw

TOO_COSTLY = "it needs more effort, at this scheme's cost"
MESSAGE_SIZE = 64
WINDOW = 32
"""How many bytes of a keystream make one answer."""

_MATCH_BYTES = 8  # shorter tags are compared under several keys, so that they do not collide by chance
_SHORT_MESSAGE = 1024
_MOST_COLUMNS = 1024
_SPARE_ODDS = 10  # a table of chance counts gives a lead less than one time in this many
_LEAD_NATS = 14  # chance gives so much evidence about once in a million
_SPARE_ROWS = 32  # a random matrix with this many more rows than columns has full rank but for a chance of 2^-32


class Lead(NamedTuple):
    """What a probe saw under its own keys. It is a finding once it holds under fresh ones."""

    says: str
    witness: Witness


class NotRun(Exception):
    """Raised when a probe cannot run on a scheme. The message gives the reason."""

    def __init__(self, reason: str = TOO_COSTLY) -> None:
        super().__init__(reason)


class Flip(NamedTuple):
    """One bit of the key, the nonce or the message."""

    part: str
    bit: int

    def __str__(self) -> str:
        return f"bit {self.bit % 8} of {self.part} byte {self.bit // 8}"


@dataclass
class Search:
    """One probe's search on one output of a scheme: its oracle, its random inputs and its budget."""

    oracle: Oracle
    seed: int
    label: str
    effort: int
    reach: int
    """The greatest distance within a message."""
    cost: CallCost
    steps: int
    """The budget, for a search that has one."""
    covered: str = ""
    """How far such a search got, in words."""
    lacks: str = ""
    """Why it could not be run, if so."""
    answers: dict[Query, ByteArray] = field(default_factory=dict)
    """The answers that a probe has cached, so that it need not ask again."""
    matrices: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """The avalanche matrices that a probe has measured, for the page to draw."""

    def random(self, what: str, size: int, trial: int = 0) -> bytes:
        return draw(self.seed, f"{self.label}/{what}", size, trial)

    def keys(self, count: int) -> ByteArray:
        return buffers.view(self.random("keys", count * self.oracle.key_size)).reshape(count, -1)

    @property
    def most_keys(self) -> int:
        """The most keys to use. With more, the few functions that a short key selects would show a bias by chance."""
        return min(MOST_KEYS, max(LEAST_KEYS, 256 ** (self.oracle.key_size - 1)))

    @property
    def length(self) -> int:
        return self.oracle.answer_size or WINDOW

    def query(self, size: int = MESSAGE_SIZE) -> Query:
        """Draw a random nonce and, if the oracle reads one, a random message of as near `size` bytes as it takes."""
        oracle = self.oracle
        size = oracle.function.fitted(size) if oracle.any_length else oracle.answer_size
        message = self.random("message", size) if oracle.reads_message else b""
        return Query(self.random("nonce", oracle.nonce_size), message)

    def flips(self, query: Query, *parts: str) -> list[Flip]:
        """List the bits of these inputs, or of all three. Of a split key, list only those that this output uses."""
        places = {"nonce": range(len(query.nonce)), "message": range(len(query.message))}
        every = {"key": self.oracle.function.key_places, **places}
        return [Flip(part, 8 * byte + bit) for part in parts or every for byte in every[part] for bit in range(8)]

    def flipped(self, query: Query, *flips: Flip) -> Query:
        for part, bit in flips:
            name = "key_change" if part == "key" else part
            changed = bytearray(getattr(query, name) or self.oracle.key_size)
            changed[bit // 8] ^= 1 << bit % 8
            fields: dict[str, Any] = {name: bytes(changed)}
            query = query._replace(**fields)
        return query

    def complemented(self, query: Query, *parts: str) -> Query:
        nonce = xor(query.nonce, b"\xff" * len(query.nonce)) if "nonce" in parts else query.nonce
        message = xor(query.message, b"\xff" * len(query.message)) if "message" in parts else query.message
        return Query(nonce, message, b"\xff" * self.oracle.key_size if "key" in parts else b"")

    def collisions(self, queries: Sequence[Query]) -> Iterator[tuple[int, int, Relation]]:
        """Yield pairs of queries with the same answer. Short messages get several keys, as some collide under few."""
        together = math.ceil(_MATCH_BYTES / self.length)
        short = all(len(query.message) <= _SHORT_MESSAGE for query in queries)
        keys = self.keys(together * (math.ceil(self.effort / 2) if short else 1))
        seen, lengths = set(), self.oracle.function.lengths if self.oracle.reads_message else ANY_LENGTH
        taken = {index: query for index, query in enumerate(queries) if len(query.message) in lengths}
        for start in range(0, len(keys), together):
            answers = [
                self.oracle.ask(bytes(key), taken.values(), self.length) for key in keys[start : start + together]
            ]
            first: dict[tuple[bytes, ...], int] = {}
            for index, answer in zip(taken, zip(*answers, strict=True), strict=True):
                if (earlier := first.setdefault(answer, index)) != index and (earlier, index) not in seen:
                    seen.add((earlier, index))
                    yield earlier, index, Relation((queries[earlier], queries[index]), self.length)

    def linear(self, queries: Sequence[Query], bits: range | None = None) -> Iterator[tuple[str, Relation]]:
        """Find the parities, among these `bits` of the answers' XOR, that are the same under every key."""
        bits = bits or range(min(8 * self.length, _MOST_COLUMNS))
        length = self.oracle.answer_size or bits[-1] // 8 + 1
        sums = np.bitwise_xor.reduce(self.oracle.table(self.keys(len(bits) + _SPARE_ROWS), queries, length), axis=1)
        matrix = np.unpackbits(sums, axis=1, bitorder="little")[:, bits]
        columns = (int.from_bytes(column.tobytes()) for column in np.packbits(matrix ^ matrix[0], axis=0).T)
        parities = []
        for members in dependencies(columns):
            places = [place for place in range(members.bit_length()) if members >> place & 1]
            parities.append(Parity(tuple(bits[place] for place in places), int(matrix[0, places].sum() % 2)))
        if parities:
            relation = Relation(tuple(queries), length, tuple(parities) if sums.any() else ())
            yield _structure(sums, parities), relation.sized_for(1)


def exceeds_chance(rate: float, trials: int, bits: int) -> bool:
    """Say whether a rate of success is so far above 2^-bits that it is worth a test under fresh keys."""
    return rate > 2.0**-bits and bool(trials * surprise(rate, bits) > _LEAD_NATS)


def outlier(counts: NDArray[np.int64], trials: int, bits: int) -> tuple[tuple[int, ...], float] | None:
    """Return the cell that strays furthest from the rate 2^-bits, with its rate, unless chance explains it."""
    evidence = trials * surprise(counts / trials, bits)
    cell = tuple(map(int, np.unravel_index(evidence.argmax(), counts.shape)))
    return (cell, float(counts[cell] / trials)) if evidence[cell] > math.log(_SPARE_ODDS * counts.size) else None


def _structure(sums: ByteArray, parities: Sequence[Parity]) -> str:
    """Describe the parities as the end of a sentence, such as 'is zero'."""
    length = sums.shape[1]
    if not sums.any():
        return "is zero"
    if len(parities) == 8 * length:
        return "is the same under every key"
    for size in (4, 8, 16, 32):
        if length % size == 0 and len(equal := _equal_words(sums, size)) > 1:
            return f"has {len(equal)} equal {8 * size}-bit words (numbers {', '.join(map(str, equal[:8]))})"
    if all(len(parity.bits) == 1 for parity in parities):
        return f"has constant bits ({len(parities)}, the first being bit {parities[0].bits[0]})"
    shortest = min((parity.bits for parity in parities), key=len)
    example = f"bits {', '.join(map(str, shortest))}" if len(shortest) <= 6 else f"{len(shortest)} bits"
    return f"has constant parities ({len(parities)}, such as the XOR of {example})"


def _equal_words(sums: ByteArray, size: int) -> list[int]:
    """Return the largest set of words that agree in every row, or none if words twice as wide explain as much."""
    groups: dict[bytes, list[int]] = {}
    for number, word in enumerate(sums.reshape(len(sums), -1, size).swapaxes(0, 1)):
        groups.setdefault(word.tobytes(), []).append(number)
    equal = max(groups.values(), key=len)
    return [] if sums.shape[1] % (2 * size) == 0 and len(_equal_words(sums, 2 * size)) >= len(equal) else equal
