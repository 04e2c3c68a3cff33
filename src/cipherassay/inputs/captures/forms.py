"""Finds out what a file, an array or a generator holds, and hands it to its decoder."""

import array
import io
import itertools
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import IO, Any

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.inputs.captures import numbers, text, unpacking
from cipherassay.inputs.captures.decoded import PIECE_BYTES, Decoded, Format, Unreadable
from cipherassay.support import buffers, files

RAW = "raw bytes"
_NPY = b"\x93NUMPY"


def of_file(file: IO[bytes], wanted: Format) -> Decoded:
    if wanted.name == "raw":
        return _raw(file)
    packing, head, file = unpacking.unpacked(file)
    decoded = _content(head, file, wanted)
    return decoded._replace(form=f"{decoded.form}, unpacked from {packing}") if packing else decoded


def of_object(source: Any, wanted: Format) -> Decoded:
    """Bytes, an array, an open file, a generator of NumPy or `random`, a function like `os.urandom`, or an iterable."""
    if isinstance(source, bytes | bytearray | memoryview):
        return of_file(io.BytesIO(bytes(source)), wanted)
    if hasattr(source, "__array__") or isinstance(source, array.array):
        return _of_arrays(numbers.of_array(np.asarray(source)), wanted)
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


def _results(function: Callable[..., Any]) -> Iterator[Any]:
    """It is asked for so many bytes or numbers, unless it takes no argument. An empty answer is the end."""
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
    if isinstance(first, np.ndarray):
        groups = _groups(items, max(1, numbers.BATCH // max(1, first.size)))
        return _of_arrays((np.concatenate(group, axis=None) for group in groups), wanted)
    batches = (numbers.of_python(group).ravel() for group in _groups(items, numbers.BATCH))
    return _of_arrays(batches, wanted) if isinstance(first, np.generic) else _of_numbers(batches, wanted, typed=False)


def _content(head: bytes, file: IO[bytes], wanted: Format) -> Decoded:
    if not head:
        raise Unreadable("is empty")
    if wanted.name == "bytes":
        return _raw(file)
    if head.startswith(_NPY) or wanted.name == "npy":
        decoded = _of_numbers(numbers.of_npy(file), wanted, typed=True)
        return decoded._replace(form=f"a .npy array ({decoded.form})")
    encoding = json.detect_encoding(head)  # it tells UTF-8, UTF-16 and UTF-32 apart, with or without their marks
    opening = head.decode(encoding, "replace")
    if len(re.findall("[^ -~\t\r\n]", opening)) <= len(opening) // 10:
        return text.decode(io.TextIOWrapper(file, encoding, "replace"), wanted)
    if wanted.name == "bits" or (wanted.name == "auto" and set(head) == {0, 1}):
        return numbers.decode(_raw(file).pieces, Format("bits"), typed=True)._replace(form="one bit in each byte")
    if wanted.name != "auto":
        raise Unreadable("is not text; to test its bytes, leave out --format")
    return _raw(file)


def _raw(file: IO[bytes]) -> Decoded:
    return Decoded(RAW, (np.frombuffer(piece, np.uint8) for piece in files.pieces(file, PIECE_BYTES)))


def _of_arrays(batches: Iterator[numbers.Numbers], wanted: Format) -> Decoded:
    if wanted.name in ("raw", "bytes"):
        return Decoded(RAW, map(buffers.view, batches))
    return _of_numbers(batches, wanted, typed=True)


def _of_numbers(batches: Iterator[numbers.Numbers], wanted: Format, *, typed: bool) -> Decoded:
    if not (wanted.numeric or wanted.name in ("auto", "bits", "npy")):
        raise Unreadable(f"holds numbers, so --format {wanted.name} does not fit; give bits, uintN, intN or float")
    return numbers.decode(batches, wanted, typed=typed)


def _groups(items: Iterator[Any], size: int) -> Iterator[list[Any]]:
    return iter(lambda: list(itertools.islice(items, size)), [])
