"""MAC611 on the GPU. The host adds the length block and encrypts the hash."""

import struct

from cipherassay.backends.cpu import mac611 as host
from cipherassay.backends.cuda import memory
from cipherassay.backends.cuda.kernel import WARP, Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaMac
from cipherassay.backends.cuda.memory import DeviceArray

_RUNS = Kernel("mac611", "mac611_runs", "QQPQQP")
_APPLY = Kernel("mac611", "mac611_apply", "PIP")
_MAP_SIZE = 16


class CudaMac611(CudaMac):
    tag_size, granule, state_size = host.TAG, host.CHUNK, 8

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key_words = struct.unpack("<2Q", key)
        self._host = twin = host.CpuMac611(key, nonce)
        self._cpu_twin = lambda: twin

    def _absorb(self, state: DeviceArray, piece: DeviceArray, position: int, last: bool) -> None:
        if not piece.size:
            return
        blocks = _RUNS.blocks_for(WARP * ceil_div(piece.size, host.CHUNK))
        warps = blocks * _RUNS.threads // WARP
        maps = memory.empty(_MAP_SIZE * warps)
        _RUNS.launch(blocks, *self._key_words, piece, piece.size, position // host.CHUNK, maps)
        _APPLY.launch(1, maps, warps, state)

    def _finish(self, state: bytes, length: int) -> bytes:
        return self._host.finish(int.from_bytes(state, "little"), length)
