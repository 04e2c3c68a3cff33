"""The paper's Section 3 and its program, against FIPS 202."""

import hashlib
from collections.abc import Callable, Iterator

import cipherassay
from analysis.keccak.paper import PAPER
from cipherassay.report.ledger import Row, Source, Verdict
from reference import keccak
from reference.keccak import State

_B, _R, _D = 1600, 1088, 256  # SHA3-256
_W, _L = keccak.lane_size(_B)


def table1() -> dict[str, list[int]]:
    sizes = [keccak.lane_size(b) for b in keccak.WIDTHS]
    return {"b": list(keccak.WIDTHS), "w": [w for w, _ in sizes], "l": [ell for _, ell in sizes]}


def printed_rho(A: State, w: int) -> State:
    """Equation 5: t runs to 24, the lane moves on, and bit z goes down by the offset, not up."""
    moved, (x, y) = {(0, 0): A[0, 0]}, (1, 0)
    for t in range(25):
        target = y, (2 * x + 3 * y) % 5
        moved[target] = keccak.rotate(A[x, y], -((t + 1) * (t + 2) // 2), w)
        x, y = target
    return moved


def printed_iota(A: State, i_r: int, ell: int) -> State:
    """Equations 8 and 9, with j < l."""
    return keccak.iota(A, i_r, ell - 1)


def printed_pad(x: int, m: int) -> str:
    """Equation 11."""
    return "1" + "0" * ((-m - 1) % x) + "1"


def empty_digest(
    rho: Callable[[State, int], State] = keccak.rho,
    iota: Callable[[State, int, int], State] = keccak.iota,
    pad: Callable[[int, int], str] = keccak.pad10star1,
) -> bytes:
    """SHA3-256 of the empty message, with any of these parts replaced."""

    def f(S: str) -> str:
        A = keccak.to_state(S)
        for i_r in range(12 + 2 * _L):
            A = iota(keccak.chi(keccak.pi(rho(keccak.theta(A, _W), _W))), i_r, _L)
        return keccak.to_string(A, _W)

    return keccak.to_bytes(keccak.sponge(f, _B, pad, _R, "01", _D))


def rows() -> Iterator[Row]:
    stated, computed = PAPER["table1"].values, table1()
    yield Row(
        id="keccak.table1",
        paper_value=_in_words(stated),
        measured=_in_words(computed),
        verdict=Verdict.exact(stated == computed),
        source=Source.DERIVED,
        artifact="table1",
    )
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
    return Row(
        id=f"keccak.text.{claim}",
        scheme=scheme,
        paper_value="SHA-3",
        measured=f"{digest[:6].hex()}…",
        ideal=f"{standard[:6].hex()}…",
        verdict=Verdict.exact(digest == standard),
        source=Source.MEASURED,
        note=f"{note} The values are digests of the empty message; the ideal is hashlib's SHA3-256.",
    )


def _in_words(table: dict[str, list[int]]) -> str:
    return "; ".join(f"{name} = {', '.join(map(str, values))}" for name, values in table.items() if name != "b")
