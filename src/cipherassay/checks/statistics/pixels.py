"""Metrics of an image and its ciphertext, both as bytes of shape (planes, rows, columns).

A metric that has no value for an image is NaN. Differences are taken in wider integers, so that none wraps. Work goes
band by band, so that the intermediate arrays stay in the processor's cache.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cipherassay.stats.ideal import LEVELS, PEAK, Floats
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials

TILE = 16
WINDOW = 7
DIRECTIONS = {"horizontal": (0, 1), "vertical": (1, 0), "diagonal": (1, 1)}
BAND_PIXELS = 1 << 15

_COUNT_BITS = np.array([count * math.log2(count or 1) for count in range(TILE * TILE + 1)])


def _bands(shape: tuple[int, ...], overlap: int = 0) -> Iterator[tuple[int, slice]]:
    """Indices of runs of rows in each plane. Each run starts on a tile, and shares `overlap` rows with the next."""
    planes, rows, columns = shape
    step = TILE * max(1, BAND_PIXELS // (TILE * columns))
    for plane in range(planes):
        for row in range(0, rows - overlap, step):
            yield plane, slice(row, row + step + overlap)


def whole_tiles(shape: tuple[int, ...]) -> int:
    return shape[0] * (shape[1] // TILE) * (shape[2] // TILE)


class Tiles:
    """Counts the bytes of each 16 x 16 tile, which gives both the histogram and the tiles' entropies."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        rows, columns = np.ogrid[: min(shape[1], max(TILE, BAND_PIXELS // shape[2])), : shape[2]]
        self._across = -(-shape[2] // TILE)
        self._first_cell = LEVELS * (rows // TILE * self._across + columns // TILE)

    def __call__(self, image: ByteArray) -> tuple[NDArray[np.int64], Floats]:
        """The histogram of the whole image, and the entropy in bits of each whole tile."""
        histogram, entropies = np.zeros(LEVELS, np.int64), []
        for band in _bands(image.shape):
            rows, columns = image[band].shape
            cells = (self._first_cell[:rows] + image[band]).ravel()
            counts = np.bincount(cells, minlength=-(-rows // TILE) * self._across * LEVELS)
            histogram += counts.reshape(-1, LEVELS).sum(axis=0)
            whole = counts.reshape(-1, self._across, LEVELS)[: rows // TILE, : columns // TILE]
            entropies.append(math.log2(TILE * TILE) - _COUNT_BITS.take(whole).sum(axis=-1).ravel() / (TILE * TILE))
        return histogram, np.concatenate(entropies)


def chi_square(histogram: NDArray[np.int64]) -> float:
    """Pearson's statistic against the uniform law. It needs five bytes for each value."""
    expected = histogram.mean()
    return float(((histogram - expected) ** 2).sum() / expected) if expected >= 5 else math.nan


class Neighbours:
    """Random pairs of adjacent pixels. Each lies in a 2 x 2 cell of its own, so that no two share a pixel."""

    def __init__(self, shape: tuple[int, ...], pairs: int, trials: Trials) -> None:
        grid = (shape[0], shape[1] // 2, shape[2] // 2)
        self.count = min(pairs, cells := math.prod(grid))
        chosen: set[int] = set()
        drawn = trials.integers("pairs", 1 << 62, self.count)[0].tolist()
        for last, number in enumerate(drawn, cells - self.count):  # Floyd's sampling without replacement
            chosen.add(last if number % (last + 1) in chosen else number % (last + 1))
        plane, row, column = np.unravel_index(sorted(chosen), grid) if chosen else np.empty((3, 0), int)
        self._places = (plane * shape[1] + 2 * row) * shape[2] + 2 * column
        self._columns = shape[2]

    def pairs(self, image: ByteArray, direction: str) -> tuple[ByteArray, ByteArray]:
        down, right = DIRECTIONS[direction]
        return image.take(self._places), image.take(self._places + down * self._columns + right)

    def correlation(self, image: ByteArray, direction: str) -> float:
        """Pearson's r. It needs three pairs, and some variation on both sides."""
        x, y = (values.astype(np.int64) for values in self.pairs(image, direction))
        n, sum_x, sum_y = self.count, int(x.sum()), int(y.sum())
        spread = (n * int(x @ x) - sum_x**2) * (n * int(y @ y) - sum_y**2)
        return (n * int(x @ y) - sum_x * sum_y) / math.sqrt(spread) if n >= 3 and spread else math.nan


def _distance(first: ByteArray, second: ByteArray) -> ByteArray:
    return np.maximum(first, second) - np.minimum(first, second)


def mean_squared_error(first: ByteArray, second: ByteArray) -> float:
    squares = (np.square(_distance(first[band], second[band]), dtype=np.uint16) for band in _bands(first.shape))
    return sum(int(band.sum(dtype=np.uint64)) for band in squares) / first.size


def npcr(first: ByteArray, second: ByteArray) -> float:
    """The number of pixels change rate: the percentage of bytes that differ."""
    return 100 * int(np.count_nonzero(first != second)) / first.size


def uaci(first: ByteArray, second: ByteArray) -> float:
    """The unified average changing intensity: the mean absolute difference, as a percentage of 255."""
    total = sum(int(_distance(first[band], second[band]).sum(dtype=np.uint32)) for band in _bands(first.shape))
    return 100 * total / (PEAK * first.size)


def _window_sums(values: NDArray[Any], columns: int) -> NDArray[Any]:
    """The sum of the 7 x 7 window that starts at each pixel of a flattened band, as 4 + 2 + 1 rows and then columns.

    Flat arrays are the faster ones. The windows that start in a row's last six columns wrap, and mean nothing.
    """
    for step in (columns, 1):
        two = values[:-step] + values[step:]
        seven = two[: -5 * step] + two[2 * step : -3 * step]
        seven += two[4 * step : -step]
        seven += values[6 * step :]
        values = seven
    return values


class Similarity:
    """SSIM against one image, whose own moments are computed once.

    The reference is `skimage.metrics.structural_similarity` with `data_range=255`: uniform 7 x 7 windows and sample
    covariances, averaged over the planes. Here both of its fractions are scaled so that their terms are whole numbers.
    The largest is 2 * (49 * 255)^2 < 2^31, and a window's plain sum is at most 49 * 255 < 2^15.
    """

    _N = WINDOW * WINDOW
    _C1 = (0.01 * PEAK) ** 2 * _N * _N
    _C2 = (0.03 * PEAK) ** 2 * _N * (_N - 1)

    def __init__(self, image: ByteArray) -> None:
        self._image, self._columns = image, image.shape[2]
        self._bands = list(_bands(image.shape, WINDOW - 1)) if min(image.shape[1:]) >= WINDOW else []
        self._windows = image.shape[0] * (image.shape[1] - WINDOW + 1) * (self._columns - WINDOW + 1)
        self._moments = []
        for band in self._bands:
            x = image[band].ravel().astype(np.int32)
            total = _window_sums(x, self._columns)
            self._moments.append((total.astype(np.int16), self._scatter(x * x, total * total)))

    def _scatter(self, products: NDArray[Any], product_of_sums: NDArray[Any]) -> NDArray[Any]:
        """49 * 48 times each window's sample covariance."""
        result = _window_sums(products, self._columns)
        result *= self._N
        result -= product_of_sums
        return result

    def __call__(self, other: ByteArray) -> float:
        total = 0.0
        for band, (short_sum_x, variance_x) in zip(self._bands, self._moments, strict=True):
            x, y = self._image[band].ravel().astype(np.int32), other[band].ravel().astype(np.int32)
            sum_x, sum_y = short_sum_x.astype(np.int32), _window_sums(y, self._columns)
            product, square_y = sum_x * sum_y, sum_y * sum_y
            score = _fraction(product, sum_x * sum_x + square_y, self._C1)
            score *= _fraction(self._scatter(x * y, product), self._scatter(y * y, square_y) + variance_x, self._C2)
            for column in range(self._columns - WINDOW + 1, self._columns):
                score[column :: self._columns] = 0
            total += 4 * float(score.sum())  # each of the two factors was halved
        return total / self._windows if self._bands else math.nan


def _fraction(product: NDArray[Any], squares: NDArray[Any], constant: float) -> NDArray[np.float32]:
    """Half of (2 * product + constant) / (squares + constant), the form of both of SSIM's factors."""
    above, below = product.astype(np.float32), squares.astype(np.float32)
    above += constant / 2
    below += constant
    above /= below
    return above
