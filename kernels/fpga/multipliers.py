"""Multiplication in GF(2^128): reference.gf128.multiply as a circuit."""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Value

from .parts import register, wire, xor

LEAF = 16
"""Karatsuba's method stops at this width, and the schoolbook takes over."""
STAGES = 3
"""Registers inside the pipelined Karatsuba multiplier."""


def by_table(a: Value, table: Sequence[int]) -> Value:
    """Fig. 5: the sum of the table's rows that `a` selects. Each result bit is a parity, and a 0 costs no gate."""
    columns = (sum((row >> bit & 1) << (127 - i) for i, row in enumerate(table)) for bit in range(128))
    return Cat((a & column).xor() for column in columns)


def karatsuba(m: Module, a: Value, b: Value, *, pipelined: bool) -> Value:
    """Fig. 2. If pipelined, there are registers before and after the leaves, and before the reduction."""
    keep = register if pipelined else wire

    def product(a: Value, b: Value, name: str) -> Value:
        if len(a) == LEAF:
            a, b = keep(m, a, f"a{name}"), keep(m, b, f"b{name}")
            return keep(m, xor(Mux(b[i], a, 0) << i for i in range(LEAF))[: 2 * LEAF - 1], f"leaf{name}")
        half = len(a) // 2
        low = product(a[:half], b[:half], f"{name}l")
        high = product(a[half:], b[half:], f"{name}h")
        cross = product(a[:half] ^ a[half:], b[:half] ^ b[half:], f"{name}x")
        return (low ^ (low ^ cross ^ high) << half ^ high << 2 * half)[: 4 * half - 1]

    # GCM keeps the constant term in the top bit, so the polynomials are mirrored.
    full = keep(m, product(wire(m, a[::-1], "a"), wire(m, b[::-1], "b"), "_"), "full")
    return wire(m, _fold(_fold(full))[:128], "reduced")[::-1]


def _fold(polynomial: Value) -> Value:
    """Replace x^128 by 1 + x + x^2 + x^7."""
    return polynomial[:128] ^ xor(polynomial[128:].shift_left(degree) for degree in (0, 1, 2, 7))
