"""Image files as bytes of shape (planes, rows, columns), by the rules of docs/statistics.md."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from cipherassay.errors import BadInput
from cipherassay.support.buffers import ByteArray

SAMPLES = ("camera", "astronaut")
"""scikit-image's own, which are read by name. A user's file always comes with its folder."""

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "PPM")  # to Pillow, PPM includes PGM and PBM
MAX_PIXELS, MAX_SIDE = 1 << 25, 1 << 16  # so that the experiments stay under 2 GB

_UNSIGNED, _SIGNED = 1, 2  # values of TIFF's SampleFormat
_WHITE_IS_ZERO = 0  # a value of its PhotometricInterpretation


def read(source: str) -> ByteArray:
    """One plane for a grey image; red, green and blue for any other."""
    if source in SAMPLES:
        from skimage import data

        pixels = getattr(data, source)()
    else:
        with _opened(source) as image:
            pixels = _eight_bits(image, source)
    planes = np.moveaxis(np.atleast_3d(pixels), 2, 0)
    return np.ascontiguousarray(planes[:1] if (planes == planes[0]).all() else planes, np.uint8)


@contextlib.contextmanager
def _opened(source: str) -> Iterator[Image.Image]:
    """The size is checked from the header, before any pixel is decoded."""
    limit = f"the limit is {MAX_PIXELS:,} pixels, and {MAX_SIDE:,} on a side"
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(Path(source), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
                raise BadInput(f"{source}: the image has {image.width} x {image.height} pixels, and {limit}")
            yield image
    except BadInput:
        raise
    except FileNotFoundError:
        raise BadInput(f"{source}: no such file") from None
    except Image.DecompressionBombError:
        raise BadInput(f"{source}: the image is too large; {limit}") from None
    except UnidentifiedImageError:
        raise BadInput(f"{source}: not a PNG, JPEG, TIFF, BMP or PGM image that can be read") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:  # Pillow's decoders raise all four
        raise BadInput(f"{source}: the image cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _eight_bits(image: Image.Image, source: str) -> NDArray[Any]:
    tiff = dict(getattr(image, "tag_v2", {}))
    sample_format = tiff.get(Tag.SampleFormat, (_UNSIGNED,))[0]
    bits = tiff.get(Tag.BitsPerSample, (16,))[0]
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode[0] not in "IF" and sample_format != _SIGNED:
        return np.asarray(image if image.mode == "L" else image.convert("RGB"))
    samples = np.asarray(image)
    if image.mode == "F":
        levels = _stretched(samples, source)
    elif sample_format == _SIGNED:
        levels = _stretched(samples.astype(f"i{samples.itemsize}"), source)
    elif bits > 16:
        levels = _stretched(samples.astype(np.uint32), source)
    else:
        levels = samples >> (bits - 8)
    return 255 - levels if tiff.get(Tag.PhotometricInterpretation) == _WHITE_IS_ZERO else levels


def _stretched(samples: NDArray[Any], source: str) -> NDArray[Any]:
    """For samples without a customary range: the least becomes 0 and the greatest 255."""
    low, high = float(samples.min()), float(samples.max())
    if not np.isfinite(high - low):
        raise BadInput(f"{source}: the image has samples that are not finite numbers")
    return np.asarray(np.rint((samples.astype(float) - low) * (255 / (high - low or 1))))
