"""Loading and launching kernels."""

import functools
from typing import Any

from cipherassay.backends.cuda import build, device
from cipherassay.backends.cuda.memory import DeviceArray

WARP = 32
_REGISTER_UNIT = 8  # a thread's registers are allotted in eights


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@functools.cache
def _module(name: str) -> Any:
    with device.current() as gpu:
        return device.keep(gpu.cuda.module_from_file(str(build.build(name, gpu.architecture))))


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
        """A thread for each item, but no more blocks than run at once, and at least one."""
        return max(1, min(ceil_div(items, self.threads), self.resident_blocks))

    def launch(self, blocks: int, *arguments: DeviceArray | int | bytes | None, threads: int | None = None) -> None:
        """Enqueue the kernel, without waiting. A pointer is a `DeviceArray`, or None for null."""
        values = [each.address if isinstance(each, DeviceArray) else 0 if each is None else each for each in arguments]
        with device.current() as gpu:
            block = (threads or self.threads, 1, 1)
            self._function.prepared_async_call((blocks, 1), block, gpu.stream, *values, shared_size=self.shared)
