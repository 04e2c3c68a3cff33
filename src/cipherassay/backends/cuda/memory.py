"""Memory on the GPU, pinned memory on the host, and views of other libraries' device arrays."""

import math
import weakref
from collections import defaultdict
from typing import Any, TypeAlias

import numpy as np

from cipherassay.backends.cuda import device, driver
from cipherassay.errors import BadInput, Unavailable
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data
from cipherassay.support.parsing import format_size

ALIGNMENT = 16
"""Kernels load and store 16 bytes at a time."""

SMALL = 256 << 10
"""Allocations up to this size are reused, since asking the driver takes longer than a small message's kernel."""

_MOST_SPARES = 256
_spares: defaultdict[int, list[Any]] = defaultdict(list)


class DeviceArray:
    """Contiguous bytes on the GPU. Slices are views. CuPy and PyTorch take one without a copy; `bytes()` fetches it."""

    __slots__ = ("_owner", "address", "size")

    def __init__(self, address: int, size: int, owner: object) -> None:
        self.address, self.size, self._owner = address, size, owner

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> "DeviceArray":
        span = range(self.size)[part]
        if not isinstance(span, range) or span.step != 1:
            raise TypeError("a DeviceArray can only be cut into contiguous slices")
        return DeviceArray(self.address + span.start, len(span), self._owner)

    def __bytes__(self) -> bytes:
        return download(self).tobytes()

    def __repr__(self) -> str:
        return f"<{self.size} bytes on the GPU>"

    def __reduce__(self) -> Any:
        raise TypeError("a DeviceArray belongs to its process; send bytes(array) instead")

    @property
    def aligned(self) -> bool:
        return self.address % ALIGNMENT == 0

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        device.current().synchronize()
        if isinstance(self._owner, _Allocation):
            self._owner.exported = True
        data = (self.address if self.size else 0, False)
        return {"version": 3, "shape": (self.size,), "typestr": "|u1", "data": data, "strides": None, "stream": None}


Memory: TypeAlias = DeviceArray | ByteArray
"""Bytes on the GPU or on the host."""


class _Allocation:
    """Device memory that is reused once released, which our one stream makes safe, unless another library saw it."""

    exported = False
    handle: Any = None

    def __init__(self, size: int) -> None:
        self._size, self._gpu, self._spares = size, device.current(), _spares
        with self._gpu as gpu:
            if size <= SMALL and _spares[size]:
                self.handle = _spares[size].pop()
                return
            if len(_spares) + sum(map(len, list(_spares.values()))) > _MOST_SPARES:
                for spare in [handle for handles in list(_spares.values()) for handle in handles]:
                    gpu.free(spare)
                _spares.clear()
            try:
                self.handle = gpu.cuda.mem_alloc(size)
            except gpu.cuda.MemoryError:
                free = format_size(gpu.cuda.mem_get_info()[0])
                raise Unavailable(f"the GPU is out of memory: {format_size(size)} needed, {free} free") from None

    def __del__(self) -> None:
        if self.handle is None:
            return
        if self._size <= SMALL and not self.exported:
            self._spares[self._size].append(self.handle)
        else:
            self._gpu.free(self.handle)


device.keep(_spares)


def empty(size: int) -> DeviceArray:
    allocation = _Allocation(max(size, 1))
    return DeviceArray(int(allocation.handle), size, allocation)


def zeros(size: int) -> DeviceArray:
    return wipe(empty(size))


def wipe(array: DeviceArray) -> DeviceArray:
    """Enqueue filling an array with zeros, and return it."""
    with device.current() as gpu:
        gpu.cuda.memset_d8_async(array.address, 0, array.size, gpu.stream)
    return array


def pinned(size: int) -> ByteArray:
    """Allocate page-locked host memory, which the GPU copies at full speed."""
    with device.current() as gpu:
        try:
            whole = gpu.cuda.pagelocked_empty(max(size, 1), np.uint8)
        except gpu.cuda.MemoryError:
            raise Unavailable(f"the host cannot page-lock {format_size(size)} more for the GPU") from None
    weakref.finalize(whole, gpu.free, whole.base)
    result: ByteArray = whole[:size]
    return result


def is_pinned(array: ByteArray) -> bool:
    with device.current():
        return driver.is_pinned(array.ctypes.data, array.size)


def copy(source: Memory, target: Memory, stream: Any = None) -> None:
    """Enqueue a copy to, from or within the GPU. Pinned memory stays in use until the stream has got there."""
    assert source.size == target.size
    if not source.size:
        return
    with device.current() as gpu:
        stream = stream or gpu.stream
        if not isinstance(target, DeviceArray):
            assert isinstance(source, DeviceArray)
            gpu.cuda.memcpy_dtoh_async(target, source.address, stream)
        elif isinstance(source, DeviceArray):
            gpu.cuda.memcpy_dtod_async(target.address, source.address, source.size, stream)
        else:
            gpu.cuda.memcpy_htod_async(target.address, source, stream)


def clone(source: Memory) -> DeviceArray:
    """Enqueue a copy into new device memory."""
    result = empty(source.size)
    copy(source, result)
    return result


def upload(data: Data) -> DeviceArray:
    """Copy a host buffer into new device memory. The buffer may be changed at once."""
    host = buffers.view(data)
    with device.current() as gpu:
        result = clone(host)
        if host.size and is_pinned(host):
            gpu.synchronize()
    return result


def download(source: Memory) -> ByteArray:
    """Copy the bytes to the host, once all that was enqueued has run."""
    if not isinstance(source, DeviceArray):
        return source
    result = np.empty(source.size, np.uint8)
    with device.current() as gpu:
        copy(source, result)
        gpu.synchronize()
    return result


def on_device(data: object) -> bool:
    return isinstance(data, DeviceArray) or _interface(data) is not None


def view(data: Data | DeviceArray, what: str = "the data") -> Memory:
    """View a host buffer or a device array as flat bytes, as `buffers.view` does on the host."""
    if isinstance(data, DeviceArray):
        return data
    interface = _interface(data)
    return buffers.view(data, what) if interface is None else _borrow(data, interface, what)


def output(out: Data | DeviceArray | None, length: int, beside: Memory | None = None) -> Memory:
    """View `out` as room for `length` bytes. With no `out`, allocate them on the same side as `beside`."""
    if out is None and isinstance(beside, DeviceArray):
        return empty(length)
    if isinstance(out, DeviceArray):
        target = out
    elif (interface := _interface(out)) is None:
        return buffers.output(out, length)
    elif interface["data"][1]:
        raise BadInput("out must be writable, but this device array is read-only")
    else:
        target = _borrow(out, interface, "out")
    if target.size != length:
        raise BadInput(f"out holds {target.size} bytes, but the result has {length}")
    return target


def result(target: Memory, out: Data | DeviceArray | None) -> Any:
    """Return what a caller gets once `target` is filled: its own `out`, or else the new memory."""
    if out is not None:
        return out
    return target if isinstance(target, DeviceArray) else target.data


def safe_beside(source: Memory, target: Memory) -> Memory:
    """Return `source`, or a copy of it if it overlaps `target` without being the same memory."""
    if isinstance(source, DeviceArray) and isinstance(target, DeviceArray):
        overlap = source.address < target.address + target.size and target.address < source.address + source.size
        return clone(source) if overlap and source.address != target.address else source
    if isinstance(source, DeviceArray) or isinstance(target, DeviceArray):
        return source
    return buffers.safe_beside(source, target)


def _interface(data: object) -> dict[str, Any] | None:
    try:
        return getattr(data, "__cuda_array_interface__", None)
    except (RuntimeError, TypeError, KeyError) as error:  # PyTorch refuses tensors with gradients, and some types
        raise BadInput(f"this {type(data).__name__} cannot be read as a device array: {error}") from None


def in_flight(data: Data | DeviceArray, what: str) -> tuple[DeviceArray | None, int | None]:
    """View a device array without waiting. Also return the stream that may still write it, or None if any may."""
    if isinstance(data, DeviceArray):
        return data, device.current().stream.handle
    if (interface := _interface(data)) is None:
        return None, None
    return _bytes_of(data, interface, what), _stream_of(interface)


def _stream_of(interface: dict[str, Any]) -> int | None:
    """Find the stream of another library's array. PyTorch names none; PyCUDA says "none", but uses the default."""
    return (interface["stream"] or driver.DEFAULT_STREAM) if "stream" in interface else None


def _bytes_of(owner: object, interface: dict[str, Any], what: str) -> DeviceArray:
    shape, item = interface["shape"], np.dtype(interface["typestr"]).itemsize
    array = DeviceArray(interface["data"][0], item * math.prod(shape), owner)
    if not array.size:
        return array
    if interface.get("mask") is not None:
        raise BadInput(f"{what} is a masked device array, which has no plain bytes")
    for axis, stride in enumerate(interface.get("strides") or ()):
        if shape[axis] > 1 and stride != item * math.prod(shape[axis + 1 :]):
            raise BadInput(f"{what} is a device array that is not contiguous; pass a contiguous copy")
    return array


def _borrow(owner: object, interface: dict[str, Any], what: str) -> DeviceArray:
    """View another library's array, after waiting for that library's pending work on it."""
    array = _bytes_of(owner, interface, what)
    if not array.size:
        return array
    with device.current() as gpu:
        if (ordinal := driver.device_of(array.address)) != device.ORDINAL:
            place = "no GPU" if ordinal is None else f"GPU {ordinal}"
            raise BadInput(f"{what} is on {place}, but the backend uses GPU {device.ORDINAL} of CUDA_VISIBLE_DEVICES")
        if (context := driver.context_of(array.address)) and context != gpu.handle:  # as with pycuda.autoinit
            driver.wait_for_context(context)
        elif (stream := _stream_of(interface)) is None:
            gpu.cuda.Context.synchronize()
        else:
            driver.wait_for_stream(stream)
    return array
