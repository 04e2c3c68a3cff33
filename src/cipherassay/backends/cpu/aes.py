"""AES in ECB, CTR and GCM modes, from OpenSSL."""

import contextlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cryptography import exceptions
from cryptography.hazmat.primitives.ciphers import (
    AEADCipherContext,
    AEADDecryptionContext,
    Cipher,
    CipherContext,
    modes,
)
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.ciphers.algorithms import AES

from cipherassay.backends.cpu import aes_nonces
from cipherassay.backends.cpu.openssl import Absorber, CounterMode, slices, transform
from cipherassay.errors import BadInput, InvalidTag
from cipherassay.keyed import Incremental, KeyedAead, KeyedBlockCipher, KeyedMac
from cipherassay.support import buffers, files
from cipherassay.support.buffers import Data

BLOCK = TAG = 16
GCM_LIMIT = BLOCK * (2**32 - 2)  # SP 800-38D, 5.2.1.1
_SHORT = 1 << 17  # copying so many bytes costs about as much as setting a key up

_Context = TypeVar("_Context", bound=AEADCipherContext)


def check_blocks(length: int) -> None:
    if length % BLOCK:
        raise BadInput(f"aes-ecb takes whole blocks of {BLOCK} bytes, but {length % BLOCK} bytes are left over")


def check_gcm_length(length: int) -> None:
    if length > GCM_LIMIT:
        raise BadInput(f"aes-gcm takes at most {GCM_LIMIT} bytes under one nonce")


def ciphertext_length(total: int) -> int:
    if total < TAG:
        raise InvalidTag(f"the input has {total} bytes, too few to hold a tag")
    check_gcm_length(total - TAG)
    return total - TAG


@contextlib.contextmanager
def spooled(pieces: Iterable[Data]) -> Iterator[tuple[Callable[[], Iterator[bytes]], bytes]]:
    """Copy GCM's output to a private file. Yield a function that reads the ciphertext from its start, and the tag."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(buffers.view(piece).data for piece in pieces)
        length = ciphertext_length(copy.tell())
        copy.seek(length)
        tag = copy.read()
        copy.truncate(length)

        def ciphertext() -> Iterator[bytes]:
            copy.seek(0)
            return files.pieces(copy)

        yield ciphertext, tag


class CpuEcb(KeyedBlockCipher):
    def __init__(self, key: bytes) -> None:
        self._cipher = Cipher(AES(key), modes.ECB())

    def encrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._run(self._cipher.encryptor(), data, out)

    def decrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._run(self._cipher.decryptor(), data, out)

    @staticmethod
    def _run(context: CipherContext, data: Data, out: Data | None) -> Data:
        source = buffers.view(data)
        check_blocks(source.size)
        target = buffers.output(out, source.size).data
        source = buffers.safe_beside(source, target)
        if source.size:  # update_into wants a block of slack, so the last block goes apart
            transform(context, source[:-BLOCK], target)
            target[-BLOCK:] = context.update(source[-BLOCK:].data)
        return target if out is None else out


class CpuCtr(CounterMode):
    block_size = BLOCK

    def __init__(self, key: bytes, nonce: bytes) -> None:
        super().__init__()
        self._aes, self._first = AES(key), int.from_bytes(nonce.ljust(BLOCK, b"\0"))

    def _counter_block(self, block: int) -> bytes:
        return ((self._first + block) % 2**128).to_bytes(BLOCK)

    def _new_context(self, counter_block: bytes) -> CipherContext:
        return Cipher(self._aes, modes.CTR(counter_block)).encryptor()


class _Gcm:
    """GCM under one key and nonce. `_whole` keeps the key's tables, but takes only a whole message and copies it."""

    def __init__(self, key: bytes, nonce: bytes) -> None:
        self._key, self._nonce, self._whole = key, aes_nonces.accepted(key, nonce), AESGCM(key)

    @property
    def _cipher(self) -> Cipher[modes.GCM]:
        return Cipher(AES(self._key), modes.GCM(self._nonce))


class CpuGmac(_Gcm, KeyedMac):
    tag_size = TAG

    def tag(self, message: Data) -> bytes:
        data = message if type(message) is bytes else buffers.view(message).data
        return self._whole.encrypt(self._nonce, b"", data) if len(data) < 1 << 31 else super().tag(message)

    def start(self) -> Incremental:
        context = self._cipher.encryptor()
        return Absorber(context.authenticate_additional_data, lambda: context.finalize() + context.tag)


class CpuGcm(_Gcm, KeyedAead):
    def encrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        source = buffers.view(data)
        check_gcm_length(source.size)
        target = buffers.output(out, source.size + TAG).data
        if source.size + (bound := buffers.view(associated)).size <= _SHORT:
            target[:] = self._whole.encrypt(self._nonce, source.data, bound.data)
        else:
            context = _with_associated(bound, self._cipher.encryptor())
            transform(context, buffers.safe_beside(source, target), target)
            target[-TAG:] = context.finalize() + context.tag
        return target if out is None else out

    def decrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        source = buffers.view(data)
        length = ciphertext_length(source.size)
        target = buffers.output(out, length)
        private = target if out is None else buffers.output(None, length)
        context = _with_associated(associated, self._cipher.decryptor())
        context.update_into(source[:length].data, private.data)
        _verify(context, source[length:].tobytes())
        if out is None:
            return target.data
        target[:] = private
        return out

    def encrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        context, length = _with_associated(associated, self._cipher.encryptor()), 0
        for piece in map(buffers.view, pieces):
            check_gcm_length(length := length + piece.size)
            yield context.update(piece.data)
        yield context.finalize() + context.tag

    def decrypt_pieces(self, pieces: Iterable[Data], associated: Data = b"") -> Iterator[Data]:
        """Decrypt in two passes over a private copy of the ciphertext: one to verify, and one to release."""
        with spooled(pieces) as (ciphertext, tag):
            for release in (False, True):
                context = _with_associated(associated, self._cipher.decryptor())
                for piece in ciphertext():
                    plaintext = context.update(piece)
                    if release:
                        yield plaintext
                _verify(context, tag)


def _with_associated(associated: Data, context: _Context) -> _Context:
    for piece in slices(associated):
        context.authenticate_additional_data(piece)
    return context


def _verify(context: AEADDecryptionContext, tag: bytes) -> None:
    try:
        context.finalize_with_tag(tag)
    except exceptions.InvalidTag:
        raise InvalidTag("the tag does not match") from None
