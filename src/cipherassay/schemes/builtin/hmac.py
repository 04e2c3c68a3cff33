"""HMAC (RFC 2104), a baseline."""

from typing import ClassVar

from cipherassay.keyed import KeyedMac
from cipherassay.schemes.builtin.base import BuiltinMac
from cipherassay.support.buffers import Data


class _Hmac(BuiltinMac):
    key_size, key_sizes = 32, range(2**31)
    _hash: ClassVar[str]

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        key, _ = self._checked(key, nonce)
        return self._engine(key, self._hash)


class HmacSha256(_Hmac):
    """HMAC with SHA-256."""

    name, tag_size, _hash = "hmac-sha256", 32, "SHA256"


class HmacSha512(_Hmac):
    """HMAC with SHA-512."""

    name, tag_size, _hash = "hmac-sha512", 64, "SHA512"


class HmacSha3(_Hmac):
    """HMAC with SHA3-256."""

    name, tag_size, _hash = "hmac-sha3-256", 32, "SHA3_256"
