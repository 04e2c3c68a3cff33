"""Takes the compression off a file. Compressed data looks random, so it must never reach a battery unasked."""

import bz2
import gzip
import io
import itertools
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from cipherassay.inputs.captures.decoded import HEAD_BYTES, PIECE_BYTES, Unreadable
from cipherassay.support import files
from cipherassay.support.parsing import format_size

FREELY_EXPANDED, MOST_EXPANSION = 1 << 25, 400
"""Past the first size, a file may grow only by this factor. One random bit on each line of UTF-16 needs about 40."""
LARGEST_ZIP = 1 << 36

_SIGNATURES = {
    "gzip": rb"\x1f\x8b\x08[\x00-\x1f]",
    "bzip2": rb"BZh[1-9]",
    "xz": rb"\xfd7zXZ\x00",
    "lzma": rb"\x5d\x00\x00..\xff{8}",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    # These are known only so that they can be refused.
    "tar": rb".{257}ustar",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "LZ4": rb"\x04\x22\x4d\x18",
    "lzip": rb"LZIP\x01",
    "7-Zip": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff[\xdb\xe0\xe1]",
    "TIFF": rb"II\*\x00|MM\x00\*",
    "WAV": rb"RIFF....WAVE",
    "PDF": rb"%PDF-",
    "MATLAB": rb"MATLAB \d",
    "HDF5": rb"\x89HDF",
    "Parquet": rb"PAR1",
    "pickle": rb"\x80[\x04\x05]\x95.{4}\x00{4}|\x80[\x04\x05]B...\x00",
}
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._left, self.taken = filter(None, pieces), memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def readinto(self, target: Any) -> int:
        self._left = self._left or memoryview(next(self._pieces, b""))
        count = min(len(target), len(self._left))
        target[:count], self._left = self._left[:count], self._left[count:]
        self.taken += count
        return count


def joined(pieces: Iterator[bytes]) -> IO[bytes]:
    """Pieces as one file."""
    return io.BufferedReader(_Joined(pieces))


def peeked(file: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """A file's head, and the whole file again, even if it is a pipe."""
    head = file.read(HEAD_BYTES)
    return head, joined(itertools.chain([head], files.pieces(file, PIECE_BYTES)))


def unpacked(file: IO[bytes]) -> tuple[str, bytes, IO[bytes]]:
    """The name of the file's compression, if it has one; and its content's head, and all of it."""
    head, file = peeked(file)
    if (packing := _packing(head)) in _OPENERS:
        head, file = peeked(joined(_expanded(packing, _Joined(files.pieces(file, PIECE_BYTES)))))
    if inner := _packing(head):
        raise Unreadable(
            f"holds {inner} data, whose bytes are not the generator's; take the bits out of it first, "
            "or test the file as it is with --format raw"
        )
    return packing, head, file


def _packing(head: bytes) -> str:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, head, re.DOTALL)), "")


def _expanded(packing: str, packed: _Joined) -> Iterator[bytes]:
    total = 0
    try:
        for piece in _OPENERS[packing](io.BufferedReader(packed)):
            if (total := total + len(piece)) > max(FREELY_EXPANDED, MOST_EXPANSION * packed.taken):
                raise Unreadable(
                    f"expands to over {MOST_EXPANSION} times its size, which random data never does; "
                    "to test it anyway, unpack it first"
                )
            yield piece
    except Unreadable:
        raise
    except _DAMAGE as error:
        cause = f"cannot be unpacked as {packing} ({error})"
        raise Unreadable(f"{cause}; if these are the generator's own bytes, give --format raw") from None


def _only_member(file: IO[bytes]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as copy:  # a zip's list of files is at its end, and this may be a pipe
        for piece in files.pieces(file):
            if copy.write(piece) and copy.tell() > LARGEST_ZIP:
                raise Unreadable(f"is a zip of over {format_size(LARGEST_ZIP)}; unpack it first")
        with zipfile.ZipFile(copy) as archive:
            names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
            if len(names) != 1:
                raise Unreadable(f"is a zip of {len(names)} files; unpack it, and name the one to test")
            if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable("is a zip of an unusual kind; unpack it first")  # zipfile would expand it all at once
            with archive.open(names[0]) as member:
                yield from files.pieces(member, PIECE_BYTES)


def _through(opener: Callable[[IO[bytes]], Any]) -> Callable[[IO[bytes]], Iterator[bytes]]:
    return lambda file: files.pieces(opener(file), PIECE_BYTES)


_OPENERS = {
    "gzip": _through(gzip.open),
    "bzip2": _through(bz2.open),
    "xz": _through(lzma.open),
    "lzma": _through(lzma.open),
    "zip": _only_member,
}
