"""ChaCha20 from OpenSSL."""

from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext, algorithms

from cipherassay.backends.cpu.openssl import CounterMode


class ChaCha20(CounterMode):
    block_size = 64

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key, self._nonce = key, nonce
        self._counter_size = 16 - len(nonce)
        self.end = min(self.end, self.block_size << 8 * self._counter_size)

    def _from_block(self, block: int) -> CipherContext:
        counter = block.to_bytes(self._counter_size, "little")
        return Cipher(algorithms.ChaCha20(self._key, counter + self._nonce), None).encryptor()
