"""DKEMA and ESSENCE, which derive all their tables from a dynamic key, DK. They must not protect data."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.backends.cpu.batches import packed
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.errors import BadInput
from cipherassay.interface import batch
from cipherassay.keyed import KEYSTREAM_END
from cipherassay.schemes.builtin.base import BuiltinCipher, BuiltinMac, KeyedBuiltin
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows
from cipherassay.support.cores import threads

_DERIVATION_WORK = 2048  # one SHA-512 takes as long as so many bytes in a kernel


class DynamicKeyed(KeyedBuiltin):
    key_size, nonce_size, dynamic_key_size = 32, 16, 64
    key_sizes, nonce_sizes = range(16, 65), range(1, 65)
    warning = "an object of study with known weaknesses; it must not protect data"

    def dynamic_key(self, key: Data, nonce: Data) -> bytes:
        """Derive DK = SHA-512(key ^ nonce), with both extended by zeros to 64 bytes."""
        if type(key) is type(nonce) is bytes and len(key) in self.key_sizes and len(nonce) in self.nonce_sizes:
            return _native.dynamic_key(key, nonce)
        return _native.dynamic_key(*self._checked(key, nonce))

    def prepare(self, key: Data, nonce: Data = b"") -> Any:
        return self.prepare_dynamic(self.dynamic_key(key, nonce))

    def prepare_dynamic(self, dynamic_key: Data) -> Any:
        """Do the key set-up from a given DK, in place of a key and a nonce."""
        if type(dynamic_key) is not bytes or len(dynamic_key) != self.dynamic_key_size:
            dynamic_key = buffers.sized(dynamic_key, self.dynamic_key_size, "the dynamic key").tobytes()
        return self._engine(dynamic_key, *self._settings)

    def plain(self, key: Data, nonce: Data) -> Any:
        """Do the key set-up for the GPU kernel that follows the paper's listing."""
        return self.engines["plain"](self.dynamic_key(key, nonce), *self._settings)

    def _under_dynamic_key(self) -> Self:
        """Return the same scheme with DK as its key, and no nonce."""
        return self._changed(
            key_size=self.dynamic_key_size,
            nonce_size=0,
            dynamic_key=lambda key, _: bytes(key),
            _dynamic_keys=lambda keys, _: keys,
        )

    def _dynamic_keys(self, keys: Rows, nonces: Rows) -> ByteArray:
        """Derive a row of DK for each key and nonce. Checking the shortest and the longest refuses all wrong sizes."""
        derived, columns = np.empty((len(keys), self.dynamic_key_size), np.uint8), (packed(keys), packed(nonces))
        if len(keys):
            sizes = [bounds[1:] - bounds[:-1] for _, bounds in columns]
            for index in {int(extreme) for each in sizes for extreme in (each.argmin(), each.argmax())}:
                self._checked(keys[index], nonces[index])
            _native.dynamic_keys(*columns[0], *columns[1], derived, threads(_DERIVATION_WORK * len(keys)))
        return derived


class DynamicMac(DynamicKeyed, BuiltinMac):
    def _tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        batch(keys, nonces, messages)
        return self._engine.batch(self._dynamic_keys(keys, nonces), messages, *self._settings)


class DynamicCipher(DynamicKeyed, BuiltinCipher):
    def _keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        batch(keys, nonces)
        return self._engine.batch(self._dynamic_keys(keys, nonces), length, *self._settings)

    def _enqueue_keystreams(self, keys: ByteArray, nonces: ByteArray, length: int, target: DeviceArray) -> None:
        if length:
            self._engine.enqueue_many(self._dynamic_keys(keys, nonces), length, target, *self._settings)


class _Equations(DynamicKeyed):
    """The parameters of equations 1 and 2 in DKEMA's paper."""

    def __init__(self, words: int = 4, seeds: int = 256) -> None:
        self.words = self._parameter("words", words, (2, 4, 8, 16))
        self.seeds = self._parameter("seeds", seeds, range(1, 2**20 + 1))
        self._settings = words, seeds


class DkemaMac(_Equations, DynamicMac):
    @property
    def tag_size(self) -> int:  # type: ignore[override]
        return 8 * self.words


class DkemaCipher(_Equations, DynamicCipher):
    pass


class EssenceCipher(DynamicCipher):
    parts = ("lane:N",)

    def __init__(self, lanes: int = 1024, pboxes: int = 16) -> None:
        self.lanes = self._parameter("lanes", lanes, range(32, 2**24 + 1, 32), "a multiple of 32, up to 2^24")
        self.pboxes = self._parameter("pboxes", pboxes, (16, 32))
        self._settings = lanes, pboxes

    def part(self, name: str, key: Data, nonce: Data) -> tuple[Callable[[int, int], NDArray[np.uint64]], int]:
        """Return a function from a first step and a count to one lane's words, and the lane's length in bytes."""
        number = name.removeprefix("lane:")
        if not (number.isascii() and number.isdigit() and (lane := int(number)) < self.lanes):
            raise BadInput(f"name a lane from lane:0 to lane:{self.lanes - 1}, not {name!r}")
        cipher = self._on_cpu().prepare(key, nonce)
        return lambda first, count: cipher.lane(lane, count, first), KEYSTREAM_END // self.lanes
