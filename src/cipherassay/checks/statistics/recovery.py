"""What decryption gives back: under the right key, under a wrong one, and from a damaged ciphertext."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cipherassay.checks.statistics import changes, pixels
from cipherassay.checks.statistics.channels import channels
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.guard import SchemeRaised
from cipherassay.stats.ideal import PEAK, Floats
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

NOISE = {f"noise-{percent}%": percent for percent in (1, 5, 10)}
"""Salt and pepper: this percentage of the ciphertext's bytes becomes 0 or 255."""
CROPPING = {f"cropping-1/{part}": part for part in (16, 4)}
"""This part of the ciphertext, in its upper left corner, becomes 0."""
CASES = ("round-trip", "wrong-key", *NOISE, *CROPPING)

Shown = dict[str, tuple[ByteArray, ByteArray | None]]


def _decryptions(
    cipher: Function, image: ByteArray, trial: Trials
) -> Iterator[tuple[str, ByteArray, ByteArray | None]]:
    """For one trial, each case with its ciphertext and what that decrypts to, or None if it is refused."""
    cipher = cipher.shaped(image.shape)
    key, nonce = changes.keys_and_nonces(cipher, trial)
    output = cipher(key, nonce, image.ravel())
    for case in CASES:
        damaged = output.copy()
        picture = damaged[0, : image.size].reshape(image.shape)
        _damage(picture, case, trial)
        if not (case == "round-trip" or (cipher.key_size if case == "wrong-key" else (damaged != output).any())):
            continue  # nothing has changed
        used = changes.flip_bit(key, trial, lowest=False) if case == "wrong-key" else key
        try:
            message, accepted = cipher.inverse(used, nonce, damaged)
        except SchemeRaised:
            if case == "round-trip":
                raise
            yield case, picture, None
        else:
            yield case, picture, message.reshape(image.shape) if accepted[0] and message.size == image.size else None


def measure(cipher: Function, image: ByteArray, trials: Trials) -> tuple[dict[str, Floats], Shown]:
    """For each case, a row for each trial and a column for each channel; and for `CASE-refused`, 100 or 0.

    The round trip is the percentage of bytes restored, a wrong key that of bytes lost, and damage the squared error.
    The first trial's images come with them.
    """
    parts = channels(image).values()
    first: Shown = {}
    found = {case: np.full((trials.count, len(parts)), math.nan) for case in CASES}
    found |= {f"{case}-refused": np.full((trials.count, 1), math.nan) for case in CASES[1:]}
    for row, number in enumerate(trials.numbers):
        for case, damaged, decrypted in _decryptions(cipher, image, replace(trials, first=number, count=1)):
            first.setdefault(case, (damaged, decrypted))
            if case == "round-trip":
                found[case][row] = 0 if decrypted is None else [_restored(image[at], decrypted[at]) for at in parts]
                continue
            found[f"{case}-refused"][row] = 100 * (decrypted is None)
            if decrypted is not None:
                metric = pixels.npcr if case == "wrong-key" else pixels.mean_squared_error
                found[case][row] = [metric(image[at], decrypted[at]) for at in parts]
    return found, first


def _restored(image: ByteArray, decrypted: ByteArray) -> float:
    return 100 - pixels.npcr(image, decrypted)


def _damage(picture: ByteArray, case: str, trial: Trials) -> None:
    if case in NOISE:
        drawn = trial.rows("salt", 2 * picture.size).view("<u2").reshape(picture.shape)
        hit = drawn < NOISE[case] * 2**16 // 100
        picture[hit] = PEAK * (drawn[hit] & 1)
    elif case in CROPPING:
        rows, columns = (-(-side // math.isqrt(CROPPING[case])) for side in picture.shape[1:])
        picture[:, :rows, :columns] = 0
