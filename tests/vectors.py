"""The known answers in reference/vectors/. docs/schemes.md describes the files."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "reference" / "vectors"


@dataclass(frozen=True)
class Case:
    """A MAC's case has `message` and `tag`; a cipher's has `first` and `sha256`."""

    key: bytes
    nonce: bytes
    params: dict
    length: int
    message_seed: str = ""
    tag: bytes = b""
    first: bytes = b""
    sha256: bytes = b""

    @property
    def message(self):
        return hashlib.shake_128(self.message_seed.encode()).digest(self.length)

    def check_keystream(self, stream):
        assert bytes(stream)[:16].hex() == self.first.hex()
        assert hashlib.sha256(stream).hexdigest() == self.sha256.hex()


def load(name):
    in_hex = {"key", "nonce", "tag", "first", "sha256"}
    return [
        Case(**{field: bytes.fromhex(value) if field in in_hex else value for field, value in case.items()})
        for case in json.loads((FOLDER / f"{name}.json").read_text())
    ]


def each_case(*names):
    """Run a test, which takes `name` and `case`, on every case of these schemes."""
    cases = [pytest.param(name, case, id=f"{name}-{i}") for name in names for i, case in enumerate(load(name))]
    return pytest.mark.parametrize(("name", "case"), cases)
