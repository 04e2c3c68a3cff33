"""Completes the real cipher's inverse S-box from the signs, again from keystream alone.

The sign at a place is the parity of the S-box's input under that byte of the mask. The eight bytes have rank 7, so the
signs leave each input one of two twins. Other parities of r's low four bits tell the twins apart. They are biased
too, by a small amount that differs with a lane's place in its group.
"""

import itertools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from analysis.essence.attacks.essence_bias import GROUP, SELECTORS, parity_mask
from analysis.essence.distinguisher import attack
from cipherassay.stats import gf2
from cipherassay.support.buffers import ByteArray

_BYTES = np.arange(256, dtype=np.uint8)
_MASKS = np.frombuffer(parity_mask().to_bytes(8, "little"), np.uint8)
_PARITIES = np.bitwise_count(_MASKS[:, None] & _BYTES) & 1

TWIN = int(np.flatnonzero(~_PARITIES.any(axis=0))[1])
"""The XOR difference of two inputs that have the same eight signs."""


def inverse_but_for_twins(signs: attack.Signs) -> ByteArray:
    """Map each output to an input with its signs. Of two outputs with the same signs, the second gets the twin."""
    [dependent] = gf2.dependencies(map(int, _MASKS))
    basis = np.arange(8) != dependent.bit_length() - 1
    inputs = (_PARITIES[basis, None, :] == (signs[basis, :, None] < 0)).all(axis=0).argmax(axis=1).astype(np.uint8)
    repeated = np.tril(inputs[:, None] == inputs, -1).any(axis=1)
    return np.asarray(np.where(repeated, inputs ^ TWIN, inputs))


def inverse(signs: attack.Signs, keystream: Iterable[bytes]) -> ByteArray:
    """Recover the inverse S-box, up to XOR with a constant. Each piece must start with a group's first lane.

    A parity that tells twins apart does so in four bytes. Where two of those are equal or twins, a wrong guess cancels,
    and the other two index a table that is noise plus a matrix of rank one. Its sign differs from table to table, so
    the tables are squared before they are added.
    """
    guess = inverse_but_for_twins(signs)
    pair_of = np.unique(np.minimum(_BYTES, _BYTES ^ TWIN), return_inverse=True)[1].astype(np.uint8)
    masks = [mask for mask in map(parity_mask, range(1, SELECTORS)) if _telling(mask)]
    tables = np.zeros((len(masks), GROUP, 128, 128), np.float32)
    for piece in keystream:
        words = np.frombuffer(piece, "<u8")
        pairs = attack.columns(np.frombuffer(piece.translate(pair_of[guess].tobytes()), "<u8"))
        for places in {_telling(mask) for mask in masks}:
            chosen, cells = _cancelling(pairs, places)
            undone = guess.take(words[chosen].view(np.uint8)).view("<u8")
            for mask, table in zip(masks, tables, strict=True):
                if _telling(mask) == places:
                    odd = np.bitwise_count(undone & np.uint64(mask)) & 1
                    np.add.at(table.reshape(-1), cells, 1 - 2 * odd.astype(np.float32))
    stacked = (tables + tables.swapaxes(2, 3)).reshape(-1, 128).astype(np.float64)
    squares = stacked.T @ stacked
    np.fill_diagonal(squares, 0)
    vector = np.linalg.eigh(squares)[1][:, -1]
    return np.where((vector * vector[0] < 0)[pair_of[guess]], guess ^ TWIN, guess)


def _telling(mask: int) -> tuple[int, ...]:
    """List the places in a word at which a parity under this mask tells twins apart."""
    return tuple(place for place in range(8) if (mask >> 8 * place & TWIN).bit_count() % 2)


def _cancelling(pairs: attack.Columns, places: tuple[int, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Find the words in which two of four places hold the same pair of twins. Return their numbers and table cells."""
    chosen, cells = [], []
    for first, second in itertools.combinations(places, 2):
        row, column = (pairs[place] for place in places if place not in (first, second))
        chosen.append(numbers := np.flatnonzero(pairs[first] == pairs[second]))
        cells.append((numbers % GROUP * 128 + row[numbers]) * 128 + column[numbers])
    return np.concatenate(chosen), np.concatenate(cells)


def entries_right(found: ByteArray, sbox: ByteArray) -> int:
    """Count the entries of an inverse that agree with the true S-box, under the constant that suits them best."""
    return int(np.bincount(found[sbox] ^ _BYTES).max())
