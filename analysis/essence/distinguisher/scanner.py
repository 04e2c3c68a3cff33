"""ESSENCE's keystream on the GPU, as kernels/cuda/near_pairs.cu makes and searches it. Positions count words."""

import struct

import numpy as np
from numpy.typing import NDArray

import cipherassay
from analysis.essence.distinguisher.attack import Table
from analysis.shared import narrow
from cipherassay.backends.cpu import essence
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.kernel import Kernel
from cipherassay.errors import Unavailable

PLACES = (5, 6, 7)
"""The bytes whose pairs the kernel counts."""

LANES = 1024  # the default of `essence`
SEGMENTS = 256  # of a stretch. Each has a thread for each lane, which jumps ahead to it
GRAIN = 8 * LANES * SEGMENTS  # a stretch's length is a multiple of this
_BUCKET_BYTES, _ENTRY_BYTES = 32, 4
_STRETCH = "32s"

_STORE = Kernel("near_pairs", "store_words", f"{_STRETCH}PI")
_COUNT = Kernel("near_pairs", "count_pairs", f"{_STRETCH}PIP")
_LIST = Kernel("near_pairs", "list_words", f"{_STRETCH}QPQP")


def words_to_fill(size: int) -> int:
    """Return how many words of keystream fill a store of `size` bytes.

    One word in 256 is stored, and a quarter more than fit leave few slots empty.
    """
    return size // _ENTRY_BYTES * 256 * 5 // 4


class Scanner:
    def __init__(self, dynamic_key: bytes) -> None:
        tables = essence.tables([dynamic_key], LANES)
        self._seeds = tables.states[0]
        self._boxes = memory.upload(tables.sbox[0]), memory.upload(tables.pboxes[0, :16])
        self._cipher = cipherassay.scheme("essence", lanes=LANES).prepare_dynamic(dynamic_key)

    def keystream(self, stretch: range) -> NDArray[np.uint64]:
        """Return all the words of a stretch, from the library's own `essence` on the CPU."""
        return np.frombuffer(self._cipher.keystream(8 * len(stretch), offset=8 * stretch.start), "<u8")

    def listed(self, stretch: range, zeros: int) -> NDArray[np.uint64]:
        """List a stretch's words that start with `zeros` bytes of 0 (at least one), in rising order."""
        room = (len(stretch) >> 8 * zeros) * 9 // 8 + 4096
        words, found = memory.empty(8 * room), memory.zeros(8)
        self._scan(_LIST, stretch, int(narrow.mask(8 * zeros)), words, room, found)
        if (count := int.from_bytes(bytes(found), "little")) > room:
            raise Unavailable(f"{count:,} of {len(stretch):,} words start with {zeros} zeros, which is far too many")
        return np.sort(memory.download(words[: 8 * count]).view("<u8"))

    def check(self, start: int) -> None:
        """Refuse to go on unless the kernel makes the library's keystream from this position."""
        stretch = range(start, start + GRAIN)
        words = self.keystream(stretch)
        if not np.array_equal(self.listed(stretch, 1), np.sort(words[words % 256 == 0])):
            raise Unavailable(f"near_pairs.cu does not make the keystream of `essence` from word {start:,}")

    def store(self, stretch: range, store: memory.DeviceArray) -> None:
        """Add a stretch's words to a store, whose size is a power of two from 1 GiB to 64 GiB."""
        self._scan(_STORE, stretch, store, _bucket_bits(store))

    def count(self, stretch: range, store: memory.DeviceArray) -> Table:
        """Count, for each of `PLACES`, the pairs that a stretch's words make with the stored ones."""
        counts = memory.zeros(4 * len(PLACES) * 256 * 256)
        self._scan(_COUNT, stretch, store, _bucket_bits(store), counts)
        ordered = memory.download(counts).view("<u4").reshape(-1, 256, 256).astype(np.int64)
        return ordered + ordered.transpose(0, 2, 1)

    def _scan(self, kernel: Kernel, stretch: range, *arguments: memory.DeviceArray | int) -> None:
        assert stretch.start % LANES == len(stretch) % GRAIN == 0
        steps = len(stretch) // (LANES * SEGMENTS)
        starts = [essence.jump(self._seeds, stretch.start // LANES + segment * steps).T for segment in range(SEGMENTS)]
        states = memory.upload(np.ascontiguousarray(starts))
        packed = struct.pack("4Q", *(each.address for each in (*self._boxes, states)), steps)
        kernel.launch(LANES * SEGMENTS // kernel.threads, packed, *arguments)
        device.current().synchronize()


def _bucket_bits(store: memory.DeviceArray) -> int:
    return (store.size // _BUCKET_BYTES).bit_length() - 1
