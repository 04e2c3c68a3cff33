"""The sponge and ParallelHash on the CPU. The GPU's classes derive from these, since a lone sponge is serial."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from typing_extensions import Buffer

from cipherassay import _native
from cipherassay.backends.cpu import threads
from cipherassay.errors import BadInput
from cipherassay.keyed import Incremental
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

_CSHAKE = 0b1_00  # its suffix, and the padding's first 1
_LEAF_DIGESTS = 16 << 20  # bytes that a tree holds at a time


def table_shape(rows: object) -> tuple[int, int] | None:
    """Return the number and length of an array's messages, or None for a list of them. Refuse any other batch."""
    if interface := getattr(rows, "__cuda_array_interface__", None):
        shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    elif isinstance(rows, np.ndarray | Buffer):
        array = rows if isinstance(rows, np.ndarray) else np.asarray(memoryview(rows))
        shape, dtype = array.shape, array.dtype
    elif isinstance(rows, Sequence | Iterator) and not isinstance(rows, str):
        return None
    else:
        raise BadInput(f"a batch must be a list of messages or a 2-D uint8 array, not {type(rows).__name__}")
    if len(shape) != 2 or dtype != np.uint8:
        found = f"{type(rows).__name__} of {dtype} with shape {shape}"
        raise BadInput(f"a batch must be a list of messages or a 2-D uint8 array, not {found}")
    return shape[0], shape[1]


class Hasher(ABC):
    """A hash function with all its parameters chosen."""

    digest_size: int

    @abstractmethod
    def start(self) -> Incremental: ...

    def digest(self, data: Data) -> bytes:
        message = self.start()
        message.update(data)
        return message.finalize()

    def digest_many(self, rows: Rows, *, out: Data | None = None) -> Any:
        if shape := table_shape(rows):
            count, length = shape
            data, digests = self.view(rows, "the batch"), self._output(out, count)
            if out is not None and self._overlap(data, digests):
                raise BadInput("out must not overlap the batch")
            self.hash_records(data, length, digests)
        else:
            messages = tuple(rows)
            digests = self._output(out, len(messages))
            self._hash_list(messages, digests)
        return digests.reshape(-1, self.digest_size) if out is None else out

    def hash_records(self, data: Any, length: int, digests: Any) -> None:
        """Fill `digests` from messages of `length` bytes each. Both arrays are flat."""
        count = digests.size // self.digest_size
        self._hash_each([data[index * length : (index + 1) * length] for index in range(count)], digests)

    def _hash_list(self, messages: tuple[Any, ...], digests: Any) -> None:
        self._hash_each([self.view(message, "each message") for message in messages], digests)

    def _hash_each(self, messages: Sequence[Any], digests: Any) -> None:
        self._deliver(buffers.stack([self.digest(message) for message in messages], self.digest_size), digests)

    # Where memory may lie. The GPU's classes override these.

    def view(self, data: Any, what: str = "the data") -> Any:
        return buffers.view(data, what)

    def on_host(self, data: Any) -> Iterator[ByteArray]:
        """Yield what `view` returned as pieces in host memory."""
        yield data

    def _output(self, out: Data | None, count: int) -> Any:
        return buffers.output(out, count * self.digest_size)

    def _overlap(self, first: Any, second: Any) -> bool:
        return bool(np.may_share_memory(first, second))

    def _deliver(self, results: ByteArray, digests: Any) -> None:
        digests[:] = results.reshape(-1)


class CpuSponge(Hasher):
    """A Keccak sponge. `rate` is in bytes. `suffix` is the bits after the message, and the padding's first 1."""

    def __init__(self, rate: int, suffix: int, digest_size: int) -> None:
        self.rate, self.suffix, self.digest_size = rate, suffix, digest_size
        self.native = _native.KeccakSponge(rate, suffix, digest_size)

    def start(self) -> "_SpongeState":
        return _SpongeState(self)

    def hash_records(self, data: Any, length: int, digests: Any) -> None:
        rows = digests.reshape(-1, self.digest_size)
        self.native.hash_table(data.reshape(len(rows), length), rows, threads())

    def _hash_list(self, messages: tuple[Any, ...], digests: Any) -> None:
        rows = digests.reshape(-1, self.digest_size)
        if not self.native.hash_tuple(messages, rows, threads()):
            copies = tuple(buffers.view(message, "each message").tobytes() for message in messages)
            self.native.hash_tuple(copies, rows, threads())


class _SpongeState:
    """The state of a sponge while its message arrives in pieces."""

    def __init__(self, sponge: CpuSponge) -> None:
        self._sponge, self._state, self._filled = sponge, np.zeros(25, np.uint64), 0

    def update(self, data: Data, /) -> None:
        for piece in self._sponge.on_host(self._sponge.view(data)):
            self._sponge.native.absorb(self._state, self._filled, piece)
            self._filled = (self._filled + piece.size) % self._sponge.rate

    def finalize(self, ending: bytes = b"") -> bytes:
        """Return the digest of the message followed by `ending`. The message may go on afterwards."""
        sponge, state, digest = self._sponge, self._state.copy(), np.empty(self._sponge.digest_size, np.uint8)
        if ending:
            sponge.native.absorb(state, self._filled, buffers.view(ending))
        sponge.native.squeeze(state, (self._filled + len(ending)) % sponge.rate, digest)
        return digest.tobytes()


class CpuTree(Hasher):
    """ParallelHash, as in reference/keccak.py. The leaves are a batch for `leaf`, and the root runs on the CPU."""

    sponge = CpuSponge
    """The class of its leaves."""

    def __init__(self, leaf: CpuSponge, block_size: int, digest_size: int, customization: bytes) -> None:
        self.leaf, self.block_size, self.digest_size = leaf, block_size, digest_size
        self.root = CpuSponge(leaf.rate, _CSHAKE, digest_size)
        strings = b"".join(_left_encode(8 * len(text)) + text for text in (b"ParallelHash", customization))
        header = _left_encode(leaf.rate) + strings
        self.prefix = header + bytes(-len(header) % leaf.rate) + _left_encode(block_size)

    def start(self) -> Incremental:
        return _TreeState(self)


class _TreeState:
    """The state of a tree while its message arrives. A block is absorbed piece by piece, so none is ever held."""

    def __init__(self, tree: CpuTree) -> None:
        self._tree, self._length = tree, 0
        self._root, self._block = tree.root.start(), tree.leaf.start()
        self._root.update(tree.prefix)

    def update(self, data: Data, /) -> None:
        leaf, size = self._tree.leaf, self._tree.block_size
        rest = leaf.view(data)
        while rest.size:
            lacking = size - self._length % size
            if lacking == size <= rest.size:
                count = min(rest.size // size, _LEAF_DIGESTS // leaf.digest_size)
                taken, digests = rest[: count * size], np.empty(count * leaf.digest_size, np.uint8)
                leaf.hash_records(taken, size, digests)
                self._root.update(digests)
            else:
                taken = rest[:lacking]
                self._block.update(taken)
                if taken.size == lacking:
                    self._root.update(self._block.finalize())
                    self._block = leaf.start()
            self._length += taken.size
            rest = rest[taken.size :]

    def finalize(self) -> bytes:
        whole, ragged = divmod(self._length, self._tree.block_size)
        last = self._block.finalize() if ragged else b""
        counts = _right_encode(whole + bool(ragged)) + _right_encode(8 * self._tree.digest_size)
        return self._root.finalize(last + counts)


def _left_encode(number: int) -> bytes:
    size = max(1, -(-number.bit_length() // 8))
    return bytes([size]) + number.to_bytes(size, "big")


def _right_encode(number: int) -> bytes:
    encoded = _left_encode(number)
    return encoded[1:] + encoded[:1]
