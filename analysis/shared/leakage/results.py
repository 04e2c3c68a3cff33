"""The record: a line for each site that Valgrind reports, or one without a `kind` for a part that has none."""

from typing import Any

from cipherassay.checks.leakage.memcheck import Site

COMMAND = "cipherassay reproduce essence.security.side_channels --set attacks.leakage=true"
COLUMNS = ("scheme", "part", *Site._fields)
CONTROL = "keccak"
PARTS = {"keys": "Key set-up", "portable": "Bulk work, portable", "avx2": "Bulk work, AVX2"}


def sites_by_part(lines: Any, scheme: str) -> dict[str, list[Site]]:
    parts = lines[lines.scheme == scheme].groupby("part", sort=False)
    return {
        part: [
            Site(each.kind, each.file, int(each.line), each.function)
            for each in found.dropna(subset="kind").itertuples()
        ]
        for part, found in parts
    }
