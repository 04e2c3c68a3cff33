"""Records a MAC's launches for one size of message, so that native code can repeat them.

For a short message on the device, Python and the copy of the tag would take several times as long as the kernels. A
replay has neither: its last kernel writes the state into pinned memory, where the host is watching.
"""

import functools
from collections.abc import Callable

from cipherassay import _native
from cipherassay.backends.cuda import device, driver, memory
from cipherassay.backends.cuda.kernel import Launch, noted_launches
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.support.buffers import ByteArray

_LARGEST_STATE = 256  # as in `Mailbox`


@functools.cache
def _shared() -> tuple[DeviceArray, ByteArray]:
    """Allocate what all replays share: a state that is zero between calls, and the `Mailbox` of deliver.cuh."""
    return memory.zeros(_LARGEST_STATE), memory.pinned(_LARGEST_STATE + 4)


class Replay:
    def __init__(self, deliver: Callable[[DeviceArray, DeviceArray, int], None], state_size: int, size: int) -> None:
        """Record the launches of a MAC's `_deliver`, which may do nothing on the GPU but launch kernels."""
        assert state_size <= _LARGEST_STATE and state_size % 4 == 0
        self._gpu = device.current()
        with self._gpu as gpu:
            state, mailbox = _shared()
            address, message = mailbox.ctypes.data, DeviceArray(0, size, None)  # the GPU sees it at the same address
            with noted_launches() as launches:
                deliver(state[:state_size], message, address)
            self._native = _native.Launches(driver.for_replays(), gpu.handle, device.ORDINAL, address + _LARGEST_STATE)
            for launch in launches:
                self._native.add(*launch.for_driver(message))
            gpu.synchronize()  # a replay may run on another stream than the key's set-up
        self._launches: list[Launch] = launches  # they hold the scratch memory
        self._result = mailbox[:state_size]

    def __call__(self, message: DeviceArray, stream: int | None) -> bytes | None:
        """Run the launches on `stream` or, if that is None, after all streams. Return the MAC's final state.

        The result is None for memory that is not on our GPU.
        """
        with self._gpu.turn():
            if not (status := self._native.run(message.address, stream or 0, stream is None)):
                return self._result.tobytes()
            if status == _native.FOREIGN_MEMORY:
                return None
            with self._gpu as gpu:
                gpu.cuda.Context.synchronize()
                gpu.cuda.memset_d8_async(_shared()[0].address, 0, _LARGEST_STATE, gpu.stream)
                gpu.synchronize()
            raise driver.failure(status)
