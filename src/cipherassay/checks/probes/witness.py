"""What a finding rests on: an experiment that needs no key, and that an ideal scheme passes only by a known chance.

The experiment is repeated under fresh keys, and Chernoff's bound judges the number of successes. That makes one test
serve every probe, and its false alarms computable.

A witness is confirmed if that bound is at most 2^-30. A scheme meets at most 29 probes, and each may try 4 witnesses of
each of the 3 severities other than `fault`. Each of the 14 statistics is run three more times if its p is below 10^-4,
and is confirmed if Fisher's combination of those is at most 2^-30. Some of their p-values are approximate, and to allow
for that the sum ignores the first hurdle. So an ideal scheme whose keys are long enough not to repeat gets a finding
in at most (29 * 4 * 3 + 14) * 2^-30 < 3.4e-7 of audits.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from cipherassay.checks.probes.oracle import Oracle
from cipherassay.engine.result import Severity
from cipherassay.stats.ideal import Floats
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import draw

LEVEL = 2.0**-30
"""A witness is confirmed if an ideal function would do as well with at most this probability."""
LEAST_KEYS, MOST_KEYS = 32, 1 << 28
_BATCH_BYTES = 1 << 20


class Confirmation(NamedTuple):
    p: float
    text: str
    bias: float | None = None

    @property
    def holds(self) -> bool:
        return self.p <= LEVEL

    @classmethod
    def of(cls, hits: int, trials: int, bits: int, where: str = "", slack: float = 0) -> "Confirmation":
        """Judge the hits in trials that each succeed with a probability within `slack` of 2^-bits."""
        rate, chance = hits / trials, 2.0**-bits
        nearest = min(max(rate, chance - slack), chance + slack)
        p = min(1.0, 2 * math.exp(-trials * float(surprise(rate, -math.log2(nearest) if slack and nearest else bits))))
        odds = f"2^{bits}" if bits > 10 else 2**bits
        text = f"It held for {hits:,} of {where or f'{trials:,}'} fresh keys; chance gives 1 in {odds}."
        return cls(p if nearest != rate else 1.0, text, abs(rate - chance) / (1 - chance))

    @classmethod
    def of_at_most(cls, hits: int, trials: int, bits: int) -> "Confirmation":
        """Judge the hits in trials that each succeed with a probability of at most 2^-bits. Only an excess counts."""
        both = cls.of(hits, trials, bits)
        text = both.text.replace("chance gives", "chance gives at most")
        return cls(both.p, text, both.bias) if hits > trials * 2.0**-bits else cls(1.0, text, 0.0)


class Witness(ABC):
    keys: int
    """How many keys it is tested under."""

    @abstractmethod
    def severity(self, oracle: Oracle) -> Severity:
        """Grade the finding by what its queries need, such as related keys or a repeated nonce."""

    @abstractmethod
    def is_fair(self, oracle: Oracle) -> bool:
        """Say whether it fits the scheme, and an ideal one would satisfy it only by the chance that `test` assumes."""

    @abstractmethod
    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        """Count the successes under the keys that `seed` and `label` give."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def from_json(cls, fields: dict[str, Any]) -> "Witness": ...


def drawn_keys(
    oracle: Oracle, seed: int, label: str, count: int, bytes_each: int, start: int = 0
) -> Iterator[ByteArray]:
    """Yield the keys from `start` up to `count`, in batches of about a MiB when each key's work takes `bytes_each`."""
    step = max(1, _BATCH_BYTES // (bytes_each + oracle.key_size))
    for first in range(start - start % step, count, step):
        drawn = draw(seed, label, min(step, count - first) * oracle.key_size, first)
        yield buffers.view(drawn).reshape(-1, oracle.key_size)[max(0, start - first) :]


def surprise(rate: ArrayLike, bits: float) -> Floats:
    """Return the Kullback-Leibler divergence of `rate` from 2^-bits, in nats.

    By Chernoff's bound, n trials stray that far to one side with probability at most exp(-n * surprise).
    """
    x = np.asarray(rate, float)
    entropy = special.entr(x) + special.entr(1 - x)
    return np.asarray(x * bits * math.log(2) - (1 - x) * math.log1p(-(2.0**-bits)) - entropy)
