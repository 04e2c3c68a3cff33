"""Decodes bits that are written as binary digits, hex, base64 or decimal numbers, with separators and comments."""

import base64
import binascii
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from cipherassay.inputs.captures import numbers, tables
from cipherassay.inputs.captures.decoded import HEAD_BYTES, PIECE_BYTES, Decoded, Format, Unreadable
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import counted

LONGEST_HEADER_LINE, LONGEST_NUMBER = 300, 64
_SEPARATORS = b"\t\f\x1a,;:|[](){}\"'"
# A mark within a word, or before a long stretch of digits, is a stray character: it must not hide the data after it.
_COMMENT = rb"(?m)(?<![^\s,;])(?!%s)(?:#|//|%%)(?![0-9a-fA-F]{16}).{0,300}$" % tables.ERROR_CELL
_DECLARATION = rb"(?m)^[A-Za-z_][\w .*\[\]]{0,80}= *(?:[\w.]+\()?(?=[\[{])"
_QUOTED_CELL = rb'(?<![^,;\t\n])"(?:[^"]|""){0,200}"(?=[,;\t\n])'  # a line break in one does not end the row
_DUMP_LINE = rb"(?m)^[0-9a-f]{8}:((?: [0-9a-f]{2,4})+)  .*|^[0-9a-f]{6,8}((?:  ?[0-9a-f]{2})*)(?: +[|>].*)?$"
_DIEHARDER = re.compile(rb"^type: *(\w+)\s+count: *\d+\s+numbit: *(\d{1,2}) *$", re.MULTILINE)


@dataclass(frozen=True)
class Notation:
    title: str
    alphabet: bytes
    separators: bytes = _SEPARATORS
    ignored: tuple[tuple[bytes, bytes], ...] = ()
    """Pairs of marker bytes and a pattern to drop. The slow pattern is tried only if a marker is present."""

    def cleaned(self, text: bytes) -> bytes:
        """Leave only the digits, spaces and line ends, if the text is in this notation."""
        for signs, pattern in self.ignored:
            if any(sign in text for sign in signs):
                text = re.sub(pattern, b" ", text)
        return text.translate(bytes.maketrans(self.separators, b" " * len(self.separators)))

    def strays(self, cleaned: bytes) -> bytes:
        return cleaned.translate(None, self.alphabet + b" \n")


_COMMENTS = (b"#/%", _COMMENT)
BITS = Notation("ASCII bits", b"01", ignored=(_COMMENTS, (b"b", rb"\b0b")))
DECIMAL = Notation("decimal numbers", b"0123456789+-.eE", ignored=(_COMMENTS,))
HEX = Notation("hex", b"0123456789abcdefABCDEF", _SEPARATORS + b"-", (_COMMENTS, (b"xX", rb"\b0[xX]|\\x")))
BASE64 = Notation(
    "base64",
    bytes([*range(65, 91), *range(97, 123), *b"0123456789+/-_="]),
    b"\t\x1a,\"'",
    ((b"#", rb"(?m)^#.{0,300}$"), (b" ", rb"(?m)^-----[A-Z ]+-----")),
)
_STATED = {"bits": BITS, "hex": HEX, "base64": BASE64}


def decode(file: IO[str], wanted: Format) -> Decoded:
    chunks = _chunks(file)
    first, header, title = re.sub(_DECLARATION, b"", next(chunks, b""), count=1), 0, ""
    if re.match(rb'[\s\[]*\{\s*"[^"]*"\s*:', first):
        raise Unreadable("is JSON with named fields; take out the list of data first, as with jq '.. | arrays'")
    if wanted.name in ("auto", "dieharder") and (match := _DIEHARDER.search(first[:HEAD_BYTES])):
        if match[1] not in (b"d", b"u", b"i"):
            raise Unreadable(f"is dieharder's text of type {match[1].decode()}; only decimal integers can be read")
        header, first = first.count(b"\n", 0, match.end()), first[match.end() :]
        wanted, title = Format.named(f"{'int' if b'-' in first else 'uint'}{int(match[2])}"), "dieharder's text"
    elif wanted.name == "dieharder":
        raise Unreadable("lacks the header of dieharder's text: the lines type, count and numbit")
    elif not wanted.column and not wanted.numeric and re.match(rb"0{6,8}:?( +\S+){4}", first):
        first, chunks = _undumped(first), map(_undumped, chunks)
        wanted, title = Format("hex"), "a hex dump, without its offsets"
    else:
        header, chunks = _columns(first, chunks, wanted.column)
        first = next(chunks, b"")
    notation = DECIMAL if wanted.numeric else _STATED.get(wanted.name) or _detected_notation(first)
    if wanted.name == "bits" and b"." in DECIMAL.cleaned(_body(first)):
        notation = DECIMAL  # as NumPy's savetxt writes them
    skipped, first = (0, first) if header else _without_header(first, notation)
    sample, header = _body(notation.cleaned(first)), header + skipped
    cleaned = _checked(itertools.chain([first], chunks), notation, header)

    title = (title or notation.title) + (f" in column {wanted.column}" if wanted.column else "")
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
    return decoded._replace(form=f"{decoded.form}, after {counted(header, 'line')} of header") if header else decoded


def _chunks(file: IO[str]) -> Iterator[bytes]:
    """Yield pieces of UTF-8 that end with a line or, in a long line, between two numbers."""
    held = b""
    while text := file.read(PIECE_BYTES):
        held += text.replace("\ufeff", "").replace("\xa0", " ").encode(errors="replace")
        if len(text) == PIECE_BYTES:
            near = len(held) - PIECE_BYTES // 2
            ends = (held.rfind(end, near) + 1 for end in (b"\n", b" ", b",", b";", b"\t", b":"))
            cut = next(filter(None, ends), held.rfind(b"\\", near) % (len(held) + 1))
            yield held[:cut]
            held = held[cut:]
    yield held


def _body(text: bytes) -> bytes:
    """Return the part that tells the form: the later half, which is past any header."""
    text = text.rstrip()
    start = text.rfind(b"\n", 0, len(text) // 2) + 1
    return text[start : start + HEAD_BYTES]


def _undumped(chunk: bytes) -> bytes:
    """Keep only the bytes of a dump by xxd, hexdump -C or od -tx1."""
    if re.sub(_DUMP_LINE, b"", chunk).strip():
        raise Unreadable(
            "is a dump with offsets, but it does not show every byte in hex and in order; "
            "test the binary file itself, or dump it with xxd -p or od -v -tx1"
        )
    return re.sub(_DUMP_LINE, rb"\1\2", chunk)


def _columns(first: bytes, rest: Iterator[bytes], column: str) -> tuple[int, Iterator[bytes]]:
    """Return the lines of a table's header, and the text of its chosen columns. Other text passes unchanged."""
    first = re.sub(_QUOTED_CELL, lambda cell: cell[0].replace(b"\n", b" "), first[:HEAD_BYTES]) + first[HEAD_BYTES:]
    lines = re.sub(_COMMENT + b"|" + tables.ERROR_CELL, b"", _body(first)).decode(errors="replace").split("\n")
    body = [line.strip(" ") for line in lines[:-1] or lines if line.strip()]
    if not body or (len(lines) < 3 and not column):
        return 0, itertools.chain([first], rest)
    opening = first[:HEAD_BYTES].decode(errors="replace").split("\n")[: tables.LONGEST_HEADER]
    table = tables.TextTable.of(opening, body, column)
    if not column:
        _refuse_local_numbers(body)
        rows = [re.findall(r"""[^\s,;:|=\[\](){}"']+""", line) for line in body]
        usual = sorted(map(len, rows))[len(rows) // 10]
        tables.require_alike([row for row in rows if len(row) >= usual], table.names, table.example)
    elif column != "all":
        columns = tables.chosen(column, table.names, table.example)
        cells = _refusing_gaps(table.cells(itertools.chain([first], rest), columns), table.header)
        first = next(cells, b"")
        if columns.stop == columns.start + 1:
            _refuse_local_numbers(_body(first).decode(errors="replace").splitlines())
        return table.header, itertools.chain([first], cells)
    header = table.header if any(table.names) and len(table.names) > 1 else 0
    full_rows = table.separator in ",;\t" and len(table.example) > 1 and all(table.example)
    rows_text = itertools.chain([first.split(b"\n", header)[-1]], rest)
    return header, _refusing_gaps(rows_text, header, table.separator.encode() if full_rows else b"")


def _refusing_gaps(chunks: Iterator[bytes], lines_before: int, separator: bytes = b"") -> Iterator[bytes]:
    """Pass text on, but refuse a spreadsheet's error values and, given a `separator`, empty cells before the end."""
    empty = re.compile(rb"\n(?=%s)|%s(?=[%s\n])" % (separator, separator, separator))
    signs = (b"\n" + separator, separator + separator, separator + b"\n") if separator else ()
    for chunk in chunks:
        if any(sign in chunk for sign in (b"#", *signs)):
            data = re.sub(_COMMENT, b" ", chunk).rstrip(separator + b" \n")
            error = re.search(tables.ERROR_CELL, data)
            if found := error or (empty.search(data) if separator else None):
                line = lines_before + data.count(b"\n", 0, found.end()) + 1
                raise tables.gap(error[0].decode() if error else "an empty cell", line)
        lines_before += chunk.count(b"\n")
        yield chunk


def _refuse_local_numbers(lines: list[str]) -> None:
    """Refuse numbers that hold a separator, and so would be read as several."""
    cells = [cell.strip('" ') for line in lines for cell in re.split(r'[;\t]|","', line)]
    for pattern, cause in (
        (r"-?0,\d{4,}(?:[eE]-\d+)?|0,\d{3}", "floats with decimal commas; write them with points"),
        (r"-?[1-9]\d?([, '\u202f])\d{3}(\1\d{3})*", "separators between thousands; save the numbers without them"),
    ):
        if sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > max(12, len(cells) * 0.45):
            raise Unreadable(f"seems to hold {cause} (or, if these are columns, give --column)")


def _detected_notation(first: bytes) -> Notation:
    """Return the notation of most of the text. A stray character is reported later, with its line."""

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
    """Take off the short lines at the start, up to the last one that is not data, and count them."""
    *lines, _ = first.split(b"\n", tables.LONGEST_HEADER)
    skipped = data = 0
    for number, line in enumerate(lines, 1):
        if data >= 3 or len(line) > LONGEST_HEADER_LINE:
            break
        words = notation.cleaned(line).split()
        prose = notation is BASE64 and words and min(map(len, words)) < 12
        if prose or notation.strays(b"".join(words)):
            skipped = number
        else:
            data += bool(words)
    return skipped, first.split(b"\n", skipped)[-1]


def _checked(chunks: Iterator[bytes], notation: Notation, lines_before: int) -> Iterator[bytes]:
    for chunk in map(notation.cleaned, chunks):
        if strays := notation.strays(chunk):
            line = lines_before + chunk.count(b"\n", 0, place := chunk.index(strays[0])) + 1
            start = max(place - 12, chunk.rfind(b"\n", 0, place) + 1)
            found = chunk[start : place + 12].split(b"\n")[0].decode(errors="replace")
            raise Unreadable(
                f"has {found!r} in line {line}, which does not belong in {notation.title}; "
                "remove what is not data, or name another --format"
            )
        lines_before += chunk.count(b"\n")
        yield chunk


def _unpadded_width(sample: bytes) -> int:
    """Return the length of the numbers if they were printed without their leading zeros, and otherwise 0."""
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
    """Decode base64, which may be many encodings end to end, each with its padding."""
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
