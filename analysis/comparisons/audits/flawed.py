"""Schemes with one planted flaw each, built from sound parts. None of them may protect data.

The first line of a class's docstring is its entry in the table. `cipherassay audit` takes each as FILE.py:CLASS.
"""

import hashlib
import zlib

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import cipherassay
from cipherassay.support.buffers import ByteArray, xor


def _prf(key: bytes, data: bytes, size: int = 16) -> bytes:
    return hashlib.blake2b(data, key=key, digest_size=size).digest()


def _counter_mode(key: bytes, first_block: bytes, length: int) -> ByteArray:
    stream = Cipher(algorithms.AES(key), modes.CTR(first_block)).encryptor().update(bytes(length))
    return np.frombuffer(bytearray(stream), np.uint8)


class _FlawedMac(cipherassay.Mac):
    key_size, nonce_size, tag_size = 16, 0, 16


class ZeroPadding(_FlawedMac):
    """Pads with zeros, and forgets the length."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return _prf(key, message + bytes(-len(message) % 16))


class WrappingIndex(_FlawedMac):
    """Sums its blocks, whose index wraps after 16 KiB."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        total = 0
        for index, start in enumerate(range(0, len(message), 256)):
            total += int.from_bytes(_prf(key, bytes([index % 64]) + message[start : start + 256]))
        return _prf(key, b"\xff" + len(message).to_bytes(8) + total.to_bytes(24))


class LostTail(_FlawedMac):
    """Reads only the first 64 KiB."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return _prf(key, len(message).to_bytes(8) + message[: 1 << 16])


class PlainCbc(_FlawedMac):
    """CBC-MAC without a final step."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        padded = message + b"\x80" + bytes(~len(message) % 16)
        return Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(padded)[-16:]


class FoldedKey(_FlawedMac):
    """XORs the halves of its key."""

    key_size = 32

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return _prf(xor(key[:16], key[16:]), message)


class ParityBit(_FlawedMac):
    """Every tag has even parity."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        tag = int.from_bytes(_prf(key, message))
        return (tag ^ tag.bit_count() % 2).to_bytes(16)


class NarrowState(_FlawedMac):
    """Hashes the message to 24 bits first."""

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return _prf(key, _prf(key, message, 3))


class MaskedChecksum(_FlawedMac):
    """A CRC under a one-time pad."""

    nonce_size, tag_size = 12, 4

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return xor(_prf(key, nonce, 4), zlib.crc32(message).to_bytes(4))


class _FlawedCipher(cipherassay.StreamCipher):
    """AES in counter mode, which `_spoil` then changes in whole 64-byte rows."""

    key_size, nonce_size = 16, 8

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> bytes:
        stream = self._start(key, nonce, -(-(offset + length) // 64) * 64)
        self._spoil(stream.reshape(-1, 64))
        return stream[offset : offset + length].tobytes()

    def _start(self, key: bytes, nonce: bytes, length: int) -> ByteArray:
        return _counter_mode(key, nonce.ljust(16, b"\0"), length)

    def _spoil(self, rows: ByteArray) -> None:
        pass


class ShortCounter(_FlawedCipher):
    """Its counter wraps after 256 KiB."""

    def _start(self, key: bytes, nonce: bytes, length: int) -> ByteArray:
        period = super()._start(key, nonce, min(length, 1 << 18))
        return period if length == period.size else np.resize(period, length)


class NonceAsCounter(_FlawedCipher):
    """Counts up from its nonce."""

    nonce_size = 16


class LostNonceBit(_FlawedCipher):
    """Drops one bit of its nonce."""

    def _start(self, key: bytes, nonce: bytes, length: int) -> ByteArray:
        return super()._start(key, nonce[:-1] + bytes([nonce[-1] & 0x7F]), length)


class BiasedBit(_FlawedCipher):
    """One bit in 512 is set 53% of the time."""

    def _spoil(self, rows: ByteArray) -> None:
        rows[:, 63] |= rows[:, 62] < 16


class DependentByte(_FlawedCipher):
    """One byte in 64 is the XOR of two others."""

    def _spoil(self, rows: ByteArray) -> None:
        rows[:, 29] = rows[:, 3] ^ rows[:, 17]


class SevenBits(_FlawedCipher):
    """Each byte's top bit is clear: a control, and not subtle."""

    def _spoil(self, rows: ByteArray) -> None:
        rows &= 0x7F


PLANTED = [*_FlawedMac.__subclasses__(), *_FlawedCipher.__subclasses__()]


def spec(name: str) -> str:
    return f"{__file__}:{name}"
