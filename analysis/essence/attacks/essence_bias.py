"""The bias under ESSENCE's S-box.

Before the S-box a lane's output is L(r) ^ r_a ^ r_b, with L = 1 + xorshift. The low four bits of x and y choose the
partners a and b, and also fix the low four bits of r = x + y. Whenever a = b the partners cancel, and those bits show.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from cipherassay.stats import gf2
from cipherassay.support.buffers import ByteArray

GROUP = 32
SELECTORS = 16


def parity_mask(bits_of_r: int = 1) -> int:
    """The mask m for which the parity of m & L(r) is that of bits_of_r & r."""
    images = [_one_plus_xorshift(1 << bit) for bit in range(64)]
    output_bits = [sum((image >> row & 1) << bit for bit, image in enumerate(images)) for row in range(64)]
    [subset] = gf2.dependencies([*output_bits, bits_of_r])  # just one, since L is invertible
    return subset & (2**64 - 1)


def _one_plus_xorshift(r: int) -> int:
    s = r ^ r >> 12
    s ^= s << 25 & (2**64 - 1)
    return r ^ s ^ s >> 27


def odd_parities(keystream: bytes, sbox: ByteArray, mask: int) -> ByteArray:
    """For each word, with the S-box undone: 1 if an odd number of the bits under the mask are set."""
    undone = np.frombuffer(keystream.translate(sbox.argsort().astype(np.uint8).tobytes()), "<u8")
    return np.asarray(np.bitwise_count(undone & np.uint64(mask)) & 1, np.uint8)


def _cancelling(pboxes: ByteArray, used: int) -> NDArray[np.float64]:
    """For each value of r mod 16 and each place in a group, the chance of that value with equal partners."""
    chances = np.zeros((SELECTORS, GROUP))
    for x, y in np.ndindex(SELECTORS, SELECTORS):
        chances[(x + y) % SELECTORS] += pboxes[x] == pboxes[used - SELECTORS + y]
    return chances / SELECTORS**2


def predicted_even(pboxes: ByteArray, used: int) -> NDArray[np.float64]:
    """The exact chance of even parity at each of the 32 places in a group, from the key's P-boxes."""
    chances = _cancelling(pboxes, used)
    return np.asarray(0.5 + 0.5 * (chances[0::2] - chances[1::2]).sum(axis=0))


def predicted_excess(pboxes: ByteArray, used: int) -> float:
    """By what fraction two of the key's words are equal more often than ideal ones."""
    return float(SELECTORS**2 * _cancelling(pboxes, used).mean(axis=1).var())


def byte_signs(sbox: ByteArray, mask: int) -> NDArray[np.int8]:
    """The parity as a product of eight signs, one for the value of each keystream byte: shape (8, 256)."""
    masks = np.frombuffer(mask.to_bytes(8, "little"), np.uint8)
    odd = np.bitwise_count(masks[:, None] & sbox.argsort().astype(np.uint8)) & 1
    return np.where(odd, -1, 1).astype(np.int8)


def climb(keystream: bytes, signs: NDArray[np.int8], sweeps: int) -> float:
    """Look for the signs without the S-box, by improving one byte's at a time on the first half of the keystream.

    Returns the z-score of what it found on the second half.
    """
    training, held_out = np.frombuffer(keystream, np.uint8).reshape(2, -1, 8).transpose(0, 2, 1)
    training, signs = np.ascontiguousarray(training), signs.copy()
    product = _product(signs, training)
    for place in list(range(8)) * sweeps:
        product *= signs[place].take(training[place])
        signs[place] = np.where(np.bincount(training[place], product, 256) < 0, -1, 1)
        product *= signs[place].take(training[place])
    return float(_product(signs, held_out).sum(dtype=np.int64) / np.sqrt(held_out.shape[1]))


def _product(signs: NDArray[np.int8], columns: ByteArray) -> NDArray[np.int8]:
    factors = (table.take(column) for table, column in zip(signs, columns, strict=True))
    return np.asarray(reduce(np.multiply, factors))
