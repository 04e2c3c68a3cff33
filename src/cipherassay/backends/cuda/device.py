"""The GPU: its context, which starts on first use, and its streams."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from types import TracebackType
from typing import Any

from cipherassay.backends.cuda import driver
from cipherassay.errors import Unavailable

ORDINAL = 0
"""The first visible GPU. CUDA_VISIBLE_DEVICES chooses another."""

_NON_BLOCKING = 1  # CU_STREAM_NON_BLOCKING: independent of other libraries' default stream
_START_METHOD = "start workers before the first use of the GPU, or with the 'spawn' method"


class Device:
    """The GPU and its context. Every CUDA call is made inside `with current() as gpu:`.

    That admits one thread at a time, may be nested, and turns CUDA's errors into `Unavailable`. The context is the
    primary one, which CuPy and PyTorch use too.
    """

    def __init__(self) -> None:
        self.cuda = cuda = driver.pycuda()
        self._forked = False
        os.register_at_fork(after_in_child=lambda: setattr(self, "_forked", True))
        self._lock, self._depth = threading.RLock(), 0
        try:
            cuda.init()
            self._device = cuda.Device(ORDINAL)
            self._context = self._device.retain_primary_context()
        except cuda.Error as error:
            hint = f"; if this process was forked, {_START_METHOD}" if "initialization" in str(error) else ""
            raise Unavailable(f"the GPU cannot be started: {error}{hint}") from None
        self.handle: int = self._context.handle
        major, minor = self._device.compute_capability()
        self.architecture: int = 10 * major + minor
        self.multiprocessors = self.attribute("MULTIPROCESSOR_COUNT")
        with self:
            # All kernels run on `stream`, in order. The other two carry the copies that overlap with them.
            self.stream, self.uploads, self.downloads = (keep(cuda.Stream(_NON_BLOCKING)) for _ in range(3))

    def turn(self) -> "threading.RLock":
        """Return the device's lock alone, for native code that makes the context current by itself."""
        if self._forked:
            raise Unavailable(f"this process was forked after its parent used the GPU; {_START_METHOD}")
        return self._lock

    def __enter__(self) -> "Device":
        self.turn().acquire()
        try:
            if not self._depth:
                self._context.push()
            self._depth += 1
        except BaseException as error:
            self._lock.release()
            self._translate(error)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        try:
            self._depth -= 1
            if not self._depth:
                self._context.pop()
        finally:
            self._lock.release()
        self._translate(error)

    def _translate(self, error: BaseException | None) -> None:
        if isinstance(error, self.cuda.Error):
            raise Unavailable(f"CUDA error: {error}") from None

    def attribute(self, name: str) -> int:
        return int(self._device.get_attribute(getattr(self.cuda.device_attribute, name)))

    def event(self) -> Any:
        """A marker for ordering streams, kept for the life of the process."""
        return keep(self.cuda.Event(self.cuda.event_flags.DISABLE_TIMING))

    def synchronize(self) -> None:
        """Wait for all that was enqueued on `stream`."""
        with self:
            self.stream.synchronize()

    def timed(self, enqueue: Callable[[], object]) -> float:
        """Time what `enqueue` puts on `stream`, in seconds between two CUDA events.

        An idle GPU would count Python's time to enqueue as well, so enqueue some other work just before.
        """
        with self:
            start, end = self.cuda.Event(), self.cuda.Event()
            start.record(self.stream)
            enqueue()
            end.record(self.stream).synchronize()
            milliseconds: float = end.time_since(start)
            del start, end  # while their context is current
        return milliseconds / 1000

    def free(self, allocation: Any) -> None:
        """Release one of PyCUDA's allocations. The garbage collector calls this, at any time and in any thread."""
        if self._forked:
            keep(allocation)  # it is the parent's
            return
        self._context.push()
        try:
            allocation.free()
        finally:
            self._context.pop()

    def describe(self) -> dict[str, str]:
        version = self.cuda.get_driver_version()
        return {
            "device": self._device.name(),
            "architecture": f"sm_{self.architecture}",
            "multiprocessors": str(self.multiprocessors),
            "memory": f"{self._device.total_memory() / 2**30:.1f} GiB",
            "driver": f"CUDA {version // 1000}.{version % 1000 // 10}",
            "pycuda": sys.modules["pycuda"].VERSION_TEXT,
        }


def keep(resource: Any) -> Any:
    """Leave a resource for the driver to reclaim at exit.

    PyCUDA's destructors complain in any thread but the one that started the context, and abort a forked child.
    """
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(resource))
    return resource


_device: Device | None = None
_starting = threading.Lock()


def started() -> bool:
    return _device is not None


def current() -> Device:
    global _device
    if _device is None:
        with _starting:
            _device = _device or keep(Device())
    return _device
