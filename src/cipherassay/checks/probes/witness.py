"""What a finding rests on: queries whose answers, XORed together, have bits that can be predicted without the key.

An ideal function answers distinct queries independently, so r independent parities come out as predicted with
probability 2^-r exactly. That makes one test serve every probe, and its false alarms computable.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from cipherassay.checks.check import Severity
from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.stats.gf2 import dependencies
from cipherassay.stats.ideal import Floats
from cipherassay.support.parsing import hex_bytes
from cipherassay.support.trials import draw

LEVEL = 2.0**-30
"""A witness is confirmed if an ideal function would do as well with at most this probability."""
LEAST_KEYS, MOST_KEYS = 32, 1 << 18
GUESSABLE_BITS = 32
_MARGIN = 4  # a confirmation is sized for this many times the evidence that it needs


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


class Confirmation(NamedTuple):
    p: float
    text: str

    @property
    def holds(self) -> bool:
        return self.p <= LEVEL


@dataclass(frozen=True)
class Relation:
    queries: tuple[Query, ...]
    length: int
    """Bytes in an answer."""
    parities: tuple[Parity, ...] = ()
    """What is predicted of the answers' XOR. Without any, that it is zero."""
    windows: int = 1
    """A keystream may be tested this many times, `length` bytes further on each time."""
    keys: int = LEAST_KEYS

    @property
    def bits(self) -> int:
        return len(self.parities) or 8 * self.length

    def sized_for(self, rate: float, *, windows: bool = False) -> "Relation":
        """With enough keys, or enough windows, to confirm a prediction that is right at this rate."""
        trials = math.ceil(_MARGIN * -math.log(LEVEL) / float(surprise(rate, self.bits)))
        if windows:
            return replace(self, windows=-(-trials // self.keys))
        return replace(self, keys=min(max(trials, LEAST_KEYS), MOST_KEYS))

    def severity(self, oracle: Oracle) -> Severity:
        """It follows from what the queries need."""
        if len({query.key_change for query in self.queries}) > 1:
            return Severity.WEAKNESS
        if not (oracle.gives_tags and oracle.nonce_size):
            return Severity.BREAK
        # A forger may reuse a nonce in the last query, since the signer never sees that one.
        forges = 8 * oracle.tag_size - self.bits <= min(GUESSABLE_BITS, 4 * oracle.tag_size)
        signed = Counter(query.nonce for query in (self.queries[:-1] if forges else self.queries))
        return Severity.MISUSE if max(signed.values(), default=0) > 1 else Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        """Whether it fits the scheme, and an ideal function would satisfy it with probability 2^-bits."""
        masks = [sum(1 << bit for bit in set(parity.bits) if 0 <= bit < 8 * self.length) for parity in self.parities]
        return (
            min(len(self.queries), self.length, self.windows, self.keys) > 0
            and (not oracle.gives_tags or (self.length, self.windows) == (oracle.tag_size, 1))
            and all(self._fits(query, oracle) for query in self.queries)
            and self.queries[0].feedback is None
            and all(self._apart(*pair, oracle) for pair in itertools.combinations(self.queries, 2))
            and [mask.bit_count() for mask in masks] == [len(parity.bits) for parity in self.parities]
            and not any(dependencies(masks))
        )

    def _fits(self, query: Query, oracle: Oracle) -> bool:
        return (
            len(query.nonce) == oracle.nonce_size
            and (not query.key_change or (len(query.key_change) == oracle.key_size and any(query.key_change)))
            and (query.feedback is None or 0 <= query.feedback <= len(query.message) - self.length)
        )

    def _apart(self, a: Query, b: Query, oracle: Oracle) -> bool:
        if (a.key_change, a.nonce) != (b.key_change, b.nonce):
            return True
        if not oracle.gives_tags:
            return abs(a.offset - b.offset) >= self.length * self.windows
        return len(a.message) != len(b.message) or (a.message != b.message and a.feedback is b.feedback is None)

    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        """Count the right predictions under the keys that `seed` and `label` give."""
        keys = [draw(seed, label, oracle.key_size, trial) for trial in range(self.keys)]
        answers = oracle.table(keys, self.queries, self.length * self.windows)
        sums = np.bitwise_xor.reduce(answers, axis=1).reshape(-1, self.length)
        right = np.ones(len(sums), bool) if self.parities else ~sums.any(axis=1)
        for parity in self.parities:
            bits = np.array(parity.bits)
            right &= (sums[:, bits >> 3] >> (bits & 7).astype(np.uint8)).sum(axis=1) & 1 == parity.value
        hits, trials = int(right.sum()), len(right)
        p = min(1.0, 2 * math.exp(-trials * float(surprise(hits / trials, self.bits))))
        where = f"{trials:,} places under {self.keys}" if self.windows > 1 else f"{trials:,}"
        chance = f"2^{self.bits}" if self.bits > 10 else 2**self.bits
        return Confirmation(p, f"It held for {hits:,} of {where} fresh keys; chance gives 1 in {chance}.")

    def as_json(self) -> dict[str, Any]:
        return {
            "queries": [_query_as_json(query) for query in self.queries],
            "length": self.length,
            "xor": [str(parity) for parity in self.parities] or "zero",
            "windows": self.windows,
            "keys": self.keys,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Relation":
        queries = tuple(_query_from_json(query) for query in fields["queries"])
        parities = () if fields["xor"] == "zero" else tuple(map(Parity.parse, fields["xor"]))
        return cls(queries, int(fields["length"]), parities, int(fields["windows"]), int(fields["keys"]))


def surprise(rate: ArrayLike, bits: int) -> Floats:
    """The Kullback-Leibler divergence of `rate` from 2^-bits, in nats.

    By Chernoff's bound, n trials stray that far to one side with probability at most exp(-n * surprise).
    """
    x = np.asarray(rate, float)
    entropy = special.entr(x) + special.entr(1 - x)
    return np.asarray(x * bits * math.log(2) - (1 - x) * math.log1p(-(2.0**-bits)) - entropy)


_HEX_FIELDS: Sequence[str] = ("nonce", "message", "key_change")


def _query_as_json(query: Query) -> dict[str, Any]:
    given = {name: value for name, value in query._asdict().items() if value != Query._field_defaults.get(name)}
    return {name: value.hex() if name in _HEX_FIELDS else value for name, value in given.items()}


def _query_from_json(fields: dict[str, Any]) -> Query:
    values: dict[str, Any] = {
        name: hex_bytes(value, f"a witness's {name}") if name in _HEX_FIELDS else int(value)
        for name, value in fields.items()
    }
    return Query(**values)
