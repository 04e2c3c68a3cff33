"""The chosen-plaintext attacks that break most image ciphers. They take few calls, since such ciphers are slow.

Many designs derive their keystream from the image's sum or histogram, so some pairs of images are made to share those.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from cipherassay.checks.probes.coincidence import Coincidence
from cipherassay.checks.probes.oracle import Query
from cipherassay.checks.probes.search import Lead, NotRun, Search
from cipherassay.schemes.kinds.image import ImageFunction
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray

_KEYS, _FEWEST_KEY_BITS = 2, 16
_CHANGE = np.uint8(0x55)
_MESSAGE_SIZE = 1024  # for a cipher that takes any length
_COMBINED = {"xor": "XOR", "sum": "difference modulo 256"}


def permutation_only(search: Search) -> Iterator[Lead]:
    for level in (0, 255, 90):
        image = np.full_like(_random_image(search), level)
        image[0, 0] = _random_image(search)[0, 0]
        if seen := _observed(search, witness := _witness(search, [image])):
            moved = all(np.array_equal(np.sort(row), np.sort(image, axis=None)) for row in seen.ciphertexts[0])
            says = "The ciphertext has the image's own histogram, so pixels are only moved."
            otherwise = f"An image that is nearly all {level} has a ciphertext that is {seen}."
            yield Lead(says if moved else otherwise, witness)


def reused_keystream(search: Search) -> Iterator[Lead]:
    """Look for one keystream behind two images. All pixels change alike, so no permutation can hide it."""
    image, nonce_flips = _random_image(search), search.flips(search.query(), "nonce")
    choices = [[flip] for flip in nonce_flips[:1] + nonce_flips[-1:]]
    # That an AEAD repeats its keystream with its nonce is no news.
    for flips in choices if choices and not search.oracle.reads_message else [*choices, []]:
        nonces, tried = f", even with {flips[0]} flipped" if flips else "", {}
        for combine, other in (("xor", image ^ _CHANGE), ("sum", image + _CHANGE)):
            queries = _query(search, image), search.flipped(_query(search, other), *flips)
            follows = f"The {_COMBINED[combine]} of two ciphertexts follows that of their plaintexts{nonces}"
            tried[f"{follows}: for a constant change it is"] = Coincidence(queries, combine, shape=image.shape)
        yield from _clearest_first(search, tried)


def affine(search: Search) -> Iterator[Lead]:
    """Test whether three ciphertexts predict a fourth: by XOR, modulo 256, or in the lowest bits, where both agree."""
    a, b, c = (_random_image(search, trial) for trial in range(3))
    top, bottom, half = a.copy(), a.copy(), a.shape[1] // 2
    top[:, :half], bottom[:, half:] = a[:, :half, ::-1], a[:, half:, ::-1]
    xored, added, mirrored = [a, b, c, a ^ b ^ c], [a, b, c, b + c - a], [a, top, bottom, a[..., ::-1]]
    halves = "of an image with neither, either and both of its halves mirrored"
    tried = {
        "For four images that XOR to zero, the ciphertexts' XOR is": _witness(search, xored),
        "For images with a + d = b + c modulo 256, the ciphertexts' a + d - b - c is": _witness(search, added, "sum"),
        "For four images that XOR to zero, the XOR of the ciphertexts' lowest bits is": _witness(search, xored, mask=1),
        f"The XOR of the ciphertexts {halves} is": _witness(search, mirrored),
        f"The alternating sum of the ciphertexts {halves} is": _witness(search, mirrored, "sum"),
        f"The XOR of the lowest bits of the ciphertexts {halves} is": _witness(search, mirrored, mask=1),
    }
    return _clearest_first(search, tried)


def unmixed_pixels(search: Search) -> Iterator[Lead]:
    image = _random_image(search)
    _, rows, columns = image.shape
    for row, column in ((rows - 2, columns - 2), (0, 0), (rows // 2, columns // 2)):
        # Turning this square over keeps the histogram, and the sum of every row and column.
        base, square = image.copy(), np.s_[:, row : row + 2, column : column + 2]
        base[square] = [[64, 192], [192, 64]]
        exchanged = base.copy()
        exchanged[square] ^= 0x80
        others = {"two pairs of pixels are exchanged": exchanged}
        for bit in (0, 7):
            others[f"bit {bit} of a pixel is flipped"] = other = base.copy()
            other[0, row + (row > 0), column + (column > 0)] ^= 1 << bit
        for what, other in others.items():
            for combine, mask in (("xor", 0xFF), ("sum", 0xFF), ("xor", 0x01)):
                if seen := _observed(search, witness := _witness(search, [base, other], combine, mask)):
                    where = " in the lowest bits" if mask == 1 else ""
                    effect = f"the ciphertexts' {_COMBINED[combine]}{where} is {seen}"
                    yield Lead(f"When {what} near row {row} and column {column}, {effect}{seen.lines}.", witness)


def unmixed_decryption(search: Search) -> Iterator[Lead]:
    """Look for a changed pixel that `decrypt` does not spread. Undoing a chain touches only its neighbours."""
    function, image = cast(ImageFunction, search.oracle.function), _random_image(search)
    if not function.invertible:
        raise NotRun("the scheme does not define decrypt")
    sealed = function.sealed(search.keys(1).tobytes(), search.query().nonce, image)
    if function.nonce_size or sealed.side or sealed.ciphertext.shape != image.shape:
        raise NotRun("a sound cipher with a nonce or side data need not spread a change of its ciphertext")
    for place, bit in itertools.product((image.size // 2, 0, image.size - 1), (0, 7)):
        other = image.copy()
        other.flat[place] ^= 1 << bit
        try:
            seen = _observed(search, witness := replace(_witness(search, [image, other]), decrypts=True))
        except SchemeFault:
            raise NotRun("decrypt refuses a ciphertext that encrypt did not make") from None
        if seen:
            yield Lead(f"When bit {bit} of a ciphertext's pixel is flipped, the decryptions' XOR is {seen}.", witness)


def unmixed_channels(search: Search) -> Iterator[Lead]:
    image = _random_image(search, planes=3)
    try:
        _witness(search, [image]).ciphertexts(search.oracle, search.keys(1))
    except SchemeFault:
        raise NotRun("the scheme takes no colour images") from None
    for plane, name in enumerate(("red", "green", "blue")):
        for what, changed in (("replaced", _random_image(search, 1)[0]), ("mirrored", image[plane, :, ::-1])):
            other = image.copy()
            other[plane] = changed
            if seen := _observed(search, witness := _witness(search, [image, other])):
                yield Lead(f"When the {name} channel is {what}, the XOR of the ciphertexts is {seen}.", witness)


def weak_key_bits(search: Search) -> Iterator[Lead]:
    """Look for key bits that change too little, as when a key loses bits on becoming a floating-point number."""
    image = _random_image(search)
    query, flips = _query(search, image), search.flips(Query(b""), "key")
    count = min(len(flips), max(_FEWEST_KEY_BITS, search.steps // search.cost.of(image.size)))
    search.covered = f"{count} of {len(flips)} bits"
    for flip in (flips[(len(flips) - 1) * step // (count - 1)] for step in range(count)):
        witness = Coincidence((query, search.flipped(query, flip)), shape=image.shape)
        if seen := _observed(search, witness, keys=1):
            yield Lead(f"When {flip} is flipped, the XOR of the ciphertexts is {seen}.", witness)


class _Observation:
    """A coincidence under the search's keys. As text, it says what the combined ciphertexts are made of."""

    def __init__(self, witness: Coincidence, ciphertexts: ByteArray) -> None:
        self.ciphertexts = ciphertexts
        self._image = max(witness.combined(ciphertexts), key=lambda row: np.bincount(row).max()).reshape(witness.shape)
        counts = np.bincount(self._image.ravel())
        self._value, self.share = counts.argmax(), counts.max() / self._image.size

    def __str__(self) -> str:
        return f"{self._value} in {self.share:.0%} of its places"

    @property
    def lines(self) -> str:
        """A clause on the rows or columns that did not change, if there are any."""
        untouched = {"rows": ~self._image.any(axis=(0, 2)), "columns": ~self._image.any(axis=(0, 1))}
        name = max(untouched, key=lambda name: untouched[name].mean())
        count = untouched[name].sum()
        return f", and {count} of {len(untouched[name])} {name} do not change at all" if count else ""


def _clearest_first(search: Search, tried: dict[str, Coincidence]) -> Iterator[Lead]:
    """Yield the witnesses that hold, the clearest first. `tried` maps the start of a sentence to each."""
    seen = {says: each for says, witness in tried.items() if (each := _observed(search, witness))}
    for says in sorted(seen, key=lambda says: -seen[says].share):
        yield Lead(f"{says} {seen[says]}.", tried[says])


def _observed(search: Search, witness: Coincidence, keys: int = _KEYS) -> _Observation | None:
    """Try a witness under the search's keys. Answers are kept, so that no query is made twice."""
    for query in witness.queries:
        if query not in search.answers:
            search.answers[query] = replace(witness, queries=(query,)).ciphertexts(search.oracle, search.keys(keys))[0]
    ciphertexts = np.array([search.answers[query] for query in witness.queries])
    return _Observation(witness, ciphertexts) if witness.hits(ciphertexts) else None


def _witness(search: Search, images: Sequence[ByteArray], combine: str = "xor", mask: int = 0xFF) -> Coincidence:
    return Coincidence(tuple(_query(search, image) for image in images), combine, mask, images[0].shape)


def _query(search: Search, image: ByteArray) -> Query:
    return Query(search.query().nonce, image.tobytes())


def _random_image(search: Search, trial: int = 0, planes: int = 0) -> ByteArray:
    own = search.oracle.function.planes
    side = math.isqrt((search.oracle.answer_size or _MESSAGE_SIZE) // own)
    shape = planes or own, side, side
    return buffers.view(search.random("image", math.prod(shape), trial)).reshape(shape)
