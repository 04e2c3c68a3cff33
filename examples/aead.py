"""An AEAD: encrypt with SHAKE128, then authenticate with HMAC-SHA256."""

import hashlib
import hmac

import numpy as np

import cipherassay


class EncryptThenMac(cipherassay.Aead):
    key_size, nonce_size, tag_size = 32, 16, 16

    def encrypt(self, key: bytes, nonce: bytes, data: bytes, associated: bytes = b"") -> bytes:
        ciphertext = self.masked(key, nonce, data)
        return ciphertext + self.tag(key, nonce, ciphertext, associated)

    def decrypt(self, key: bytes, nonce: bytes, data: bytes, associated: bytes = b"") -> bytes:
        ciphertext, tag = data[: -self.tag_size], data[-self.tag_size :]
        if not hmac.compare_digest(tag, self.tag(key, nonce, ciphertext, associated)):
            raise cipherassay.InvalidTag("the tag does not match")
        return self.masked(key, nonce, ciphertext)

    def masked(self, key: bytes, nonce: bytes, data: bytes) -> bytes:
        keystream = hashlib.shake_128(key + nonce).digest(len(data))
        return (np.frombuffer(data, np.uint8) ^ np.frombuffer(keystream, np.uint8)).tobytes()

    def tag(self, key: bytes, nonce: bytes, ciphertext: bytes, associated: bytes) -> bytes:
        message = nonce + len(associated).to_bytes(8) + associated + ciphertext
        return hmac.digest(key, message, "sha256")[: self.tag_size]
