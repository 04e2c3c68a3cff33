"""A user's class on the GPU, of each kind that takes data."""

import gc
import hashlib

import numpy as np
import pytest

import cipherassay
from cipherassay.checks.speed.gpu import GpuBench
from cipherassay.checks.speed.timings import Effort
from cipherassay.checks.speed.workloads import Workload
from cipherassay.schemes.spec import Spec

pytestmark = pytest.mark.gpu

KEY, DATA = bytes(range(16)), bytes(range(256)) * 4


def to_gpu(data):
    from pycuda import gpuarray

    return gpuarray.to_gpu(np.frombuffer(data, np.uint8).copy() if isinstance(data, bytes) else data)


def shaken(*parts, size):
    return hashlib.shake_128(b"".join(parts)).digest(size)


def fetched(array):
    return array.get().tobytes() if array.size else b""


class DeviceMac(cipherassay.Mac):
    backend, key_size, tag_size = "cuda", 16, 16

    def tag(self, key, nonce, message):
        return to_gpu(shaken(key, fetched(message), size=16))


class DeviceHash(cipherassay.Hash):
    backend, digest_size = "cuda", 16

    def digest(self, data):
        return shaken(KEY, fetched(data), size=16)


class DeviceStream(cipherassay.StreamCipher):
    backend, key_size = "cuda", 16

    def keystream(self, key, nonce, length, offset=0):
        return to_gpu(shaken(key, size=offset + length)[offset:]) if length else b""


class DeviceAead(cipherassay.Aead):
    backend, key_size, tag_size = "cuda", 16, 16

    def encrypt(self, key, nonce, data, associated=b""):
        return to_gpu(fetched(data) + shaken(key, fetched(associated), size=16))


class DeviceImage(cipherassay.ImageCipher):
    backend, key_size = "cuda", 16

    def encrypt(self, key, nonce, image):
        return to_gpu(image.get()[::-1].copy())


def test_an_error_beside_pooled_memory_costs_one_line():
    class Failing(DeviceMac):
        def __init__(self):
            from pycuda import tools

            self.pool = tools.DeviceMemoryPool()

        def tag(self, key, nonce, message):
            scratch = self.pool.allocate(16)
            raise ValueError(len(scratch))

    with pytest.raises(cipherassay.BadInput, match="raised ValueError"):
        Spec(Failing).open()
    gc.collect()


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        (DeviceMac, shaken(KEY, DATA, size=16)),
        (DeviceHash, shaken(KEY, DATA, size=16)),
        (DeviceStream, bytes(a ^ b for a, b in zip(DATA, shaken(KEY, size=len(DATA)), strict=True))),
        (DeviceAead, DATA + shaken(KEY, size=16)),
        (DeviceImage, np.frombuffer(DATA, np.uint8).reshape(32, 32)[::-1].tobytes()),
    ],
    ids=["mac", "hash", "stream", "aead", "image"],
)
def test_it_gets_device_arrays_and_is_timed(scheme, expected):
    function = Spec(scheme).open()
    assert function(KEY[: function.key_size], b"", DATA).tobytes() == expected
    rows = GpuBench(Effort(3, 0), whole_calls=True).measure([Workload(function)], 4096)
    assert [(row.memory, row.caller) for row in rows] == [
        (place, "Python") for place in ("device", "pinned", "ordinary")
    ]
