"""Verdicts on Table 1, on each equation as printed, and on the authors' program."""

import hashlib
from collections.abc import Iterator

import cipherassay
from analysis.keccak.definitions.measure import empty_digest, printed_iota, printed_pad, printed_rho, table1
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source

PAPER = claims.load("keccak")


def judge() -> Iterator[Row]:
    stated, computed = PAPER["table1"].values, table1()
    yield ledger.exact("keccak.table1", _in_words(stated), _in_words(computed), stated == computed, artifact="table1")
    yield _digest_row("equations.corrected", empty_digest(), "With equations 5, 8 and 11 as FIPS 202 has them.")
    note = "Equation 5 as printed moves the lanes, rotates them the wrong way, and takes 25 steps instead of 24."
    yield _digest_row("equations.rho", empty_digest(rho=printed_rho), note)
    note = "Equation 8 as printed, with j < l, loses the top bit of each round constant. It needs j ≤ l."
    yield _digest_row("equations.iota", empty_digest(iota=printed_iota), note)
    note = "Equation 11 as printed has one zero too many, so its last 1 starts another block. It needs −m − 2."
    yield _digest_row("equations.padding", empty_digest(pad=printed_pad), note)

    program = PAPER["text.program"].values
    note = (
        f"The authors' {program['file']} starts its padding with the byte {program['first_padding_byte']:#04x}, "
        "without SHA-3's suffix. So it computes Keccak-256, which is our keccak-256; the speed is the same. "
        "Their source was read for this, not run."
    )
    yield _digest_row("program", cipherassay.scheme("keccak-256").digest(b""), note, "keccak-256")


def _digest_row(claim: str, digest: bytes, note: str, scheme: str = "sha3-256") -> Row:
    standard = hashlib.sha3_256().digest()
    note += " The values are digests of the empty message; the ideal is hashlib's SHA3-256."
    cells = {"scheme": scheme, "ideal": f"{standard[:6].hex()}…", "source": Source.MEASURED}
    return ledger.exact(f"keccak.text.{claim}", "SHA-3", f"{digest[:6].hex()}…", digest == standard, note, **cells)


def _in_words(table: dict[str, list[int]]) -> str:
    return "; ".join(f"{name} = {', '.join(map(str, values))}" for name, values in table.items() if name != "b")
