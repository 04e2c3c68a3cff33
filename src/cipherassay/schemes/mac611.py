"""MAC611, by Duval and Leurent."""

from cipherassay.buffers import Data
from cipherassay.builtin import BuiltinMac
from cipherassay.keyed import KeyedMac


class Mac611(BuiltinMac):
    """Polynomials modulo 2^61 - 1, then Noekeon."""

    name = family = "mac611"
    key_size, nonce_size, tag_size = 16, 8, 8

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        keyed: KeyedMac = self._engine.Mac611(*self._checked(key, nonce))
        return keyed
