"""Two image ciphers. `Chaotic` follows a common pattern and fails. `Feistel` passes."""

import hashlib

import numpy as np

import cipherassay


class Chaotic(cipherassay.ImageCipher):
    """Logistic maps shuffle the pixels and then mask them."""

    key_size = 16

    def tables(self, key: bytes, size: int) -> tuple[np.ndarray, np.ndarray]:
        x = (np.frombuffer(hashlib.shake_128(key).digest(4 * 256), "<u4") + 0.5) / 2**32
        orbits = np.concatenate([x := 3.9999 * x * (1 - x) for _ in range(size // 256 + 21)])[-size:]
        return orbits.argsort(), (orbits * 1e12 % 256).astype(np.uint8)

    def encrypt(self, key: bytes, nonce: bytes, image: np.ndarray) -> np.ndarray:
        order, mask = self.tables(key, image.size)
        return (image.ravel()[order] ^ mask).reshape(image.shape)

    def decrypt(self, key: bytes, nonce: bytes, image: np.ndarray) -> np.ndarray:
        order, mask = self.tables(key, image.size)
        plain = np.empty(image.size, np.uint8)
        plain[order] = image.ravel() ^ mask
        return plain.reshape(image.shape)


class Feistel(cipherassay.ImageCipher):
    """Four rounds over the two halves of the image, with SHAKE128 as the round function."""

    key_size = 32

    def rounds(self, key: bytes, image: np.ndarray, numbers: list[int]) -> np.ndarray:
        halves = np.array_split(image.flatten(), 2)
        for number in numbers:
            source, target = halves[number % 2], halves[1 - number % 2]
            mask = hashlib.shake_128(key + bytes([number]) + source.tobytes()).digest(target.size)
            target ^= np.frombuffer(mask, np.uint8)
        return np.concatenate(halves).reshape(image.shape)

    def encrypt(self, key: bytes, nonce: bytes, image: np.ndarray) -> np.ndarray:
        return self.rounds(key, image, [0, 1, 2, 3])

    def decrypt(self, key: bytes, nonce: bytes, image: np.ndarray) -> np.ndarray:
        return self.rounds(key, image, [3, 2, 1, 0])
