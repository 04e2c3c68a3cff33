"""What `--format` may say, and what every decoder gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cipherassay.errors import BadInput, unknown
from cipherassay.support.buffers import ByteArray

HEAD_BYTES, PIECE_BYTES = 1 << 16, 1 << 18
"""The form is told from the head, and must then hold for every piece."""

_NAMES = ("auto", "raw", "bytes", "bits", "hex", "base64", "dieharder", "npy", "float")
_WIDEST = {"uint": 64, "int": 64, "float:": 53}


class Unreadable(BadInput):
    """Its message goes on from the name of the source."""


class Format(NamedTuple):
    name: str = "auto"
    width: int = 0
    """The random bits in each number, where they are stated."""

    @classmethod
    def named(cls, text: str) -> "Format":
        cleaned = text.strip().lower() or "auto"
        if match := re.fullmatch(r"(u?int|float:)([0-9]{1,4})", cleaned):
            if not 1 <= int(match[2]) <= _WIDEST[match[1]]:
                raise BadInput(f"in the format {match[1]}N, N is a number of bits from 1 to {_WIDEST[match[1]]}")
            return cls(match[1].rstrip(":"), int(match[2]))
        if cleaned not in _NAMES:
            raise unknown("format", text, (*_NAMES, "uint8", "uint32", "uint64", "int32", "float:24"))
        return cls(cleaned)

    @property
    def numeric(self) -> bool:
        return self.name in ("uint", "int", "float")


class Decoded(NamedTuple):
    form: str
    """How the data is read, in words."""
    pieces: Iterator[ByteArray]
    bitwise: bool = False
    """Whether the pieces have a byte for each bit."""
