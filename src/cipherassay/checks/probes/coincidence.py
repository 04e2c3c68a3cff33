"""The witness against a cipher of long messages: a few ciphertexts, combined byte by byte, repeat one value too often.

It says nothing of where they do, so it survives any permutation of the pixels that the key may choose.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.checks.probes.witness import Confirmation, Witness, drawn_keys, surprise
from cipherassay.engine.result import Severity
from cipherassay.support.buffers import ByteArray

CHANCE_BITS = 16
"""A value is too frequent if random bytes would have one as frequent with probability at most 2^-16."""
SIGNS = (1, -1, -1, 1)
_SHORTEST = 64  # in so many bytes, a random permutation is as good as a random function


@dataclass(frozen=True)
class Coincidence(Witness):
    queries: tuple[Query, ...]
    combine: str = "xor"
    """How the ciphertexts are combined: by `xor`, or by a `sum` modulo 256 with the `SIGNS`."""
    mask: int = 0xFF
    """The bits of each byte that count."""
    shape: tuple[int, ...] = ()
    """The image's planes, rows and columns. If it is empty, the scheme chooses a shape for the length."""
    keys: int = 8
    decrypts: bool = False
    """Whether the queries are offered to `decrypt`, as ciphertexts."""

    def severity(self, oracle: Oracle) -> Severity:
        if len({query.key_change for query in self.queries}) > 1:
            return Severity.WEAKNESS
        repeats = oracle.nonce_size and len({query.nonce for query in self.queries}) < len(self.queries)
        return Severity.MISUSE if repeats else Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        sizes = {len(query.message) for query in self.queries} | ({math.prod(self.shape)} if self.shape else set())
        return (
            oracle.output in ("image", "ciphertext")
            and 0 < len({query[:3] for query in self.queries}) == len(self.queries) <= len(SIGNS)
            and len(sizes) == 1
            and min(sizes) >= _SHORTEST
            and (not self.shape or (len(self.shape) == 3 and min(self.shape) > 0))
            and all(len(query.nonce) == oracle.nonce_size for query in self.queries)
            and all(not each or (len(each) == oracle.key_size and any(each)) for _, _, each, *_ in self.queries)
            and self.combine in ("xor", "sum")
            and 0 < self.mask < 256
            and self.keys > 0
            and (not self.decrypts or (oracle.output == "image" and oracle.function.invertible))
        )

    def ciphertexts(self, oracle: Oracle, keys: ByteArray) -> ByteArray:
        """Return the answers, at [query, key, byte]."""
        function = oracle.function.shaped(self.shape) if self.shape else oracle.function
        ask = (lambda *inputs: function.inverse(*inputs)[0]) if self.decrypts else function
        return np.array(
            [
                ask(keys ^ np.frombuffer(change or b"\0", np.uint8), nonce, message)[:, : len(message)]
                for nonce, message, change, *_ in self.queries
            ]
        )

    def combined(self, ciphertexts: ByteArray) -> ByteArray:
        if self.combine == "xor":
            return np.asarray(np.bitwise_xor.reduce(ciphertexts) & self.mask)
        return np.asarray(np.tensordot(SIGNS[: len(ciphertexts)], ciphertexts, 1) & self.mask, np.uint8)

    def hits(self, ciphertexts: ByteArray) -> int:
        """Count the keys under which some value is too frequent."""
        bits, size = self.mask.bit_count(), ciphertexts.shape[2]
        shares = np.array([np.bincount(row).max() for row in self.combined(ciphertexts)]) / size
        return int((size * surprise(shares, bits) >= (CHANCE_BITS + bits) * math.log(2)).sum())

    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        batches = drawn_keys(oracle, seed, label, self.keys, sum(len(query.message) for query in self.queries))
        hits = sum(self.hits(self.ciphertexts(oracle, keys)) for keys in batches)
        return Confirmation.of_at_most(hits, self.keys, CHANCE_BITS)

    def as_json(self) -> dict[str, Any]:
        queries = [query.as_json() for query in self.queries]
        fields = {"combine": self.combine, "mask": self.mask, "shape": self.shape, "keys": self.keys}
        return {"queries": queries, **fields, **({"decrypts": True} if self.decrypts else {})}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        queries, shape = tuple(map(Query.from_json, fields["queries"])), tuple(map(int, fields["shape"]))
        combine, mask, keys = str(fields["combine"]), int(fields["mask"]), int(fields["keys"])
        return cls(queries, combine, mask, shape, keys, decrypts="decrypts" in fields)
