"""reference.gcm.ghash around each of the three multipliers."""

from collections.abc import Sequence

from amaranth import Array, Cat, EnableInserter, Module, Mux, Signal
from amaranth.lib.wiring import Component, In, Out

from .multipliers import STAGES, by_table, karatsuba
from .parts import wire


class Ghash(Component):
    """At most one of `load`, `clear` and `absorb` is high, and none while `busy`.

    `load` takes `block` as H. `digest` is ready as soon as the unit is not busy after absorbing the `last` block.
    """

    block: In(128)
    load: In(1)
    clear: In(1)
    absorb: In(1)
    last: In(1)
    digest: Out(128)
    busy: Out(1)


class SingleCycle(Ghash):
    """Y = (Y + X) * H in one cycle: by a built-in table (Fig. 5), or without one by Karatsuba (Fig. 2a)."""

    def __init__(self, table: Sequence[int] | None = None) -> None:
        self.table = table
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        y = Signal(128, reset_less=True)
        operand = wire(m, y ^ self.block, "operand")
        if self.table:
            product = by_table(operand, self.table)
        else:
            h = Signal(128, reset_less=True)
            product = karatsuba(m, operand, h, pipelined=False)
            with m.If(self.load):
                m.d.sync += h.eq(self.block)
        with m.If(self.clear):
            m.d.sync += y.eq(0)
        with m.Elif(self.absorb):
            m.d.sync += y.eq(product)
        m.d.comb += self.digest.eq(y)
        return m


LANES = STAGES + 1


class Pipelined(Ghash):
    """Fig. 2b. A product takes LANES steps to come round, so that many sums are interleaved, each stepping by H^LANES.

    The last blocks of a message need H^LANES, ..., H^2, H. Blocks therefore wait in a queue until it is known whether
    they are among the last. Emptying the queue and the multiplier is a fixed cost for each message.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        step, restart = Signal(), Signal()
        queue = [Signal(128, name=f"queue{k}", reset_less=True) for k in range(LANES - 1)]
        powers = [Signal(128, name=f"h{k + 1}", reset_less=True) for k in range(LANES)]
        a, b, total = (Signal(128, name=name, reset_less=True) for name in ("lane", "power", "total"))
        exponent = Signal(range(LANES), init=LANES - 1)  # less one

        multiplier = Module()
        product = wire(multiplier, karatsuba(multiplier, a, b, pipelined=True), "product")
        m.submodules.multiplier = EnableInserter(step)(multiplier)

        # A restart leaves stale products in the multiplier. They are dropped as they come out.
        fresh = Signal(STAGES)
        m.d.comb += [restart.eq(self.load | self.clear), step.eq(self.absorb | self.busy), self.digest.eq(total)]
        result = wire(m, Mux(fresh[-1], product, 0), "result")
        with m.If(restart):
            m.d.sync += [register.eq(0) for register in (a, total, fresh, *queue[1:])]
        with m.Elif(step):
            m.d.sync += [a.eq(result ^ queue[-1]), b.eq(Array(powers)[exponent])]
            m.d.sync += [fresh.eq(Cat(1, fresh)), Cat(queue[1:]).eq(Cat(queue[:-1]))]
        with m.If(restart | step):
            m.d.sync += queue[0].eq(Mux(self.absorb | self.load, self.block, 0))

        elapsed = Signal(range(LANES * LANES))
        m.d.sync += elapsed.eq(Mux(self.busy, elapsed + 1, 0))
        with m.FSM():
            with m.State("absorbing"):
                with m.If(self.load):
                    m.d.sync += powers[0].eq(self.block)
                    m.next = "powering"
                with m.If(self.absorb & self.last):
                    m.next = "closing"
            with m.State("closing"):
                m.d.comb += [self.busy.eq(1), exponent.eq(LANES - 2 - elapsed)]
                with m.If(elapsed >= STAGES):
                    m.d.sync += total.eq(total ^ result)
                with m.If(elapsed == STAGES + LANES - 1):
                    m.next = "absorbing"
            with m.State("powering"):  # H goes through the queue, then round one lane, gaining a factor on each lap
                m.d.comb += [self.busy.eq(1), exponent.eq(0)]
                for lap in range(1, LANES):
                    with m.If(elapsed == len(queue) + lap * LANES - 1):
                        m.d.sync += powers[lap].eq(result)
                with m.If(elapsed == len(queue) + (LANES - 1) * LANES - 1):
                    m.next = "absorbing"
        return m
