"""The probe `recovery`. It encrypts a secret image, and hands each attack only `encrypt` and that ciphertext.

A recovery counts only if every byte equals the secret. The secret's lowest bits are random, so against an ideal cipher
an attack succeeds with a chance of at most 2^-pixels for each query: no confirmation is needed.
"""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

import numpy as np

from cipherassay.checks.probes import budget
from cipherassay.checks.probes.audit_check import AuditCheck
from cipherassay.checks.probes.oracle import Oracle
from cipherassay.checks.probes.recovery import peeling, pixels, planes
from cipherassay.checks.probes.recovery.challenge import Challenge, OutOfQueries, Pixels
from cipherassay.checks.probes.witness import Confirmation, Witness
from cipherassay.engine.check import Demand
from cipherassay.engine.cost import STEP, CostClass
from cipherassay.engine.result import INCOMPLETE, Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.inputs.images import sample
from cipherassay.schemes.function import Function
from cipherassay.schemes.kinds.image import ImageFunction
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support import buffers
from cipherassay.support.text import listed
from cipherassay.support.trials import draw

STEPS, QUERIES = budget.STEPS // 2, 1 << 13
"""The steps and queries that the attacks may spend together, for each unit of effort."""
_OWN_WORK = CostClass(1 << 19, 1 << 7)  # what an attack adds to each query
_SHOWN_SIDES, _SHOWN_STEPS, _SHOWN_QUERIES = (256, 128, 64, 32), budget.STEPS // 4, 5000
_SMALLEST, _LARGEST = 16 * 16, 3 * 512 * 512


class ImageAttack(NamedTuple):
    guesses: Callable[[Challenge], Iterator[Pixels]]
    says: str
    grows: bool = False
    """Whether its queries grow in proportion to the image."""


ATTACKS = {
    "one-round": ImageAttack(planes.one_round, "locating the pixels, and then solving one bit plane after another"),
    "tables": ImageAttack(peeling.tables, "reading each position's table from flat images, and undoing the shuffle"),
    "many-rounds": ImageAttack(planes.many_rounds, "learning the linear map that governs every bit plane", True),
    "all-bits": ImageAttack(planes.all_bits, "learning the cipher as an affine map of bits", True),
    "one-by-one": ImageAttack(pixels.one_by_one, "trying the values of one pixel after another", True),
    "few-keystreams": ImageAttack(peeling.few_keystreams, "finding other images that get its keystream"),
}
"""The attacks, cheapest first. Each gives up after a few queries if the cipher lacks the structure that it needs."""


class Recovered(NamedTuple):
    """The `detail` of a result with a recovery."""

    secret: Pixels
    ciphertext: Pixels
    recovery: Pixels
    queries: int


@dataclass(frozen=True)
class Recovery(Witness):
    """A witness that runs one attack again, on a new secret image under a new key."""

    attack: str
    shape: tuple[int, ...]
    repeats_nonce: bool = False
    keys: int = 1

    def severity(self, oracle: Oracle) -> Severity:
        return Severity.MISUSE if self.repeats_nonce and oracle.nonce_size else Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        square = len(self.shape) == 3 and self.shape[0] in (1, 3) and self.shape[1] == self.shape[2] > 0
        fits = square and _SMALLEST <= math.prod(self.shape) <= _LARGEST
        return oracle.output == "image" and self.attack in ATTACKS and fits

    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        with contextlib.suppress(OutOfQueries):
            if found := self.run(oracle.function, seed, label, QUERIES * budget.DEFAULT_EFFORT):
                return Confirmation(self.chance(found), f"A new secret was recovered in {found.queries:,} queries.", 1)
        return Confirmation(1.0, "A new secret was not recovered.", 0.0)

    def chance(self, found: Recovered) -> float:
        """Bound the chance of such a recovery from an ideal cipher."""
        return (found.queries + 1) * 2.0 ** -min(math.prod(self.shape), 512)

    def run(self, function: Function, seed: int, label: str, most: int) -> Recovered | None:
        """Run the attack with at most `most` queries. It gets neither the key, nor the secret, nor any side data."""
        key = draw(seed, f"{label}/key", function.key_size)
        secret_nonce = draw(seed, f"{label}/nonce", function.nonce_size)
        lowest = buffers.view(draw(seed, f"{label}/secret", math.prod(self.shape))).reshape(self.shape) & 1
        picture = sample(self.shape[1], self.shape[0], "camera" if self.shape[0] == 1 else "astronaut")
        secret = (picture & 0xFE | lowest).astype(np.uint8)
        sealed, draws, queries = cast(ImageFunction, function).sealed, itertools.count(), 0
        target = sealed(key, secret_nonce, secret).ciphertext

        def encrypt(image: Pixels) -> Pixels:
            nonlocal queries
            if (queries := queries + 1) > most:
                raise OutOfQueries
            nonce = secret_nonce if self.repeats_nonce else counted_nonce(secret_nonce, queries)
            if (ciphertext := sealed(key, nonce, image).ciphertext).shape != target.shape:
                raise SchemeFault("its ciphertexts differ in size")
            return ciphertext

        def noise(size: int) -> bytes:
            return draw(seed, f"{label}/noise", size, next(draws))

        challenge = Challenge(encrypt, target.copy(), self.shape, noise, lambda: most - queries)
        for guess in ATTACKS[self.attack].guesses(challenge):
            if np.array_equal(encrypt(guess), target):  # an attacker can tell this much, and stops
                return Recovered(secret, target, guess, queries) if np.array_equal(guess, secret) else None
        return None

    def as_json(self) -> dict[str, Any]:
        return {"recovery": self.attack, "shape": self.shape, "repeats_nonce": self.repeats_nonce}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(str(fields["recovery"]), tuple(map(int, fields["shape"])), bool(fields["repeats_nonce"]))


@dataclass(frozen=True)
class RecoveryProbe(AuditCheck):
    """Tries each attack on the smallest image that the cipher takes, and repeats a success on a larger one."""

    looks_for = "a secret image that chosen plaintexts give away"
    share = 0.1

    def demand(self, subject: SchemeSubject) -> Demand:
        only_large = subject.usual_size > subject.planes * ImageFunction.usual_size
        size = subject.usual_size if only_large else subject.planes * _SMALLEST
        seconds = min(STEPS, QUERIES * _steps(subject.cost, size)) * STEP
        return Demand(seconds, self.effort, "units of effort")

    def attack(self, function: Function, seed: int, effort: int) -> list[Result]:
        size, result = function.trial_sizes[0], Result(self.name, looks_for=self.looks_for).with_findings([])
        side, start, lacking, refused = math.isqrt(size // function.planes), function.calls.total(), [], []
        most = min(QUERIES * effort, STEPS * effort // _steps(self.cost, size))
        first = Recovery("", (function.planes, side, side), _nonce_matters(function, seed))
        for name in ATTACKS:
            witness, left = replace(first, attack=name), most - (function.calls.total() - start)
            try:
                if left <= 0:
                    raise OutOfQueries
                if found := witness.run(function, seed, f"audit/recovery/{name}", left):
                    witness, found = self._larger(function, seed, effort, witness, found)
                    return [replace(result, detail=found).with_findings([self._finding(function, witness, found)])]
            except OutOfQueries:
                lacking.append(name)
            except SchemeFault:
                refused.append(name)
        cuts = [f"{listed(lacking)} needed more than the {most:,} queries or the memory allowed"] if lacking else []
        cuts += [f"the cipher refused an image of {listed(refused)}"] if refused else []
        summary = f"{len(ATTACKS) - len(lacking) - len(refused)} of {len(ATTACKS)} attacks, on {side} × {side} pixels"
        verdict = INCOMPLETE if lacking and self.effort >= budget.DEFAULT_EFFORT else result.verdict
        return [replace(result, summary=summary, cut_short="; ".join(cuts), verdict=verdict)]

    def _larger(
        self, function: Function, seed: int, effort: int, small: Recovery, found: Recovered
    ) -> tuple[Recovery, Recovered]:
        """Repeat an attack on the largest image that takes a few seconds, if the cipher takes one and it falls too."""
        steps = min(_SHOWN_STEPS, STEPS * effort // 4)
        for side in (side for side in _SHOWN_SIDES if side > small.shape[1]):
            larger = replace(small, shape=(small.shape[0], side, side))
            queries = found.queries * ((side / small.shape[1]) ** 2 if ATTACKS[small.attack].grows else 1.5)
            most = steps // _steps(self.cost, math.prod(larger.shape))
            if queries <= min(most, _SHOWN_QUERIES):
                with contextlib.suppress(OutOfQueries, SchemeFault):
                    if again := larger.run(function, seed, "audit/recovery/larger", min(most, int(2 * queries))):
                        return larger, again
                break
        return small, found

    def _finding(self, function: Function, witness: Recovery, found: Recovered) -> Finding:
        planes, rows, columns = witness.shape
        use = "the secret's key, as the cipher takes no nonce"
        if function.nonce_size:
            use = "the secret's key" + (" and its nonce, repeated" if witness.repeats_nonce else ", with fresh nonces")
        evidence = (
            f"A secret {'grey' if planes == 1 else 'colour'} image of {columns} × {rows} pixels was recovered exactly, "
            f"without the key, by {ATTACKS[witness.attack].says}. That took {found.queries:,} chosen images, "
            f"encrypted under {use}."
        )
        fields = {"output": "image", **witness.as_json()}
        return Finding(self.name, witness.severity(Oracle(function)), evidence, witness.chance(found), fields, 1.0)


def counted_nonce(first: bytes, number: int) -> bytes:
    """Return `first` plus `number`, counting in big-endian order."""
    return ((int.from_bytes(first) + number) % (1 << 8 * len(first))).to_bytes(len(first))


def _nonce_matters(function: Function, seed: int) -> bool:
    """Say whether the next nonce changes a ciphertext. If it does not, an attack has no need to repeat one."""
    if not function.nonce_size:
        return False
    key = draw(seed, "audit/recovery/key", function.key_size)
    nonce = draw(seed, "audit/recovery/nonce", function.nonce_size)
    image = draw(seed, "audit/recovery/image", function.trial_sizes[0])
    return not np.array_equal(function(key, nonce, image), function(key, counted_nonce(nonce, 1), image))


def _steps(cost: CostClass, size: int) -> int:
    return cost.of(size) + _OWN_WORK.of(size)
