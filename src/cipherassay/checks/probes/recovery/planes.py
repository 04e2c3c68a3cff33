"""Attacks on ciphers of shuffles, XORs and additions. Carries run upwards, so one linear map governs each bit plane."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from cipherassay.checks.probes.recovery.challenge import UNCHAINED, Chain, Challenge, OutOfQueries, Pixels, chains

Solver = Callable[[Pixels], Pixels]

MOST_UNKNOWNS = 1 << 14
"""The side of the largest matrix that is learnt. It then takes 64 MiB."""


def one_round(challenge: Challenge) -> Iterator[Pixels]:
    """Attack one shuffle between chains. Each chosen image reveals one bit of the place that every pixel came from."""
    if not _is_affine(challenge, 1):
        return
    base = challenge.random()
    origin = challenge.encrypt(base)

    def response(before: Chain, change: Pixels) -> Pixels:
        return (challenge.encrypt(base ^ before(change)) ^ origin) & np.uint8(1)

    outer = [UNCHAINED, *chains(len(origin))]
    numbers = np.arange(1, challenge.size + 1).reshape(challenge.shape)
    for before in [UNCHAINED, *chains(challenge.shape[0])]:
        seen = response(before, challenge.spots(5))
        pairs = itertools.product(outer, outer if before == UNCHAINED else [UNCHAINED])
        if not (peels := [pair for pair in pairs if 5 <= np.count_nonzero(_peeled(pair, seen)) <= 10]):
            continue
        bits = range(challenge.size.bit_length())
        answers = [response(before, (numbers >> bit & 1).astype(np.uint8)) for bit in bits]
        peel = max(peels, key=lambda pair: np.isin(numbers, _sources(pair, answers)).sum())
        if solve := _unshuffler(challenge, functools.partial(response, before), peel, _sources(peel, answers)):
            yield _plane_by_plane(challenge, solve, before)
            return


def many_rounds(challenge: Challenge) -> Iterator[Pixels]:
    """Learn the lowest plane's map as a matrix, with one image for each pixel."""
    if _is_affine(challenge, 1):
        yield _plane_by_plane(challenge, _learnt_inverse(challenge, 1, np.arange(challenge.size)))


def all_bits(challenge: Challenge) -> Iterator[Pixels]:
    """Learn the matrix of a cipher that is affine in all its bits, with one image for each bit."""
    if _is_affine(challenge, 8):
        solve, image = _learnt_inverse(challenge, 8, np.arange(challenge.size)), challenge.random()
        yield image ^ solve(challenge.encrypt(image) ^ challenge.target)


def _plane_by_plane(challenge: Challenge, solve: Solver, before: Chain = UNCHAINED) -> Pixels:
    """Guess, encrypt and correct, from the lowest plane up."""
    guess = challenge.random()
    for plane in range(8):
        wrong = challenge.encrypt(guess) ^ challenge.target
        guess ^= before(solve(wrong >> np.uint8(plane) & np.uint8(1))) << plane
    return guess


def _is_affine(challenge: Challenge, bits: int) -> bool:
    """Say whether so many low bits of the ciphertext are an affine function of those of the image alone."""
    mask, (a, b, c, d) = np.uint8((1 << bits) - 1), (challenge.random() for _ in range(4))
    images = a, b, c, (a ^ b ^ c) & mask | d & ~mask
    return not (np.bitwise_xor.reduce([challenge.encrypt(image) for image in images]) & mask).any()


def _peeled(peel: tuple[Chain, Chain], image: Pixels) -> Pixels:
    return peel[1](peel[0](image))


def _sources(peel: tuple[Chain, Chain], answers: list[Pixels]) -> np.ndarray:
    """Return the number, from 1, of the pixel that each place of the peeled ciphertext seems to come from."""
    return np.asarray(sum(_peeled(peel, answer).astype(np.intp) << bit for bit, answer in enumerate(answers)))


def _unshuffler(
    challenge: Challenge, response: Solver, peel: tuple[Chain, Chain], sources: np.ndarray
) -> Solver | None:
    """Invert `response`. A few places may hold no single pixel, as where a chain starts from the image's sum."""
    sources[sources > challenge.size] = 0
    if not np.array_equal(np.sort(sources[sources > 0]), np.arange(1, challenge.size + 1)):
        for _ in range(16):
            change = challenge.random() & np.uint8(1)
            sources[_peeled(peel, response(change)) != np.append(0, change)[sources]] = 0
    lost = np.flatnonzero(np.bincount(sources.ravel(), minlength=challenge.size + 1)[1:] == 0)
    if len(lost) > math.isqrt(3 * challenge.size):
        return None
    of_changes = challenge._replace(encrypt=lambda image: response(image & np.uint8(1)))
    rest = _learnt_inverse(of_changes, 1, lost) if len(lost) else None

    def solve(effect: Pixels) -> Pixels:
        placed = np.zeros(challenge.size + 1, np.uint8)
        placed[sources] = _peeled(peel, effect)
        cause = placed[1:].reshape(challenge.shape)
        return cause ^ rest(effect ^ response(cause)) if rest else cause

    return solve


def _learnt_inverse(challenge: Challenge, bits: int, pixels: np.ndarray) -> Solver:
    """Return a function from a change of the ciphertext's low bits to the change of these pixels that causes it."""
    count = bits * len(pixels)
    if count > MOST_UNKNOWNS:
        raise OutOfQueries
    challenge.need(count + 10)
    base, pivots = challenge.random(), dict[int, int]()
    origin = challenge.encrypt(base)

    def reduced(effect: Pixels, cause: int) -> int:
        """Reduce a row by the pivots so far. Its high bits are an effect, and its low bits are the cause."""
        row = int.from_bytes((np.packbits(effect & 1) if bits == 1 else effect).tobytes(), "little") << count | cause
        while row.bit_length() in pivots:
            row ^= pivots[row.bit_length()]
        return row

    for unknown in range(count):
        image = base.copy()
        image.flat[pixels[unknown // bits]] ^= 1 << unknown % bits
        if (row := reduced(challenge.encrypt(image) ^ origin, 1 << unknown)) >> count:
            pivots[row.bit_length()] = row

    def solve(effect: Pixels) -> Pixels:
        cause = np.frombuffer((reduced(effect, 0) % (1 << count)).to_bytes(len(pixels), "little"), np.uint8)
        change = challenge.flat(0)
        change.flat[pixels] = np.unpackbits(cause, count=count, bitorder="little") if bits == 1 else cause
        return change

    return solve
