"""AES-128, unrolled and pipelined as in Fig. 4, and the key schedule that the paper does without."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from .constants import AES_POLYNOMIAL, ROUNDS, powers
from .parts import register, wire, xor
from .sbox import SubBytes

_EACH_BYTE = int.from_bytes(b"\1" * 16)


def _rearranged(state: Value, sources: Sequence[int]) -> Value:
    """Byte k of the result is byte sources[k], both counted from the top."""
    return Cat(state.word_select(15 - source, 8) for source in reversed(sources))


def _shift_rows(state: Value) -> Value:
    return _rearranged(state, [(k + 4 * (k % 4)) % 16 for k in range(16)])


def _rotate_columns(state: Value, rows: int) -> Value:
    return Cat(state.word_select(column, 32).rotate_left(8 * rows) for column in range(4))


def _double_bytes(state: Value) -> Value:
    carries = state >> 7 & _EACH_BYTE
    reduction = xor(carries << bit for bit in range(8) if AES_POLYNOMIAL >> bit & 1)
    return ((state << 1 & 0xFE * _EACH_BYTE) ^ reduction)[:128]


def _mix_columns(m: Module, a: Value, name: str) -> Value:
    """2a + 3b + c + d = 2(a + b) + b + (c + d), for each byte a and the three below it in its column."""
    b = _rotate_columns(a, 1)
    sums = wire(m, a ^ b, name)
    return _double_bytes(sums) ^ b ^ _rotate_columns(sums, 2)


class Aes(Component):
    """reference.aes.encrypt, one block a cycle. Round keys that are constants melt into the logic."""

    i: In(128)
    o: Out(128)

    def __init__(self, sbox: type[SubBytes], round_keys: Sequence[Value]) -> None:
        self.sbox, self.round_keys = sbox, round_keys
        self.latency = 1 + ROUNDS * (sbox.latency + 1)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        state = register(m, self.i ^ self.round_keys[0], "state0")
        for r in range(1, ROUNDS + 1):
            m.submodules[f"sub_bytes{r}"] = sub_bytes = self.sbox(16)
            m.d.comb += sub_bytes.i.eq(state)
            shifted = wire(m, _shift_rows(sub_bytes.o), f"shifted{r}")
            mixed = _mix_columns(m, shifted, f"sums{r}") if r < ROUNDS else shifted
            state = register(m, mixed ^ self.round_keys[r], f"state{r}")
        m.d.comb += self.o.eq(state)
        return m


class KeySchedule(Component):
    """reference.aes.round_keys with four S-boxes. `done` rises once `run` has been held high for long enough.

    Each new round key enters at the end of a shift register, so no register needs an address.
    """

    key: In(128)
    run: In(1)
    done: Out(1)

    def __init__(self, sbox: type[SubBytes]) -> None:
        self.sbox = sbox
        self.round_keys = [Signal(128, name=f"round_key{r}", reset_less=True) for r in range(ROUNDS + 1)]
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        made, waited = Signal(range(ROUNDS + 2)), Signal(range(self.sbox.latency + 1))
        newest = self.round_keys[-1]
        m.submodules.sub_word = sub_word = self.sbox(4)
        m.d.comb += [sub_word.i.eq(newest[:32]), self.done.eq(made == ROUNDS + 1)]

        constant = Const(int.from_bytes([0, *powers(2, ROUNDS)], "little")).word_select(made, 8)
        words = [sub_word.o.rotate_left(8) ^ constant << 24]
        for column in reversed(range(4)):
            words.append(words[-1] ^ newest.word_select(column, 32))
        following = Mux(made == 0, self.key, Cat(word[:32] for word in words[:0:-1]))

        with m.If(~self.run):
            m.d.sync += [made.eq(0), waited.eq(0)]
        with m.Elif(waited != self.sbox.latency):
            m.d.sync += waited.eq(waited + 1)
        with m.Elif(~self.done):
            m.d.sync += [made.eq(made + 1), waited.eq(0)]
            m.d.sync += Cat(self.round_keys).eq(Cat(*self.round_keys[1:], following))
        return m
