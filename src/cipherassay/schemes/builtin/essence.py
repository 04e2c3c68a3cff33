"""ESSENCE, by Couturier, Noura and Chehab. An object of study: it must not protect data."""

from cipherassay.backends.cpu.essence import CpuEssence
from cipherassay.errors import BadInput
from cipherassay.keyed import KEYSTREAM_END, KeyedCipher
from cipherassay.schemes.builtin.base import DynamicCipher, Words
from cipherassay.support.buffers import Data


class EssenceCipher(DynamicCipher):
    """ESSENCE as its paper's Algorithm 3 computes it."""

    name, parts = "essence", ("lane:N",)

    def __init__(self, lanes: int = 1024, pboxes: int = 16) -> None:
        self.lanes = self._parameter("lanes", lanes, range(32, 2**24 + 1, 32), "a multiple of 32, up to 2^24")
        self.pboxes = self._parameter("pboxes", pboxes, (16, 32))

    @property
    def _shape(self) -> tuple[int, int]:
        return self.lanes, self.pboxes

    def plain(self, key: Data, nonce: Data) -> KeyedCipher:
        return self.engines["plain"](self.dynamic_key(key, nonce), self.lanes, self.pboxes)

    def part(self, name: str, key: Data, nonce: Data) -> tuple[Words, int]:
        number = name.removeprefix("lane:")
        if not (number.isascii() and number.isdigit() and (lane := int(number)) < self.lanes):
            raise BadInput(f"name a lane from lane:0 to lane:{self.lanes - 1}, not {name!r}")
        cipher = CpuEssence(self.dynamic_key(key, nonce), self.lanes, self.pboxes)
        return lambda first, count: cipher.lane(lane, count, first), KEYSTREAM_END // self.lanes
