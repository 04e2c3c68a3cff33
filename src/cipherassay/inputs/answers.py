"""Reads files of known answers as NIST writes them: records of `NAME = HEX` lines."""

import re
from pathlib import Path
from typing import NamedTuple

from cipherassay.errors import BadInput
from cipherassay.support import parsing

LARGEST_FILE = 1 << 26

_NAMES = {
    "key": ("key", "k"),
    "nonce": ("nonce", "iv", "npub", "n"),
    "message": ("pt", "plaintext", "msg", "message", "payload", "input"),
    "associated": ("ad", "aad", "adata"),
    "output": ("ct", "ciphertext", "md", "digest", "hash", "output", "keystream", "stream"),
    "tag": ("tag", "mac"),
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names}
_LINE = re.compile(r"([A-Za-z][\w ]{0,40}?)\s*[=:]\s*(.*)")


class KnownAnswer(NamedTuple):
    line: int
    key: bytes = b""
    nonce: bytes = b""
    message: bytes | None = None
    associated: bytes = b""
    output: bytes = b""
    tag: bytes = b""


def read(path: Path) -> list[KnownAnswer]:
    """Read a file's known answers. Records marked as failing, or whose message is not whole bytes, are left out."""
    records: list[dict[str, tuple[int, str]]] = [{}]
    for number, text in enumerate(parsing.text_file(path, LARGEST_FILE).splitlines(), 1):
        if not (text := text.partition("#")[0].strip()) or text.startswith("["):
            continue
        if not (match := _LINE.fullmatch("Result = F" if text.upper() == "FAIL" else text)):
            raise BadInput(f"{path}, line {number}: expected NAME = HEX, not {text[:40]!r}")
        name = _FIELDS.get(match[1].lower(), match[1].lower())
        if name in records[-1]:
            records.append({})
        records[-1][name] = number, match[2]
    answers = [answer for record in records if (answer := _answer(path, record))]
    if not answers:
        raise BadInput(f"{path} has no known answer; a record needs lines such as 'Msg = 00' and 'MD = 5d53'")
    return answers


def _answer(path: Path, record: dict[str, tuple[int, str]]) -> KnownAnswer | None:
    if record.keys().isdisjoint(("output", "tag")) or record.get("result", (0, ""))[1].startswith("F"):
        return None
    fields = {
        name: parsing.hex_bytes(text, f"{path}, line {line},")
        for name, (line, text) in record.items()
        if name in _NAMES
    }
    length = record.get("len", record.get("mlen", (0, "")))[1][:18]
    if length.isdecimal() and len(fields.get("message", b"")) == max(1, -(-int(length) // 8)):  # it counts bits
        if int(length) % 8:
            return None
        fields["message"] = fields["message"][: int(length) // 8]  # an empty message is written as 00
    return KnownAnswer(min(line for line, _ in record.values()), **fields)
