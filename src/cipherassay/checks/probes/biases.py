"""Bits and bytes that can be predicted better than by chance, though not always."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.oracle import Query
from cipherassay.checks.probes.relation import Parity, Relation
from cipherassay.checks.probes.search import Lead, Search, outlier
from cipherassay.support.buffers import ByteArray

POSITION_KEYS, FOLDED_BYTES = 1024, 1 << 18
"""The keys, and the bytes of keystream, that `positions` uses for each unit of effort."""

_KEYS_AT_ONCE = 128
_OPENING = 256  # bytes of keystream
_FOLDS = (1, 4, 8, 16, 64, 256)  # the periods at which a bias may recur
_BITS_OF = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(np.int64)


def avalanche_keys(effort: int) -> int:
    """Return the keys for the avalanche matrix. With fewer than 24, chance alone would make some cell 0% or 100%."""
    return max(24, 16 * effort)


def avalanche(search: Search) -> Iterator[Lead]:
    """Count how often each bit of the key, the nonce and the message flips each bit of the output."""
    query, keys = search.query(), search.keys(avalanche_keys(search.effort))
    flips = search.flips(query)
    queries = [query, *(search.flipped(query, flip) for flip in flips)]
    counts = np.zeros((len(flips), 8 * search.length), np.int64)
    at_once = _KEYS_AT_ONCE if search.oracle.function.compiled else 1  # other schemes prepare each key only once
    for first in range(0, len(keys), at_once):
        for answers in search.oracle.table(keys[first : first + at_once], queries, search.length):
            counts += np.unpackbits(answers[1:] ^ answers[0], axis=1, bitorder="little")

    parts: dict[str, list[int]] = {}
    for row, flip in enumerate(flips):
        parts.setdefault(flip.part, []).append(row)
    search.matrices |= {part: counts[rows] / len(keys) for part, rows in parts.items()}

    for rows in parts.values():
        block = counts[rows]
        found = [outlier(block, len(keys), 1)]
        # A bias too slight for one cell may show in a whole row, whose most extreme cell is then the best guess.
        if whole_row := outlier(block.sum(axis=1), len(keys) * block.shape[1], 1):
            (row,), rate = whole_row
            found.append(((row, int(block[row].argmax() if rate > 0.5 else block[row].argmin())), rate))
        for (row, bit), rate in filter(None, found):
            value = int(rate > 0.5)
            relation = Relation((query, queries[1 + rows[row]]), search.length, (Parity((bit,), value),))
            effect = f"{'flips' if value else 'leaves'} bit {bit} of the {search.oracle.output} more often than not"
            if (relation := relation.sized_for(max(rate, 1 - rate))).keys <= POSITION_KEYS * search.effort:
                yield Lead(f"Flipping {flips[rows[row]]} {effect}.", relation)


def positions(search: Search) -> Iterator[Lead]:
    """Look for a biased position of the output across many keys, and then for one that recurs along a keystream."""
    oracle, query = search.oracle, search.query()
    answers = oracle.table(search.keys(POSITION_KEYS * search.effort), [query], oracle.answer_size or _OPENING)[:, 0]
    for what, rate, relation in _biased(_histograms(answers), query):
        yield Lead(f"In the {oracle.output}, {what}.", relation.sized_for(rate))
    if oracle.reads_message:
        return
    streams = oracle.table(search.keys(4), [query], FOLDED_BYTES * search.effort // 4)
    histograms = _histograms(streams.reshape(-1, _FOLDS[-1]))
    for fold in _FOLDS:
        for what, rate, relation in _biased(histograms.reshape(-1, fold, 256).sum(axis=0), query):
            says = f"In each {fold}-byte piece of the {oracle.output}, {what}."
            yield Lead(says, relation.sized_for(rate, windows=True))


def _histograms(rows: ByteArray) -> NDArray[np.int64]:
    """Count the byte values in each column. The result is indexed by [position, value]."""
    return np.array([np.bincount(column, minlength=256) for column in np.ascontiguousarray(rows.T)])


def _biased(histograms: NDArray[np.int64], query: Query) -> Iterator[tuple[str, float, Relation]]:
    """Yield the most biased bit and byte, if chance does not explain them: a description, the rate and a witness."""
    trials, length = int(histograms[0].sum()), len(histograms)
    if found := outlier(histograms @ _BITS_OF, trials, 1):
        (byte, bit), rate = found
        parity = Parity((8 * byte + bit,), int(rate > 0.5))
        what = f"bit {bit} of byte {byte} is {parity.value} too often"
        yield what, max(rate, 1 - rate), Relation((query,), length, (parity,))
    if found := outlier(histograms, trials, 8):
        (byte, value), rate = found
        parities = tuple(Parity((8 * byte + bit,), value >> bit & 1) for bit in range(8))
        what = f"byte {byte} is {value:#04x} too {'often' if rate > 1 / 256 else 'seldom'}"
        yield what, rate, Relation((query,), length, parities)
