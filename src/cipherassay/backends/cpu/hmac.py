"""HMAC from OpenSSL."""

from cryptography.hazmat.primitives import hashes, hmac

from cipherassay.backends.cpu.openssl import Absorber
from cipherassay.keyed import Incremental, KeyedMac


class CpuHmac(KeyedMac):
    def __init__(self, key: bytes, hash_name: str) -> None:
        algorithm = getattr(hashes, hash_name)()
        self.tag_size = algorithm.digest_size
        self._keyed = hmac.HMAC(key, algorithm)

    def start(self) -> Incremental:
        context = self._keyed.copy()
        return Absorber(context.update, context.finalize)
