"""Finds out what a file, an array or a generator holds, and hands it to its decoder."""

import array
import contextlib
import io
import itertools
import json
import random
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import IO, Any

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.inputs import samples
from cipherassay.inputs.captures import numbers, tables, text, unpacking
from cipherassay.inputs.captures.decoded import PIECE_BYTES, Decoded, Format, Unreadable
from cipherassay.support import buffers, files

RAW = "raw bytes"
NPY = b"\x93NUMPY"
_SAMPLED_CELLS = 1 << 15


def of_file(file: IO[bytes], wanted: Format) -> Decoded:
    if wanted.name == "raw":
        return _binary(file, wanted)
    packing, head, file = unpacking.unpacked(file)
    decoded = _content(head, file, wanted)
    return decoded._replace(form=f"{decoded.form}, unpacked from {packing}") if packing else decoded


def of_object(source: Any, wanted: Format) -> Decoded:
    """Decode bytes, an array, an open file, a random generator, a function like `os.urandom`, or an iterable."""
    if isinstance(source, Decoded):
        return source
    if isinstance(source, bytes | bytearray | memoryview):
        return of_file(io.BytesIO(bytes(source)), wanted)
    if hasattr(source, "__array__") or isinstance(source, array.array):
        return _of_array(source, wanted)
    if isinstance(source, np.random.BitGenerator):
        source = np.random.Generator(source)
    if isinstance(source, np.random.Generator | np.random.RandomState):
        source = source.bytes
    elif isinstance(source, random.Random):
        source = source.randbytes
    elif isinstance(source, io.BufferedIOBase | io.RawIOBase):
        source = source.read
    if callable(source):
        source = _results(source)
    if not isinstance(source, Iterable):
        raise BadInput(f"a battery needs a scheme, a path, bytes, an array or a generator, not {type(source).__name__}")
    return _of_items(iter(source), wanted)


@contextlib.contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Unreadable:
        raise
    except Exception as error:
        cause = " ".join(re.sub("<.*>", "", str(error)).split())[:120] or type(error).__name__
        raise Unreadable(f"is not {what} that can be read ({cause})") from None


def _results(function: Callable[..., Any]) -> Iterator[Any]:
    """Yield the results of calling a function until one is empty. It is passed an amount if it takes an argument."""
    try:
        result = function(*(arguments := [PIECE_BYTES]))
    except TypeError:
        result = function(*(arguments := []))
    while not isinstance(result, Sized) or len(result):
        yield result
        result = function(*arguments)


def _of_items(items: Iterator[Any], wanted: Format) -> Decoded:
    if (first := next(items, None)) is None:
        raise Unreadable("is empty")
    items = itertools.chain([first], items)
    if isinstance(first, bytes | bytearray | memoryview):
        return of_file(unpacking.joined(buffers.view(item, "each item").tobytes() for item in items), wanted)
    if isinstance(first, str):
        return of_file(unpacking.joined(f"{item.rstrip()}\n".encode(errors="replace") for item in items), wanted)
    if wanted.column:
        raise Unreadable("is no table or array, so it has no columns to choose from")
    if isinstance(first, Sized):  # each is copied at once, since a generator may refill one array
        arrays = (np.array(item if hasattr(item, "dtype") else numbers.of_python(item)) for item in items)
        groups = _groups(arrays, 1 + numbers.BATCH // max(1, getattr(first, "size", len(first))))
        joined = (np.concatenate(group, axis=None) for group in groups)
        return _of_arrays(joined, wanted) if hasattr(first, "dtype") else _of_numbers(joined, wanted, typed=False)
    batches = (numbers.of_python(group).ravel() for group in _groups(items, numbers.BATCH))
    return _of_arrays(batches, wanted) if isinstance(first, np.generic) else _of_numbers(batches, wanted, typed=False)


def _content(head: bytes, file: IO[bytes], wanted: Format) -> Decoded:
    if not head:
        raise Unreadable("is empty")
    if wanted.name == "bytes":
        return _binary(file, wanted)
    if head.startswith(NPY) or wanted.name == "npy":
        return _of_array(npy(file), wanted, "a .npy array")
    if unpacking.container(head):
        return _of_image(file, wanted)
    encoding = json.detect_encoding(head)  # it tells UTF-8, UTF-16 and UTF-32 apart, with or without their marks
    if _is_text(head.decode(encoding, "replace")):
        if wanted.dtype:
            raise Unreadable("is text, and --dtype is for binary files; give the numbers' width with --format")
        return text.decode(io.TextIOWrapper(file, encoding, "replace"), wanted)
    if wanted.dtype:
        return _binary(file, wanted)
    varied = all(set(head[place::8]) == {0, 1} for place in range(8))  # or else the bits stand in wider words
    if wanted.name == "bits" or (wanted.name == "auto" and varied):
        return _binary(file, wanted._replace(name="bits", dtype="uint8"))._replace(form="one bit in each byte")
    if wanted.name != "auto":
        raise Unreadable("is not text; leave out --format to test its bytes, or give the --dtype of its numbers")
    return _binary(file, wanted)


def _is_text(opening: str) -> bool:
    """Tell text, whose labels may be in any script, from binary data that happens to decode."""
    others = re.findall("[^ -~\t\r\n]", opening)
    garbled = sum(each == "\ufffd" or not each.isprintable() for each in others)
    return garbled <= len(opening) // 10 and len(others) <= 0.6 * len(opening)


def _binary(file: IO[bytes], wanted: Format) -> Decoded:
    """Read the bytes as they are, or as an array of the stated type."""
    if wanted.column:
        raise Unreadable("is binary data, which has no columns; leave out --column")
    numbers.check_type(dtype := np.dtype(wanted.dtype or "uint8"))

    def items(piece: bytes) -> numbers.Numbers:
        if len(piece) % dtype.itemsize:
            raise Unreadable(f"ends within an item of {dtype.itemsize} bytes; is {wanted.dtype} its type?")
        return np.frombuffer(piece, dtype)

    pieces = map(items, files.pieces(file, PIECE_BYTES))
    return _of_arrays(pieces, wanted, f"an array of {wanted.dtype}") if wanted.dtype else Decoded(RAW, pieces)


def npy(file: IO[bytes]) -> numbers.Numbers:
    """Map a .npy file into memory. Nothing is ever unpickled."""
    with unpacking.copied(file) as copy, refusing_damage("a .npy file"):
        mapped: np.memmap[Any, Any] = np.lib.format.open_memmap(copy.name, "r")
        if copy.seek(0, io.SEEK_END) > mapped.offset + mapped.nbytes:
            raise Unreadable("goes on after its array; save all the numbers as one array")
    return mapped


def _of_image(file: IO[bytes], wanted: Format) -> Decoded:
    """Decode an image's pixels row by row, leaving out an opaque alpha channel and colour planes that are all equal."""
    from PIL import Image

    with (
        unpacking.copied(file) as copy,
        refusing_damage("an image"),
        Image.open(copy, formats=unpacking.IMAGES) as image,
    ):
        samples.check_size(*image.size)
        if getattr(image, "n_frames", 1) > 1:
            raise Unreadable("holds several images; save the one to test by itself")
        pixels = np.atleast_3d(np.asarray(image.convert("RGB") if image.mode == "P" else image))
    if image.mode.endswith("A") and (pixels[..., -1] == 255).all():
        pixels = pixels[..., :-1]
    pixels = pixels[..., :1] if (pixels == pixels[..., :1]).all() else pixels
    if wanted.name == "auto" and pixels.dtype == np.uint8:
        pixels, wanted = (pixels > 0, wanted) if set(np.unique(pixels)) == {0, 255} else (pixels, Format("raw"))
    channels = "grey" if pixels.shape[2] == 1 else f"{pixels.shape[2]}-channel"
    return _of_array(pixels.ravel(), wanted, f"the {image.width} x {image.height} {channels} pixels of an image")


def _of_array(source: Any, wanted: Format, title: str = "") -> Decoded:
    """Give an array's items row by row. One with two dimensions is a table, whose columns may be chosen."""
    values = np.asarray(source)
    if values.ndim == 2 and values.size and (wanted.column or values.shape[1] <= _SAMPLED_CELLS):
        rows = values[: 1 + _SAMPLED_CELLS // values.shape[1]].astype(str).tolist()
        names = list(map(str, getattr(source, "columns", [""] * values.shape[1])))
        if wanted.column:
            columns = tables.chosen(wanted.column, names, rows[0])
            values = np.asarray(getattr(source, "iloc", values)[:, columns])
            title = f"column {wanted.column} of {title or 'a table'}"
        else:
            tables.require_alike(rows, names, rows[0])
    elif wanted.column:
        raise Unreadable("is no table, so it has no columns to choose from")
    numbers.check_type(values.dtype)
    flat = values.reshape(-1) if values.flags.c_contiguous else values.flat
    return _of_arrays((flat[at : at + numbers.BATCH] for at in range(0, values.size, numbers.BATCH)), wanted, title)


def _of_arrays(batches: Iterator[numbers.Numbers], wanted: Format, title: str = "") -> Decoded:
    if wanted.name in ("raw", "bytes"):
        decoded = Decoded(RAW, map(buffers.view, batches))
    else:
        decoded = _of_numbers(batches, wanted, typed=True)
    return decoded._replace(form=f"{title} ({decoded.form})") if title else decoded


def _of_numbers(batches: Iterator[numbers.Numbers], wanted: Format, *, typed: bool) -> Decoded:
    if not (wanted.numeric or wanted.name in ("auto", "bits", "npy")):
        raise Unreadable(f"holds numbers, so --format {wanted.name} does not fit; give bits, uintN, intN or float")
    return numbers.decode(batches, wanted, typed=typed)


def _groups(items: Iterator[Any], size: int) -> Iterator[list[Any]]:
    return iter(lambda: list(itertools.islice(items, size)), [])
