"""A stream cipher: SHAKE128 of the key, the nonce and a counter."""

import hashlib

import cipherassay

PIECE = 4096


class ShakeStream(cipherassay.StreamCipher):
    key_size, nonce_size = 32, 16

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> bytes:
        end = offset + length
        pieces = [
            hashlib.shake_128(key + nonce + start.to_bytes(8)).digest(min(PIECE, end - start))
            for start in range(offset - offset % PIECE, end, PIECE)
        ]
        return b"".join(pieces)[offset % PIECE :]
