"""Reads a TIFF: tifffile decodes the samples, and this module turns them into grey levels or colours."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from cipherassay.errors import BadInput
from cipherassay.inputs import samples
from cipherassay.support.parsing import format_size

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_MAX_BYTES = 1 << 30  # of a page's samples, and of one tile's
_INTERLEAVED, _ALPHA = 1, (1, 2)  # values of PlanarConfiguration and of ExtraSamples
_MODES = {
    "MINISWHITE": ("L", 1),
    "MINISBLACK": ("L", 1),
    "PALETTE": ("RGB", 1),
    "RGB": ("RGB", 3),
    "SEPARATED": ("CMYK", 4),
    "YCBCR": ("YCbCr", 3),
    "CIELAB": ("LAB", 3),
}
"""For each PhotometricInterpretation: Pillow's mode, and how many of a pixel's samples are its colour."""


def decoded(path: Path, notes: list[str]) -> Image.Image:
    """Decode the first image that is no thumbnail, with 8 bits to a sample and its orientation as Exif."""
    import tifffile

    with tifffile.TiffFile(path) as file:
        page: Any = next((page for page in file.pages if not page.keyframe.is_reduced), file.pages.first)
        _check(page, file.filehandle.size)
        if len(file.pages) > 1 or page.imagedepth > 1:
            notes.append(samples.SEVERAL)
        space, orientation = _colour_space(page), page.tags.valueof(Tag.Orientation, 1)
        stored = page.asarray(squeeze=False)[:, 0]  # planes, rows, columns, samples; there is one plane or one sample
        palette = page.colormap
    mode, count = _MODES[space]
    pixels = np.moveaxis(stored, 0, 2).reshape(page.imagelength, page.imagewidth, -1)
    if pixels.shape[2] > count + sum(kind in _ALPHA for kind in page.extrasamples):
        notes.append(f"of its {pixels.shape[2]} samples to a pixel, the colour takes {count}, and the rest is left out")
    elif pixels.shape[2] > count:
        notes.append(samples.ALPHA)
    if space == "PALETTE":
        levels = samples.eight_bits(palette.T, [])[pixels[..., 0].astype(np.uint16)]
    elif space == "CIELAB" and page.bitspersample != 8:
        raise BadInput("a TIFF in CIELAB must have 8 bits to a sample")
    else:
        bits = page.bitspersample if isinstance(page.bitspersample, int) else 8  # tifffile widens RGB565 itself
        levels = samples.eight_bits(pixels[..., :count], notes, bits)
    if space == "PALETTE" and (levels == levels[..., :1]).all():
        mode, levels = "L", levels[..., 0]
    size = page.imagewidth, page.imagelength
    image = Image.frombytes(mode, size, (255 - levels if space == "MINISWHITE" else levels).tobytes())
    image.getexif()[Tag.Orientation] = int(orientation)
    if _name(page.compression) in ("JPEG", "OJPEG"):
        image.info["lossy"] = True
    return image


def _check(page: Any, file_size: int) -> None:
    samples.check_size(page.imagewidth, page.imagelength)
    if page.dtype is None:
        raise BadInput(f"samples of {page.bitspersample} bits and of format {page.sampleformat} cannot be read")
    if max(page.nbytes, math.prod(page.chunks) * page.dtype.itemsize) > _MAX_BYTES:
        raise BadInput(f"the image's samples take more than the limit of {format_size(_MAX_BYTES)}")
    # tifffile would fill what is missing with zeros.
    spans = list(zip(page.dataoffsets, page.databytecounts, strict=False))
    if len(spans) < math.prod(page.chunked) or not all(0 < start < start + size <= file_size for start, size in spans):
        raise BadInput("the image cannot be read: the file is cut short, or parts of it are missing")


def _colour_space(page: Any) -> str:
    space = _name(page.photometric)
    if Tag.PhotometricInterpretation not in page.tags:
        space = "RGB" if page.samplesperpixel >= 3 else "MINISBLACK"
    if space == "YCBCR" and "JPEG" in _name(page.compression) and page.planarconfig == _INTERLEAVED:
        space = "RGB"  # the JPEG decoder has converted it
    if space not in _MODES or page.samplesperpixel < _MODES[space][1]:
        raise BadInput(f"a TIFF in the colour space {space} with {page.samplesperpixel} samples cannot be read")
    return space


def _name(value: object) -> str:
    """Name a tag's value. tifffile leaves some as plain numbers."""
    return getattr(value, "name", str(value))
