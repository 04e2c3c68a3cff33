"""AES-CMAC from OpenSSL."""

from cryptography.hazmat.primitives.ciphers.algorithms import AES
from cryptography.hazmat.primitives.cmac import CMAC

from cipherassay.backends.cpu.openssl import Absorber
from cipherassay.keyed import Incremental, KeyedMac


class CpuCmac(KeyedMac):
    tag_size = 16

    def __init__(self, key: bytes) -> None:
        self._keyed = CMAC(AES(key))

    def start(self) -> Incremental:
        context = self._keyed.copy()
        return Absorber(context.update, context.finalize)
