"""The three forms of SubBytes in Fig. 3. Each maps the bytes of `i` to those of `o` in `latency` cycles."""

from collections.abc import Callable, Sequence

from amaranth import Cat, Module, Value
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from .constants import AFFINE_CONSTANT, SBOX, mix_bits, powers, times
from .parts import register, wire, xor

Planes = Sequence[Value]
"""Several field elements side by side: plane k holds bit k of each."""


class SubBytes(Component):
    latency: int

    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__({"i": In(8 * count), "o": Out(8 * count)})


def _named_bytes(m: Module, value: Value) -> Value:
    """Ports take these names. Made-up ones would differ between instances, whose modules could then not be merged."""
    return Cat(wire(m, value.word_select(k, 8), f"byte{k}") for k in range(len(value) // 8))


class _Rom(SubBytes):
    """One table with two read ports, which is what a block RAM offers."""

    def __init__(self, style: str) -> None:
        self.style = style
        super().__init__(2)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.table = table = Memory(shape=8, depth=256, init=SBOX, attrs={"rom_style": self.style})
        ports = [table.read_port(domain="sync" if self.style == "block" else "comb") for _ in range(self.count)]
        m.d.comb += Cat(port.addr for port in ports).eq(self.i)
        found = _named_bytes(m, Cat(port.data for port in ports))
        m.d.comb += self.o.eq(found if self.style == "block" else register(m, found, "found"))
        return m


class _Tabulated(SubBytes):
    latency = 1
    style: str

    def elaborate(self, platform: object) -> Module:
        m = Module()
        roms = [_Rom(self.style) for _ in range(self.count // 2)]
        for index, rom in enumerate(roms):
            m.submodules[f"pair{index}"] = rom
        m.d.comb += [Cat(rom.i for rom in roms).eq(self.i), self.o.eq(_named_bytes(m, Cat(rom.o for rom in roms)))]
        return m


class BlockRam(_Tabulated):
    style = "block"


class Lut(_Tabulated):
    style = "logic"


# GF(2^8) as pairs (high * Y + low) over GF(16) = GF(2)[W] / (W^4 + W + 1), where Y^2 = Y + LAMBDA.
_SMALL = 0b10011
_LAMBDA = 0b1000  # W^3, the least element for which Y^2 + Y + LAMBDA has no root in GF(16)
_W = next(powers(w, 4) for w in range(256) if powers(w, 5)[4] == w ^ 1)
_Y = next(y for y in range(256) if times(y, y) ^ y == _W[3])
_BASIS = [*_W, *(times(w, _Y) for w in _W)]
_FROM_PAIR = [0] + [xor(element for k, element in enumerate(_BASIS) if pair >> k & 1) for pair in range(1, 256)]


def _linear(function: Callable[[int], int], planes: Planes) -> Planes:
    """An invertible linear map, given as a function of numbers."""
    bits = range(len(planes))
    return [xor(planes[j] for j in bits if function(1 << j) >> k & 1) for k in bits]


def _square(a: Planes, factor: int = 1) -> Planes:
    return _linear(lambda x: times(times(x, x, _SMALL), factor, _SMALL), a)


def _product(a: Planes, b: Planes) -> Planes:
    reduced, bits = powers(2, 7, _SMALL), range(4)
    return [xor(a[i] & b[j] for i in bits for j in bits if reduced[i + j] >> k & 1) for k in bits]


def _sum(*terms: Planes) -> Planes:
    return [xor(planes) for planes in zip(*terms, strict=True)]


class Composite(SubBytes):
    """1 / (high * Y + low) = (high * Y + high + low) / norm, so that only an element of GF(16) is inverted."""

    latency = 3

    def elaborate(self, platform: object) -> Module:
        m = Module()

        def each(keep: Callable[[Module, Value, str], Value], name: str, planes: Planes) -> Planes:
            return [keep(m, plane, f"{name}{k}") for k, plane in enumerate(planes)]

        byte = each(wire, "byte", [self.i[k::8] for k in range(8)])
        pair = each(register, "pair", _linear(_FROM_PAIR.index, byte))
        low, high = pair[:4], pair[4:]

        norm = each(wire, "norm", _sum(_square(high, _LAMBDA), _product(high, low), _square(low)))
        cube = each(wire, "cube", _product(_square(norm), norm))
        seventh = each(wire, "seventh", _product(_square(cube), norm))
        reciprocal = each(register, "reciprocal", _square(seventh))  # norm^14
        low, high = each(register, "low", _sum(high, low)), each(register, "high", high)

        inverse = each(wire, "inverse", [*_product(low, reciprocal), *_product(high, reciprocal)])
        mixed = _linear(lambda x: mix_bits(_FROM_PAIR[x]), inverse)
        result = each(register, "result", [~bit if AFFINE_CONSTANT >> k & 1 else bit for k, bit in enumerate(mixed)])
        m.d.comb += self.o.eq(Cat(plane[index] for index in range(self.count) for plane in result))
        return m


SBOXES: dict[str, type[SubBytes]] = {"bram": BlockRam, "lut": Lut, "composite": Composite}
