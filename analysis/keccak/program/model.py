"""The function that the authors' cpu.c and gpu.cu compute, on our reference permutation."""

from cipherassay.report import claims
from reference import keccak

PROGRAM = claims.load("keccak")["text.program"].values
_WIDTH, _RATE = 200, 136  # in bytes, as in SHA3-256


def absorbed(*blocks: bytes) -> bytes:
    """Return the sponge's state after it has absorbed these blocks, each filled up with zeros."""
    state = bytes(_WIDTH)
    for block in blocks:
        mixed = bytes(a ^ b for a, b in zip(state, block.ljust(_WIDTH, b"\0"), strict=True))
        state = keccak.to_bytes(keccak.keccak_f(keccak.to_bits(mixed)))
    return state


def padded(message: bytes, first_byte: int) -> bytes:
    return (message + bytes([first_byte])).ljust(_RATE - 1, b"\0") + b"\x80"


def digest(message: bytes) -> bytes:
    """Hash a short message as the authors' program does: absorbed once as a whole block, and then again padded.

    The first time, it reads beyond the end of the message's buffer. We take those bytes to be zeros.
    """
    return absorbed(message, padded(message, PROGRAM["first_padding_byte"]))[: PROGRAM["digest_bytes"]]
