"""The commonest witness: queries whose answers, XORed together, have bits that can be predicted without the key.

A random function answers distinct queries independently, so r independent parities come out as predicted with
probability 2^-r exactly. For a random permutation of N blocks, that probability moves by at most 1 / (N - 1).
"""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.checks.probes.witness import LEAST_KEYS, LEVEL, Confirmation, Witness, drawn_keys, surprise
from cipherassay.engine.result import Severity
from cipherassay.stats.gf2 import dependencies
from cipherassay.support.buffers import ByteArray

GUESSABLE_BITS = 32
_USUAL_MOST_KEYS = 1 << 18
_MOST_QUERIES, _FURTHEST, _LONGEST_FILL = 128, 1 << 30, 64


class Parity(NamedTuple):
    """The XOR of some bits, and its predicted value. Bit 8i + j is the bit of weight 2^j in byte i."""

    bits: tuple[int, ...]
    value: int

    def __str__(self) -> str:
        return f"{'^'.join(map(str, self.bits))}={self.value}"

    @classmethod
    def parse(cls, text: str) -> "Parity":
        bits, value = text.split("=")
        return cls(tuple(map(int, bits.split("^"))), ("0", "1").index(value))


@dataclass(frozen=True)
class Relation(Witness):
    queries: tuple[Query, ...]
    length: int
    """The number of bytes in an answer."""
    parities: tuple[Parity, ...] = ()
    """The predicted parities of the answers' XOR. If there are none, the whole XOR is predicted to be zero."""
    windows: int = 1
    """A keystream may be tested this many times, `length` bytes further on each time."""
    keys: int = LEAST_KEYS

    @property
    def bits(self) -> int:
        return len(self.parities) or 8 * self.length

    def sized_for(
        self, rate: float, *, windows: bool = False, margin: int = 4, least: int = 0, most: int = _USUAL_MOST_KEYS
    ) -> Self:
        """Return a copy with enough keys, or windows, for `margin` times the needed evidence at this success rate."""
        trials = math.ceil(margin * -math.log(LEVEL) / float(surprise(rate, self.bits)))
        if windows:
            return replace(self, windows=math.ceil(trials / self.keys))
        return replace(self, keys=max(min(trials, most), least, LEAST_KEYS))

    def severity(self, oracle: Oracle) -> Severity:
        if oracle.has_secret and len({query.key_change for query in self.queries}) > 1:
            return Severity.MISUSE if oracle.key_is_once else Severity.WEAKNESS
        # A forger may reuse a nonce or a one-time key in the last query, since the signer never sees that one.
        forges = 8 * oracle.answer_size - self.bits <= min(GUESSABLE_BITS, 4 * oracle.answer_size)
        signed = self.queries[:-1] if forges else self.queries
        reuses_nonce = oracle.nonce_is_once and len({query.nonce for query in signed}) < len(signed)
        reuses_key = oracle.key_is_once and len(signed) > 1
        return Severity.MISUSE if reuses_nonce or reuses_key else Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        if not (min(self.length, self.windows, self.keys) > 0 and self.length * self.windows <= _FURTHEST):
            return False
        masks = [sum(1 << bit for bit in set(parity.bits) if 0 <= bit < 8 * self.length) for parity in self.parities]
        return (
            0 < len(self.queries) <= _MOST_QUERIES
            and (not oracle.reads_message or (self.length, self.windows) == (oracle.answer_size, 1))
            and all(self._fits(query, oracle) for query in self.queries)
            and self.queries[0].feedback is None
            and all(self._apart(*pair, oracle) for pair in itertools.combinations(self.queries, 2))
            and [mask.bit_count() for mask in masks] == [len(parity.bits) for parity in self.parities]
            and not any(dependencies(masks))
        )

    def _fits(self, query: Query, oracle: Oracle) -> bool:
        return (
            len(query.nonce) == oracle.nonce_size
            and (oracle.any_length or len(query.message) == oracle.answer_size)
            and (not query.key_change or (len(query.key_change) == oracle.key_size and any(query.key_change)))
            and (query.feedback is None or 0 <= query.feedback <= len(query.message) - self.length)
            and query.fill == self.queries[0].fill
            and (not query.fill or (oracle.output == "ciphertext" and len(query.fill) <= _LONGEST_FILL))
            and 0 <= query.offset <= _FURTHEST
        )

    def _apart(self, a: Query, b: Query, oracle: Oracle) -> bool:
        """Say whether an ideal function answers the two queries independently."""
        if (a.key_change, a.nonce) != (b.key_change, b.nonce):
            return True
        if not oracle.reads_message:
            return abs(a.offset - b.offset) >= self.length * self.windows
        return len(a.message) != len(b.message) or (a.message != b.message and a.feedback is b.feedback is None)

    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        bytes_each = sum(len(query.message) + self.length * self.windows for query in self.queries)
        batches = drawn_keys(oracle, seed, label, self.keys, bytes_each)
        hits, trials = sum(self._hits(self._sums(oracle, keys)) for keys in batches), self.keys * self.windows
        where = f"{trials:,} places under {self.keys}" if self.windows > 1 else ""
        return Confirmation.of(hits, trials, self.bits, where, oracle.slack)

    def _sums(self, oracle: Oracle, keys: ByteArray) -> ByteArray:
        """Return the XOR of the answers, with a row for each key and window."""
        answers = oracle.table(keys, self.queries, self.length * self.windows)
        return np.asarray(np.bitwise_xor.reduce(answers, axis=1)).reshape(-1, self.length)

    def _hits(self, sums: ByteArray) -> int:
        right = np.ones(len(sums), bool) if self.parities else ~sums.any(axis=1)
        for parity in self.parities:
            bits = np.array(parity.bits)
            right &= (sums[:, bits >> 3] >> (bits & 7).astype(np.uint8)).sum(axis=1) & 1 == parity.value
        return int(right.sum())

    def as_json(self) -> dict[str, Any]:
        return {
            "queries": [query.as_json() for query in self.queries],
            "length": self.length,
            "xor": [str(parity) for parity in self.parities] or "zero",
            "windows": self.windows,
            "keys": self.keys,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        queries = tuple(map(Query.from_json, fields["queries"]))
        parities = () if fields["xor"] == "zero" else tuple(map(Parity.parse, fields["xor"]))
        return cls(queries, int(fields["length"]), parities, int(fields["windows"]), int(fields["keys"]))
