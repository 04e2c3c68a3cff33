"""Cube sums. The XOR of a function over all settings of d input bits is zero wherever its degree in them is below d.

Cubes of evenly spaced bits are tried, from small to large. Each is summed under one key, the more promising under more.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.checks.probes.relation import Parity, Relation
from cipherassay.checks.probes.search import Lead, NotRun, Search
from cipherassay.checks.probes.varied import VariedInput, varied_inputs
from cipherassay.checks.probes.witness import surprise
from cipherassay.engine.result import Severity
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray

LARGEST = 32
_DIMENSIONS = range(3, LARGEST, 2)
_MESSAGE_SIZES = (64, 15)
_STRIDES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 16, 32, 64)
_STREAM_BYTES = 8  # the start of a stream has had the least mixing
_BLOCK_SIZES, _LONGEST_STREAM = (4, 8, 16, 32, 64), 1 << 26  # for a counter that makes one block after another
_BATCH_DIMENSION = 14
_SPREAD_DIMENSION, _SPREAD_BITS = 19, 3  # so large a cube is summed in pieces, one for each setting of its last bits
_MOST_CUBES = 128  # of one dimension
_LEAST_SUMS = 24  # a dimension is tried if the budget allows so many
_JUDGING = 1 << 20  # the steps that it takes to judge a sum
_MOST_KEYS = 64
_LEAD_NATS = 9  # beyond what the best of one cube's bits reaches by chance


@dataclass(frozen=True)
class Cube(Relation):
    """A witness that sums the answers to one query over all settings of the `varied` bits of one `part`."""

    part: str = "message"
    varied: tuple[int, ...] = ()

    def severity(self, oracle: Oracle) -> Severity:
        reuses_nonce = oracle.nonce_is_once and self.part == "message"
        return Severity.MISUSE if reuses_nonce or oracle.key_is_once else Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        if not (super().is_fair(oracle) and self.part in ("nonce", "message" if oracle.reads_message else "offset")):
            return False
        (query, *others), count = self.queries, len(self.varied)
        if (others, self.windows, query) != ([], 1, Query(query.nonce, query.message)) or not 0 < count <= LARGEST:
            return False
        if self.part == "offset":
            return self.varied == _counting_bits(self.length, count) and self.length << count <= _LONGEST_STREAM
        bits = 8 * len(getattr(query, self.part))
        whole_permutation = oracle.slack and self.part == "message" and count == bits  # any such sums to zero
        return count == len(set(self.varied) & set(range(bits))) and not whole_permutation

    def _sums(self, oracle: Oracle, keys: ByteArray) -> ByteArray:
        return np.array([self.sum(oracle, key.tobytes()) for key in keys])

    def sum(self, oracle: Oracle, key: bytes) -> ByteArray:
        """Return the XOR of the answers over the whole cube, under one key."""
        if self.part == "offset":
            stream = oracle.batch(key, self.queries[0].nonce, b"", self.length << len(self.varied))
            rows = stream.reshape(-1, self.length)
        elif len(self.varied) < _SPREAD_DIMENSION:
            rows = self._partial_sums(oracle, key)
        else:
            rows = np.array(oracle.spread(functools.partial(face._sum_of_face, key) for face in self._faces()))
        return _xor_of_rows(rows)

    def _faces(self) -> list[Self]:
        """Split this cube into smaller ones, whose sums XOR to its own."""
        queries = [self.queries[0]]
        for bit in self.varied[-_SPREAD_BITS:]:
            flip = (1 << bit).to_bytes(bit // 8 + 1, "little")
            queries += [each._replace(**{self.part: buffers.xor(getattr(each, self.part), flip)}) for each in queries]  # type: ignore[arg-type]
        return [replace(self, queries=(query,), varied=self.varied[:-_SPREAD_BITS]) for query in queries]

    def _sum_of_face(self, key: bytes, oracle: Oracle) -> ByteArray:
        return _xor_of_rows(self._partial_sums(oracle, key))

    def _partial_sums(self, oracle: Oracle, key: bytes) -> ByteArray:
        """Return rows that XOR to the sum. The first bits vary within a batch, and the others in a Gray code."""
        query, inner, outer = self.queries[0], self.varied[:_BATCH_DIMENSION], self.varied[_BATCH_DIMENSION:]
        rows = np.tile(buffers.view(getattr(query, self.part)), (1 << len(inner), 1))
        for index, bit in enumerate(inner):
            rows.reshape(-1, 2, 1 << index, rows.shape[1])[:, 1, :, bit // 8] ^= 1 << bit % 8
        nonces, messages = (rows, query.message) if self.part == "nonce" else (query.nonce, rows)
        total = oracle.batch(key, nonces, messages, self.length).copy()
        for step in range(1, 1 << len(outer)):
            bit = outer[(step & -step).bit_length() - 1]
            rows[:, bit // 8] ^= 1 << bit % 8
            total ^= oracle.batch(key, nonces, messages, self.length)
        return total

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"cube": {"part": self.part, "bits": self.varied}}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        cube = fields["cube"]
        return replace(super().from_json(fields), part=str(cube["part"]), varied=tuple(map(int, cube["bits"])))


def _xor_of_rows(rows: ByteArray) -> ByteArray:
    """XOR all the rows together. Their number must be a power of two."""
    while len(rows) > 1:
        rows = rows[: len(rows) // 2] ^ rows[len(rows) // 2 :]
    return np.asarray(rows[0])


@dataclass
class _TriedCube:
    cube: Cube
    says: str
    sums: list[NDArray[np.uint8]] = field(default_factory=list)
    """The cube's sum, as bits, under each key so far."""
    promise: float = 0

    def add(self, total: ByteArray) -> None:
        """Add one key's sum, and update `promise`: the evidence of too many zeros in one bit or in the first few."""
        self.sums.append(np.unpackbits(total, bitorder="little"))
        spans = 1 << np.arange((8 * len(total)).bit_length())
        leading = self.zeros.cumsum()[spans - 1] / spans
        together = spans * len(self.sums) * surprise(np.maximum(leading, 0.5), 1)
        self.promise = max(together.max() - math.log(len(spans)), self.evidence)

    @property
    def zeros(self) -> NDArray[np.float64]:
        """For each bit, the share of keys under which its sum is zero."""
        return np.asarray(1 - np.mean(self.sums, axis=0))

    @property
    def evidence(self) -> float:
        """The evidence, in nats, that a witness would have: from all bits if all are always zero, or the best one."""
        zeros = self.zeros
        if zeros.min() == 1:
            return len(self.sums) * len(zeros) * math.log(2)
        return len(self.sums) * float(surprise(max(zeros.max(), 0.5), 1)) - math.log(len(zeros))


def cube_sums(search: Search) -> Iterator[Lead]:
    """Search cubes of rising dimension. Budget that a small dimension does not need goes to the larger ones."""
    varied, steps = varied_inputs(search.oracle, _MESSAGE_SIZES), search.steps
    has_counter = search.oracle.output == "keystream"
    if not (varied or has_counter):
        return
    size = max((len(each.base.message) for each in varied), default=0) or _STREAM_BYTES
    prices = {
        dimension: search.cost.of_batch(1 << dimension, size, search.oracle.joins) + _JUDGING
        for dimension in _DIMENSIONS
    }
    bits = max([0, *(8 * each.size for each in varied), _LONGEST_STREAM.bit_length() - 2 if has_counter else 0])
    dimensions = [each for each in prices if each < bits and prices[each] * _LEAST_SUMS <= steps // 2]
    if not dimensions:
        raise NotRun
    for index, dimension in enumerate(dimensions):
        left = len(dimensions) - index
        share = steps >> min(left - 1, 1 + left // 2)  # all for the last, half for the one before, and less for others
        if not (affordable := share // prices[dimension]):
            continue
        count = min(affordable // 4 + 1, _MOST_CUBES)
        candidates = list(itertools.islice(_candidates(search, varied, dimension), count))
        candidates += _of_counter(search, dimension, 2 * prices[dimension]) if has_counter else []
        search.covered = f"cubes of up to {dimension} bits"
        best, spent = _best_cube(search, candidates, min(affordable, 3 * len(candidates) + 2 * _MOST_KEYS))
        steps -= spent * prices[dimension]
        if best:
            yield _lead(search, best)


def _candidates(search: Search, varied: list[VariedInput], dimension: int) -> Iterator[_TriedCube]:
    """Yield cubes of evenly spaced bits. Every stride gets one random start before any gets a second."""
    length, listed = search.oracle.answer_size or _STREAM_BYTES, []
    for each, stride in itertools.product(varied, _STRIDES):
        if (starts := 8 * each.size - (dimension - 1) * stride) > 0:
            ranks = np.frombuffer(search.random(f"starts/{each}/{dimension}/{stride}", 4 * starts), "<u4")
            order = ranks.argsort(kind="stable")[:_MOST_CUBES].tolist()
            listed += [(turn, stride, each, start) for turn, start in enumerate(order)]
    for _, stride, each, start in sorted(listed, key=lambda entry: entry[:2]):
        bits = range(start, start + dimension * stride, stride)
        cube = Cube((each.base,), length, part=each.part, varied=tuple(bits))
        yield _TriedCube(cube, f"all settings of the {dimension} bits {bits[0]}, {bits[1]}, ..., {bits[-1]} of {each}")


def _of_counter(search: Search, dimension: int, most_steps: int) -> Iterator[_TriedCube]:
    """Yield cubes over the first blocks of a keystream, which in counter mode vary the counter's low bits."""
    base = Query(bytes(search.oracle.nonce_size))
    for size in _BLOCK_SIZES:
        if size << dimension <= _LONGEST_STREAM and search.cost.of(size << dimension) <= most_steps:
            cube = Cube((base,), size, part="offset", varied=_counting_bits(size, dimension))
            yield _TriedCube(cube, f"the first {1 << dimension:,} blocks of {size} bytes")


def _counting_bits(block_size: int, count: int) -> tuple[int, ...]:
    """Return the bits of an offset that number the first 2^count blocks."""
    return tuple(range(first := block_size.bit_length() - 1, first + count))


def _best_cube(search: Search, candidates: list[_TriedCube], sums: int) -> tuple[_TriedCube | None, int]:
    """Sum each cube once, and then always the most promising. Returns any winner, and how many sums it took.

    A cube that keeps giving zeros may go past the allowance, which chance seldom lets it do for long.
    """
    keys, spent = search.keys(_MOST_KEYS), 0
    while running := [each for each in candidates if len(each.sums) < _MOST_KEYS]:
        best = max(running, key=lambda each: each.promise - len(each.sums) / 16 if each.sums else _LEAD_NATS / 2)
        if spent >= sums and (spent >= 2 * sums or best.promise < _LEAD_NATS / 3):
            break
        best.add(best.cube.sum(search.oracle, keys[len(best.sums)].tobytes()))
        spent += 1
        if best.evidence > _LEAD_NATS:
            return best, spent
    return None, spent


def _lead(search: Search, best: _TriedCube) -> Lead:
    zeros, over = best.zeros, f"Over {best.says}, the XOR of the {search.oracle.output}s is zero"
    if zeros.min() == 1:
        return Lead(f"{over}.", replace(best.cube, keys=max(4, 12 // best.cube.length)))
    bit = int(zeros.argmax())
    cube = replace(best.cube, parities=(Parity((bit,), 0),))
    rate = zeros[bit] - 1 / len(best.sums) / 2  # the winner looks a little better than it is
    often = "" if zeros[bit] == 1 else " more often than not"
    return Lead(f"{over} in bit {bit}{often}.", cube.sized_for(rate, margin=2))
