"""Poly1305 from OpenSSL."""

from cryptography.hazmat.primitives import poly1305

from cipherassay.backends.cpu.openssl import Absorber
from cipherassay.keyed import Incremental, KeyedMac


class CpuPoly1305(KeyedMac):
    tag_size = 16

    def __init__(self, one_time_key: bytes) -> None:
        self._key = one_time_key

    def start(self) -> Incremental:
        context = poly1305.Poly1305(self._key)
        return Absorber(context.update, context.finalize)
