"""ChaCha20 from OpenSSL."""

from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext, algorithms

from cipherassay.backends.cpu.openssl import CounterMode
from cipherassay.keyed import KEYSTREAM_END
from cipherassay.support.buffers import ByteArray

_WRAP = 64 << 32  # OpenSSL counts blocks in 32 bits, and `cryptography` does not let it carry


class ChaChaCounter:
    """Makes the last four words of ChaCha20's state: the block counter, and then the nonce.

    A nonce of 16 bytes is OpenSSL's IV, which gives all four. As there, the first two then count as one number.
    """

    def __init__(self, nonce: bytes) -> None:
        self.first, self._nonce = (int.from_bytes(nonce[:8], "little"), nonce[8:]) if len(nonce) == 16 else (0, nonce)
        self._size = 16 - len(self._nonce)
        self.end = min(KEYSTREAM_END, 64 << 8 * self._size)

    def words(self, block: int) -> bytes:
        return ((self.first + block) % 2**64).to_bytes(self._size, "little") + self._nonce


class CpuChaCha20(CounterMode):
    block_size = 64

    def __init__(self, key: bytes, nonce: bytes) -> None:
        super().__init__()
        self._key, self._counter = key, ChaChaCounter(nonce)
        self.end = self._counter.end

    def _counter_block(self, block: int) -> bytes:
        return self._counter.words(block)

    def _new_context(self, counter_block: bytes) -> CipherContext:
        return Cipher(algorithms.ChaCha20(self._key, counter_block), None).encryptor()

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        start = 0
        while start < target.size:
            part = slice(start, start + _WRAP - (self._counter.first * 64 + offset + start) % _WRAP)
            super()._apply(None if source is None else source[part], target[part], offset + start)
            start = part.stop
