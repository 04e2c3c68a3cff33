"""What is computed before synthesis: the S-box, and everything that depends on the key."""

from dataclasses import dataclass
from typing import Self

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

ROUNDS = 10
AES_POLYNOMIAL = 0x11B  # x^8 + x^4 + x^3 + x + 1
GCM_POLYNOMIAL = 0xE1 << 120  # 1 + x + x^2 + x^7, with the constant term in the top bit
AFFINE_CONSTANT = 0x63  # c in FIPS 197, 5.1.1


def times(a: int, b: int, polynomial: int = AES_POLYNOMIAL) -> int:
    """The product in the binary field of `polynomial`."""
    product = 0
    while b:
        product ^= a * (b & 1)
        a, b = min(a << 1, a << 1 ^ polynomial), b >> 1
    return product


def powers(base: int, count: int, polynomial: int = AES_POLYNOMIAL) -> list[int]:
    found = [1]
    while len(found) < count:
        found.append(times(found[-1], base, polynomial))
    return found


def mix_bits(byte: int) -> int:
    """The linear part of the S-box's affine map: the sum of five rotations."""
    spread = byte ^ byte << 1 ^ byte << 2 ^ byte << 3 ^ byte << 4
    return (spread ^ spread >> 8) & 0xFF


_UNITS = powers(3, 255)  # 3 generates the field
_INVERSES = {0: 0} | {unit: _UNITS[-exponent] for exponent, unit in enumerate(_UNITS)}
SBOX = [mix_bits(_INVERSES[byte]) ^ AFFINE_CONSTANT for byte in range(256)]


@dataclass(frozen=True, repr=False)
class Constants:
    """All that a key-synthesised core knows of its key."""

    round_keys: list[int]
    table: list[int]
    """The paper's table T: row i is H times x^i."""

    @classmethod
    def of_key(cls, key: bytes) -> Self:
        h = Cipher(algorithms.AES128(key), modes.ECB()).encryptor().update(bytes(16))
        table = [int.from_bytes(h)]
        while len(table) < 128:
            table.append(table[-1] >> 1 ^ GCM_POLYNOMIAL * (table[-1] & 1))
        return cls(_expand(key), table)


def _expand(key: bytes) -> list[int]:
    """reference.aes.round_keys, a byte at a time."""
    expanded = bytearray(key)
    for constant in powers(2, ROUNDS):
        word = [SBOX[expanded[-3]] ^ constant, SBOX[expanded[-2]], SBOX[expanded[-1]], SBOX[expanded[-4]]]
        for index in range(16):
            expanded.append(expanded[-16] ^ (word[index] if index < 4 else expanded[-4]))
    return [int.from_bytes(expanded[start : start + 16]) for start in range(0, len(expanded), 16)]
