"""AEADs, block ciphers, hashes and image ciphers: of each a sound one, and others with one flaw."""

import hashlib
import zlib

import numpy as np

import cipherassay
from cipherassay.support.buffers import xor


def prf(size, *parts):
    return hashlib.shake_128(b"".join(len(part).to_bytes(4) + part for part in parts)).digest(size)


class SoundAead(cipherassay.Aead):
    key_size, nonce_size = 16, 4

    def __init__(self, tag_size=8):
        self.tag_size = tag_size

    def crypt(self, key, nonce, data):
        return xor(data, prf(len(data), key, nonce))

    def mac(self, key, nonce, ciphertext, associated):
        return prf(self.tag_size, key, nonce, ciphertext, associated)

    def matches(self, expected, tag):
        return expected == tag

    def encrypt(self, key, nonce, data, associated=b""):
        ciphertext = self.crypt(key, nonce, data)
        return ciphertext + self.mac(key, nonce, ciphertext, associated)

    def decrypt(self, key, nonce, data, associated=b""):
        ciphertext, tag = data[: -self.tag_size], data[-self.tag_size :]
        if not self.matches(self.mac(key, nonce, ciphertext, associated), tag):
            raise cipherassay.InvalidTag("no")
        return self.crypt(key, nonce, ciphertext)


class InTheClear(SoundAead):
    def crypt(self, key, nonce, data):
        return data

    def mac(self, key, nonce, ciphertext, associated):
        return super().mac(key, nonce, b"", associated)


class ClearTail(SoundAead):
    def crypt(self, key, nonce, data):
        return xor(data, prf(len(data) // 8 * 8, key, nonce))


class NoNonce(SoundAead):
    nonce_size = 0


class StopsAtZero(SoundAead):
    """It compares tags as C compares strings."""

    def matches(self, expected, tag):
        return expected.partition(b"\0")[0] == tag.partition(b"\0")[0]


class Unseparated(SoundAead):
    def mac(self, key, nonce, ciphertext, associated):
        return super().mac(key, nonce, associated + ciphertext, b"")


class UnseparatedPlaintext(SoundAead):
    def mac(self, key, nonce, ciphertext, associated):
        return super().mac(key, nonce, associated + self.crypt(key, nonce, ciphertext), b"")


class SummedWords(SoundAead):
    def mac(self, key, nonce, ciphertext, associated):
        total = sum(int.from_bytes(ciphertext[at : at + 4], "little") for at in range(0, len(ciphertext), 4))
        return super().mac(key, nonce, b"%d %d" % (total, len(ciphertext)), associated)


class EitherSign(SoundAead):
    """The associated data and its complement have one tag."""

    def mac(self, key, nonce, ciphertext, associated):
        return super().mac(key, nonce, ciphertext, min(associated, xor(associated, b"\xff" * len(associated))))


class RefusesAll(SoundAead):
    def matches(self, expected, tag):
        return False


class Feistel(cipherassay.BlockCipher):
    key_size = 16

    def __init__(self, rounds=8, block_size=8):
        self.rounds, self.block_size = rounds, block_size

    def encrypt(self, key, nonce, data):
        half, output = self.block_size // 2, b""
        for at in range(0, len(data), 2 * half):
            left, right = data[at : at + half], data[at + half : at + 2 * half]
            for number in range(self.rounds):
                left, right = right, xor(left, hashlib.shake_128(key + bytes([number]) + right).digest(half))
            output += left + right
        return output


class ShuffledBytes(cipherassay.BlockCipher):
    """A random permutation, so small that it is far from a random function."""

    key_size, block_size = 16, 1

    def encrypt(self, key, nonce, data):
        return data.translate(np.frombuffer(prf(2048, key), "u8").argsort().astype("u1").tobytes())


class Crc(cipherassay.Hash):
    digest_size = 4

    def digest(self, data):
        return zlib.crc32(data).to_bytes(4)


def noise(shape, *parts):
    return np.frombuffer(prf(int(np.prod(shape)), *parts), np.uint8).reshape(shape)


def scrambled(key, image):
    return image.ravel()[noise((image.size, 8), key).view("u8").ravel().argsort()].reshape(image.shape)


class SoundImages(cipherassay.ImageCipher):
    """Four Feistel rounds on the halves of the whole image."""

    key_size = 8

    def encrypt(self, key, nonce, image):
        left, right = image.reshape(2, -1)
        for number in range(4):
            left, right = right, left ^ noise(left.shape, key, bytes([number]), right.tobytes())
        return np.concatenate([left, right]).reshape(image.shape)


class Scrambles(SoundImages):
    def encrypt(self, key, nonce, image):
        return scrambled(key, image)


class ScramblesAndAdds(SoundImages):
    def encrypt(self, key, nonce, image):
        return scrambled(key, image) + noise(image.shape, key, nonce)


class AddsUnderNonce(ScramblesAndAdds):
    nonce_size = 8


class Chains(SoundImages):
    """Permutation and diffusion, twice."""

    def encrypt(self, key, nonce, image):
        for _ in range(2):
            image = np.cumsum(scrambled(key, image) + noise(image.shape, key), dtype=np.uint8).reshape(image.shape)
        return image


class KeyedBySum(SoundImages):
    def encrypt(self, key, nonce, image):
        return image ^ noise(image.shape, key, b"%d" % image.sum())


class RowByRow(SoundImages):
    def encrypt(self, key, nonce, image):
        whole = super().encrypt
        return np.array([whole(key + bytes([number]), nonce, row) for number, row in enumerate(image)])


class ChannelByChannel(SoundImages):
    def encrypt(self, key, nonce, image):
        whole, planes = super().encrypt, np.moveaxis(np.atleast_3d(image), 2, 0)
        return np.dstack([whole(key + bytes([n]), nonce, plane) for n, plane in enumerate(planes)]).reshape(image.shape)


class FloatKey(SoundImages):
    def encrypt(self, key, nonce, image):
        return super().encrypt(float(int.from_bytes(key)).hex().encode(), nonce, image)
