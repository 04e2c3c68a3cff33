"""SSIM with the window of Wang et al., which is also MATLAB's: 11 x 11 pixels, Gaussian, with σ = 1.5."""

import math

import numpy as np
from scipy import ndimage

from cipherassay.stats.ideal import PEAK, Floats
from cipherassay.support.buffers import ByteArray

_SIGMA, _RADIUS = 1.5, 5
_C1, _C2 = (0.01 * PEAK) ** 2, (0.03 * PEAK) ** 2


class GaussianSimilarity:
    """SSIM against one image, over the windows that lie wholly inside it, as in Wang's own program."""

    def __init__(self, image: ByteArray) -> None:
        self._image = image.astype(float)
        self._mean = _smoothed(self._image)
        self._variance = _smoothed(self._image**2) - self._mean**2

    def __call__(self, other: ByteArray) -> float:
        if not self._mean.size:
            return math.nan
        y = other.astype(float)
        mean = _smoothed(y)
        variance, covariance = _smoothed(y * y) - mean**2, _smoothed(self._image * y) - self._mean * mean
        luminance = (2 * self._mean * mean + _C1) / (self._mean**2 + mean**2 + _C1)
        return float(np.mean(luminance * (2 * covariance + _C2) / (self._variance + variance + _C2)))


def _smoothed(planes: Floats) -> Floats:
    inside = slice(_RADIUS, -_RADIUS)
    return np.asarray(ndimage.gaussian_filter(planes, _SIGMA, radius=_RADIUS, axes=(1, 2))[:, inside, inside])
