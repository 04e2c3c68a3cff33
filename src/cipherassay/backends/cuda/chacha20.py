"""ChaCha20 on the GPU."""

from cipherassay.backends.cpu.chacha20 import ChaChaCounter
from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher
from cipherassay.backends.cuda.memory import DeviceArray

_CONSTANT = b"expand 32-byte k"
_KERNEL = Kernel("chacha20", "chacha20", "PPQ64s", threads=512)


class CudaChaCha20(CudaCipher):
    granule = 64

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key, self._counter = key, ChaChaCounter(nonce)
        self.end = self._counter.end

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        state = _CONSTANT + self._key + self._counter.words(offset // self.granule)
        blocks = ceil_div(target.size, self.granule * _KERNEL.threads)
        _KERNEL.launch(blocks, source, target, target.size, state)
