"""SHA-3 and SHAKE (FIPS 202), the Keccak that preceded them, and ParallelHash (NIST SP 800-185)."""

from typing import Any, ClassVar

from cipherassay.backends.cpu.keccak import Hasher
from cipherassay.errors import BadInput
from cipherassay.interface import Hash
from cipherassay.keyed import Incremental
from cipherassay.schemes.builtin.base import Builtin
from cipherassay.support import buffers
from cipherassay.support.buffers import Data, Rows


class KeccakHash(Builtin, Hash):
    _capacity: ClassVar[int]
    """The sponge's capacity, in bits."""
    _suffix: ClassVar[int] = 0b1_10
    """The bits that follow the message, least significant first, and then the padding's first 1."""

    def __init__(self) -> None:
        self.digest_size = self._capacity // 16

    def _hasher(self) -> Hasher:
        return self._engine((1600 - self._capacity) // 8, self._suffix, self.digest_size)

    def digest(self, data: Data) -> bytes:
        return self._hasher().digest(data)

    def digest_many(self, rows: Rows, *, out: Data | None = None) -> Any:
        """Hash each message, and return the digests as rows of a new NumPy array or of `out`."""
        return self._hasher().digest_many(rows, out=out)

    def start(self) -> Incremental:
        return self._hasher().start()


class Shake(KeccakHash):
    _suffix = 0b1_1111

    def __init__(self, digest_size: int | None = None) -> None:
        """By default, a digest is as long as the capacity."""
        size = self._capacity // 8 if digest_size is None else digest_size
        self.digest_size = self._parameter("digest_size", size, range(1, 2**26 + 1))


class ParallelHash(Shake):
    def __init__(self, digest_size: int | None = None, block_size: int = 8192, customization: str | Data = "") -> None:
        super().__init__(digest_size)
        self.block_size = self._parameter("block_size", block_size, range(1, 2**62 + 1))
        if isinstance(customization, str):
            try:
                customization = customization.encode(errors="surrogateescape")  # keeps a command line's stray bytes
            except UnicodeEncodeError:
                raise BadInput(f"{self.name}: customization is not valid text") from None
        self.customization = buffers.view(customization, f"{self.name}: customization").tobytes()

    def _hasher(self) -> Hasher:
        leaf = self._engine.sponge((1600 - self._capacity) // 8, self._suffix, self._capacity // 8)
        return self._engine(leaf, self.block_size, self.digest_size, self.customization)
