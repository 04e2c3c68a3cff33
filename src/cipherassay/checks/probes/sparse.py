"""Collisions that hold under many keys: among messages that differ in few bits, and with the scheme's own constants."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.constants import constants
from cipherassay.checks.probes.oracle import Query
from cipherassay.checks.probes.relation import Relation
from cipherassay.checks.probes.search import Lead, NotRun, Search, exceeds_chance
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import counted

_SIZES = (8, 16, 32, 64)
_MOST_PAIRS, _RETRIES = 256, 256
_WORD, _WORDS = 8, 4


def sparse_collisions(search: Search) -> Iterator[Lead]:
    """Look for collisions among all messages within two bits of one. Their pairs differ in up to four bits."""
    steps, together = search.steps, math.ceil(4 / search.length)  # very short tags are compared under several keys
    for index, size in enumerate(_SIZES):
        if size not in search.oracle.function.lengths:
            continue
        price = search.cost.of_batch(together * (1 + 8 * size + math.comb(8 * size, 2)), size)
        share = steps if size == _SIZES[-1] else steps // 2
        if not (rounds := min(share // price, size)):  # longer messages have more places at which to collide
            if not index:
                raise NotRun
            return
        steps, changes = steps - rounds * price, _within_two_bits(size)
        search.covered = f"messages of up to {size} bytes"
        for trial, keys in enumerate(search.keys(rounds * together).reshape(rounds, together, -1)):
            messages = changes ^ buffers.view(search.random("message", size, trial))
            tags = np.hstack([search.oracle.batch(key.tobytes(), search.query().nonce, messages, 0) for key in keys])
            for first, second, relation in _recurring(search, messages[_equal_rows(tags)]):
                bits = np.flatnonzero(np.unpackbits(first ^ second, bitorder="little"))
                differ = f"differ in {'bits' if len(bits) > 1 else 'bit'} {', '.join(map(str, bits))}"
                yield Lead(f"Two {size}-byte messages that {differ} have one {search.oracle.output}.", relation)


def own_constants(search: Search) -> Iterator[Lead]:
    """Try the scheme's constants as words of a message. One that zeroes a factor makes the other factor drop out."""
    most = search.steps // search.cost.of(_WORD * _WORDS) // 16
    found = constants(search.oracle.function)[:most]
    search.covered = f"{counted(len(found), 'constant')} from its code"
    words = np.array([0, 2**64 - 1, *found], "<u8")
    words = np.concatenate([words, words.byteswap(), -words])
    key, nonce = search.keys(1).tobytes(), search.query().nonce
    for place, other in ((0, 1), (1, 0)):
        pairs = np.tile(np.frombuffer(search.random("message", _WORD * _WORDS), "<u8"), (len(words), 2, 1))
        pairs[:, :, place] = words[:, None]
        pairs[:, 1, other] ^= 1
        messages = pairs.view(np.uint8)
        tags = [search.oracle.batch(key, nonce, messages[:, side], 0) for side in (0, 1)]
        for first, _, relation in _recurring(search, messages[np.equal(*tags).all(axis=1)]):
            word = first[_WORD * place :][:_WORD].tobytes().hex()
            yield Lead(f"If word {place} of a message has the bytes {word}, word {other} can be changed.", relation)


def _within_two_bits(size: int) -> ByteArray:
    """Return a row for each string of `size` bytes in which at most two bits are set."""
    singles = np.packbits(np.eye(8 * size + 1, 8 * size, -1, np.uint8), axis=1, bitorder="little")
    first, second = np.triu_indices(len(singles), 1)
    return np.vstack([singles[:1], singles[first] ^ singles[second]])


def _equal_rows(tags: ByteArray) -> NDArray[np.intp]:
    """Return the pairs of rows that start with the same eight bytes."""
    numbers = np.pad(tags[:, :8], ((0, 0), (0, max(0, 8 - tags.shape[1])))).view("<u8").ravel()
    ordered = np.sort(numbers)
    rows = np.flatnonzero(np.isin(numbers, ordered[1:][ordered[1:] == ordered[:-1]][:_MOST_PAIRS]))
    rows = rows[numbers[rows].argsort(kind="stable")]
    return np.compress(numbers[rows[:-1]] == numbers[rows[1:]], np.column_stack([rows[:-1], rows[1:]]), axis=0)


def _recurring(search: Search, pairs: ByteArray) -> Iterator[tuple[ByteArray, ByteArray, Relation]]:
    """Yield those pairs of messages that collide under other keys too."""
    oracle = search.oracle
    keys = buffers.view(search.random("retries", _RETRIES * oracle.key_size)).reshape(_RETRIES, -1)
    affordable = search.steps // search.cost.of_batch(2 * _RETRIES, pairs.shape[2]) // len(_SIZES)
    for first, second in itertools.islice(pairs, min(_MOST_PAIRS, 1 + affordable)):
        queries = tuple(Query(search.query().nonce, each.tobytes()) for each in (first, second))
        rate = np.equal(*(oracle.under_each(keys, query, 0) for query in queries)).all(axis=1).mean()
        if exceeds_chance(rate, _RETRIES, 8 * search.length):
            yield first, second, Relation(queries, search.length).sized_for(rate, least=round(16 / rate))
