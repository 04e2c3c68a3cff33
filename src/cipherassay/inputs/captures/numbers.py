"""Numbers as bits. They come from an array, a .npy file or text."""

import io
import itertools
import math
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cipherassay.inputs.captures.decoded import PIECE_BYTES, Decoded, Format, Unreadable
from cipherassay.support.buffers import ByteArray

Numbers: TypeAlias = NDArray[Any]

BATCH = 1 << 15
_MOST_HEADER_BYTES = 1 << 16
_FLOAT_BITS = 32
_FULL_DECIMALS = 13  # with fewer, some 32-bit words would be likelier than others by over one part in a thousand


def decode(batches: Iterator[Numbers], wanted: Format, *, typed: bool) -> Decoded:
    """The first batch settles the width. If it is `typed`, its dtype is the user's choice and may tell it."""
    sample = next((batch for batch in batches if batch.size), None)
    if sample is None:
        raise Unreadable("holds no numbers")
    _check_type(sample.dtype)
    batches = itertools.chain([sample], batches)
    if not wanted.numeric and sample.min() < 0 and np.isin(sample, (-1, 1)).all():
        return Decoded("one bit for each number, with -1 as 0", map(_bits_of_signs, batches), True)
    if wanted.name == "bits":
        wanted = Format("uint", 1)
    elif wanted == Format("float"):
        wanted = Format("float", _evident_float_bits(sample) or _FLOAT_BITS)
    elif not wanted.numeric:
        wanted = _evident(sample, typed)
    name, width = wanted
    order = "little-endian" if width % 8 == 0 else "highest bit first"
    form = f"the top {width} bits of floats" if name == "float" else f"{width}-bit integers"
    pieces = (_bits_or_bytes(_words(batch, wanted), width) for batch in batches)
    return Decoded("one bit for each number" if width == 1 else f"{form}, {order}", pieces, width % 8 != 0)


def of_python(values: Sequence[Any]) -> Numbers:
    """Python's numbers as an array. Left to itself, NumPy would round large integers to floats."""
    if not all(isinstance(value, int) for value in values):
        return np.asarray(values)
    try:
        return np.array(values, np.int64 if min(values, default=0) < 0 else np.uint64)
    except OverflowError:
        raise Unreadable("holds integers of more than 64 bits; write them in hex or as bytes") from None


def of_array(array: Numbers) -> Iterator[Numbers]:
    flat = array.reshape(-1)
    return (flat[first : first + BATCH] for first in range(0, flat.size, BATCH))


def of_npy(file: IO[bytes]) -> Iterator[Numbers]:
    """The array in pieces, in the order in which it is stored. Nothing is ever unpickled."""
    try:
        if npy.read_magic(file) == (1, 0):
            read_header, header = npy.read_array_header_1_0, file
        else:  # NumPy would first read whatever length the header states, which may be 4 GiB
            length = file.read(4)
            read_header = npy.read_array_header_2_0
            header = io.BytesIO(length + file.read(min(int.from_bytes(length, "little"), _MOST_HEADER_BYTES)))
        with warnings.catch_warnings(action="ignore"):
            shape, _, dtype = read_header(header)
    except (ValueError, TypeError, SyntaxError, IndexError, tokenize.TokenError) as error:
        raise Unreadable(f"is not a .npy file that can be read ({str(error)[:80]})") from None
    _check_type(dtype)
    left = math.prod(shape) * dtype.itemsize
    while left > 0:
        piece = file.read(wanted := min(left, PIECE_BYTES))
        if len(piece) < wanted:
            raise Unreadable("is a .npy file that was cut short")
        left -= wanted
        yield np.frombuffer(piece, dtype)
    if file.read(1):
        raise Unreadable("goes on after its array; save all the numbers as one array")


def _check_type(dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "buif" or dtype.itemsize > 8:
        raise Unreadable(f"holds items of type {dtype.name}, where integers, floats or bytes are needed")


def _evident(sample: Numbers, typed: bool) -> Format:
    """The one way to read these numbers."""
    least, greatest, kind, size = sample.min().item(), sample.max().item(), sample.dtype.kind, 8 * sample.itemsize
    if np.isin(sample, (0, 1)).all():
        return Format("uint", 1)
    if kind == "f" and least >= 0 and greatest <= 1:
        if bits := _evident_float_bits(sample):
            return Format("float", bits)
        decimals = _decimals(sample)
        safe = max(1, int(decimals * math.log2(10)) - 10)  # each word then stands for a thousand decimals or more
        raise Unreadable(
            f"holds floats of only {decimals} decimals; say how many of their top bits to test, "
            f"as with --format float:{safe // 8 * 8 or safe}"
        )
    if not typed and sample.size > 100 and np.mean(sample[::2] == 0) > 0.9:
        raise Unreadable("seems to hold floats with decimal commas; write them with points")
    if kind == "f" and not (np.isfinite(sample).all() and (sample == np.floor(sample)).all()):
        raise Unreadable(f"holds floats from {least:.3g} to {greatest:.3g}; --format float needs them from 0 to 1")
    name = "int" if least < 0 else "uint"
    width = max(int(greatest), -int(least) - 1).bit_length() + (least < 0)
    if typed and 2 * width > size and (kind == "u" or (kind == "i" and least < 0)):
        return Format(name, size)
    raise Unreadable(
        f"holds integers of unknown width; the first ones run from {int(least)} to {int(greatest)}, "
        f"so perhaps give --format {name}{min(width, 64)}"
    )


def _evident_float_bits(sample: Numbers) -> int:
    """How many bits each float carries, up to 32; or 0 if they were rounded to a few decimals."""
    values = sample.astype(float).clip(0, 1)
    for bits in range(1, _FLOAT_BITS + 1):  # generators divide an integer by its bound, or by its greatest value
        for scale in (2**bits, 2**bits - 1):
            if np.abs(values * scale - np.round(values * scale)).max() <= scale * 10.0**-_FULL_DECIMALS:
                return bits
    if (values.astype(np.float32) == values).all():
        return 16  # rounding to 24 bits may favour even values
    return _FLOAT_BITS if _decimals(values) >= _FULL_DECIMALS else 0


def _decimals(values: Numbers) -> int:
    """Those that most of the values have."""
    exact = (np.mean(np.abs(np.round(values, places) - values) < 1e-16) > 0.75 for places in range(_FULL_DECIMALS))
    return next((places for places, enough in enumerate(exact) if enough), _FULL_DECIMALS)


def _words(batch: Numbers, wanted: Format) -> NDArray[np.uint64]:
    _check_type(batch.dtype)
    name, width = wanted
    least, most = (0, 1) if name == "float" else (0, 2**width - 1)
    if name == "int":
        least, most = -(2 ** (width - 1)), 2 ** (width - 1) - 1
    for value in (batch.min().item(), batch.max().item()) if batch.size else ():
        if not least <= value <= most:
            raise Unreadable(f"holds {value}, where only {least} to {most} fit; give another --format")
    if name == "float":
        return np.asarray(np.minimum(batch.astype(float) * 2.0**width, 2**width - 1), np.uint64)
    if batch.dtype.kind == "f":
        if width > np.finfo(batch.dtype).nmant + 1 or (batch != np.floor(batch)).any():
            raise Unreadable(f"holds floats that are not exact integers of {width} bits; give another --format")
        batch = batch.astype(np.int64)
    return batch.astype(np.uint64)


def _bits_of_signs(batch: Numbers) -> ByteArray:
    if (others := batch[~np.isin(batch, (-1, 1))]).size:
        raise Unreadable(f"begins with only -1 and 1, but then holds {others[0]}")
    return (batch > 0).astype(np.uint8)


def _bits_or_bytes(words: NDArray[np.uint64], width: int) -> ByteArray:
    if width == 1:
        return words.astype(np.uint8)
    if width % 8 == 0:
        return words.astype("<u8").view(np.uint8).reshape(-1, 8)[:, : width // 8].ravel()
    return np.unpackbits(words.astype(">u8").view(np.uint8)).reshape(-1, 64)[:, 64 - width :].ravel()
