"""The differential-linear search: a difference in the input, and a parity of the outputs' difference that is biased.

Each input bit is a candidate, and so are the best pairs of bits. Under many keys, every parity of a few output bits is
counted for every candidate. After each stage those that look most like noise are dropped, and the rest get more keys.
"""

import functools
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.checks.probes.relation import Parity, Relation
from cipherassay.checks.probes.search import Lead, NotRun, Search
from cipherassay.checks.probes.varied import varied_inputs
from cipherassay.checks.probes.witness import drawn_keys
from cipherassay.support.buffers import ByteArray

STAGES = ((1 / 256, 1), (1 / 32, 1), (0.36, 1 / 4), (0.2, 1 / 4), (0.14, 1 / 4), (0.11, 1))
"""Each stage's share of the budget, and the share of the candidates that goes on. The first two spot gross biases."""
PAIRS_SHARE, PAIRS_STAGE, PAIRS_KEPT = 0.15, 1, 8
"""Before this stage, the best few pairs of each family join the candidates."""

_MESSAGE_SIZES = (15, 16)  # the last block gets the least mixing, and a full one may be followed by one of padding
_STREAM_WIDTHS = (4, 16, 64)  # a small block is cheaper, and allows parities of more bits
_DISTANCES = (4, 8, 16, 32, 64, 128)  # within a stream, where a counter makes the difference
_WIDEST, _MOST_FLIPS = 64, 256
_MOST_MASKS, _MOST_PAIR_MASKS, _MASKS_PER_STEP = 45_000, 9_000, 96
_BLOCK, _PAIR_STEPS, _PAIR_BYTES = 4096, 1 << 17, 1 << 26  # rows counted at once; Python's part; memory for answers
_DRAWN_BYTE = 16  # steps for a byte of a random key
_MOST_PIECES, _PIECE_STEPS, _SENT_COUNT = 8, 1 << 27, 512  # a piece must repay its start, and sending its counts
_LEAST_KEYS, _WORTHWHILE_KEYS = 32, 64  # for a stage, and for the search
_LEAD_NATS, _CLEAR_NATS = 8, 20  # beyond what the best of all counts reaches by chance


class _Masks(NamedTuple):
    """All parities of up to `weight` bits of the first `width` bytes."""

    width: int
    weight: int

    @classmethod
    def within(cls, width: int, most: int, least_weight: int) -> "_Masks":
        fitting = (weight for weight in range(1, 5) if _count_of(width, weight) <= most)
        return cls(width, max(least_weight, *fitting))

    @property
    def size(self) -> int:
        return _count_of(*self)


class _Family(NamedTuple):
    """A query of zeros, and the queries that differ from it in one bit or in the offset, each with a description."""

    base: Query
    width: int
    neighbours: dict[Query, str]

    @property
    def flips(self) -> dict[Query, str]:
        """The neighbours that differ in one bit."""
        return {query: says for query, says in self.neighbours.items() if not query.offset}


@dataclass
class _Candidate:
    """A pair of queries, with a count of how often each parity of their answers' XOR has been odd."""

    first: Query
    second: Query
    says: str
    masks: _Masks

    def __post_init__(self) -> None:
        self.trials, self.odd = 0, np.zeros(self.masks.size, np.uint32)

    def add(self, first: ByteArray, second: ByteArray) -> "_Candidate":
        _native.count_parities(first, second, self.masks.weight, self.odd)
        self.trials += len(first)
        return self

    def best(self) -> tuple[int, float]:
        """Return the number of the most biased parity, and the share of trials in which it is odd."""
        least, most = int(self.odd.argmin()), int(self.odd.argmax())
        mask = most if int(self.odd[least]) + int(self.odd[most]) > self.trials else least
        return mask, int(self.odd[mask]) / max(1, self.trials)

    def evidence(self, slack: float) -> float:
        """Return minus the logarithm of Hoeffding's bound on the chance that any of its parities strays so far."""
        return 2 * self.trials * max(0, abs(self.best()[1] - 0.5) - slack) ** 2 - math.log(2 * self.masks.size)


def differential_linear(search: Search) -> Iterator[Lead]:
    families, slack = list(_families(search)), search.oracle.slack
    affordable = [family for family in families if _keys_for(search, family, len(families)) >= _WORTHWHILE_KEYS]
    if families and not affordable:
        raise NotRun
    families = affordable
    candidates = [candidate for family in families for candidate in _first_candidates(family)]
    entered = len(candidates)
    for stage, (share, kept) in enumerate(STAGES if candidates else ()):
        if stage == PAIRS_STAGE:
            steps = int(search.steps * PAIRS_SHARE / len(families))
            keys = ((family, _keys_for_pairs(search, family, steps)) for family in families)
            works = (functools.partial(_best_pairs, family, search.keys(count)) for family, count in keys if count)
            candidates += itertools.chain(*search.oracle.spread(works))
        entered = max(entered, len(candidates))
        _count(search, candidates, int(search.steps * share), stage)
        candidates.sort(key=lambda candidate: -candidate.evidence(slack))
        best = candidates[0]
        search.covered = f"{entered:,} differences, the best under {best.trials:,} keys"
        if best.evidence(slack) > math.log(len(candidates)) + (_CLEAR_NATS if STAGES[stage + 1 :] else _LEAD_NATS):
            yield _lead(search, best)
        del candidates[math.ceil(len(candidates) * kept) :]


def _families(search: Search) -> Iterator[_Family]:
    """Yield a family for each input that may be varied, and for each width of answer."""
    oracle = search.oracle
    for width in (min(oracle.answer_size, _WIDEST),) if oracle.reads_message else _STREAM_WIDTHS:
        later = [each for each in _DISTANCES if oracle.output == "keystream" and width <= each <= 8 * width]
        for varied in varied_inputs(oracle, _MESSAGE_SIZES):
            flips = search.flips(varied.base, varied.part)[-_MOST_FLIPS:]
            neighbours = {search.flipped(varied.base, flip): f"{varied} with only bit {flip.bit} set" for flip in flips}
            neighbours |= {varied.base._replace(offset=each): f"the offset {each}" for each in later}
            yield _Family(varied.base, width, neighbours)
        if later and not oracle.nonce_size:
            yield _Family(Query(b""), width, {Query(b"", offset=each): f"the offset {each}" for each in later})


def _keys_for(search: Search, family: _Family, sharing: int) -> int:
    """Estimate how many keys the largest stage can afford."""
    calls = _price(search, family.neighbours, family.width)
    return int(search.steps * max(share for share, _ in STAGES)) // sharing // calls


def _first_candidates(family: _Family) -> Iterator[_Candidate]:
    """Pair the base with each neighbour. Where it is affordable, pair each near offset with each nonce bit too."""
    (base, width, neighbours), masks = family, _Masks.within(family.width, _MOST_MASKS, 2)
    pairs = [(base, other) for other in neighbours]
    if masks.size <= _MOST_MASKS:
        pairs += [
            (a, b) for a, b in itertools.product(neighbours, repeat=2) if not a.offset and 0 < b.offset <= 4 * width
        ]
    for first, second in pairs:
        yield _Candidate(first, second, f"{neighbours.get(first, 'zeros')} and {neighbours[second]}", masks)


def _keys_for_pairs(search: Search, family: _Family, steps: int) -> int:
    """Return the number of keys that `_best_pairs` can afford, or 0 if those are too few."""
    width, neighbours = family.width, family.flips
    masks, pairs = _Masks.within(width, _MOST_PAIR_MASKS, 1), math.comb(len(neighbours), 2)
    counting = pairs * (masks.size // _MASKS_PER_STEP + 2 * width)
    if not pairs:
        return 0
    calls = _price(search, neighbours, width)
    count = (steps - pairs * _PAIR_STEPS - counting * _BLOCK // 2) // (calls + counting)
    count = min(count, _PAIR_BYTES // width // len(neighbours), search.most_keys)
    return count if count >= 8 * _LEAST_KEYS else 0


def _best_pairs(family: _Family, keys: ByteArray, oracle: Oracle) -> list[_Candidate]:
    """Return the most biased pairs of neighbours, since two changes often cancel in the first round."""
    width, neighbours = family.width, family.flips
    masks, answers = _Masks.within(width, _MOST_PAIR_MASKS, 1), _answers(oracle, keys, neighbours, width)
    counted = (
        _Candidate(first, second, f"{neighbours[first]} and {neighbours[second]}", masks).add(
            answers[first], answers[second]
        )
        for first, second in itertools.combinations(neighbours, 2)
    )
    best = heapq.nlargest(PAIRS_KEPT, counted, key=lambda candidate: candidate.evidence(oracle.slack))
    return [replace(candidate, masks=_Masks.within(width, _MOST_MASKS, 2)) for candidate in best]


def _count(search: Search, candidates: list[_Candidate], steps: int, stage: int) -> None:
    """Count the candidates' parities under new keys. Those of one width and length share keys and answers."""
    groups = defaultdict(list)
    for candidate in candidates:
        groups[candidate.masks, len(candidate.first.message)].append(candidate)
    for (masks, _), members in groups.items():
        pairs = [(candidate.first, candidate.second) for candidate in members]
        calls = _price(search, dict.fromkeys(itertools.chain(*pairs)), masks.width)
        each_key = calls + len(members) * masks.size // _MASKS_PER_STEP + _DRAWN_BYTE * search.oracle.key_size
        if (count := min(steps // len(groups) // each_key, search.most_keys // len(STAGES))) < _LEAST_KEYS:
            continue
        repaying = count * each_key // (_PIECE_STEPS + _SENT_COUNT * len(members) * masks.size)
        pieces = max(1, min(repaying, _MOST_PIECES))
        bounds = itertools.pairwise(count * piece // pieces for piece in range(pieces + 1))
        work = functools.partial(_odd_counts, pairs, masks, search.seed, f"{search.label}/{stage}")
        counts = search.oracle.spread(functools.partial(work, range(*each)) for each in bounds)
        for candidate, *odd in zip(members, *counts, strict=True):
            candidate.odd += sum(odd)
            candidate.trials += count


def _odd_counts(
    pairs: list[tuple[Query, Query]], masks: _Masks, seed: int, label: str, numbers: range, oracle: Oracle
) -> NDArray[np.uint32]:
    """For each pair of queries and each parity, count how often it is odd under the keys with these numbers."""
    counts = np.zeros((len(pairs), masks.size), np.uint32)
    for keys in drawn_keys(oracle, seed, label, numbers.stop, 2 * masks.width, numbers.start):
        answers = _answers(oracle, keys, dict.fromkeys(itertools.chain(*pairs)), masks.width)
        for (first, second), odd in zip(pairs, counts, strict=True):
            _native.count_parities(answers[first], answers[second], masks.weight, odd)
    return counts


def _price(search: Search, queries: Collection[Query], width: int) -> int:
    """Return the cost, in steps, of these queries under one key."""
    if search.oracle.joins:
        return search.cost.of_many(len(queries), search.oracle.answer_size, joined=True)
    return sum(search.cost.of(len(query.message) or query.offset + width) for query in queries)


def _answers(oracle: Oracle, keys: ByteArray, queries: Collection[Query], width: int) -> dict[Query, ByteArray]:
    joined = oracle.table(keys, list(queries), width).swapaxes(0, 1) if oracle.joins else None
    answers = (oracle.under_each(keys, query, width) for query in queries) if joined is None else joined
    return {query: np.ascontiguousarray(each[:, :width]) for query, each in zip(queries, answers, strict=True)}


def _lead(search: Search, best: _Candidate) -> Lead:
    (mask, rate), (width, weight) = best.best(), best.masks
    parity = Parity(next(itertools.islice(all_masks(8 * width, weight), mask, None)), int(rate > 0.5))
    # The winner of so many counts looks better than it is, by about one standard deviation.
    likely = max(rate, 1 - rate) - 0.5 / math.sqrt(best.trials) - search.oracle.slack
    relation = Relation((best.first, best.second), search.oracle.answer_size or width, (parity,))
    bits = f"the XOR of bits {', '.join(map(str, parity.bits))}" if parity.bits[1:] else f"bit {parity.bits[0]}"
    effect = f"{bits} of the {search.oracle.output} {'changes' if parity.value else 'stays the same'}"
    return Lead(f"Between {best.says}, {effect} too often.", relation.sized_for(likely, most=search.most_keys))


def all_masks(bits: int, weight: int, start: int = 0) -> Iterator[tuple[int, ...]]:
    """Yield every set of up to `weight` bits, in the order in which the native code counts their parities."""
    for bit in range(start, bits):
        yield (bit,)
        if weight > 1:
            yield from ((bit, *rest) for rest in all_masks(bits, weight - 1, bit + 1))


@functools.cache
def _count_of(width: int, weight: int) -> int:
    return sum(math.comb(8 * width, chosen) for chosen in range(1, weight + 1))
