"""Sound schemes of awkward sizes."""

import hashlib

import cipherassay


class Blake2(cipherassay.Mac):
    key_size = 32

    def __init__(self, tag_size=16, nonce_size=0):
        self.tag_size, self.nonce_size = tag_size, nonce_size

    def tag(self, key, nonce, message):
        return hashlib.blake2b(nonce + message, key=key, digest_size=self.tag_size).digest()


class Shake(cipherassay.StreamCipher):
    key_size = 16

    def __init__(self, nonce_size=0):
        self.nonce_size = nonce_size

    def keystream(self, key, nonce, length, offset=0):
        return hashlib.shake_128(key + nonce).digest(offset + length)[offset:]
