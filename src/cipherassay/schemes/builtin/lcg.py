"""A weak generator, to show that a battery can fail."""

from cipherassay.keyed import KeyedCipher
from cipherassay.schemes.builtin.base import BuiltinCipher
from cipherassay.support.buffers import Data


class Lcg(BuiltinCipher):
    """A 64-bit linear congruential generator: the batteries' bad control."""

    name = "lcg"
    key_size = 8
    warning = "a bad control for the batteries; it must not protect data"

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        key, _ = self._checked(key, nonce)
        return self._engine(int.from_bytes(key, "little"))
