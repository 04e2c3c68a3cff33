"""AES's key schedule (FIPS 197, section 5.2), in the form that kernels/cuda/aes.cuh takes.

A word is a column as a little-endian number.
"""

import itertools
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from cipherassay.support.buffers import ByteArray

SIZE = 15 * 16
"""The size in bytes of the kernels' `RoundKeys`, which has room for AES-256's."""


def _xtime(a: int) -> int:
    return a << 1 ^ (a >> 7) * 0x11B


def _sbox() -> bytes:
    power = list(itertools.accumulate(range(254), lambda a, _: a ^ _xtime(a), initial=1))  # 3 generates the field
    inverse = {0: 0} | {a: power[-i] for i, a in enumerate(power)}
    spread = (b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4 for _, b in sorted(inverse.items()))
    return bytes((s ^ s >> 8 ^ 0x63) & 0xFF for s in spread)


SBOX = _sbox()


def _sub_word(word: int) -> int:
    return int.from_bytes(word.to_bytes(4, "little").translate(SBOX), "little")


def _rotate(word: Any, rows: int) -> Any:
    """Rotate a column, so that each row takes the byte from `rows` below it."""
    return (word >> 8 * rows | word << 32 - 8 * rows) & 0xFFFFFFFF


def _xtime_word(word: int) -> int:
    return (word & 0x7F7F7F7F) << 1 ^ (word >> 7 & 0x01010101) * 0x1B


def _inv_mix_column(word: int) -> int:
    twice = _xtime_word(word)
    four_times = _xtime_word(twice)
    nine_times = _xtime_word(four_times) ^ word
    total = nine_times ^ four_times ^ twice ^ word  # the coefficients are 14, 11, 13 and 9
    others: int = _rotate(nine_times ^ twice, 1) ^ _rotate(nine_times ^ four_times, 2) ^ _rotate(nine_times, 3)
    return total ^ others


def _expand(key: bytes) -> list[int]:
    return _schedule(list(struct.unpack(f"<{len(key) // 4}I", key)), _sub_word)


def _schedule(w: list[Any], sub_word: Callable[[Any], Any]) -> list[Any]:
    """Extends the key's words. Each is a number, or an array with that word of many keys."""
    nk, rcon = len(w), 1
    for i in range(nk, 4 * (nk + 7)):
        temp = w[-1]
        if i % nk == 0:
            temp, rcon = sub_word(_rotate(temp, 1)) ^ rcon, _xtime(rcon)
        elif nk > 6 and i % nk == 4:
            temp = sub_word(temp)
        w.append(w[-nk] ^ temp)
    return w


def _packed(first: list[int], middle: list[int], last: list[int]) -> bytes:
    words = [*first, *(_rotate(word, 2) for word in middle), *last]
    return struct.pack(f"<{len(words)}I", *words).ljust(SIZE, b"\0")


def forward(key: bytes) -> bytes:
    w = _expand(key)
    return _packed(w[:4], w[4:-4], w[-4:])


def forward_many(keys: ByteArray) -> ByteArray:
    """Expand each row of `keys` into its round keys for encryption."""
    words = np.ascontiguousarray(keys).view("<u4").T.copy()
    w = np.array(_schedule(list(words), lambda word: np.frombuffer(word.tobytes().translate(SBOX), "<u4")))
    w[4:-4] = _rotate(w[4:-4], 2)
    rows = np.zeros((len(keys), SIZE // 4), "<u4")
    rows[:, : len(w)] = w.T
    return rows.view(np.uint8)


def inverse(key: bytes) -> bytes:
    """Return the round keys of the equivalent inverse cipher (section 5.3.5), in the order of use."""
    w = _expand(key)
    middle = [_inv_mix_column(word) for start in range(len(w) - 8, 0, -4) for word in w[start : start + 4]]
    return _packed(w[-4:], middle, w[:4])
