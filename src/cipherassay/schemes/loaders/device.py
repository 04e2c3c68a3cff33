"""Runs a user's class that sets `backend = "cuda"`. Its methods get their data as PyCUDA arrays on the GPU."""

import math
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from cipherassay.backends import cuda
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.errors import BadInput
from cipherassay.interface import Aead, Hash, ImageCipher, Scheme
from cipherassay.schemes import kinds
from cipherassay.support import buffers

_METHODS = ("tag", "digest", "keystream", "encrypt", "decrypt")
_BATCHES = ("tag_many", "digest_many", "keystream_many", "encrypt_many")


class Hosted(Scheme):
    """Wraps a user's scheme on the GPU, so that it takes and returns host memory."""

    on_device: Scheme


def hosted(make: Callable[[], Scheme]) -> Scheme:
    """Wrap the scheme that `make` gives, so that it takes host memory. It always runs with our context current."""
    cuda.require()
    with device.current():
        scheme = device.keep(make())
    if isinstance(scheme, Hosted):
        return scheme
    if isinstance(scheme, ImageCipher) and scheme.secrets:
        raise BadInput(f"{scheme.name} runs on the GPU, where a key is bytes; set key_size in place of secrets")
    kind = kinds.adapter(type(scheme))
    names = ("name", "backend", "warning", "one_time", "key_size", "nonce_size", *kind.own_sizes)
    members = {name: getattr(scheme, name) for name in names}
    members |= {name: _from_host(scheme, name) for name in _METHODS if name in scheme._provides}
    members |= {name: _batch_from_host(scheme, name) for name in _BATCHES if name in scheme._provides}
    instance: Scheme = type(scheme.name, (Hosted, kind.base), members | {"on_device": scheme})()
    return instance


class Direct:
    """Calls a user's GPU scheme under one key, for timing. A result stays on the GPU unless `out` is on the host."""

    def __init__(self, scheme: Scheme, key: bytes, nonce: bytes) -> None:
        self._scheme, self._key, self._nonce = scheme, key, nonce

    def tag(self, message: Memory) -> Memory:
        return memory.download(_call(self._scheme, "tag", self._key, self._nonce, _array(message)))

    def digest(self, data: Memory) -> Memory:
        return memory.download(_call(self._scheme, "digest", _array(data)))

    def keystream(self, length: int, *, out: Memory) -> Memory:
        return _beside(_call(self._scheme, "keystream", self._key, self._nonce, length, 0), out)

    def encrypt(self, data: Memory, *, out: Memory) -> Memory:
        rows = math.gcd(data.size, 1 << data.size.bit_length() // 2)
        shape = (rows, data.size // rows) if isinstance(self._scheme, ImageCipher) else None
        associated = [_array(b"")] if isinstance(self._scheme, Aead) else []
        return _beside(_call(self._scheme, "encrypt", self._key, self._nonce, _array(data, shape), *associated), out)


def _from_host(scheme: Scheme, method: str) -> Callable[..., Any]:
    kept = 0 if isinstance(scheme, Hash) else 2  # the key and the nonce stay bytes

    def call(_: Scheme, *arguments: Any) -> Any:
        shape = arguments[-1].shape if isinstance(scheme, ImageCipher) else None
        data = [each if isinstance(each, int) else _array(each, shape) for each in arguments[kept:]]
        result = memory.download(_call(scheme, method, *arguments[:kept], *data))
        if shape and result.size != math.prod(shape):
            raise BadInput(f"{scheme.name}.{method} returned {result.size} bytes for an image of shape {shape}")
        return result.reshape(shape) if shape else result.tobytes()

    return call


def _batch_from_host(scheme: Scheme, method: str) -> Callable[..., Any]:
    """Wrap a method for batches, which gets even its keys and nonces on the GPU, with a row for each call."""

    def call(_: Scheme, *arguments: Any) -> Any:
        given = [each if isinstance(each, int) else _table(each) for each in arguments]
        result, count = memory.download(_call(scheme, method, *given)), len(arguments[0])
        if result.size % max(1, count):
            raise BadInput(f"{scheme.name}.{method} returned {result.size} bytes for a batch of {count}")
        return result.reshape(count, result.size // max(1, count))

    return call


def _table(rows: Any) -> Any:
    if not isinstance(rows, np.ndarray):
        rows = buffers.stack(rows, buffers.view(rows[0]).size if rows else 0, "a row of a batch on the GPU")
    return _array(np.ascontiguousarray(rows), rows.shape)


class _Returned:
    """Keeps what a user's method returned. PyCUDA aborts if pooled memory is released with no context current."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __del__(self) -> None:
        with device.current():
            self.value = None


def _call(scheme: Scheme, method: str, *arguments: Any) -> Memory:
    """Call a user's method. Its kernels may run on any stream, so wait for all work, before and after."""
    with device.current() as gpu:
        gpu.synchronize()
        try:
            returned = _Returned(getattr(scheme, method)(*arguments))
            gpu.cuda.Context.synchronize()
            return _owned_by(returned, memory.view(returned.value, f"what {scheme.name}.{method} returned"))
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # its frames hold the user's arrays too
            raise


def _owned_by(owner: _Returned, view: Memory) -> Memory:
    return DeviceArray(view.address, view.size, owner) if isinstance(view, DeviceArray) else view


def _array(data: Any, shape: tuple[int, ...] | None = None) -> Any:
    from pycuda import gpuarray

    with device.current():
        array = data if isinstance(data, DeviceArray) else memory.upload(data)
        return gpuarray.GPUArray(shape or (array.size,), np.uint8, base=array, gpudata=array.address)


def _beside(result: Memory, out: Memory) -> Memory:
    if isinstance(out, DeviceArray) or not isinstance(result, DeviceArray) or result.size != out.size:
        return result
    memory.copy(result, out)
    device.current().synchronize()
    return out
