"""MAC611, by Duval and Leurent."""

from cipherassay.keyed import KeyedMac
from cipherassay.schemes.builtin.base import BuiltinMac
from cipherassay.support.buffers import Data


class Mac611Mac(BuiltinMac):
    """Polynomials modulo 2^61 - 1, then Noekeon."""

    name = "mac611"
    key_size, nonce_size, tag_size = 16, 8, 8

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        return self._engine(*self._checked(key, nonce))
