"""DKEMA on the GPU. The work is done by kernels/cuda/dkema*.cu, and the key set-up by the CPU backend."""

import functools
from collections.abc import Callable

import numpy as np

from cipherassay import _native
from cipherassay.backends.cpu import dkema as cpu
from cipherassay.backends.cuda import batch, memory
from cipherassay.backends.cuda.batch import BATCH, TABLE_BYTES, KeyLayout, Keys, Messages
from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher, CudaMac
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.support.buffers import ByteArray, Data, Rows

_MOST_OWN_WORDS = 4

_PLAIN_GATHER = Kernel("dkema_plain", "dkema_plain_gather", "PPPII", threads=1)


@functools.cache
def _kernel(name: str) -> Kernel:
    signature = BATCH + ("PPQQQ" if "stream" in name else "PQPQPPI")
    return Kernel("dkema", name, signature, threads=1024, shared=TABLE_BYTES)


@functools.cache
def _layout(seeds: int | None) -> KeyLayout:
    """The layout of the kernels' `DkemaKey`. With `seeds` None, it is the listing's."""
    count = seeds or cpu.LISTING_SEEDS
    size = batch.aligned(512 + 8 * (count + _MOST_OWN_WORDS - 1))
    return KeyLayout(size, count, lambda keys, *out: _native.dkema_device_keys(keys, count, seeds is None, *out))


def _shape(kernel: Kernel, items: int, wanted: int) -> tuple[int, int]:
    """Choose the blocks for each item and the threads for each block, where an item could occupy `wanted` threads."""
    threads = batch.block_size(items, wanted)
    return max(1, min(ceil_div(wanted, threads), kernel.resident_blocks // items)), threads


class _KeyedDkema(CudaMac):
    """DKEMA's MAC, by the equations or the listing. It has one key, or in `_tag_batch` one for each message."""

    def __init__(self, dynamic_keys: Rows, words: int, seeds: int | None) -> None:
        self._keys, self._words = _layout(seeds).upload(dynamic_keys), words
        self._name = "dkema_listing" if seeds is None else f"dkema_tag_{words}"
        self.tag_size = self.granule = 8 * words
        self.state_size = 8 * (words + 1)

    def _launch(
        self,
        states: DeviceArray,
        data: DeviceArray,
        spans: DeviceArray | None,
        longest: int,
        position: int,
        last: bool,
        mailbox: int = 0,
    ) -> None:
        kernel, items = _kernel(self._name), states.size // self.state_size
        own = min(self._words, _MOST_OWN_WORDS)
        blocks, threads = _shape(kernel, items, ceil_div(longest, 8 * own))
        if blocks * threads * own % self._keys.seed_count:
            kernel = _kernel(f"{self._name}_drifting")
        keys = self._keys.batch(blocks)
        kernel.launch(items * blocks, keys, data, data.size, spans, position, states, mailbox, last, threads=threads)

    def _absorb(self, state: DeviceArray, piece: DeviceArray, position: int, last: bool) -> None:
        self._launch(state, piece, None, piece.size, position, last)

    def _deliver(self, state: DeviceArray, message: DeviceArray, mailbox: int) -> None:
        self._launch(state, message, None, message.size, 0, True, mailbox)

    def _tag_many(self, messages: Rows) -> ByteArray:
        return _tag_batch(lambda _: self, messages, self.tag_size, 0)

    def partial_sum(self, blocks: Data, first_block: int) -> bytes:
        """Return what these blocks add to Sum when they stand at `first_block` in a message."""
        state = memory.zeros(self.state_size)
        self._feed(state, memory.view(blocks), first_block * self.granule, last=False)
        return bytes(state[: self.tag_size])


def _tag_batch(keyed: Callable[[slice], _KeyedDkema], rows: Rows, tag_size: int, key_size: int) -> ByteArray:
    """Tag each message under its own key. `keyed` gives the MAC for a slice of the batch."""
    messages = Messages(rows)
    tags = np.empty((len(rows), tag_size), np.uint8)
    for part in batch.launches(batch.aligned(messages.sizes) + key_size + 2 * tag_size):
        these = slice(part.start, part.stop)
        mac = keyed(these)
        if len(part) == 1:
            tags[these] = memoryview(mac.tag(messages[part.start]))
            continue
        states = memory.zeros(len(part) * mac.state_size)
        mac._launch(states, *messages.place(part), int(messages.sizes[these].max()), 0, True)
        tags[these] = memory.download(states).reshape(len(part), -1)[:, :tag_size]
    return tags


class CudaDkema(_KeyedDkema):
    def __init__(self, dynamic_key: bytes, words: int, seeds: int, listing: bool = False) -> None:
        super().__init__([dynamic_key], words, None if listing else seeds)
        self._cpu_twin = functools.partial(cpu.CpuDkema, dynamic_key, words, seeds, listing)

    @classmethod
    def batch(cls, dynamic_keys: Rows, messages: Rows, words: int, seeds: int, listing: bool = False) -> ByteArray:
        """Tag each message under its own key."""
        count = None if listing else seeds
        key_size = _layout(count).size
        return _tag_batch(lambda part: _KeyedDkema(dynamic_keys[part], words, count), messages, 8 * words, key_size)


class PlainListing(CudaMac):
    """DKEMA's listing, by a kernel that is arranged like the paper's. It is the baseline of the benchmark."""

    tag_size = granule = state_size = 8 * cpu.LISTING_WORDS
    _sum = Kernel("dkema_plain", "dkema_plain_sum", "PPQQP", threads=1024)

    def __init__(self, dynamic_key: bytes, *settings: object) -> None:
        """The `settings` are ignored, since the listing fixes them."""
        self._key = _layout(None).upload([dynamic_key]).memory
        self._cpu_twin = functools.partial(cpu.CpuDkema, dynamic_key, cpu.LISTING_WORDS, cpu.LISTING_SEEDS, True)

    def _absorb(self, state: DeviceArray, piece: DeviceArray, position: int, last: bool) -> None:
        blocks = self._sum.blocks_for(ceil_div(piece.size, 8))
        partial = memory.empty(blocks * self.tag_size)
        self._sum.launch(blocks, self._key, piece, piece.size, position, partial)
        _PLAIN_GATHER.launch(1, self._key, partial, state, blocks, last)


class RacyListing(PlainListing):
    """The paper's kernel as printed, with no barrier after the S-box is loaded. Its tags may be wrong."""

    _sum = Kernel("dkema_plain", "dkema_racy_sum", "PPQQP", threads=1024)


class CudaDkemaStream(CudaCipher):
    def __init__(self, dynamic_key: bytes, words: int, seeds: int) -> None:
        self._keys, self._words = _layout(seeds).upload([dynamic_key]), words
        self.granule = 8 * words

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        _launch_stream(self._keys, self._words, source, target, 0, target.size, offset)

    @classmethod
    def enqueue_many(cls, dynamic_keys: Rows, length: int, target: DeviceArray, words: int, seeds: int) -> None:
        """Enqueue the kernels that write the first `length` bytes of each key's keystream."""
        pitch = batch.stream_pitch(len(dynamic_keys), length, target)
        _layout(seeds).in_turns(
            dynamic_keys,
            lambda keys, first: _launch_stream(keys, words, None, target[first * pitch :], pitch, length, 0),
        )


def _launch_stream(
    keys: Keys, words: int, source: DeviceArray | None, target: DeviceArray, pitch: int, size: int, offset: int
) -> None:
    kernel = _kernel(f"dkema_stream_{words}")
    blocks, threads = _shape(kernel, keys.number, ceil_div(size, 16))
    kernel.launch(keys.number * blocks, keys.batch(blocks), source, target, pitch, size, offset, threads=threads)
