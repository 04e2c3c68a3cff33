"""A hash: SHA-256 twice over."""

import hashlib

import cipherassay


class DoubleSha256(cipherassay.Hash):
    digest_size = 32

    def digest(self, data: bytes) -> bytes:
        return hashlib.sha256(hashlib.sha256(data).digest()).digest()
