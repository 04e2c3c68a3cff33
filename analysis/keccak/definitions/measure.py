"""Computes SHA3-256 by the paper's equations as printed. That is quick, so `judge` calls it without a job."""

from collections.abc import Callable

from reference import keccak
from reference.keccak import State

_B, _R, _D = 1600, 1088, 256  # SHA3-256
_W, _L = keccak.lane_size(_B)


def table1() -> dict[str, list[int]]:
    sizes = [keccak.lane_size(b) for b in keccak.WIDTHS]
    return {"b": list(keccak.WIDTHS), "w": [w for w, _ in sizes], "l": [ell for _, ell in sizes]}


def printed_rho(A: State, w: int) -> State:
    """Apply rho as Equation 5 prints it: t runs to 24, the lane moves on, and bit z goes down by the offset, not up."""
    moved, (x, y) = {(0, 0): A[0, 0]}, (1, 0)
    for t in range(25):
        target = y, (2 * x + 3 * y) % 5
        moved[target] = keccak.rotate(A[x, y], -((t + 1) * (t + 2) // 2), w)
        x, y = target
    return moved


def printed_iota(A: State, i_r: int, ell: int) -> State:
    """Apply iota as Equations 8 and 9 print it, with j < l."""
    return keccak.iota(A, i_r, ell - 1)


def printed_pad(x: int, m: int) -> str:
    """Return the padding as Equation 11 prints it."""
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
