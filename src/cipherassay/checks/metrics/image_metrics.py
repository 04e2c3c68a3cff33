"""The table of image metrics. One row puts a metric in every command that measures images, and in their tables."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from cipherassay.backends.cpu.pixels import Differences, ImageSums, similarity
from cipherassay.checks.metrics import pixels, textures
from cipherassay.checks.metrics.gaussian import GaussianSimilarity
from cipherassay.stats import ideal, means
from cipherassay.stats.ideal import LEVELS, Floats
from cipherassay.stats.means import Law, Moments, Percentage, Simulated
from cipherassay.support.buffers import ByteArray

ALPHA = 0.05
"""The level of the critical values for NPCR and UACI."""
PAIRS = 10_000
"""The pairs of adjacent pixels that are drawn from each channel, where it has so many."""
WINDOWS = {"uniform": "uniform 7 × 7", "gaussian": "Gaussian 11 × 11"}
"""SSIM's windows: scikit-image's, and that of Wang et al. and MATLAB."""


class Plain(NamedTuple):
    """One channel of a plain image, with all that the ideal laws depend on."""

    planes: ByteArray
    pairs: int
    window: str = "uniform"
    noise: Floats | None = None
    """SSIM against some images of random bytes, since its law has no closed form."""


class Seen(NamedTuple):
    """One channel of a batch of ciphertexts."""

    plain: Plain
    sums: ImageSums
    images: Callable[[], ByteArray]
    """Fetches the ciphertexts, for a metric that the sums do not give."""
    others: dict[str, Differences]
    """How they differ from the ciphertexts after a change: `key`, `inner-key`, `pixel` or `pixel-same-nonce`."""
    by_plane: Callable[..., Any]
    """Calls a function of `textures` on the batch, and on the batch after any named change. Results are cached."""


class Table(NamedTuple):
    """The table of a report in which some metrics stand together."""

    name: str
    title: str
    caption: str
    digits: int = 4
    shows_plain: bool = False


class Metric(NamedTuple):
    name: str
    table: Table | None
    """The table in which it stands. It is None for a metric that only a paper's own figure shows."""
    measure: Callable[[Seen], Floats]
    law: Callable[[Plain], Law | None]
    """The law of its mean under an ideal cipher, or None where the image is too small to have one."""
    looks_for: str
    needs: str = ""
    """The change whose second ciphertext it compares with."""
    shown: Callable[[Floats], Floats] = np.asarray
    """Turns what was measured and tested into what is reported."""
    column: str = ""
    """Its heading, in a table of several metrics."""
    least: int = 0
    """The pixels that each plane must have."""
    aligned: bool = False
    """Whether it compares the ciphertext with the image pixel by pixel, so that they must have one shape."""
    fetches: bool = False
    """Whether it reads the ciphertexts themselves, and not only the kernels' sums. Such a one gets fewer keys."""


def _entropy(seen: Seen) -> Floats:
    return np.asarray(special.entr(seen.sums.histograms / seen.plain.planes.size).sum(axis=1) / math.log(2))


def _tile_entropy(seen: Seen) -> Floats:
    return pixels.entropies(seen.sums.tiles, pixels.whole_tiles(seen.plain.planes.shape))


def _tile_entropy_law(plain: Plain) -> Law | None:
    tiles = pixels.whole_tiles(plain.planes.shape)
    return means.entropy(pixels.TILE**2).averaged(tiles) if tiles else None


def _correlation(direction: str) -> Metric:
    index = list(pixels.DIRECTIONS).index(direction)
    return Metric(
        f"correlation-{direction}",
        CORRELATION,
        lambda seen: pixels.correlations(seen.sums.moments[index], seen.plain.pairs),
        lambda plain: Moments(0.0, 1 / math.sqrt(plain.pairs - 1)) if plain.pairs >= 3 else None,
        "correlation between adjacent pixels of an encrypted image",
        column=direction.capitalize(),
    )


def _between_channels(pair: str, first: int) -> Metric:
    """Make the metric of the correlation between plane `first` and the next. Red comes next after blue."""

    def measure(seen: Seen) -> Floats:
        if len(planes := seen.plain.planes) == 1:
            return np.full(len(seen.sums.histograms), math.nan)
        return pixels.correlations(seen.by_plane(textures.channel_moments)[:, first], planes[0].size)

    def law(plain: Plain) -> Law:
        return Moments(0.0, 1 / math.sqrt(plain.planes[0].size - 1))

    looks_for = "correlation between the channels of an encrypted image"
    return Metric(f"correlation-{pair}", COLOURS, measure, law, looks_for, column=pair.capitalize(), fetches=True)


def _glcm(name: str, weights: Floats | None) -> Metric:
    """Make a weighted sum of the co-occurrence matrix. With no `weights`, its own shares are the weights."""

    def measure(seen: Seen) -> Floats:
        counts = seen.by_plane(textures.cooccurrences).sum(axis=1)
        shares = counts / counts[0].sum()
        return np.asarray((shares * (shares if weights is None else weights)).sum(axis=(1, 2)))

    def law(plain: Plain) -> Law:
        shape = plain.planes.shape
        return textures.energy_law(shape) if weights is None else textures.weighted_law(weights, shape)

    looks_for, least = f"an unusual {name} of adjacent pixels", 5 * LEVELS
    return Metric(f"glcm-{name}", GLCM, measure, law, looks_for, column=name.capitalize(), least=least, fetches=True)


def ssim(plain: Plain, images: ByteArray) -> Floats:
    """Return the SSIM of each image against the plain one."""
    if plain.window == "gaussian":
        return np.array(list(map(GaussianSimilarity(plain.planes), images)))
    return pixels.similarities(similarity(images, plain.planes), plain.planes.shape)


def _ssim(seen: Seen) -> Floats:
    if seen.plain.window == "gaussian":  # the kernels' sums are for the uniform window
        return ssim(seen.plain, seen.images())
    return pixels.similarities(seen.sums.similarity, seen.plain.planes.shape)


def _ssim_law(plain: Plain) -> Law | None:
    noise = plain.noise
    return None if noise is None else Simulated(float(noise.mean()), float(noise.std(ddof=1)), noise.size)


def _difference(name: str, table: Table | None, kind: str, needs: str, looks_for: str, column: str = "") -> Metric:
    """Make a metric of how a ciphertext differs from a second one or, if it `needs` none, from the plain image."""

    def measure(seen: Seen) -> Floats:
        sums = seen.others[needs] if needs else seen.sums.from_original
        return pixels.of_differences(sums, seen.plain.planes.size)[kind]

    return Metric(name, table, measure, _DIFFERENCE_LAWS[kind], looks_for, needs, column=column, aligned=not needs)


_DIFFERENCE_LAWS: dict[str, Callable[[Plain], Law]] = {
    "bits": lambda plain: Percentage(8 * plain.planes.size, 1 / 2),
    "npcr": lambda plain: Percentage(plain.planes.size, 1 - 1 / LEVELS),
    "uaci": lambda plain: means.uaci(plain.planes.size),
    "mse": lambda plain: means.squared_error(np.bincount(plain.planes.ravel(), minlength=LEVELS).astype(float)),
}

_CHANGED = "in percent, after one pixel of the image is changed"
_DIFFERENTIAL = (
    f"{_CHANGED}. Under a fresh nonce even a plain keystream is ideal, so compare only within a column. "
    f"The critical values are for one key, at α = {ALPHA}"
)
HISTOGRAM = Table("chi-square", "Histogram", "Pearson's χ² of the ciphertext's histogram", 1, True)
VARIANCE = Table("histogram-variance", "Histogram variance", "Variance of the 256 counts of the histogram", 0, True)
ENTROPY = Table("entropy", "Entropy", "Entropy of the ciphertext, in bits", 5, True)
LOCAL = Table(
    "local-entropy",
    "Local entropy",
    f"Mean entropy, in bits, of {textures.BLOCKS} blocks of {textures.BLOCK:,} pixels in each channel",
    5,
    True,
)
TILES = Table("tile-entropy", "Tile entropy", "Mean entropy of the ciphertext's 16 × 16 tiles, in bits", 4, True)
CORRELATION = Table(
    "correlation", "Correlation", f"Correlation of adjacent pixels, in up to {PAIRS:,} random pairs a channel", 4, True
)
COLOURS = Table("channel-correlation", "Correlation of channels", "Correlation between two channels", 4, True)
GLCM = Table("glcm", "Co-occurrence", "Measures of the GLCM of right neighbours, with 8 grey levels", 6, True)
NPCR, UACI = (Table(name.lower(), name, f"{name} {_DIFFERENTIAL}") for name in ("NPCR", "UACI"))
BACI = Table("baci", "BACI", f"BACI {_CHANGED}")
FIXED_NONCE = Table(
    "fixed-nonce",
    "With no fresh nonce",
    f"NPCR and UACI {_CHANGED}, under a fixed nonce or none. A scheme that takes a nonce is not judged by them",
)
SENSITIVITY = Table(
    "image-sensitivity",
    "Sensitivity of images",
    "The percentage of ciphertext bits that change with the key or a pixel",
)
MSE = Table("mse", "MSE", "Mean squared error of the ciphertext against the image", 1)
PSNR = Table("psnr", "PSNR", "PSNR of the ciphertext against the image, in decibels")
SSIM = Table("ssim", "SSIM", "SSIM of the ciphertext against the image, with {window} windows")

_UNUSUAL = "an unusual percentage of"
METRICS = (
    Metric(
        "chi-square",
        HISTOGRAM,
        lambda seen: pixels.chi_squares(seen.sums.histograms),
        lambda plain: means.chi_square(plain.planes.size),
        "uneven frequencies of byte values",
        least=5 * LEVELS,
    ),
    Metric(
        "histogram-variance",
        VARIANCE,
        lambda seen: pixels.chi_squares(seen.sums.histograms) * seen.plain.planes.size / LEVELS**2,
        lambda plain: means.chi_square(plain.planes.size).scaled(plain.planes.size / LEVELS**2),
        "uneven frequencies of byte values",
        least=5 * LEVELS,
    ),
    Metric("entropy", ENTROPY, _entropy, lambda plain: means.entropy(plain.planes.size), "unusual entropy"),
    Metric(
        "local-entropy",
        LOCAL,
        lambda seen: seen.by_plane(textures.block_entropies).mean(axis=1) / textures.BLOCKS,
        lambda plain: means.entropy(textures.BLOCK).averaged(textures.BLOCKS * len(plain.planes)),
        "unusual entropy, in bits, of a ciphertext's block",
        least=textures.BLOCKS * textures.BLOCK,
        fetches=True,
    ),
    Metric("tile-entropy", TILES, _tile_entropy, _tile_entropy_law, "unusual entropy, in bits, of a ciphertext's tile"),
    *map(_correlation, pixels.DIRECTIONS),
    _between_channels("red-green", 0),
    _between_channels("red-blue", 2),
    _between_channels("green-blue", 1),
    _glcm("contrast", textures.CONTRAST),
    _glcm("energy", None),
    _glcm("homogeneity", textures.HOMOGENEITY),
    _difference("mse", MSE, "mse", "", "an unusual mean squared error of a ciphertext"),
    _difference("psnr", PSNR, "mse", "", "an unusual PSNR, in decibels, of a ciphertext")._replace(shown=ideal.psnr),
    Metric("ssim", SSIM, _ssim, _ssim_law, "a ciphertext that resembles its image", aligned=True),
    _difference("key-sensitivity", SENSITIVITY, "bits", "key", f"{_UNUSUAL} bits changed by a key bit", "Key"),
    _difference("message-sensitivity", SENSITIVITY, "bits", "pixel", f"{_UNUSUAL} bits changed by a pixel", "Pixel"),
    _difference("npcr", NPCR, "npcr", "pixel", f"{_UNUSUAL} pixels changed by one pixel", "Fresh nonce"),
    _difference(
        "uaci", UACI, "uaci", "pixel", "an unusual change of intensity, in percent, from one pixel", "Fresh nonce"
    ),
    Metric(
        "baci",
        BACI,
        lambda seen: textures.baci(seen.by_plane(textures.block_changes, "pixel").sum(axis=1), seen.plain.planes.shape),
        lambda plain: textures.baci_law(plain.planes.shape),
        "an unusual change of intensity within blocks, in percent, from one pixel",
        "pixel",
        fetches=True,
    ),
    _difference("npcr-fixed-nonce", FIXED_NONCE, "npcr", "pixel-same-nonce", "", "NPCR"),
    _difference("uaci-fixed-nonce", FIXED_NONCE, "uaci", "pixel-same-nonce", "", "UACI"),
    _difference("plain-difference", None, "bits", "", ""),
    _difference("dynamic-key-sensitivity", None, "bits", "inner-key", ""),
)
BY_NAME = {metric.name: metric for metric in METRICS}
REPORTED = tuple(metric.name for metric in METRICS if metric.table)


@functools.cache
def critical(metric: str, size: int) -> tuple[float, float]:
    """Return the range of NPCR or UACI that passes the test of Wu, Noonan and Agaian."""
    return (ideal.npcr_critical(size, ALPHA), 100.0) if metric == "npcr" else ideal.uaci_critical(size, ALPHA)
