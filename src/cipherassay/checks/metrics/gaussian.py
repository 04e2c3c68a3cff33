"""SSIM with the window of Wang et al., which is also MATLAB's: 11 x 11 pixels, Gaussian, with σ = 1.5."""

import math

import numpy as np

from cipherassay.stats.ideal import PEAK, Floats
from cipherassay.support.buffers import ByteArray

_SIGMA, _RADIUS = 1.5, 5
_C1, _C2 = (0.01 * PEAK) ** 2, (0.03 * PEAK) ** 2
_BAND_PIXELS = 1 << 16  # so that memory stays level


class GaussianSimilarity:
    """SSIM against one image, over the windows that lie wholly inside it, as in Wang's own program."""

    def __init__(self, image: ByteArray) -> None:
        self._image = image

    def __call__(self, other: ByteArray) -> float:
        planes, rows, columns = (self._image.shape[0], *(side - 2 * _RADIUS for side in self._image.shape[1:]))
        if min(rows, columns) < 1:
            return math.nan
        step = max(8 * _RADIUS, _BAND_PIXELS // columns)
        bands = [
            (plane, slice(row, row + step + 2 * _RADIUS)) for plane in range(planes) for row in range(0, rows, step)
        ]
        totals = (_total(self._image[band].astype(float), other[band].astype(float)) for band in bands)
        return float(sum(totals) / (planes * rows * columns))


def _total(x: Floats, y: Floats) -> float:
    """Add up the SSIM of all the windows in a band of rows."""
    mean_x, mean_y = _smoothed(x), _smoothed(y)
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    covariance, variances = _smoothed(x * y) - product, _smoothed(x * x + y * y) - squares
    return float(np.sum((2 * product + _C1) / (squares + _C1) * (2 * covariance + _C2) / (variances + _C2)))


def _smoothed(band: Floats) -> Floats:
    from scipy import ndimage  # every worker imports this module, and few need this window

    return np.asarray(ndimage.gaussian_filter(band, _SIGMA, radius=_RADIUS)[_RADIUS:-_RADIUS, _RADIUS:-_RADIUS])
