"""Loads and launches kernels."""

import contextlib
import functools
import itertools
import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from cipherassay.backends.cuda import build, device, driver
from cipherassay.backends.cuda.memory import DeviceArray

WARP = 32
_REGISTER_UNIT = 8  # a thread's registers are allotted in eights

Argument: TypeAlias = DeviceArray | int | bytes | None


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@functools.cache
def _module(name: str) -> Any:
    with device.current() as gpu:
        return device.keep(gpu.cuda.module_from_file(str(build.build(name, gpu.architecture))))


@functools.cache
def _raw_module(name: str) -> int:
    """Load a module through the driver, for a replay. PyCUDA does not share the handles of its own copy."""
    with device.current() as gpu:
        return driver.load_module(build.build(name, gpu.architecture))


class Kernel:
    """An `extern "C"` kernel of kernels/cuda/MODULE.cu, compiled and loaded when it is first needed.

    `signature` is its parameters in the notation of `struct`: P for a pointer, Q for u64, I for u32, and such as 176s
    for a structure passed by value, which must fall on its own alignment. `shared` is bytes of dynamic shared memory.
    """

    def __init__(self, module: str, name: str, signature: str, threads: int = 256, shared: int = 0) -> None:
        self.module, self.name, self.signature, self.threads, self.shared = module, name, signature, threads, shared

    @functools.cached_property
    def _function(self) -> Any:
        with device.current() as gpu:
            function = _module(self.module).get_function(self.name)
            if self.shared:
                function.set_attribute(gpu.cuda.function_attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES, self.shared)
            return function.prepare([self.signature])

    @functools.cached_property
    def resident_blocks(self) -> int:
        """How many blocks the whole GPU runs at once: the grid for a kernel that strides over its data."""
        with device.current() as gpu:
            registers = ceil_div(self._function.num_regs, _REGISTER_UNIT) * _REGISTER_UNIT * self.threads
            shared = self.shared + self._function.shared_size_bytes + gpu.attribute("RESERVED_SHARED_MEMORY_PER_BLOCK")
            each = min(
                gpu.attribute("MAX_BLOCKS_PER_MULTIPROCESSOR"),
                gpu.attribute("MAX_THREADS_PER_MULTIPROCESSOR") // self.threads,
                gpu.attribute("MAX_REGISTERS_PER_MULTIPROCESSOR") // registers,
                gpu.attribute("MAX_SHARED_MEMORY_PER_MULTIPROCESSOR") // max(shared, 1),
            )
            return max(each, 1) * gpu.multiprocessors

    def blocks_for(self, items: int) -> int:
        """The number of blocks that gives each item a thread, from one to as many as run at once."""
        return max(1, min(ceil_div(items, self.threads), self.resident_blocks))

    def launch(self, blocks: int, *arguments: Argument, threads: int | None = None, rows: int = 1) -> None:
        """Enqueue `rows` rows of thread blocks, without waiting. A pointer is a `DeviceArray`, or None for null."""
        threads = threads or self.threads
        with device.current() as gpu:
            if _noting:
                assert rows == 1
                _noting[-1].append(Launch(self, blocks, threads, arguments))
                return
            self._function.prepared_async_call(
                (blocks, rows), (threads, 1, 1), gpu.stream, *_values(arguments), shared_size=self.shared
            )

    @functools.cached_property
    def handle(self) -> int:
        with device.current():
            return driver.load_function(_raw_module(self.module), self.name, self.shared)

    @functools.cached_property
    def offsets(self) -> list[int]:
        """Where each parameter starts among the packed parameters."""
        fields = re.findall(r"\d*\D", self.signature)
        ends = map(struct.calcsize, itertools.accumulate(fields))
        return [end - struct.calcsize(field) for field, end in zip(fields, ends, strict=True)]


def _values(arguments: tuple[Argument, ...]) -> list[int | bytes]:
    return [each.address if isinstance(each, DeviceArray) else 0 if each is None else each for each in arguments]


class Launch(NamedTuple):
    kernel: Kernel
    blocks: int
    threads: int
    arguments: tuple[Argument, ...]

    def for_driver(self, message: DeviceArray) -> tuple[int, int, int, int, bytes, list[int]]:
        """The arguments of `_native.Launches.add`. `message` is the array whose address changes with each replay."""
        kernel, arguments = self.kernel, self.arguments
        message_at = [offset for offset, each in zip(kernel.offsets, arguments, strict=True) if each is message]
        parameters = struct.pack(kernel.signature, *_values(arguments))
        return kernel.handle, self.blocks, self.threads, kernel.shared, parameters, message_at


_noting: list[list[Launch]] = []


@contextlib.contextmanager
def noted_launches() -> Iterator[list[Launch]]:
    """Collect the launches within this block in a list, and send none to the GPU."""
    with device.current():
        _noting.append([])
        try:
            yield _noting[-1]
        finally:
            _noting.pop()
