"""The attack, for words of any number of bytes. It sees keystream and nothing else.

Each byte of a word has a secret sign, f(place, value), and the product of a word's signs is +1 in 17 words of 32. So
two words that differ only at one place show the values a and b there with a chance in proportion to
1 + f(a) f(b) / 256. A table of such pairs is noise plus a matrix of rank one, whose eigenvector is f.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Table: TypeAlias = NDArray[np.int64]
"""A symmetric 256 x 256 table of pairs."""

Signs: TypeAlias = NDArray[np.int8]
"""A row of 256 signs for each place in a word."""

Columns: TypeAlias = NDArray[np.uint8]
"""Words of keystream, with a row for each place."""

Sample: TypeAlias = Callable[[int], Columns]
"""Gives words that were not given before, and that start with so many bytes of 0."""

SORTED_BYTES = 2
"""Words are sorted into 256^2 classes. Where pairs must agree in more bytes, the first ones are taken to be 0."""

SWEEPS = 2


@dataclass(frozen=True)
class FoundSigns:
    eigenvalues: list[float]
    """The greatest of each place's table. Noise alone gives about 2 if pairs agree in two bytes or more."""
    guessed: Signs
    """What the tables gave."""
    signs: Signs
    """The same after `polish`."""
    words: int
    """How many further words the signs were tested on."""
    positive: int
    """How many of those have the product +1. For random words this is a fair coin's count."""


def recover(sample: Sample, places: int, counted: Mapping[int, Table]) -> FoundSigns:
    """Find the signs, from the last place to the first. `counted` has the tables that were made elsewhere.

    Pairs may differ at places whose signs are known, so each known place makes them 256 times as common.
    """
    guessed, eigenvalues = np.ones((places, 256), np.int8), [0.0] * places
    for place in reversed(range(places)):
        table = counted[place] if place in counted else count_pairs(sample(_zeros(place)), place, guessed)
        values, vectors = spectrum(table)
        eigenvalues[place] = float(values[-1])
        guessed[place] = _halved(vectors[:, -1] * np.sign(vectors[0, -1]))
    signs, held_out = polish(sample(0), guessed), sample(0)
    return FoundSigns(eigenvalues, guessed, signs, held_out.shape[1], positive(held_out, signs))


def _zeros(place: int) -> int:
    return max(0, place - SORTED_BYTES)


def _halved(scores: NDArray[np.number]) -> Signs:
    """+1 for the upper half of the scores. The true signs are half and half, and such signs favour no random word."""
    return np.where(scores.argsort(kind="stable").argsort() < 128, -1, 1).astype(np.int8)


def count_pairs(words: Columns, place: int, signs: Signs) -> Table:
    """The pairs of words that agree before `place`, by their values there. Each counts as its later signs' product."""
    cells = np.zeros(words.shape[1], np.int64)
    for column in words[_zeros(place) : place + 1]:
        cells <<= 8
        cells |= column
    weights = _product(words[place + 1 :], signs[place + 1 :])
    classes = np.bincount(cells, weights, 256 ** (place + 1 - _zeros(place))).reshape(-1, 256)
    with_itself = np.diag(np.bincount(words[place], minlength=256))
    return np.asarray(classes.T @ classes - with_itself, np.int64)


def spectrum(table: Table) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The eigenvalues, rising, and the eigenvectors of what a table's margins leave unexplained.

    The scale is such that those of independent noise lie between -2 and 2. Equal values are left out.
    """
    unequal = ~np.eye(256, dtype=bool)
    rest = np.where(unequal, table, table[unequal].mean())
    rest = rest - rest.mean(axis=0) - rest.mean(axis=1, keepdims=True) + rest.mean()
    values, vectors = np.linalg.eigh(rest / (16 * rest.std() or 1))
    return values, vectors


def polish(words: Columns, signs: Signs) -> Signs:
    """Improve one place's signs at a time, so that more of the words have the product +1."""
    signs, product = signs.copy(), _product(words, signs)
    for place in list(range(len(signs))) * SWEEPS:
        product *= signs[place].take(words[place])
        signs[place] = _halved(np.bincount(words[place], product, 256))
        product *= signs[place].take(words[place])
    return signs


def positive(words: Columns, signs: Signs) -> int:
    """How many words' signs have the product +1."""
    return int(np.count_nonzero(_product(words, signs) > 0))


def columns(words: NDArray[np.unsignedinteger], places: int = 8) -> Columns:
    return np.ascontiguousarray(words.view(np.uint8).reshape(words.size, -1)[:, :places].T)


def _product(words: Columns, signs: Signs) -> NDArray[np.int8]:
    factors = (row.take(column) for row, column in zip(signs, words, strict=True))
    return reduce(np.multiply, factors, np.ones(words.shape[1], np.int8))
