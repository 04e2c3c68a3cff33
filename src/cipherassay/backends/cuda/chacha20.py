"""ChaCha20 on the GPU."""

from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher
from cipherassay.backends.cuda.memory import DeviceArray

_CONSTANT = b"expand 32-byte k"
_KERNEL = Kernel("chacha20", "chacha20", "PPQ64s", threads=512)


class CudaChaCha20(CudaCipher):
    granule = 64

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key, self._nonce = key, nonce
        self._counter_size = 16 - len(nonce)
        self.end = min(self.end, self.granule << 8 * self._counter_size)

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        counter = (offset // self.granule).to_bytes(self._counter_size, "little")
        blocks = ceil_div(target.size, self.granule * _KERNEL.threads)
        _KERNEL.launch(blocks, source, target, target.size, _CONSTANT + self._key + counter + self._nonce)
