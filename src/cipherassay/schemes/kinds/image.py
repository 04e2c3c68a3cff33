"""An image cipher. A message is an image, plane after plane; with no shape given, the squarest grey one."""

import copy
import math
from typing import Any, Self

import numpy as np

from cipherassay.errors import BadInput
from cipherassay.interface import ImageCipher
from cipherassay.schemes.function import Function
from cipherassay.support import buffers
from cipherassay.support.buffers import Data


class ImageFunction(Function):
    kind, base = "image cipher", ImageCipher
    usual_size, trial_sizes = 64 * 64, (16 * 16, 32 * 32)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.invertible = self.scheme._defines("decrypt")
        self._shape: tuple[int, ...] | None = None

    def shaped(self, shape: tuple[int, ...]) -> Self:
        twin = copy.copy(self)
        twin._shape = shape
        return twin

    def prepare(self, key: Data, nonce: Data) -> Any:
        return _KeyedImages(self.scheme, self._shape, *self.scheme._checked(key, nonce))


class _KeyedImages:
    def __init__(self, scheme: ImageCipher, shape: tuple[int, ...] | None, key: bytes, nonce: bytes) -> None:
        self._scheme, self._key, self._nonce, self._shape = scheme, key, nonce, shape

    def encrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._convert("encrypt", data, out)

    def decrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._convert("decrypt", data, out)

    def _convert(self, method: str, data: Data, out: Data | None) -> Data:
        flat = buffers.view(data)
        planes = flat.reshape(self._shape or _squarest(flat.size))
        image = (planes[0] if len(planes) == 1 else np.moveaxis(planes, 0, 2)).copy()  # the scheme may work in place
        result = np.asarray(getattr(self._scheme, method)(self._key, self._nonce, image))
        if result.shape != image.shape or result.dtype != np.uint8:
            found = f"{result.dtype} of shape {result.shape}"
            raise BadInput(f"{self._scheme.name}.{method} returned {found}, not uint8 of shape {image.shape}")
        target = buffers.output(out, flat.size)
        target.reshape(planes.shape)[:] = np.moveaxis(np.atleast_3d(result), 2, 0)
        return target.data if out is None else out


def _squarest(size: int) -> tuple[int, int, int]:
    rows = next((rows for rows in range(math.isqrt(size), 0, -1) if size % rows == 0), 1)
    return 1, rows, size // rows
