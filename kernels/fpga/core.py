"""The whole core of Fig. 6, with its key built in or loaded at run time."""

from amaranth import Cat, Const, EnableInserter, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from .aes import Aes, KeySchedule
from .beats import BEAT, Kind
from .constants import Constants
from .ghash import Ghash, Pipelined, SingleCycle
from .parts import delay, register, wire
from .sbox import SBOXES

AAD_BITS, TEXT_BITS = 61, 36
"""Widths of the byte counts: SP 800-38D allows 2^61 - 1 bytes of associated data and 2^36 - 32 of text."""


class Core(Component):
    """A beat passes through AES, is combined with its keystream, is hashed, and leaves. All stages stall together.

    With `constants` it is the paper's design. Without, it has a key schedule and a Karatsuba multiplier.
    """

    in_valid: In(1)
    in_ready: Out(1)
    in_kind: In(3)
    in_empty: In(4)
    in_data: In(128)

    out_valid: Out(1)
    out_ready: In(1)
    out_tag: Out(1)
    out_authentic: Out(1)
    out_empty: Out(4)
    out_data: Out(128)

    def __init__(self, sbox: str, constants: Constants | None = None, *, pipelined: bool = False) -> None:
        self.sbox, self.constants, self.pipelined = SBOXES[sbox], constants, pipelined
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ghash: Ghash
        if self.constants:
            round_keys = [Const(key, 128) for key in self.constants.round_keys]
            ghash = SingleCycle(self.constants.table)
        else:
            m.submodules.schedule = schedule = KeySchedule(self.sbox)
            round_keys = schedule.round_keys
            ghash = Pipelined() if self.pipelined else SingleCycle()
        aes = Aes(self.sbox, round_keys)

        advance, taken = Signal(), Signal()
        valid = Signal(aes.latency + 1)  # a bit for each stage of AES, and one for the stage that combines
        m.d.comb += [advance.eq((self.out_ready | ~self.out_valid) & ~ghash.busy), self.in_ready.eq(advance)]
        m.d.comb += taken.eq(self.in_valid & self.in_ready)
        with m.If(advance):
            m.d.sync += valid.eq(Cat(taken, valid))
        if not self.constants:
            # A key waits at the input while older beats drain and it is expanded. Then it goes in, to make H.
            with m.If(self.in_valid & (self.in_kind == Kind.KEY)):
                m.d.comb += [schedule.run.eq(~valid.any()), self.in_ready.eq(advance & schedule.done & schedule.run)]
            m.d.comb += schedule.key.eq(self.in_data)

        mode = Module()
        mode.d.comb += aes.i.eq(self._counter_block(mode, taken))
        beat = BEAT(delay(mode, Cat(self.in_data, self.in_empty, self.in_kind), aes.latency))
        decrypting, text, block = self._combine(mode, beat, valid[-2], aes.o)
        combined = BEAT(register(mode, Cat(text, beat.empty, beat.kind), "combined"))
        m.submodules.mode, m.submodules.aes = EnableInserter(advance)(mode), EnableInserter(advance)(aes)

        m.submodules.ghash = ghash
        m.d.comb += [ghash.block.eq(block), ghash.last.eq(combined.kind == Kind.TAG)]
        with m.If(advance & valid[-1]):
            m.d.comb += [
                ghash.load.eq(combined.kind == Kind.KEY),
                ghash.clear.eq(combined.kind.matches(Kind.ENCRYPT, Kind.DECRYPT)),
                ghash.absorb.eq(combined.kind.matches(Kind.AAD, Kind.TEXT, Kind.TAG)),
            ]
        self._deliver(m, advance, combined, valid[-1], decrypting, ghash.digest)
        return m

    def _counter_block(self, m: Module, taken: Value) -> Value:
        """What AES encrypts for the beat at the input: J0 at the start, then its successors, and zero for H."""
        iv, counter, block = Signal(96, reset_less=True), Signal(32, reset_less=True), Signal(128)
        m.d.comb += block.eq(Cat(counter, iv))
        with m.Switch(self.in_kind):
            with m.Case(Kind.ENCRYPT, Kind.DECRYPT):
                m.d.comb += block.eq(Cat(Const(1, 32), self.in_data[32:]))
                with m.If(taken):
                    m.d.sync += [iv.eq(self.in_data[32:]), counter.eq(2)]
            with m.Case(Kind.TEXT), m.If(taken):
                m.d.sync += counter.eq(counter + 1)
            if not self.constants:
                with m.Case(Kind.KEY):
                    m.d.comb += block.eq(0)
        return block

    def _combine(self, m: Module, beat: Value, valid: Value, keystream: Value) -> tuple[Value, Value, Value]:
        """Whether the message is being decrypted, what the beat will put out, and a register with what it hashes."""
        decrypting, tag_mask = Signal(reset_less=True), Signal(128, reset_less=True)
        aad_bytes, text_bytes = Signal(AAD_BITS, reset_less=True), Signal(TEXT_BITS, reset_less=True)
        size = (16 - beat.empty)[:5]
        with m.If(valid), m.Switch(beat.kind):
            with m.Case(Kind.ENCRYPT, Kind.DECRYPT):
                m.d.sync += [decrypting.eq(beat.kind == Kind.DECRYPT), tag_mask.eq(keystream)]
                m.d.sync += [aad_bytes.eq(0), text_bytes.eq(0)]
            with m.Case(Kind.AAD):
                m.d.sync += aad_bytes.eq(aad_bytes + size)
            with m.Case(Kind.TEXT):
                m.d.sync += text_bytes.eq(text_bytes + size)

        used = wire(m, Cat((beat.empty <= byte).replicate(8) for byte in range(16)), "used")
        crypted = wire(m, (beat.data ^ keystream) & used, "crypted")
        text, block = Signal(128), Signal(128, reset_less=True)
        m.d.comb += text.eq(crypted)
        m.d.sync += block.eq(Mux((beat.kind == Kind.TEXT) & ~decrypting, crypted, beat.data & used))
        with m.If(beat.kind == Kind.TAG):
            m.d.comb += text.eq(tag_mask ^ Mux(decrypting, beat.data, 0))
            m.d.sync += block.eq(text_bytes << 3 | aad_bytes << 64 + 3)
        if not self.constants:
            with m.If(beat.kind == Kind.KEY):
                m.d.sync += block.eq(keystream)
        return decrypting, text, block

    def _deliver(self, m: Module, advance: Value, beat: Value, valid: Value, decrypting: Value, digest: Value) -> None:
        """A beat waits one stage for its hash, then leaves. Nothing else reaches the output, even while not valid."""
        waiting, is_tag, checking = Signal(), Signal(reset_less=True), Signal(reset_less=True)
        text, empty = Signal(128, reset_less=True), Signal(4, reset_less=True)
        with m.If(self.out_ready):
            m.d.sync += self.out_valid.eq(0)
        with m.If(advance):
            m.d.sync += [waiting.eq(valid & beat.kind.matches(Kind.TEXT, Kind.TAG)), is_tag.eq(beat.kind == Kind.TAG)]
            m.d.sync += [checking.eq(decrypting), text.eq(beat.data), empty.eq(beat.empty), self.out_valid.eq(waiting)]
        with m.If(advance & waiting):
            m.d.sync += [self.out_tag.eq(is_tag), self.out_empty.eq(Mux(is_tag, 0, empty))]
            m.d.sync += self.out_authentic.eq(is_tag & checking & (text == digest))
            # The right tag for a forged message must not leave the core.
            m.d.sync += self.out_data.eq(Mux(is_tag, Mux(checking, 0, text ^ digest), text))
