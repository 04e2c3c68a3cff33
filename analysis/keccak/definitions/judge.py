"""Verdicts on Table 1, and on each equation as printed."""

import hashlib
from collections.abc import Iterator

from analysis.keccak.definitions.measure import empty_digest, printed_iota, printed_pad, printed_rho, table1
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source

PAPER = claims.load("keccak")


def judge() -> Iterator[Row]:
    stated, computed = PAPER["table1"].values, table1()
    yield ledger.checked("keccak.table1", _in_words(stated), _in_words(computed), stated == computed, artifact="table1")
    yield _digest_row("corrected", empty_digest(), "Equations 5, 8 and 11 are taken from FIPS 202.")
    note = "Equation 5 as printed moves the lanes, rotates them the wrong way, and takes 25 steps instead of 24."
    yield _digest_row("rho", empty_digest(rho=printed_rho), note)
    note = "Equation 8 as printed, with j < l, loses the top bit of each round constant. It needs j ≤ l."
    yield _digest_row("iota", empty_digest(iota=printed_iota), note)
    note = "Equation 11 as printed has one zero too many, so its last 1 starts another block. It needs −m − 2."
    yield _digest_row("padding", empty_digest(pad=printed_pad), note)


def _digest_row(equation: str, digest: bytes, note: str) -> Row:
    standard = hashlib.sha3_256().digest()
    note += " The values are digests of the empty message, and the ideal is hashlib's SHA3-256."
    cells = {"scheme": "sha3-256", "ideal": f"{standard[:6].hex()}…", "source": Source.MEASURED}
    found = f"{digest[:6].hex()}…"
    return ledger.checked(f"keccak.text.equations.{equation}", "SHA-3", found, digest == standard, note, **cells)


def _in_words(table: dict[str, list[int]]) -> str:
    return "; ".join(f"{name} = {', '.join(map(str, values))}" for name, values in table.items() if name != "b")
