"""ChaCha20 from OpenSSL."""

from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext, algorithms

from cipherassay.backends.cpu.openssl import CounterMode
from cipherassay.support.buffers import ByteArray

_WRAP = 64 << 32  # OpenSSL counts blocks in 32 bits, and `cryptography` does not let it carry


class CpuChaCha20(CounterMode):
    block_size = 64

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key, self._nonce = key, nonce
        self._counter_size = 16 - len(nonce)
        self.end = min(self.end, self.block_size << 8 * self._counter_size)

    def _from_block(self, block: int) -> CipherContext:
        counter = block.to_bytes(self._counter_size, "little")
        return Cipher(algorithms.ChaCha20(self._key, counter + self._nonce), None).encryptor()

    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        start = 0
        while start < target.size:
            part = slice(start, start + _WRAP - (offset + start) % _WRAP)
            super()._apply(None if source is None else source[part], target[part], offset + start)
            start = part.stop
