"""Small pieces that all the circuits use."""

import functools
import operator
from collections.abc import Iterable

from amaranth import Module, Signal, Value
from amaranth.lib.memory import Memory


def xor(terms: Iterable[Value]) -> Value:
    return functools.reduce(operator.xor, terms)


def wire(m: Module, value: Value, name: str) -> Signal:
    """A name for a value that is used more than once, so that a simulator computes it only once."""
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def register(m: Module, value: Value, name: str) -> Signal:
    """`value`, one cycle later. Data needs no reset, since a valid bit travels beside it."""
    signal = Signal(len(value), name=name, reset_less=True)
    m.d.sync += signal.eq(value)
    return signal


def delay(m: Module, value: Value, cycles: int) -> Signal:
    """`value`, some cycles later, through a ring in LUT RAM: a flip-flop for each bit and cycle would dwarf it."""
    depth = cycles - 1
    m.submodules.ring = ring = Memory(shape=len(value), depth=depth, init=[], attrs={"ram_style": "distributed"})
    oldest, newest, position = ring.read_port(domain="comb"), ring.write_port(), Signal(range(depth))
    m.d.comb += [oldest.addr.eq(position), newest.addr.eq(position), newest.data.eq(value), newest.en.eq(1)]
    m.d.sync += position.eq(position + 1)
    with m.If(position == depth - 1):
        m.d.sync += position.eq(0)
    return register(m, oldest.data, "delayed")
