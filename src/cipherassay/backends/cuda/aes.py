"""AES in ECB, CTR and GCM modes on the GPU. The host expands the key."""

import functools
import struct
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from cipherassay.backends.cpu import aes as host
from cipherassay.backends.cpu import aes_nonces
from cipherassay.backends.cpu.aes import BLOCK, TAG
from cipherassay.backends.cuda import aes_keys, batch, device, memory, pipeline
from cipherassay.backends.cuda.kernel import Kernel, ceil_div
from cipherassay.backends.cuda.keyed import CudaCipher
from cipherassay.backends.cuda.memory import DeviceArray, Memory
from cipherassay.backends.cuda.polynomial import THREADS, PolynomialMac
from cipherassay.interface import check_tag
from cipherassay.keyed import KeyedAead, KeyedBlockCipher
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data

_TABLES = 64 << 10  # of AES, and as it happens of GHASH too


@functools.cache
def _kernel(key_size: int, operation: str) -> Kernel:
    signature = {"ctr": f"PPQQQ{aes_keys.SIZE}s", "ctr_many": "PPQQ"}.get(operation, f"PPQ{aes_keys.SIZE}s")
    return Kernel("aes", f"aes{8 * key_size}_{operation}", signature, threads=1024, shared=_TABLES)


def _launch(kernel: Kernel, source: DeviceArray | None, target: DeviceArray, *keying: int | bytes) -> None:
    kernel.launch(kernel.blocks_for(ceil_div(target.size, BLOCK)), source, target, target.size, *keying)


class CudaEcb(KeyedBlockCipher):
    def __init__(self, key: bytes) -> None:
        self._key, self._forward = key, aes_keys.forward(key)

    @functools.cached_property
    def _inverse(self) -> bytes:
        return aes_keys.inverse(self._key)

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, decrypting: bool = False) -> None:
        """Enqueue the kernel that encrypts or decrypts between aligned arrays, without waiting."""
        operation, keys = ("decrypt", self._inverse) if decrypting else ("encrypt", self._forward)
        _launch(_kernel(len(self._key), operation), source, target, keys)

    def encrypt(self, data: Data, *, out: Data | None = None) -> Any:
        return self._run(data, out, decrypting=False)

    def decrypt(self, data: Data, *, out: Data | None = None) -> Any:
        return self._run(data, out, decrypting=True)

    def _run(self, data: Data, out: Data | None, decrypting: bool) -> Any:
        source = memory.view(data)
        host.check_blocks(source.size)
        target = memory.output(out, source.size, beside=source)
        source = memory.safe_beside(source, target)
        pipeline.stream(source, target, lambda given, filled, _: self.enqueue(given, filled, decrypting), BLOCK)
        return memory.result(target, out)


class CudaCtr(CudaCipher):
    granule = BLOCK

    def __init__(self, key: bytes, nonce: bytes, counter_bits: int = 128) -> None:
        """Start at the counter block that is the nonce, extended with zeros. Only its last `counter_bits` count up."""
        self._kernel, self._keys = _kernel(len(key), "ctr"), aes_keys.forward(key)
        self._first, self._period = int.from_bytes(nonce.ljust(BLOCK, b"\0")), 1 << counter_bits

    def enqueue(self, source: DeviceArray | None, target: DeviceArray, offset: int = 0) -> None:
        counter = self._first - self._first % self._period + (self._first + offset // BLOCK) % self._period
        span = min(self._period, 1 << 64)  # the kernel counts in 64 bits, so a carry or a wrap needs a second launch
        if (room := BLOCK * (span - counter % span)) < target.size:
            self.enqueue(None if source is None else source[room:], target[room:], offset + room)
            source, target = None if source is None else source[:room], target[:room]
        high, low = divmod(counter, 1 << 64)
        _launch(self._kernel, source, target, int.from_bytes(high.to_bytes(8), "little"), low, self._keys)

    @classmethod
    def enqueue_many(cls, keys: ByteArray, nonces: ByteArray, length: int, target: DeviceArray) -> None:
        """Enqueue the kernels that write the first `length` bytes of each key's keystream."""
        kernel = _kernel(keys.shape[1], "ctr_many")
        rows = np.hstack([aes_keys.forward_many(keys), nonces, np.zeros_like(nonces)])  # each is a `CtrKey`
        blocks = min(kernel.blocks_for(ceil_div(length, BLOCK)), ceil_div(kernel.resident_blocks, len(keys)))
        batch.keystream_rows(kernel, rows, length, target, blocks)


class CudaGmac(PolynomialMac):
    state_size = BLOCK

    _set_up = Kernel("aes_ghash", "ghash_set_up", "16sP", THREADS)
    _horner = Kernel("aes_ghash", "ghash_absorb", "PPPQ", THREADS, shared=_TABLES)
    _tag = Kernel("aes_ghash", "ghash_tag", "16s16sPPP", threads=1)

    def __init__(self, key: bytes, nonce: bytes) -> None:
        blocks = bytes(host.CpuEcb(key).encrypt(bytes(BLOCK) + aes_nonces.first_block(key, nonce)))
        h, self._mask = blocks[:BLOCK], blocks[BLOCK:]
        super().__init__(h)
        self._cpu_twin = functools.partial(host.CpuGmac, key, nonce)

    def _absorb(self, state: DeviceArray, piece: DeviceArray, position: int, last: bool) -> None:
        super()._absorb(state, piece, position, last)
        if last:
            self._enqueue_tag(state, position + piece.size, 0, state)

    def _enqueue_tag(self, state: DeviceArray, associated: int, ciphertext: int, tag: DeviceArray) -> None:
        lengths = struct.pack(">2Q", 8 * associated, 8 * ciphertext)
        self._tag.launch(1, lengths, self._mask, self._workspace, state, tag)


class _Authenticator:
    """GCM's tag of one message. Only the ciphertext's last piece may end within a block."""

    def __init__(self, gmac: CudaGmac, associated: Data = b"") -> None:
        given = memory.view(associated, "the associated data")
        self._gmac, self._state, self._associated = gmac, memory.zeros(BLOCK), given.size
        self.length = 0
        if given.size:
            gmac._feed(self._state, given, 0, last=False)

    def update(self, piece: Memory) -> None:
        self._gmac._feed(self._state, piece, self.length, last=False)
        self.length += piece.size

    def enqueue(self, piece: DeviceArray) -> None:
        """Enqueue the hashing of an aligned piece of the ciphertext, without waiting."""
        self._gmac._absorb(self._state, piece, self.length, last=False)
        self.length += piece.size

    def enqueue_tag(self, tag: DeviceArray) -> None:
        self._gmac._enqueue_tag(self._state, self._associated, self.length, tag)

    def tag(self) -> bytes:
        self.enqueue_tag(self._state)
        return bytes(self._state)


class CudaGcm(KeyedAead):
    def __init__(self, key: bytes, nonce: bytes) -> None:
        j0 = aes_nonces.first_block(key, nonce)
        self._ctr = CudaCtr(key, j0[:12] + ((int.from_bytes(j0[12:]) + 1) % 2**32).to_bytes(4), counter_bits=32)
        self._gmac = CudaGmac(key, nonce)

    def enqueue(self, source: DeviceArray, target: DeviceArray) -> None:
        """Enqueue a whole encryption between aligned arrays, without waiting, for a benchmark."""
        authenticator = _Authenticator(self._gmac)
        self._ctr.enqueue(source, target[:-TAG])
        authenticator.enqueue(target[:-TAG])
        authenticator.enqueue_tag(target[-TAG:])

    def encrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Any:
        source = memory.view(data)
        host.check_gcm_length(source.size)
        target = memory.output(out, source.size + TAG, beside=source)
        authenticator = _Authenticator(self._gmac, associated)
        self._continue(source, target[:-TAG], authenticator)
        if isinstance(target, DeviceArray):
            authenticator.enqueue_tag(target[-TAG:])
            device.current().synchronize()
        else:
            target[-TAG:] = buffers.view(authenticator.tag())
        return memory.result(target, out)

    def _continue(self, source: Memory, target: Memory, authenticator: _Authenticator) -> None:
        """Encrypt what follows the ciphertext so far. Each piece is hashed while it is on the GPU."""

        def launch(given: DeviceArray, filled: DeviceArray, at: int) -> None:
            self._ctr.enqueue(given, filled, at)
            authenticator.enqueue(filled)

        pipeline.stream(memory.safe_beside(source, target), target, launch, BLOCK, authenticator.length)

    def decrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Any:
        """Decrypt in two passes: one to verify, and one to release. `data` must not change during the call."""
        source = memory.view(data)
        length = host.ciphertext_length(source.size)
        target = memory.output(out, length, beside=source)
        self._verify([source[:length]], memory.download(source[length:]), associated)
        self._ctr._apply(memory.safe_beside(source[:length], target), target, 0)
        return memory.result(target, out)

    def _verify(self, pieces: Iterable[Memory], tag: Data, associated: Data = b"") -> None:
        authenticator = _Authenticator(self._gmac, associated)
        for piece in pieces:
            authenticator.update(piece)
        check_tag(authenticator.tag(), tag)

    def encrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        authenticator = _Authenticator(self._gmac, associated)
        for piece in _in_whole_blocks(pieces):
            host.check_gcm_length(authenticator.length + piece.size)
            target = buffers.output(None, piece.size)
            self._continue(piece, target, authenticator)
            yield target.data
        yield authenticator.tag()

    def decrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        with host.spooled(memory.download(memory.view(piece)) for piece in pieces) as (ciphertext, tag):
            self._verify(map(buffers.view, ciphertext()), tag, associated)
            position = 0
            for piece in ciphertext():
                yield self._ctr.decrypt(piece, position)
                position += len(piece)


def _in_whole_blocks(pieces: Iterable[Data]) -> Iterator[Memory]:
    """Yield the same bytes, cut so that only the last piece ends within a block."""
    waiting = buffers.view(b"")
    for piece in map(memory.view, pieces):
        if waiting.size:
            piece = np.concatenate([waiting, memory.download(piece)])
        whole = piece.size - piece.size % BLOCK
        waiting = memory.download(piece[whole:]).copy()
        yield piece[:whole]
    yield waiting
