"""Attacks on ciphers that shuffle symbols, substitute each by its position, and may chain the result.

Undoing the chain and the substitution leaves the secret's symbols in a shuffled order. Other shuffles of them have the
secret's sum and histogram, so they are moved as it was, even if the cipher's shuffle depends on those.
"""

import functools
import math
from collections.abc import Callable, Iterator

import numpy as np

from cipherassay.checks.probes.recovery.challenge import UNCHAINED, Chain, Challenge, OutOfQueries, Pixels, chains

_MOST_SHUFFLES, _MOST_TRIES, _MOST_SUMS = 100, 1 << 12, 1 << 15
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_UNDO: dict[np.ufunc, np.ufunc] = {np.bitwise_xor: np.bitwise_xor, np.subtract: np.add}


def tables(challenge: Challenge) -> Iterator[Pixels]:
    """Read each position's table from flat images, for symbols of 8, 4, 2 or 1 bits."""
    flat = challenge.flat(255)
    a, b = challenge.encrypt(flat), challenge.encrypt(flat ^ challenge.spots(5))
    candidates = [UNCHAINED, *chains(len(a)), *chains(len(a), np.subtract)]
    if not (chain := next((each for each in candidates if np.count_nonzero(each(a) != each(b)) <= 5), None)):
        return
    affordable = [width for width in (8, 4, 2, 1) if 2**width + 20 <= challenge.left()]
    for width in affordable:
        if read := _reader(challenge, chain, width):
            yield from _unshuffled(challenge, read, width, 1)
    if 8 not in affordable:
        raise OutOfQueries


def few_keystreams(challenge: Challenge) -> Iterator[Pixels]:
    """Find a nearly flat image with the target's keystream, where the image's sum or a short hash chooses that."""
    count = int(min(100, challenge.left() // 8))
    same_sum = [challenge.encrypt(_nearly_flat(challenge, 128 * challenge.size + 1)[1]) for _ in range(count)]
    for chain in (UNCHAINED, Chain(), Chain(undo=np.subtract)):
        starts = np.array([chain(each).ravel()[:1024] for each in same_sum])
        if any(((starts[:n] == starts[n]).mean(axis=1) > 0.9).any() for n in range(1, count)):
            break
    else:
        return
    target = chain(challenge.target)
    others = (chain(challenge.encrypt(_nearly_flat(challenge, n * challenge.size + n)[1])) for n in range(100, 160, 7))
    varies = any(max(_clustering(undo(each, chain(same_sum[0]))) for undo in _UNDO) < 0.5 for each in others)
    for step in range(_MOST_SUMS if varies else 1):
        total = 128 * challenge.size + (step + 1) // 2 * (-1) ** step
        level, image = _nearly_flat(challenge, total)
        masks = [chain(challenge.encrypt(image))]
        undo = max(_UNDO, key=lambda each: _clustering(each(target, masks[0])))
        if _clustering(undo(target, masks[0])) > 1.7 / 256:  # what is left has a picture's histogram
            for _ in range(_MOST_TRIES):
                other = chain(challenge.encrypt(_nearly_flat(challenge, total)[1]))
                masks += [other] if (other == masks[0]).mean() > 0.5 else []
                if len(masks) == 5:
                    mask = np.median(masks, axis=0).astype(np.uint8)
                    read = functools.partial(_unmasked, chain, undo, mask, level)
                    if mask.shape == challenge.shape:
                        yield from _unshuffled(challenge, read, 8, _MOST_TRIES)
                    break
            return


def _reader(challenge: Challenge, chain: Chain, width: int) -> Callable[[Pixels], Pixels] | None:
    """Return a function from a ciphertext to its image's symbols, in their shuffled order, if there are such tables."""
    count = challenge.size * 8 // width
    flats = (challenge.flat(symbol * 255 // (2**width - 1)) for symbol in range(2**width))
    answers = (_symbols(chain(challenge.encrypt(flat)), width) for flat in flats)
    zero, one = next(answers), next(answers)
    if len(live := np.flatnonzero(zero != one)) != count:  # a ciphertext may have a border
        return None
    inverse, places = np.zeros((2**width, count), np.uint8), np.arange(count)
    inverse[one[live], places] = 1
    for symbol, answer in enumerate(answers, 2):
        if (answer == zero)[live].any():
            return None
        inverse[answer[live], places] = symbol
    return lambda ciphertext: inverse[_symbols(chain(ciphertext), width)[live], places]


def _unshuffled(challenge: Challenge, read: Callable[[Pixels], Pixels], width: int, tries: int) -> Iterator[Pixels]:
    """Encrypt shuffles of the target's symbols until each position has a history of its own, and match those up."""
    symbols = read(challenge.target)
    shuffled, counts = symbols.reshape(challenge.shape[0], -1), np.bincount(symbols)
    order = challenge.order(shuffled.shape[1])
    shuffles = (2 * math.log2(symbols.size) + 10) / -math.log2(min(max(map(_clustering, shuffled)), 0.99))
    sent = received = np.zeros(symbols.size, np.uint64)
    for _ in range(min(math.ceil(shuffles), _MOST_SHUFFLES)):
        for _ in range(tries):
            shuffled = np.roll(shuffled.take(order, axis=1), int.from_bytes(challenge.noise(3), "little"), axis=1)
            seen = read(challenge.encrypt(_joined(shuffled, width, challenge.shape)))
            if np.array_equal(np.bincount(seen), counts):
                break
        else:
            return
        sent, received = sent * _MULTIPLIER + shuffled.ravel(), received * _MULTIPLIER + seen
    guess = np.empty_like(symbols)
    guess[sent.argsort()] = symbols[received.argsort()]
    yield _joined(guess, width, challenge.shape)


def _symbols(image: Pixels, width: int) -> Pixels:
    """Split each byte into symbols of `width` bits, the lowest first. `_joined` undoes that."""
    return np.stack([image >> shift & 2**width - 1 for shift in range(0, 8, width)], axis=-1).ravel()


def _joined(symbols: Pixels, width: int, shape: tuple[int, ...]) -> Pixels:
    parts = symbols.reshape(*shape, -1)
    return np.asarray(np.bitwise_or.reduce([parts[..., n] << n * width for n in range(8 // width)]))


def _unmasked(chain: Chain, undo: np.ufunc, mask: Pixels, level: int, ciphertext: Pixels) -> Pixels:
    return np.asarray(_UNDO[undo](undo(chain(ciphertext), mask), np.uint8(level))).ravel()


def _nearly_flat(challenge: Challenge, total: int) -> tuple[int, Pixels]:
    """Return a level, and an image with this sum in which all but a few random pixels have that level."""
    level = round(total / challenge.size)
    rest, image = total - level * challenge.size, challenge.flat(level)
    changes = [32, -32] + [int(math.copysign(min(48, left), rest)) for left in range(abs(rest), 0, -48)]
    image.flat[challenge.order(challenge.size)[: len(changes)]] = level + np.array(changes)
    return level, image


def _clustering(values: Pixels) -> float:
    """Return the chance that two of the values are equal."""
    counts = np.bincount(values.ravel())
    return float(counts @ (counts - 1) / (values.size * (values.size - 1)))
