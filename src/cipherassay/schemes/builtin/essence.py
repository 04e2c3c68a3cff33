"""ESSENCE, by Couturier, Noura and Chehab. An object of study: it must not protect data."""

from cipherassay.keyed import KeyedCipher
from cipherassay.schemes.builtin.base import DynamicCipher
from cipherassay.support.buffers import ByteArray, Data


class Essence(DynamicCipher):
    """ESSENCE as its paper's Algorithm 3 computes it."""

    name = family = "essence"

    def __init__(self, lanes: int = 1024, pboxes: int = 16) -> None:
        self.lanes = self._parameter("lanes", lanes, range(32, 2**24 + 1, 32), "a multiple of 32, up to 2^24")
        self.pboxes = self._parameter("pboxes", pboxes, (16, 32))

    def prepare_dynamic(self, dynamic_key: Data) -> KeyedCipher:
        keyed: KeyedCipher = self._engine.Essence(self._checked_dynamic(dynamic_key), self.lanes, self.pboxes)
        return keyed

    def _keystream_batch(self, dynamic_keys: list[bytes], length: int) -> ByteArray:
        streams: ByteArray = self._engine.Essence.batch(dynamic_keys, length, self.lanes, self.pboxes)
        return streams
