"""The images of an evaluation, from files or arrays."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay.assay.evaluate.subjects import Participant
from cipherassay.errors import BadInput
from cipherassay.inputs import images, samples
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size

Versions = dict[str, list[ByteArray]]
"""Each image in rising sizes. A user's has only its own."""

LEAST_SIDE = 16  # the ideal laws are those of sums of many pixels
MOST_BYTES = 1 << 28
_REDUCTIONS = (4, 2, 1)


def defaults() -> Versions:
    read = {name: images.read(name) for name in images.SAMPLES}
    return {name: [image[:, ::step, ::step].copy() for step in _REDUCTIONS] for name, image in read.items()}


def given(sources: Any) -> Versions:
    """From a file, a folder, a sample's name or an array; from a list of these; or from a dict that labels them."""
    if isinstance(sources, Mapping):
        found = {str(label): _planes(source, str(label)) for label, source in sources.items()}
    else:
        listed = list(sources) if isinstance(sources, list | tuple) else [sources]
        named = [source for source in listed if isinstance(source, str | os.PathLike)]
        known = [name for name in named if name in images.SAMPLES and not Path(name).exists()]
        files = images.gather(Path(name) for name in named if name not in known)
        arrays = [source for source in listed if not isinstance(source, str | os.PathLike)]
        found = {str(label): images.read(str(source)) for label, source in ({n: n for n in known} | files).items()}
        found |= {f"image {number}": _planes(array, f"image {number}") for number, array in enumerate(arrays, 1)}
    if len(found) > images.MAX_IMAGES:
        raise BadInput(f"{len(found)} images were given, and the limit is {images.MAX_IMAGES}")
    if (total := sum(image.size for image in found.values())) > MOST_BYTES:
        raise BadInput(f"the images take {format_size(total)} together, and the limit is {format_size(MOST_BYTES)}")
    for label, image in found.items():
        if min(image.shape[1:]) < LEAST_SIDE:
            raise BadInput(f"{label} has {size(image)} pixels, and the statistics need {LEAST_SIDE} on each side")
    return {label: [image] for label, image in found.items()}


def size(image: ByteArray) -> str:
    return f"{image.shape[2]} × {image.shape[1]}"


def choose(versions: Versions, subjects: Sequence[Participant]) -> tuple[dict[str, ByteArray], list[str]]:
    """Each image in the largest size that the most ciphers take, and notes on what that leaves out."""
    chosen, notes = {}, []
    ciphers = [subject for subject in subjects if subject.encrypts]
    for label, sizes in versions.items():
        takers = [sum(takes(subject, image) for subject in ciphers) for image in sizes]
        image = sizes[max(range(len(sizes)), key=lambda index: (takers[index], index))]
        for subject in (subject for subject in ciphers if not takes(subject, image)):
            reason = subject.costs.get(str(image.shape), "it is too slow")
            if len(sizes) == 1:
                raise BadInput(f"{subject.name} cannot encrypt {label}: {reason}")
            notes.append(f"{subject.name}: left out the image {label}, since {reason}. Give others with --image.")
        if any(takes(subject, image) and not subject.baseline for subject in ciphers):
            chosen[label] = image
            if image is not sizes[-1]:
                why = "is too slow for, or does not take,"
                notes.append(
                    f"Reduced {label} to {size(image)} pixels, since a cipher {why} {size(sizes[-1])}. "
                    f"--image {label} asks for the whole image."
                )
    if versions and not chosen:
        raise BadInput(" ".join(notes))
    return chosen, notes


def takes(subject: Participant, image: ByteArray) -> bool:
    return isinstance(subject.costs.get(str(image.shape)), float)


def _planes(source: Any, label: str) -> ByteArray:
    if isinstance(source, str | os.PathLike):
        return images.read(os.fspath(source))
    array = np.asarray(source)
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,)):
        wanted = "uint8 of shape (height, width) or (height, width, 3)"
        raise BadInput(f"{label} is {array.dtype} of shape {array.shape}, but an image is {wanted}")
    samples.check_size(array.shape[1], array.shape[0])
    return np.ascontiguousarray(np.moveaxis(np.atleast_3d(array), 2, 0))
