"""The differential-linear search: a difference in the input, and a parity of the outputs' difference that is biased.

Each input bit is a candidate. Under many keys, every parity of a few output bits is counted for every candidate. After
each stage the candidates that look most like noise are dropped, and the others get their share of the budget.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cipherassay import _native
from cipherassay.checks.probes.fields import fields
from cipherassay.checks.probes.oracle import Query
from cipherassay.checks.probes.relation import Parity, Relation
from cipherassay.checks.probes.search import Lead, Search
from cipherassay.checks.probes.witness import drawn_keys
from cipherassay.support.buffers import ByteArray

STAGES = ((1 / 256, 1), (1 / 32, 1), (0.4, 1 / 4), (0.25, 1 / 4), (0.17, 1 / 4), (0.14, 1))
"""Each stage's share of the budget, and the share of the candidates that goes on. The first two spot gross biases."""

_MESSAGE_SIZES = (15, 16)  # the last block gets the least mixing, and a full one may be followed by one of padding
_STREAM_WIDTHS = (4, 16, 64)  # a small block is cheaper, and allows parities of more bits
_DISTANCES = (4, 8, 16, 32, 64, 128, 256)  # within a stream, where a counter makes the difference
_WIDEST, _MOST_FLIPS = 64, 256
_MOST_MASKS, _MASKS_PER_STEP = 45_000, 96
_LEAST_KEYS = 32
_LEAD_NATS, _CLEAR_NATS = 3, 20  # beyond what the best of all counts reaches by chance


class _Group(NamedTuple):
    """Candidates with one first query share its answers."""

    base: Query
    width: int

    @property
    def weight(self) -> int:
        """The most bits in a parity."""
        return max(weight for weight in (2, 3, 4) if weight == 2 or _masks(self.width, weight) <= _MOST_MASKS)

    @property
    def masks(self) -> int:
        return _masks(self.width, self.weight)


@dataclass
class _Candidate:
    group: _Group
    other: Query
    says: str
    trials: int = 0

    def __post_init__(self) -> None:
        self.odd = np.zeros(self.group.masks, np.uint32)

    def best(self) -> tuple[int, float]:
        """The most biased parity's number, and how often it is odd."""
        least, most = int(self.odd.argmin()), int(self.odd.argmax())
        mask = most if int(self.odd[least]) + int(self.odd[most]) > self.trials else least
        return mask, int(self.odd[mask]) / self.trials

    def evidence(self, slack: float) -> float:
        """Minus the logarithm of a bound on the chance that any of its parities strays so far."""
        if not self.trials:
            return -math.inf
        return 2 * self.trials * max(0, abs(self.best()[1] - 0.5) - slack) ** 2 - math.log(2 * self.group.masks)


def differential_linear(search: Search) -> Iterator[Lead]:
    if not (candidates := _candidates(search)):
        return
    entered, slack = len(candidates), search.oracle.slack
    for stage, (share, kept) in enumerate(STAGES):
        _count(search, candidates, int(search.steps * share), stage)
        candidates.sort(key=lambda candidate: -candidate.evidence(slack))
        best = candidates[0]
        search.covered = f"{entered} differences, the best under {best.trials:,} keys"
        if best.evidence(slack) > math.log(entered) + (_CLEAR_NATS if stage < len(STAGES) - 1 else _LEAD_NATS):
            yield _lead(search, best)
        del candidates[math.ceil(len(candidates) * kept) :]


def _candidates(search: Search) -> list[_Candidate]:
    oracle, found = search.oracle, []
    for width in (oracle.answer_size,) if oracle.reads_message else _STREAM_WIDTHS:
        for field in fields(oracle, _MESSAGE_SIZES):
            group, flips = _Group(field.base, min(width, _WIDEST)), search.flips(field.base, field.part)
            for flip in flips[-_MOST_FLIPS:]:
                says = f"When {flip} is flipped in {field} of zeros"
                found.append(_Candidate(group, search.flipped(field.base, flip), says))
        if oracle.output == "keystream":
            group = _Group(Query(bytes(oracle.nonce_size)), width)
            for distance in (distance for distance in _DISTANCES if distance >= width):
                says = f"Between the start of the keystream and byte {distance}"
                found.append(_Candidate(group, group.base._replace(offset=distance), says))
    return found


def _count(search: Search, candidates: list[_Candidate], steps: int, stage: int) -> None:
    """Every candidate gets the same number of steps, so a cheap one gets more keys."""
    groups = defaultdict(list)
    for candidate in candidates:
        groups[candidate.group, candidate.other.offset].append(candidate)
    for (group, offset), members in groups.items():
        size = len(group.base.message) or group.width
        each = search.cost.of(size + offset) + group.masks // _MASKS_PER_STEP
        shared = search.cost.of(size) + search.cost.of_drawing(search.oracle.key_size)
        count = steps * len(members) // len(candidates) // (each * len(members) + shared)
        if (count := min(count, search.most_keys // len(STAGES))) < _LEAST_KEYS:
            continue
        for keys in drawn_keys(search.oracle, search.seed, f"{search.label}/{stage}", count, group.width):
            first = _answers(search, keys, group.base, group.width)
            for candidate in members:
                second = _answers(search, keys, candidate.other, group.width)
                _native.count_parities(first, second, group.weight, candidate.odd)
                candidate.trials += len(keys)


def _answers(search: Search, keys: ByteArray, query: Query, width: int) -> ByteArray:
    return np.ascontiguousarray(search.oracle.under_each(keys, query, width)[:, :width])


def _lead(search: Search, best: _Candidate) -> Lead:
    (mask, rate), group = best.best(), best.group
    parity = Parity(next(itertools.islice(all_masks(8 * group.width, group.weight), mask, None)), int(rate > 0.5))
    length = search.oracle.answer_size or group.width
    # The winner of so many counts looks better than it is, by about one standard deviation.
    likely = max(rate, 1 - rate) - 0.5 / math.sqrt(best.trials) - search.oracle.slack
    relation = Relation((group.base, best.other), length, (parity,)).sized_for(likely, most=search.most_keys)
    bits = f"the XOR of bits {', '.join(map(str, parity.bits))}" if parity.bits[1:] else f"bit {parity.bits[0]}"
    effect = "changes" if parity.value else "stays the same"
    return Lead(f"{best.says}, {bits} of the {search.oracle.output} {effect} more often than not.", relation)


def all_masks(bits: int, weight: int, start: int = 0) -> Iterator[tuple[int, ...]]:
    """In the order of the native counts."""
    for bit in range(start, bits):
        yield (bit,)
        if weight > 1:
            yield from ((bit, *rest) for rest in all_masks(bits, weight - 1, bit + 1))


@functools.cache
def _masks(width: int, weight: int) -> int:
    return sum(math.comb(8 * width, chosen) for chosen in range(1, weight + 1))
