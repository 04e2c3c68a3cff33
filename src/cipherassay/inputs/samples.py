"""Limits the size of an image, and converts its samples to bytes."""

import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay.errors import BadInput
from cipherassay.support.buffers import ByteArray

Samples: TypeAlias = NDArray[Any]

MAX_PIXELS, MAX_SIDE = 1 << 25, 1 << 16  # so that the experiments stay under 2 GB
LIMIT = f"the limit is {MAX_PIXELS:,} pixels, and {MAX_SIDE:,} on a side"

ALPHA, SEVERAL = "its alpha channel is left out", "it holds several images, and the first is read"
SCALED = re.compile("are scaled|the highest 8 are kept")
"""Finds a note which says that the samples' values have changed."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInput(f"the image has {width} x {height} pixels, and {LIMIT}")
    if not width * height:
        raise BadInput("the image has no pixels")


def scaled(low: float, high: float) -> str:
    return f"its samples, from {low:g} to {high:g}, are scaled to 0 to 255"


def of_array(array: Samples, label: str) -> ByteArray:
    """Take an array of whole numbers up to 255 as bytes. Floats up to 1 are refused, since 1 may mean white."""
    shaped = array.ndim >= 2 and array.shape[2:] in ((), (1,), (3,))
    if shaped:
        check_size(array.shape[1], array.shape[0])
    numeric = shaped and (array.dtype.kind in "iu" or (array.dtype.kind == "f" and array.max() > 1))
    if not (numeric and array.min() >= 0 and array.max() <= 255 and np.array_equal(array, array.round())):
        wanted = "uint8 of shape (height, width) or (height, width, 3)"
        raise BadInput(f"{label} is {array.dtype} of shape {array.shape}, but an image is {wanted}")
    return array.astype(np.uint8, copy=False)


def eight_bits(samples: Samples, notes: list[str], bits: int = 16) -> ByteArray:
    """Convert samples of `bits` bits to bytes, and note how. Cameras often fill only the lowest 10, 12 or 14 of 16."""
    if samples.dtype.kind not in "bu" or bits > 16:
        return _stretched(samples, notes)
    if bits <= 8:
        if bits < 8:
            notes.append(scaled(0, (1 << bits) - 1))
        levels = np.rint(np.linspace(0, 255, 1 << bits)).astype(np.uint8)
        return levels[samples.astype(np.uint8, copy=False)]
    used = max(8, int(samples.max()).bit_length())
    notes.append(f"its samples use {used} bits" + (", of which the highest 8 are kept" if used > 8 else f" of {bits}"))
    return (samples >> (used - 8)).astype(np.uint8)


def _stretched(samples: Samples, notes: list[str]) -> ByteArray:
    """Scale samples that have no customary range, so that the least becomes 0 and the greatest 255."""
    if samples.dtype.kind == "c":
        raise BadInput("the image's samples are complex numbers")
    low, high = float(samples.min()), float(samples.max())
    if not np.isfinite(high - low):
        raise BadInput("the image has samples that are not finite numbers")
    notes.append(scaled(low, high))
    return np.asarray(np.rint((samples.astype(float) - low) * (255 / (high - low or 1))), np.uint8)
