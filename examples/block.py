"""A block cipher: Speck128/128, on all blocks at once. Try it with `-p rounds=6`."""

import numpy as np

import cipherassay

MASK = 2**64 - 1


def rotated(word, bits):
    """To the left."""
    return (word << bits | word >> 64 - bits) & MASK


def forward(x, y, round_key):
    x = (rotated(x, 56) + y & MASK) ^ round_key
    return x, rotated(y, 3) ^ x


class Speck(cipherassay.BlockCipher):
    key_size, block_size = 16, 16

    def __init__(self, rounds: int = 32) -> None:
        self.rounds = rounds

    def round_keys(self, key: bytes) -> list[int]:
        keys, x, y = [], int.from_bytes(key[8:], "little"), int.from_bytes(key[:8], "little")
        for number in range(self.rounds):
            keys.append(y)
            x, y = forward(x, y, number)
        return keys

    def encrypt(self, key: bytes, nonce: bytes, data: bytes) -> bytes:
        y, x = np.frombuffer(data, "<u8").reshape(-1, 2).T
        for round_key in self.round_keys(key):
            x, y = forward(x, y, round_key)
        return np.column_stack([y, x]).tobytes()

    def decrypt(self, key: bytes, nonce: bytes, data: bytes) -> bytes:
        y, x = np.frombuffer(data, "<u8").reshape(-1, 2).T
        for round_key in reversed(self.round_keys(key)):
            y = rotated(x ^ y, 61)
            x = rotated((x ^ round_key) - y, 8)
        return np.column_stack([y, x]).tobytes()
