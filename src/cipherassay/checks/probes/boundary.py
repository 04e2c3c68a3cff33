"""Equal tags for different plaintexts and associated data, as when an AEAD does not mark where one of them ends."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.forgery import Change, Forgery, Sealed
from cipherassay.checks.probes.offers import fewest_keys, is_lead, require_decryption, sized_forgery
from cipherassay.checks.probes.search import Lead, Search
from cipherassay.support.buffers import ByteArray, xor

_LENGTHS = {(0, 1, 2, 4, 7, 8, 15, 16, 17, 32): 1 / 8, (0, 1, 2): 3 / 8, (0, 1): 1 / 2}
"""The sets of lengths to try, with their shares of the budget: many inputs under few keys, then few under many."""
_MOST_KEYS = 1 << 14
_MOST_PAIRS = 32
_COMPARED = 8  # bytes of a tag


def equal_tags(search: Search) -> Iterator[Lead]:
    require_decryption(search)
    oracle, nonce = search.oracle, search.query().nonce
    for lengths, share in _LENGTHS.items():
        strings = _strings(lengths)
        inputs = [Sealed(nonce, *pair) for pair in itertools.product(strings, strings)]
        calls = int(search.steps * share) // search.cost.of(lengths[-1])
        keys = search.keys(min(max(calls // len(inputs), fewest_keys(search)), _MOST_KEYS, search.most_keys))
        search.covered = f"the shortest inputs under {len(keys):,} keys"
        for first, second in _colliding(_tags(search, inputs, keys)):
            genuine, forged = sorted((inputs[first], inputs[second]), key=lambda each: -len(each.plaintext))
            change = _reusing_tag(search, genuine, forged)
            if is_lead(search, rate := Forgery(genuine, change).hits(oracle, keys) / len(keys), len(keys)):
                says = f"Decrypt accepts the tag of {_in_words(genuine)} for {_in_words(forged)}."
                yield Lead(says, sized_forgery(genuine, change, rate))


def _strings(lengths: Sequence[int]) -> list[bytes]:
    """List strings of these lengths that are all zeros, or that look like a usual padding."""
    marked = (
        pad(marker, size, b"\0")
        for size in lengths
        for marker in (b"\0", b"\x01", b"\x80")
        for pad in (bytes.ljust, bytes.rjust)
        if size
    )
    return list(dict.fromkeys([b"", *marked]))


def _tags(search: Search, inputs: Sequence[Sealed], keys: ByteArray) -> NDArray[np.uint64]:
    """Return the end of each output as a number, at [key, input]. Inputs of equal lengths share a batch."""
    groups = defaultdict(list)
    for index, each in enumerate(inputs):
        groups[len(each.plaintext), len(each.associated)].append(index)
    size = min(search.oracle.function.tag_size, _COMPARED)
    tags = np.zeros((len(keys), len(inputs), _COMPARED), np.uint8)
    for members in groups.values():
        nonces, plaintexts, associated = (
            np.tile(np.array([list(inputs[index][part]) for index in members], np.uint8), (len(keys), 1))
            for part in range(3)
        )
        outputs = search.oracle.function(np.repeat(keys, len(members), axis=0), nonces, plaintexts, associated)
        tags[:, members, :size] = outputs[:, outputs.shape[1] - size :].reshape(len(keys), len(members), size)
    return tags.view("<u8")[..., 0]


def _colliding(tags: NDArray[np.uint64]) -> list[tuple[int, int]]:
    """Return the pairs of inputs that collide under the most keys."""
    order = tags.argsort(axis=1, kind="stable")
    ordered = np.take_along_axis(tags, order, axis=1)
    rows, places = np.nonzero(ordered[:, 1:] == ordered[:, :-1])
    pairs = Counter(zip(order[rows, places].tolist(), order[rows, places + 1].tolist(), strict=True))
    return [pair for pair, _ in pairs.most_common(_MOST_PAIRS)]


def _reusing_tag(search: Search, genuine: Sealed, forged: Sealed) -> Change:
    """Make the change that gives `forged` the tag of `genuine`. It assumes that encryption XORs a keystream."""
    start, size = len(genuine.nonce + genuine.associated), len(forged.plaintext)
    end, header = genuine.packets(search.oracle, search.keys(1)).shape[1], forged.nonce + forged.associated
    pieces = header, (start, start + size), (end - search.oracle.function.tag_size, end)
    return Change(len(forged.associated), pieces, bytes(len(header)) + xor(forged.plaintext, genuine.plaintext[:size]))


def _in_words(sealed: Sealed) -> str:
    return f"the plaintext '{sealed.plaintext.hex()}' with the associated data '{sealed.associated.hex()}'"
