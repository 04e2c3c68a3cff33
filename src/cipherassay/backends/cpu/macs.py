"""AES-CMAC, HMAC and Poly1305 from OpenSSL."""

from collections.abc import Callable
from typing import Any

from cryptography.hazmat.primitives import cmac, hashes, hmac, poly1305
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from cipherassay.backends.cpu.openssl import Absorber
from cipherassay.keyed import Incremental, KeyedMac
from cipherassay.support import buffers
from cipherassay.support.buffers import Data


class _ContextMac(KeyedMac):
    """A MAC whose `_context()` gives an object of `cryptography`, ready for one message."""

    tag_size = 16
    _context: Callable[[], Any]

    def start(self) -> Incremental:
        context = self._context()
        return Absorber(context.update, context.finalize)

    def tag(self, message: Data) -> bytes:
        context = self._context()
        context.update(message if type(message) is bytes else buffers.view(message).data)
        tag: bytes = context.finalize()
        return tag


class CpuCmac(_ContextMac):
    def __init__(self, key: bytes) -> None:
        self._context = cmac.CMAC(algorithms.AES(key)).copy


class CpuHmac(_ContextMac):
    def __init__(self, key: bytes, hash_name: str) -> None:
        algorithm = getattr(hashes, hash_name)()
        self.tag_size = algorithm.digest_size
        self._context = hmac.HMAC(key, algorithm).copy


class CpuPoly1305(_ContextMac):
    def __init__(self, one_time_key: bytes) -> None:
        self._context = lambda: poly1305.Poly1305(one_time_key)

    @staticmethod
    def derive(key: bytes, nonce: bytes) -> bytes:
        """Derive the one-time key with ChaCha20, as in RFC 8439, section 2.6."""
        return Cipher(algorithms.ChaCha20(key, bytes(4) + nonce), None).encryptor().update(bytes(32))
