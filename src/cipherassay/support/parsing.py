"""Parses what people type: keys in hex, sizes and parameters."""

import codecs
import re
from decimal import Decimal
from pathlib import Path

from cipherassay.errors import BadInput

_SIZE = re.compile(
    r"(?:2(?:\^|\*\*)(\d{1,3})|(\d{1,99}(?:\.\d{0,99})?(?:e\+?\d{1,2})?))\s*(?:([kmgtpe])(i?))?(?:b|bytes?)?"
)
_PREFIXES = "kmgtpe"


def hex_bytes(text: str, what: str) -> bytes:
    """Parse hex digits. They may be grouped by spaces, colons, commas or hyphens, and each group may have a 0x."""
    groups = [re.sub("^0[xX]", "", group) for group in re.split(r"[\s:,-]+", text.replace("\ufeff", ""))]
    digits = "".join(groups)
    if stray := re.search("[^0-9a-fA-F]", digits):
        raise BadInput(f"{what} is not hex: it contains {stray[0]!r}")
    if any(len(group) % 2 for group in groups):
        raise BadInput(f"{what} has an odd number of hex digits; every byte needs two")
    return bytes.fromhex(digits)


def size(text: str) -> int:
    """Parse a number of bytes: 4096, 2^30, 1e9, 1 GB (powers of 1000), or 1GiB and 1G (powers of 1024, as in dd)."""
    cleaned = text.strip().lower().replace("_", "")
    if not (match := _SIZE.fullmatch(cleaned)):
        raise BadInput(f"{text!r} is not a size; write it like 4096, 64KiB, 1 GB, 2^30 or 1e9")
    exponent, number, prefix, binary = match.groups()
    numerator, denominator = (2 ** int(exponent), 1) if exponent else Decimal(number).as_integer_ratio()
    if prefix:
        numerator *= (1024 if binary or cleaned.endswith(prefix) else 1000) ** (_PREFIXES.index(prefix) + 1)
    if numerator % denominator:
        raise BadInput(f"{text!r} is not a whole number of bytes")
    return numerator // denominator


def count(text: str) -> int:
    """Parse a count: 10000, 10,000, 1e4, 2^20, or 10k, 5M and 1G (powers of 1000)."""
    cleaned = text.strip().lower()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", cleaned):
        cleaned = cleaned.replace(",", "")
    try:
        return size(f"{cleaned}b" if cleaned.endswith(tuple(_PREFIXES)) else cleaned)
    except BadInput:
        raise BadInput(f"{text!r} is not a whole number; write it like 10000, 10k, 2^20 or 1e6") from None


def format_size(count: int) -> str:
    """Write a number of bytes to three figures: '512 B', '64 KiB', '1.5 GiB'."""
    power = min(max(count.bit_length() - 1, 0) // 10, len(_PREFIXES))
    scaled = count / 1024**power
    unit = f"{_PREFIXES[power - 1].upper()}iB" if power else "B"
    return f"{scaled:.0f} {unit}" if scaled >= 100 else f"{scaled:.3g} {unit}"


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise BadInput(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def integer_or_text(text: str) -> int | str:
    """Parse an integer such as 64, -1 or 2^18. Any other text is returned as it is."""
    if re.fullmatch(r"-\d{1,99}", text):
        return int(text)
    return size(text) if re.fullmatch(r"\d{1,99}|2\^\d{1,3}", text) else text


def decoded_text(raw: bytes) -> str:
    """Decode UTF-8, or UTF-16 with its byte-order mark."""
    return raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")


def text_file(path: Path, limit: int = 1 << 20) -> str:
    """Read a small text file as any editor saves it: UTF-8, or UTF-16 with its byte-order mark."""
    with path.open("rb") as file:
        raw = file.read(limit + 1)
    if len(raw) > limit:
        raise BadInput(f"{path} is larger than {format_size(limit)}; is it the right file?")
    try:
        return decoded_text(raw)
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not text in UTF-8 or UTF-16") from None
