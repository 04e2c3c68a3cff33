"""Bits written as text: binary digits, hex, base64 or decimal numbers, with the usual separators and comments."""

import base64
import binascii
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from cipherassay.inputs.captures import numbers
from cipherassay.inputs.captures.decoded import HEAD_BYTES, PIECE_BYTES, Decoded, Format, Unreadable
from cipherassay.support.buffers import ByteArray

LONGEST_HEADER, LONGEST_HEADER_LINE, LONGEST_NUMBER = 50, 300, 64
_CONVINCING = 16  # so many lines do not rise by chance
_SEPARATORS = b"\t\f\x1a,;:|[](){}\"'"
_COMMENT = rb"(?:#|//|%).*"
_DIEHARDER = re.compile(rb"^type: *(\w+)\s+count: *\d+\s+numbit: *(\d{1,2}) *$", re.MULTILINE)


@dataclass(frozen=True)
class Notation:
    title: str
    alphabet: bytes
    separators: bytes = _SEPARATORS
    ignored: tuple[tuple[bytes, bytes], ...] = ()
    """Patterns to drop, each after the bytes without which it cannot match. Looking for those is much quicker."""

    def cleaned(self, text: bytes) -> bytes:
        """Only the digits, spaces and line ends are left, if the text is in this notation."""
        for signs, pattern in self.ignored:
            if any(sign in text for sign in signs):
                text = re.sub(pattern, b" ", text)
        return text.translate(bytes.maketrans(self.separators, b" " * len(self.separators)))

    def strays(self, cleaned: bytes) -> bytes:
        return cleaned.translate(None, self.alphabet + b" \n")

    def fits(self, text: bytes) -> bool:
        return not self.strays(self.cleaned(text))


_COMMENTS = (b"#/%", _COMMENT)
BITS = Notation("ASCII bits", b"01", ignored=(_COMMENTS, (b"b", rb"\b0b")))
DECIMAL = Notation("decimal numbers", b"0123456789+-.eE", ignored=(_COMMENTS,))
_XXD = (b":", rb"(?m)^[0-9a-f]{8}:(?= .{39}  )|(?<=^[0-9a-f]{8}: .{39})  .*")  # its offsets and its characters
HEX = Notation("hex", b"0123456789abcdefABCDEF", _SEPARATORS + b"-", (_XXD, _COMMENTS, (b"xX", rb"\b0[xX]|\\x")))
BASE64 = Notation(
    "base64",
    bytes([*range(65, 91), *range(97, 123), *b"0123456789+/-_="]),
    b"\t\x1a,\"'",
    ((b"#", rb"#.*"), (b" ", rb"(?m)^-----[A-Z ]+-----")),
)
_STATED = {"bits": BITS, "hex": HEX, "base64": BASE64}


def decode(file: IO[str], wanted: Format) -> Decoded:
    chunks = _chunks(file)
    first = next(chunks, b"")
    header = 0
    if wanted.name in ("auto", "dieharder") and (match := _DIEHARDER.search(first[:HEAD_BYTES])):
        if match[1] not in (b"d", b"u", b"i"):
            raise Unreadable(f"is dieharder's text of type {match[1].decode()}; only decimal integers can be read")
        header, first = first.count(b"\n", 0, match.end()), first[match.end() :]
        wanted, title = Format.named(f"{'int' if b'-' in first else 'uint'}{int(match[2])}"), "dieharder's text"
    elif wanted.name == "dieharder":
        raise Unreadable("lacks the header of dieharder's text: the lines type, count and numbit")
    else:
        title = ""
    notation = DECIMAL if wanted.numeric else _STATED.get(wanted.name) or _evident(first)
    if wanted.name == "bits" and b"." in DECIMAL.cleaned(_body(first)):
        notation = DECIMAL  # as NumPy's savetxt writes them
    skipped, first = _without_header(first, notation)
    sample = _body(notation.cleaned(first))
    _refuse_numbering(sample)
    if notation is DECIMAL:
        _refuse_thousands(_body(first))
    cleaned = _checked(itertools.chain([first], chunks), notation, header + skipped)

    title = title or notation.title
    if notation is DECIMAL:
        inner = numbers.decode(map(_parsed, cleaned), wanted, typed=False)
        decoded = inner._replace(form=f"{title} ({inner.form})")
    elif notation is BASE64:
        decoded = Decoded(title, _base64(cleaned, sample))
    else:
        width = _unpadded_width(sample)
        digits = (_digits(chunk, width) for chunk in cleaned)
        title += f", each number padded to {width} digits" if width else ""
        bits = (np.frombuffer(each, np.uint8) & np.uint8(1) for each in digits)
        decoded = Decoded(title, bits, True) if notation is BITS else Decoded(title, _hex(digits))
    after = f", after {skipped} line{'s' if skipped > 1 else ''} of header" if skipped else ""
    return decoded._replace(form=decoded.form + after)


def _chunks(file: IO[str]) -> Iterator[bytes]:
    """ASCII pieces that end with a line or, in a long line, between two numbers."""
    held = b""
    while text := file.read(PIECE_BYTES):
        held += text.replace("\ufeff", "").replace("\xa0", " ").encode("ascii", "replace")
        if len(text) == PIECE_BYTES:
            near = len(held) - PIECE_BYTES // 2
            ends = (held.rfind(end, near) + 1 for end in (b"\n", b" ", b",", b";", b"\t", b":"))
            cut = next(filter(None, ends), held.rfind(b"\\", near) % (len(held) + 1))
            yield held[:cut]
            held = held[cut:]
    yield held


def _body(text: bytes) -> bytes:
    """The part that tells the form: the later half, which is past any header."""
    text = text.rstrip()
    start = text.rfind(b"\n", 0, len(text) // 2) + 1
    return text[start : start + HEAD_BYTES]


def _evident(first: bytes) -> Notation:
    """The notation of most of the text. A stray character is reported later, with its line."""

    def mostly(notation: Notation) -> bool:
        cleaned = notation.cleaned(body)
        return len(notation.strays(cleaned)) <= len(b"".join(cleaned.split())) // 200

    body = _body(first)
    if mostly(BITS):
        return BITS
    if mostly(DECIMAL):
        return DECIMAL
    if mostly(HEX):
        return HEX
    words = BASE64.cleaned(body).split()
    varied = all(re.search(kind, body) for kind in (b"[a-z]", b"[A-Z]", b"[+/_-]"))
    if mostly(BASE64) and varied and len(body) > 10 * len(words):
        return BASE64
    raise Unreadable(
        "is text, but not bits, hex, base64 or numbers throughout; keep only the generator's output in it, "
        "or name its form with --format (raw tests the characters themselves)"
    )


def _without_header(first: bytes, notation: Notation) -> tuple[int, bytes]:
    """A header is the short lines at the start, up to the last one that is not data."""
    *lines, _ = first.split(b"\n", LONGEST_HEADER)
    skipped = data = 0
    for number, line in enumerate(lines, 1):
        if data >= 3 or len(line) > LONGEST_HEADER_LINE:
            break
        words = notation.cleaned(line).split()
        prose = notation is BASE64 and words and min(map(len, words)) < 12
        if prose or not notation.fits(line):
            skipped = number
        else:
            data += bool(words)
    return skipped, first.split(b"\n", skipped)[-1]


def _refuse_numbering(sample: bytes) -> None:
    rows = [row for line in sample.splitlines()[:-1] if len(row := line.split()) > 1]
    firsts = [(len(row[0]), row[0]) for row in rows]
    if len(rows) >= _CONVINCING and all(one < other for one, other in itertools.pairwise(firsts)):
        raise Unreadable("has line numbers, offsets or times in its first column; remove that column")


def _refuse_thousands(sample: bytes) -> None:
    """Digits in groups of three, after a shorter one, are one number and not several."""
    for mark in (b",", b" ", b"'"):
        later = re.findall(rb"(?<=\d%b)\d+" % mark, sample)[:-1]
        shorter = re.search(rb"(?<!\d)\d{1,2}%b\d{3}" % mark, sample)
        if shorter and len(later) >= _CONVINCING and all(len(group) == 3 for group in later):
            raise Unreadable(f"seems to have {mark.decode()!r} between thousands; save the numbers without it")


def _checked(chunks: Iterator[bytes], notation: Notation, lines_before: int) -> Iterator[bytes]:
    for chunk in map(notation.cleaned, chunks):
        if strays := notation.strays(chunk):
            line = lines_before + chunk.count(b"\n", 0, chunk.index(strays[0])) + 1
            raise Unreadable(
                f"has {chr(strays[0])!r} in line {line}, which does not belong in {notation.title}; "
                "remove it, or name another --format"
            )
        lines_before += chunk.count(b"\n")
        yield chunk


def _unpadded_width(sample: bytes) -> int:
    """The length of the numbers, if they were printed without their leading zeros. Otherwise 0."""
    words = sample.split()[:-1]
    lengths = set(map(len, words))
    bare = len(words) > 100 and len(lengths) > 1 and not any(word.startswith(b"0") and word != b"0" for word in words)
    return max(lengths) if bare and max(lengths) <= 512 else 0


def _digits(chunk: bytes, width: int) -> bytes:
    return b"".join(word.zfill(width) for word in chunk.split()) if width else chunk.translate(None, b" \n")


def _hex(chunks: Iterator[bytes]) -> Iterator[ByteArray]:
    held = b""
    for chunk in chunks:
        held += chunk
        whole = len(held) - len(held) % 2
        yield np.frombuffer(binascii.unhexlify(held[:whole]), np.uint8)
        held = held[whole:]


def _base64(chunks: Iterator[bytes], sample: bytes) -> Iterator[ByteArray]:
    """It may be many encodings end to end, each with its padding."""
    lines = sample.split()[1:-1]
    # A line that ends an encoding has two or four spare bits, so its last character is one of 16 at most.
    if len(lines) > 50 and len(lines[0]) % 4 > 1 and len({line[-1] for line in lines}) <= 16:
        raise Unreadable("holds base64 lines that have lost their padding; put the = signs back")
    held = b""
    for chunk in itertools.chain(chunks, [b"="]):
        *ended, held = re.split(b"=+", held + chunk.translate(None, b" \n"))
        whole = len(held) - len(held) % 4
        parts, held = [*ended, held[:whole]], held[whole:]
        if any(len(part) % 4 == 1 for part in parts):
            raise Unreadable("is base64 with a character too many or too few")
        yield np.frombuffer(b"".join(base64.urlsafe_b64decode(part + b"==") for part in parts), np.uint8)


def _parsed(chunk: bytes) -> numbers.Numbers:
    words = chunk.split()
    if max(map(len, words), default=0) > LONGEST_NUMBER:
        raise Unreadable("holds decimal digits with nothing between the numbers; separate them, or give a --format")
    try:
        if any(sign in chunk for sign in b".eE"):
            return np.fromiter(map(float, words), float, len(words))
        values = list(map(int, words))
    except ValueError as error:
        raise Unreadable(f"holds something that is not a number ({error}); name another --format") from None
    return numbers.of_python(values)
