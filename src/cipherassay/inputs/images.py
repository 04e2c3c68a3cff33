"""Reads image files as arrays of bytes of shape (planes, rows, columns), by the rules of docs/images.md."""

import contextlib
import logging
import os
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from cipherassay.errors import BadInput
from cipherassay.inputs import samples, tiff
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size
from cipherassay.support.terminal import say
from cipherassay.support.text import listed, numbered

SAMPLES = ("camera", "astronaut")
"""The names of scikit-image's sample images. A user's file of such a name is told apart by its path."""

MAX_IMAGES, MOST_BYTES = 32, 1 << 28
LEAST_SIDE = 16  # the ideal laws are those of sums of many pixels
_FORMATS = ("PNG", "JPEG", "BMP", "PPM")  # those that Pillow reads; its PPM includes PGM and PBM
_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pbm", ".pgm", ".pnm", ".ppm")


class Loaded(NamedTuple):
    """An image, with what its file tells about any loss or scaling."""

    planes: ByteArray
    name: str
    notes: list[str]
    """What was scaled or left out."""
    lossy: bool = False
    software: str = ""

    @property
    def scaled(self) -> bool:
        return any(samples.SCALED.search(note) for note in self.notes)


def load(source: Any, label: str = "the image") -> Loaded:
    """Read a file, a sample's name or an array. A file in colour keeps its three planes, even if they are equal."""
    if isinstance(source, str) and source in SAMPLES:
        from skimage import data

        return Loaded(_planes(getattr(data, source)()), source, [])
    if not isinstance(source, str | os.PathLike):
        return Loaded(_planes(samples.of_array(np.asarray(source), label)), label, [])
    notes: list[str] = []
    with _reading(name := os.fspath(source)):
        image = _decoded(Path(name), notes)
        lossy, software = image.format in ("JPEG", "MPO") or "lossy" in image.info, image.info.get("Software", "")
        ImageOps.exif_transpose(image, in_place=True)
        planes = _planes(np.asarray(image if image.mode == "L" else image.convert("RGB")))
    return Loaded(planes if image.mode in ("RGB", "RGBA") else merged(planes), name, notes, lossy, str(software))


def read(source: str) -> ByteArray:
    """Read one plane for an image that is all grey, and red, green and blue for any other."""
    return merged(load(source).planes)


def merged(planes: ByteArray) -> ByteArray:
    """Return a single plane if all planes are equal, and otherwise the image as it is."""
    return planes[:1] if (planes == planes[0]).all() else planes


def size(image: ByteArray) -> str:
    return f"{image.shape[2]} × {image.shape[1]}"


def stem(name: str) -> str:
    """Return what two names of one image share, such as Lena.jpg and lena.png."""
    name = unicodedata.normalize("NFKC", name)  # macOS stores accents apart from their letters
    return (Path(name).stem if Path(name).suffix.lower() in _SUFFIXES else name).casefold()


def check_count(count: int) -> None:
    if count > MAX_IMAGES:
        raise BadInput(f"{count} images were given, and the limit is {MAX_IMAGES}")


def check_together(found: Mapping[str, ByteArray]) -> None:
    """Refuse images that are too large together, or one that is too small for the statistics."""
    if (total := sum(image.size for image in found.values())) > MOST_BYTES:
        raise BadInput(f"the images take {format_size(total)} together, and the limit is {format_size(MOST_BYTES)}")
    for label, image in found.items():
        if min(image.shape[1:]) < LEAST_SIDE:
            raise BadInput(f"{label} has {size(image)} pixels, and the statistics need {LEAST_SIDE} on each side")


def announce(name: str, notes: list[str]) -> None:
    """Say on standard error what was done to a file."""
    if notes:
        say(f"note: {name}: {'; '.join(notes)}")


def sample(side: int, planes: int, name: str = "camera") -> ByteArray:
    """Return one of the `SAMPLES` in a square of this side. A grey one is repeated to fill the planes."""
    places = np.arange(side) * (image := read(name)).shape[1] // side
    return image[:, places][:, :, places].repeat(planes // len(image), axis=0)


def gather(paths: Iterable[Path]) -> dict[str, Path]:
    """Label the images that a user named, as files or as folders, and announce what reading does to each.

    All are read once, so that a bad one is refused before any work starts.
    """
    found = {file.resolve(): file.absolute() for path in paths for file in files_in(path)}
    check_count(len(found))
    labelled = labels(found.values())
    for label, file in labelled.items():
        announce(str(file), ([] if label == file.name else [f"it is labelled {label}"]) + load(file).notes)
    return labelled


def labels(paths: Iterable[Path]) -> dict[str, Path]:
    """Label each file with its name, with a number added where that name is taken."""
    labelled: dict[str, Path] = {}
    for file in paths:
        labelled[numbered(file.name, [*labelled, *SAMPLES])] = file
    return labelled


def files_in(path: Path) -> list[Path]:
    """List a folder's images, or a file by itself."""
    if not path.is_dir():
        return [path]
    visible = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))
    if not (images := [file for file in visible if file.suffix.lower() in _SUFFIXES]):
        raise BadInput(f"{path} holds no PNG, JPEG, TIFF, BMP or PGM file")
    if others := [file.name for file in visible if file not in images]:
        announce(str(path), [f"left out, since they are not named as images: {listed(others)}"])
    return images


def _planes(pixels: Any) -> ByteArray:
    return np.ascontiguousarray(np.moveaxis(np.atleast_3d(pixels), 2, 0), np.uint8)


@contextlib.contextmanager
def _reading(source: str) -> Iterator[None]:
    """Turn any error in reading an image into a `BadInput` of one line that names the file."""
    for decoder in ("tifffile", "imagecodecs"):
        logging.getLogger(decoder).disabled = True  # they report tags and chunks that do not matter here
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None
    except FileNotFoundError:
        raise BadInput(f"{source}: no such file") from None
    except Image.DecompressionBombError:
        raise BadInput(f"{source}: the image is too large; {samples.LIMIT}") from None
    except UnidentifiedImageError:
        raise BadInput(f"{source}: not a PNG, JPEG, TIFF, BMP or PGM image that can be read") from None
    except Exception as error:  # on a damaged file, the decoders raise errors of many types
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise BadInput(f"{source}: the image cannot be read: {cause}") from None


def _decoded(path: Path, notes: list[str]) -> Image.Image:
    """Decode a file to 8 bits a sample. The size is checked from the header, before any pixel is decoded."""
    with path.open("rb") as file:
        if file.read(4) in tiff.SIGNATURES:
            return tiff.decoded(path, notes)
    with Image.open(path, formats=_FORMATS) as image:
        samples.check_size(*image.size)
        notes += _losses(image)
        image.load()
    if (deep := _deep_samples(image, path)) is None:
        return image
    shallow = Image.fromarray(samples.eight_bits(deep, notes))
    shallow.info = image.info  # with the orientation
    return shallow


def _losses(image: Any) -> Iterator[str]:
    """Yield a note on each thing that Pillow will drop or scale. Call this before `load`, which clears `tile`."""
    if image.has_transparency_data:
        yield samples.ALPHA
    if getattr(image, "n_frames", 1) > 1:
        yield samples.SEVERAL
    decoder, _, _, stored = image.tile[0]
    if image.mode == "1" or stored in ("L;2", "L;4"):
        yield samples.scaled(0, 1 if image.mode == "1" else 2 ** int(stored[-1]) - 1)
    elif decoder.startswith("ppm") and stored[1] not in (0xFF, 0xFFFF):
        yield samples.scaled(0, stored[1])


def _deep_samples(image: Image.Image, path: Path) -> samples.Samples | None:
    """Return the samples if they have more than 8 bits, or else None. Pillow keeps such depth only in grey images."""
    if image.mode[0] in "IF":
        return np.asarray(image, np.float32 if image.mode == "F" else np.uint16)
    if image.format == "PNG" and image.mode in ("RGB", "RGBA"):
        import imagecodecs

        pixels = imagecodecs.png_decode(path.read_bytes())
        return (pixels[..., :3] if pixels.shape[2] > 2 else pixels[..., 0]) if pixels.itemsize > 1 else None
    if image.format == "PPM" and image.mode == "RGB":
        import netpbmfile

        with netpbmfile.NetpbmFile(path) as file:
            return file.asarray().reshape(-1, image.height, image.width, 3)[0] if file.maxval == 0xFFFF else None
    return None
