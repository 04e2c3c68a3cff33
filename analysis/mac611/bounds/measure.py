"""Counts the keys under which two messages collide: all keys in small fields, and witnesses modulo 2^61 − 1."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

from analysis import script
from analysis.mac611.bounds.hashes import Arithmetic, SmallHash
from cipherassay.support import files
from cipherassay.support.trials import Trials
from reference import mac611
from reference.mac611 import BLOCK, LAMBDA, P

LINEAR: tuple[tuple[Arithmetic, int], ...] = (("binary", 32), ("addition", 31))
XORED: tuple[tuple[Arithmetic, int], ...] = (("xor", 31), ("xor", 29))  # a Mersenne prime, and another
NEGATED_KEYS = 100


def measure(cases: Path, witnesses: Path, seed: int) -> None:
    rows = [_row(family, "every", family.hits(*family.every_pair())) for family in searched()]
    rows += [_row(family, "chosen", family.hits(*family.chosen_pair())) for family in constructed()]
    files.write_rows(cases, list(rows[0]), (row.values() for row in rows))
    files.write_json(
        witnesses,
        {
            "colliding_subkeys": len(colliding_subkeys(*twins())),
            "negated_keys": NEGATED_KEYS,
            "negated_collisions": negated_collisions(Trials(seed, "negated sum", NEGATED_KEYS)),
        },
    )


def searched() -> Iterator[SmallHash]:
    """Yield families of hashes so small that every pair of messages can be tried under every key."""
    fields: tuple[tuple[Arithmetic, int, int], ...] = (("binary", 8, 4), ("addition", 7, 5))
    for arithmetic, size, smaller in fields:
        yield from (SmallHash("polynomial", arithmetic, size, length) for length in range(1, 5))
        yield SmallHash("sum", arithmetic, size, 2, 2)
        for zero_key in (True, False):
            yield SmallHash("xpoly", arithmetic, size, 2, 2, zero_key)
            yield SmallHash("xpoly", arithmetic, smaller, 2, 3, zero_key)


def constructed() -> Iterator[SmallHash]:
    """Yield larger families of hashes, in which one chosen pair is tried under every key."""
    for (arithmetic, size), length in itertools.product(LINEAR + XORED, range(1, 9)):
        yield SmallHash("polynomial", arithmetic, size, length)
        yield SmallHash("sum", arithmetic, size, length, 2)
    for (arithmetic, size), chunks, zero_key in itertools.product(LINEAR, range(2, 5), (True, False)):
        yield SmallHash("xpoly", arithmetic, size, 4, chunks, zero_key)


def twins() -> tuple[bytes, bytes]:
    """Return two messages of one chunk, which hash to k^λ and to k before their length is added."""
    one, zeros = (1).to_bytes(BLOCK, "little"), bytes(BLOCK * (LAMBDA - 1))
    return one + zeros, zeros + one


def colliding_subkeys(message: bytes, other: bytes) -> list[int]:
    """List the solutions of k^λ = k that give the messages one hash. For `twins`, no other subkey can."""
    order = math.gcd(LAMBDA - 1, P - 1)
    solutions, bases = {0}, itertools.count(1)
    while len(solutions) <= order:
        solutions.add(pow(next(bases), (P - 1) // order, P))
    blocks, others = mac611.encode(message), mac611.encode(other)

    def collides(k: int) -> bool:
        return mac611.xpoly(lambda _: k, blocks) == mac611.xpoly(lambda _: k, others)

    return sorted(filter(collides, solutions))


def negated_collisions(trials: Trials) -> int:
    """Count the random keys under which a message of two chunks and its negative have one XOR of polynomials."""
    blocks = trials.integers("message", P, 2 * LAMBDA)
    return sum(
        mac611.polynomial_sum(keys.__getitem__, message) == mac611.polynomial_sum(keys.__getitem__, negative)
        for keys, message, negative in zip(
            trials.integers("subkeys", P, 2).tolist(), blocks.tolist(), (-blocks % P).tolist(), strict=True
        )
    )


def _row(family: SmallHash, pairs: str, hits: int) -> dict[str, object]:
    """Make a family's row. `epsilons` is the probability in units of ε, one over the number of values of a key."""
    keys = len(family.keys) ** family.chunks
    return dataclasses.asdict(family) | {
        "pairs": pairs,
        "keys": keys,
        "hits": hits,
        "epsilons": hits * len(family.keys) / keys,
    }


if __name__ == "__main__":
    script.run(measure)
