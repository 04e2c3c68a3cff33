"""Any scheme as an endless stream of bytes that can be read from any position.

A *source* makes the bytes, and a *view* selects and reorders their bits.
"""

import contextlib
import functools
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay.backends.cpu import essence
from cipherassay.errors import BadInput, Error, unknown
from cipherassay.interface import Aead, BlockCipher, Hash, Mac, Scheme, StreamCipher
from cipherassay.keyed import KEYSTREAM_END
from cipherassay.schemes.builtin.base import Builtin
from cipherassay.schemes.builtin.essence import Essence
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import draw

Fill: TypeAlias = Callable[[ByteArray, int], object]
"""Fills an array with the bytes from an offset on."""

Records: TypeAlias = Callable[[int, int], ByteArray]
"""Given the first number and a count, one row of bytes for each number."""

VIEWS = ("all", "low", "high", "reversed", "low-reversed", "high-reversed")
MESSAGE_SIZE = 32  # one block of DKEMA
AEAD_MESSAGE_SIZE = 1 << 16
_BATCH_BYTES = 1 << 18  # a batch of messages and its tags stay in the second-level cache
_USERS_TURN = threading.Lock()  # a user's scheme may keep state that threads must not share


@dataclass(frozen=True)
class Stream:
    scheme: Scheme
    source: str
    fill: Fill
    end: int
    key_number: int | None = None
    """Which of a campaign's keys this is; None for a key that the user gave."""

    def read(self, target: ByteArray, offset: int) -> None:
        """`fill`, with a user's scheme that raises taken as bad input."""
        try:
            with contextlib.nullcontext() if isinstance(self.scheme, Builtin) else _USERS_TURN:
                self.fill(target, offset)
        except Error:
            raise
        except Exception as error:
            where = f"{self.scheme.name} failed at byte {offset} of its stream"
            raise BadInput(f"{where}: {type(error).__name__}: {error}") from error


def by_key(
    scheme: Scheme,
    key: bytes | None = None,
    nonce: bytes | None = None,
    *,
    source: str = "",
    view: str = "all",
    seed: int = 0,
) -> Callable[[int], Stream]:
    """The scheme's stream for each key number. A key or nonce that is not given is drawn from it and `seed`."""
    source = source.lower() or sources(scheme)[0]

    def stream(number: int) -> Stream:
        used_key = draw(seed, "stream/key", scheme.key_size, number) if key is None else key
        used_nonce = draw(seed, "stream/nonce", scheme.nonce_size, number) if nonce is None else nonce
        fill, end = _source(scheme, source, *scheme._checked(used_key, used_nonce))
        return Stream(scheme, source, _viewed(fill, view), end // narrowing(view), number if key is None else None)

    return stream


def sources(scheme: Scheme) -> list[str]:
    """The sources that a scheme has. The first is its usual one."""
    if isinstance(scheme, StreamCipher):
        return ["keystream", "lane:N"] if isinstance(scheme, Essence) else ["keystream"]
    if isinstance(scheme, Aead):
        return ["nonces"]
    return [*_MESSAGES, "nonces"] if isinstance(scheme, Mac) and scheme.nonce_size else [*_MESSAGES]


def narrowing(view: str) -> int:
    """The source's bytes for each byte of the view."""
    if view not in VIEWS:
        raise unknown("view", view, VIEWS)
    return 2 if view.startswith(("low", "high")) else 1


def apply_view(view: str, data: ByteArray, target: ByteArray) -> None:
    """Write the view of `data`, which holds whole words, to `target`."""
    words = data.view("<u4")
    if narrowing(view) == 2:
        words = words[int(view.startswith("high")) :: 2]
    if view.endswith("reversed"):
        np.take(_reversed_halves(), words.byteswap().view("<u2"), out=target.view("<u2"), mode="wrap")
    else:
        target.view("<u4")[:] = words


def counter_messages(first: int, count: int, size: int) -> ByteArray:
    """Message i is i, little-endian."""
    return _little_endian(_numbers(first, count), size)


def one_bit_messages(first: int, count: int, size: int) -> ByteArray:
    """Message i is the Gray code of i, so that each differs from the one before in one bit."""
    numbers = _numbers(first, count)
    return _little_endian(numbers ^ (numbers >> np.uint64(1)), size)


def low_weight_messages(first: int, count: int, size: int) -> ByteArray:
    """All messages with no bit set, then one, then two, and so on; those of one weight in increasing order."""
    bits = 8 * size
    messages = np.zeros((count, size), np.uint8)
    done = weight = 0
    while done < count:
        available = math.comb(bits, weight)
        if (taken := min(count - done, available - first)) > 0:
            # The message with the bits c_k > ... > c_1 has the rank C(c_k, k) + ... + C(c_1, 1).
            ranks, rows = _numbers(first, taken), np.arange(done, done + taken)
            for k in range(weight, 0, -1):
                bit = np.searchsorted(_binomials(bits, k), ranks, "right") - 1
                ranks -= _binomials(bits, k)[bit]
                messages[rows, bit >> 3] |= (1 << (bit & 7)).astype(np.uint8)
            done += taken
        first, weight = max(0, first - available), weight + 1
    return messages


_MESSAGES = {"counter": counter_messages, "low-weight": low_weight_messages, "one-bit-apart": one_bit_messages}


def _source(scheme: Scheme, source: str, key: bytes, nonce: bytes) -> tuple[Fill, int]:
    if isinstance(scheme, Essence) and source.startswith("lane"):
        return _lane(scheme, source, key, nonce)
    if source not in sources(scheme):
        raise BadInput(f"{scheme.name} has no source {source!r}; choose from {', '.join(sources(scheme))}")
    if isinstance(scheme, StreamCipher):
        cipher = scheme.prepare(key, nonce)
        return lambda target, offset: cipher.keystream(target.size, offset, out=target), cipher.end
    if source == "nonces":
        assert isinstance(scheme, Mac | Aead)
        return _over_nonces(scheme, key, nonce)
    return _over_messages(scheme, _MESSAGES[source], key, nonce)


def _over_messages(
    scheme: Scheme, messages: Callable[[int, int, int], ByteArray], key: bytes, nonce: bytes
) -> tuple[Fill, int]:
    outputs: Callable[[ByteArray], buffers.Data]
    if isinstance(scheme, Mac):
        outputs, size, width = scheme.prepare(key, nonce).tag_many, MESSAGE_SIZE, scheme.tag_size
    elif isinstance(scheme, Hash):
        outputs, size, width = scheme.digest_many, MESSAGE_SIZE, scheme.digest_size
    else:
        assert isinstance(scheme, BlockCipher)
        outputs, size, width = scheme.prepare(key, nonce).encrypt, scheme.block_size, scheme.block_size
    return _joined(lambda first, count: buffers.view(outputs(messages(first, count, size))), width), KEYSTREAM_END


def _over_nonces(scheme: Mac | Aead, key: bytes, nonce: bytes) -> tuple[Fill, int]:
    """The output for a message of zeros, under nonces that count up from the given one, little-endian."""
    start, period = int.from_bytes(nonce, "little"), 256 ** len(nonce)
    width = scheme.tag_size + (AEAD_MESSAGE_SIZE if isinstance(scheme, Aead) else 0)

    def records(first: int, count: int) -> ByteArray:
        nonces = [((start + first + i) % period).to_bytes(len(nonce), "little") for i in range(count)]
        if isinstance(scheme, Mac):
            return scheme.tag_many([key] * count, nonces, [bytes(MESSAGE_SIZE)] * count)
        return buffers.stack([scheme.encrypt(key, each, bytes(AEAD_MESSAGE_SIZE)) for each in nonces], width)

    return _joined(records, width), min(KEYSTREAM_END, period * width)


def _lane(scheme: Essence, source: str, key: bytes, nonce: bytes) -> tuple[Fill, int]:
    number = source.removeprefix("lane:")
    if not (number.isascii() and number.isdigit() and (lane := int(number)) < scheme.lanes):
        raise BadInput(f"name a lane from lane:0 to lane:{scheme.lanes - 1}, not {source!r}")
    cipher = essence.Essence(scheme.dynamic_key(key, nonce), scheme.lanes, scheme.pboxes)
    words = _joined(lambda first, count: cipher.lane(lane, count, first).astype("<u8").view(np.uint8), 8)
    return words, KEYSTREAM_END // scheme.lanes


def _joined(records: Records, width: int) -> Fill:
    """Records of `width` bytes, end to end."""
    batch = max(1, _BATCH_BYTES // width)

    def fill(target: ByteArray, offset: int) -> None:
        while target.size:
            first, skip = divmod(offset, width)
            count = min(batch, (skip + target.size + width - 1) // width)
            piece = records(first, count).ravel()[skip : skip + target.size]
            target[: piece.size] = piece
            target, offset = target[piece.size :], offset + piece.size

    return fill


def _viewed(fill: Fill, view: str) -> Fill:
    width = 4 * narrowing(view)

    def words(first: int, count: int) -> ByteArray:
        data, viewed = np.empty(width * count, np.uint8), np.empty(4 * count, np.uint8)
        fill(data, width * first)
        apply_view(view, data, viewed)
        return viewed

    return fill if view == "all" else _joined(words, 4)


def _numbers(first: int, count: int) -> NDArray[np.uint64]:
    return np.arange(count, dtype=np.uint64) + np.uint64(first)


def _little_endian(numbers: NDArray[np.uint64], size: int) -> ByteArray:
    words = np.zeros((numbers.size, (size + 7) // 8), "<u8")
    words[:, 0] = numbers
    return words.view(np.uint8)[:, :size]


@functools.cache
def _binomials(bits: int, k: int) -> NDArray[np.uint64]:
    """C(c, k) for each bit c. One that does not fit is beyond every rank, and so is its stand-in."""
    return np.array([min(math.comb(c, k), 2**64 - 1) for c in range(bits)], np.uint64)


@functools.cache
def _reversed_halves() -> NDArray[np.uint16]:
    """For each pair of bytes, the pair with the bits of each byte reversed."""
    pairs = np.arange(1 << 16, dtype="<u2").view(np.uint8)
    return np.packbits(np.unpackbits(pairs), bitorder="little").view("<u2")
