"""Computes the bias in the parity of ESSENCE's words, as they are before the S-box.

Before the S-box a lane's output is L(r) ^ r_a ^ r_b, with L = 1 + xorshift. The low four bits of x and y choose the
partners a and b, and also fix the low four bits of r = x + y. Whenever a = b the partners cancel, and those bits show.
"""

import numpy as np
from numpy.typing import NDArray

from cipherassay.stats import gf2
from cipherassay.support.buffers import ByteArray

GROUP = 32
SELECTORS = 16

XORSHIFTS = {16: (7, 9, 8), 24: (5, 8, 12), 32: (13, 17, 5), 64: (12, 25, 27)}
"""The shifts (right, left, right) that make L invertible, by the width of a word. ESSENCE's width is 64."""


def parity_mask(bits_of_r: int = 1, width: int = 64) -> int:
    """Find the mask m for which the parity of m & L(r) is that of bits_of_r & r."""
    images = [_one_plus_xorshift(1 << bit, width) for bit in range(width)]
    output_bits = [sum((image >> row & 1) << bit for bit, image in enumerate(images)) for row in range(width)]
    [subset] = gf2.dependencies([*output_bits, bits_of_r])  # just one, since L is invertible
    return subset % (1 << width)


def _one_plus_xorshift(r: int, width: int) -> int:
    first, second, third = XORSHIFTS[width]
    s = r ^ r >> first
    s ^= (s << second) % (1 << width)
    return r ^ s ^ s >> third


def odd_parities(keystream: bytes, sbox: ByteArray, mask: int) -> ByteArray:
    """Undo the S-box, and return the parity of the bits under the mask for each word."""
    undone = np.frombuffer(keystream.translate(sbox.argsort().astype(np.uint8).tobytes()), "<u8")
    return np.asarray(np.bitwise_count(undone & np.uint64(mask)) & 1, np.uint8)


def _cancelling(pboxes: ByteArray, used: int) -> NDArray[np.float64]:
    """Return the chance of each value of r mod 16 together with equal partners, at each place in a group."""
    chances = np.zeros((SELECTORS, GROUP))
    for x, y in np.ndindex(SELECTORS, SELECTORS):
        chances[(x + y) % SELECTORS] += pboxes[x] == pboxes[used - SELECTORS + y]
    return chances / SELECTORS**2


def predicted_even(pboxes: ByteArray, used: int) -> NDArray[np.float64]:
    """The exact chance of even parity at each of the 32 places in a group, from the key's P-boxes."""
    chances = _cancelling(pboxes, used)
    return np.asarray(0.5 + 0.5 * (chances[0::2] - chances[1::2]).sum(axis=0))


def predicted_excess(pboxes: ByteArray, used: int) -> float:
    """The fraction by which two of the key's words are equal more often than ideal ones."""
    return float(SELECTORS**2 * _cancelling(pboxes, used).mean(axis=1).var())


def byte_signs(sbox: ByteArray, width: int = 64) -> NDArray[np.int8]:
    """Write the parity as a product of signs, one for each byte's value. The result has shape (width / 8, 256)."""
    masks = np.frombuffer(parity_mask(width=width).to_bytes(width // 8, "little"), np.uint8)
    odd = np.bitwise_count(masks[:, None] & sbox.argsort().astype(np.uint8)) & 1
    return np.where(odd, -1, 1).astype(np.int8)
