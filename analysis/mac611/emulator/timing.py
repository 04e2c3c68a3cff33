"""The timing model: cycles for each instruction, with memory that has no wait states.

The figures are those of Arm's Technical Reference Manuals: DDI 0484C, table 3.1, for the Cortex-M0+, and DDI 0439D,
section 3.3, for the Cortex-M4. A call is counted from its first instruction through its return.

The model leaves out wait states of flash memory, prefetch buffers, interrupts and other users of the bus. On the M4 it
also leaves out that a branch's cost depends on its target, that `IT` can be free, and stalls from wide instructions at
odd halfwords or from loads of constants. Those can move a figure by some percent either way.
"""

import itertools
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import capstone
from capstone import arm

from analysis.mac611.emulator.build import Binary
from analysis.mac611.emulator.programs import Cortex

REFILL = {Cortex.M0: 1, Cortex.M4: 2}
"""What a branch costs more if it is taken. The M4's manual says 1 to 3, by the target's width and alignment."""

Block = tuple[int, int]
"""The address and size of instructions that ran one after another."""


class Operation(Enum):
    DATA = auto()
    MULTIPLY = auto()
    LOAD = auto()
    STORE = auto()
    SEVERAL = auto()  # a load or store of several words
    BRANCH = auto()


_MNEMONICS = {
    Operation.DATA: "adc add addw adr and asr bfc bfi bic clz cmn cmp eor it lsl lsr mov movs movt movw mvn nop hint "
    "orn orr pkhbt pkhtb rbit rev rev16 ror rrx rsb sbc sbfx sub subw sxtb sxth teq tst ubfx uxtab uxtah uxtb uxth",
    Operation.MULTIPLY: "mla mls mul umaal umlal umull",
    Operation.LOAD: "ldr ldrb ldrh ldrsb ldrsh",
    Operation.STORE: "str strb strh",
    Operation.SEVERAL: "ldm ldmdb ldrd pop push stm stmdb strd",
    Operation.BRANCH: "b bl blx bx cbnz cbz",
}
_KINDS = {mnemonic: kind for kind, mnemonics in _MNEMONICS.items() for mnemonic in mnemonics.split()}


@dataclass(frozen=True)
class Instruction:
    name: str
    kind: Operation
    words: int
    """How many a `SEVERAL` moves."""
    results: frozenset[int]
    addressing: frozenset[int]
    """The registers from which its address is made."""
    indexed: bool
    writes_back: bool


def _m0_cycles(this: Instruction, _previous: Instruction | None) -> int:
    if this.kind is Operation.SEVERAL:
        return 1 + this.words + (arm.ARM_REG_PC in this.results)
    return 2 if this.kind in (Operation.LOAD, Operation.STORE) or this.name == "bl" else 1


def _m4_cycles(this: Instruction, previous: Instruction | None) -> int:
    alone = (
        1 + this.words if this.kind is Operation.SEVERAL else 2 if this.kind is Operation.LOAD or this.indexed else 1
    )
    if previous is None:
        return alone
    if this.addressing & previous.results:
        return alone + (
            previous.kind in (Operation.DATA, Operation.MULTIPLY)
        )  # nothing forwards a result to the address
    pipelined = (
        previous.kind is Operation.LOAD and not previous.writes_back and this.kind in (Operation.LOAD, Operation.STORE)
    )
    return 1 if pipelined else alone


CYCLES = {Cortex.M0: _m0_cycles, Cortex.M4: _m4_cycles}
"""Of an instruction, given the one before it; without the refill, and without the penalty for an unaligned address."""


def unaligned_penalty(address: int, size: int) -> int:
    """The M4 splits such an access into aligned halfwords and bytes, and each further one takes a cycle."""
    return 0 if address % size == 0 else 2 if size == 4 and address % 2 else 1


@dataclass(frozen=True)
class Cost:
    cycles: int
    multiplications: int
    trace: list[Block]


class CycleModel:
    """Prices a run from the blocks that it went through. Each is decoded and priced once, however often it ran."""

    def __init__(self, core: Cortex, binary: Binary) -> None:
        self._core, self._binary = core, binary
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
        self._decoder.detail = True
        self._decoded: dict[Block, list[Instruction]] = {}

    def cost(self, trace: list[Block], penalties: int) -> Cost:
        """`trace` is a whole call, which ends with a return."""
        total, multiplications = penalties + REFILL[self._core], 0
        for (before, block), count in Counter(zip([None, *trace], trace, strict=False)).items():
            instructions = self._instructions(block)
            jumped = before is not None and sum(before) != block[0]
            previous = self._instructions(before)[-1] if before and not jumped else None  # Unicorn cuts long blocks
            pairs = itertools.pairwise([previous, *instructions])
            inside = sum(CYCLES[self._core](this, earlier) for earlier, this in pairs if this)
            total += count * (inside + jumped * REFILL[self._core])
            multiplications += count * sum(this.kind is Operation.MULTIPLY for this in instructions)
        return Cost(total, multiplications, trace)

    def _instructions(self, block: Block) -> list[Instruction]:
        if block not in self._decoded:
            address, size = block
            code = self._binary.image[address - self._binary.address :][:size]
            decoded = list(self._decoder.disasm(code, address))
            if sum(one.size for one in decoded) != size:
                raise NotImplementedError(f"the block at {address:#x} cannot be decoded")
            self._decoded[block] = list(map(_describe, decoded))
        return self._decoded[block]


def _describe(decoded: Any) -> Instruction:
    name = decoded.insn_name()
    conditional = decoded.cc not in (arm.ARM_CC_AL, arm.ARM_CC_INVALID)
    if name not in _KINDS or (conditional and _KINDS[name] in (Operation.LOAD, Operation.STORE, Operation.SEVERAL)):
        raise NotImplementedError(f"the timing model has no entry for `{decoded.mnemonic} {decoded.op_str}`")
    registers = [operand.reg for operand in decoded.operands if operand.type == arm.ARM_OP_REG]
    memory = next((operand.mem for operand in decoded.operands if operand.type == arm.ARM_OP_MEM), None)
    if name.startswith(("ldm", "stm")):
        addressing = {registers.pop(0)}
    else:
        addressing = {memory.base, memory.index} - {arm.ARM_REG_INVALID} if memory else set()
    results = frozenset(decoded.regs_access()[1])
    indexed = bool(memory and memory.index)
    return Instruction(name, _KINDS[name], len(registers), results, frozenset(addressing), indexed, decoded.writeback)
