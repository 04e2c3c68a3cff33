"""How large an image may be, and how samples of any type become bytes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay.errors import BadInput
from cipherassay.support.buffers import ByteArray

Samples: TypeAlias = NDArray[Any]

MAX_PIXELS, MAX_SIDE = 1 << 25, 1 << 16  # so that the experiments stay under 2 GB
LIMIT = f"the limit is {MAX_PIXELS:,} pixels, and {MAX_SIDE:,} on a side"


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInput(f"the image has {width} x {height} pixels, and {LIMIT}")
    if not width * height:
        raise BadInput("the image has no pixels")


def eight_bits(samples: Samples, notes: list[str], bits: int = 16) -> ByteArray:
    """`bits` is the width that the file declares. Cameras often fill only the lowest 10, 12 or 14 of 16."""
    if samples.dtype.kind not in "bu" or bits > 16:
        return _stretched(samples, notes)
    if bits <= 8:
        levels = np.rint(np.linspace(0, 255, 1 << bits)).astype(np.uint8)
        return levels[samples.astype(np.uint8, copy=False)]
    used = max(8, int(samples.max()).bit_length())
    notes.append(f"its samples use {used} bits" + (", of which the highest 8 are kept" if used > 8 else f" of {bits}"))
    return (samples >> (used - 8)).astype(np.uint8)


def _stretched(samples: Samples, notes: list[str]) -> ByteArray:
    """For samples without a customary range: the least becomes 0 and the greatest 255."""
    if samples.dtype.kind == "c":
        raise BadInput("the image's samples are complex numbers")
    low, high = float(samples.min()), float(samples.max())
    if not np.isfinite(high - low):
        raise BadInput("the image has samples that are not finite numbers")
    notes.append(f"its samples, from {low:g} to {high:g}, are scaled to 0 to 255")
    return np.asarray(np.rint((samples.astype(float) - low) * (255 / (high - low or 1))), np.uint8)
