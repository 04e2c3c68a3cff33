"""The fastest that the GPU can read and copy, which no scheme can beat. Each call only enqueues."""

from cipherassay.backends.cuda import memory
from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.memory import DeviceArray

_READ = Kernel("ceilings", "read_ceiling", "PQP", threads=1024)
_COPY = Kernel("ceilings", "copy_ceiling", "PPQ", threads=256)


def read(data: DeviceArray) -> DeviceArray:
    """Read an aligned array, and return the XOR of its 32-bit words, which proves that it was all read."""
    total = memory.zeros(4)
    _READ.launch(_READ.blocks_for(ceil_div(data.size, 16)), data, data.size, total)
    return total


def copy(source: DeviceArray, target: DeviceArray) -> None:
    """Enqueue a kernel that copies between aligned arrays of one size."""
    _COPY.launch(max(1, ceil_div(source.size, 16 * _COPY.threads)), source, target, source.size)
