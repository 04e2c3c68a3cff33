"""What crosses the core's two streams. docs/fpga.md describes the protocol."""

from amaranth.lib import data, enum


class Kind(enum.IntEnum):
    ENCRYPT = 0  # starts a message; the IV is in the top 96 bits
    DECRYPT = 1
    AAD = 2
    TEXT = 3
    TAG = 4  # ends a message; when decrypting, it carries the tag to check
    KEY = 5  # ignored by a core whose key is built in


BEAT = data.StructLayout({"data": 128, "empty": 4, "kind": 3})
"""`empty` counts the unused bytes at the end of a beat of AAD or TEXT."""
