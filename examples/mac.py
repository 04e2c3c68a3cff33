"""A MAC: BLAKE2b under a key."""

import hashlib

import cipherassay


class Blake2Mac(cipherassay.Mac):
    key_size, tag_size = 32, 16

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return hashlib.blake2b(message, key=key, digest_size=self.tag_size).digest()
