"""DKEMA, by Noura, Couturier, Salman and Mazouzi. An object of study: it must not protect data."""

from cipherassay.keyed import KeyedMac
from cipherassay.schemes.builtin.base import DynamicCipher, DynamicKeyed, DynamicMac
from cipherassay.support.buffers import ByteArray, Data, Rows


class _Equations(DynamicKeyed):
    """The parameters of the paper's equations 1 and 2."""

    def __init__(self, words: int = 4, seeds: int = 256) -> None:
        self.words = self._parameter("words", words, (2, 4, 8, 16))
        self.seeds = self._parameter("seeds", seeds, range(1, 2**20 + 1))


class DkemaMac(_Equations, DynamicMac):
    """DKEMA as its paper's equations define it."""

    name = "dkema"

    def __init__(self, words: int = 4, seeds: int = 256) -> None:
        super().__init__(words, seeds)
        self.tag_size = 8 * self.words

    def prepare_dynamic(self, dynamic_key: Data) -> KeyedMac:
        return self._engine(self._checked_dynamic(dynamic_key), self.words, self.seeds)

    def _tag_batch(self, dynamic_keys: ByteArray, messages: Rows) -> ByteArray:
        return self._engine.batch(dynamic_keys, messages, self.words, self.seeds)


class DkemaListingMac(DynamicMac):
    """DKEMA as its paper's Algorithm 4 computes it."""

    name, tag_size = "dkema-listing", 32

    def prepare_dynamic(self, dynamic_key: Data) -> KeyedMac:
        return self._engine(self._checked_dynamic(dynamic_key))

    def _tag_batch(self, dynamic_keys: ByteArray, messages: Rows) -> ByteArray:
        return self._engine.batch(dynamic_keys, messages)

    def plain(self, key: Data, nonce: Data) -> KeyedMac:
        return self.engines["plain"](self.dynamic_key(key, nonce))


class DkemaCipher(_Equations, DynamicCipher):
    """DKEMA's compression function on zero blocks."""

    name = "dkema-stream"

    @property
    def _shape(self) -> tuple[int, int]:
        return self.words, self.seeds
