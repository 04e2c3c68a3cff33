"""An emulated microcontroller with one program in its flash memory."""

from typing import Any

import unicorn
from unicorn import arm_const as arm

from analysis.mac611.emulator import timing
from analysis.mac611.emulator.build import Binary, build
from analysis.mac611.emulator.programs import Cortex, Firmware
from cipherassay.errors import BadInput, Error

# Each area has unmapped memory on both sides, so that running off its end is a fault.
RETURN, FLASH_SIZE = 0x100, 1 << 16
STACK, STATE, SCRATCH, MESSAGE = (0x2000_0000 + (i << 24) for i in range(4))
SIZES = {STACK: 1 << 15, STATE: 1 << 17, SCRATCH: 1 << 12, MESSAGE: 1 << 21}
KEY, NONCE, TAG = SCRATCH, SCRATCH + 64, SCRATCH + 128
STACK_TOP = STACK + SIZES[STACK] - 8  # above it are the arguments that do not fit in registers
PAINT = b"\xa5"  # marks memory that nothing has written

_MODELS = {
    Cortex.M0: arm.UC_CPU_ARM_CORTEX_M0,
    Cortex.M4: arm.UC_CPU_ARM_CORTEX_M4,
}  # the M0+ has the M0's instructions
_ARGUMENTS = [arm.UC_ARM_REG_R0 + i for i in range(4)]
_PRESERVED = [arm.UC_ARM_REG_R0 + i for i in range(4, 12)]


class Fault(Error):
    """The program did something that a real core, or its caller, would not survive."""


class Machine:
    """An emulated core. If it is `timed`, which is slower, each call leaves its cost in `cost`."""

    cost: timing.Cost

    def __init__(self, core: Cortex, binary: Binary, *, timed: bool = False) -> None:
        self.binary = binary
        self._model = timing.CycleModel(core, binary) if timed else None
        self._trace: list[timing.Block] = []
        self._penalties = 0
        self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)  # UC_MODE_MCLASS would force an M33
        self._cpu.ctl_set_cpu_model(_MODELS[core])
        self._cpu.mem_map(0, FLASH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.write(binary.address, binary.image)
        for area, size in SIZES.items():
            self._cpu.mem_map(area, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        for area in (STACK, STATE):
            self.write(area, PAINT * SIZES[area])
        if timed:
            self._cpu.hook_add(unicorn.UC_HOOK_BLOCK, self._entered)
        if timed and core is Cortex.M4:  # on the M0+ an unaligned access is a fault
            self._cpu.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._accessed)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._cpu.mem_read(address, size))

    def write(self, address: int, data: bytes) -> None:
        self._cpu.mem_write(address, data)

    def place(self, message: bytes, offset: int = 0) -> int:
        """Store a message `offset` bytes past a word boundary, as near the end of its area as can be."""
        if len(message) > SIZES[MESSAGE] - 4:
            raise BadInput(f"the emulated memory holds a message of at most {SIZES[MESSAGE] - 4} bytes")
        address = MESSAGE + SIZES[MESSAGE] - len(message)
        address -= (address - offset) % 4
        self.write(address, message)
        return address

    def call(self, function: str, *arguments: int) -> int:
        """Call a function by Arm's procedure call standard, and check that it keeps the standard too."""
        self.write(STACK_TOP, b"".join(argument.to_bytes(4, "little") for argument in arguments[4:]))
        kept = {register: 0x0101_0101 * register for register in _PRESERVED} | {arm.UC_ARM_REG_SP: STACK_TOP}
        for register, value in (*zip(_ARGUMENTS, arguments, strict=False), *kept.items()):
            self._cpu.reg_write(register, value)
        self._cpu.reg_write(arm.UC_ARM_REG_LR, RETURN | 1)
        self._trace, self._penalties = [], 0
        try:
            self._cpu.emu_start(self.binary.symbols[function], RETURN)
        except unicorn.UcError as error:
            raise Fault(f"{function} stopped near {self._cpu.reg_read(arm.UC_ARM_REG_PC):#x}: {error}") from None
        if any(self._cpu.reg_read(register) != value for register, value in kept.items()):
            raise Fault(f"{function} changed a register that belongs to its caller")
        if self._model:
            self.cost = self._model.cost(self._trace, self._penalties)
        return int(self._cpu.reg_read(arm.UC_ARM_REG_R0))

    def used(self, area: int) -> int:
        """How many bytes of `STATE` or `STACK` the calls so far have reached, in whole words."""
        if area == STACK:
            reached = self.read(STACK, STACK_TOP - STACK).lstrip(PAINT)
        else:
            reached = self.read(area, SIZES[area]).rstrip(PAINT)
        return len(reached) + -len(reached) % 4

    def _entered(self, _cpu: Any, address: int, size: int, _data: None) -> None:
        self._trace.append((address, size))

    def _accessed(self, _cpu: Any, _access: int, address: int, size: int, _value: int, _data: None) -> None:
        if address % size:
            self._penalties += timing.unaligned_penalty(address, size)


class Board(Machine):
    """A machine that runs one of `programs.PROGRAMS`. `offset` moves every buffer off a word boundary."""

    def __init__(self, program: Firmware, *, timed: bool = False) -> None:
        super().__init__(program.core, build(program), timed=timed)
        self._name, self._algorithm = program.name, program.algorithm

    def setup(self, key: bytes, offset: int = 0) -> None:
        self._check("key", key, self._algorithm.key_size)
        self.write(KEY + offset, key)
        self.call(f"{self._algorithm.prefix}_setup", STATE, KEY + offset)

    def tag(self, nonce: bytes, message: bytes, offset: int = 0) -> bytes:
        self._check("nonce", nonce, self._algorithm.nonce_size)
        if len(message) % self._algorithm.granule:
            raise BadInput(f"{self._name} needs a multiple of {self._algorithm.granule} bytes, not {len(message)}")
        self.write(NONCE + offset, nonce)
        address = self.place(message, offset)
        self.call(f"{self._algorithm.prefix}_tag", TAG + offset, STATE, address, len(message), NONCE + offset)
        return self.read(TAG + offset, self._algorithm.tag_size)

    def _check(self, what: str, value: bytes, size: int) -> None:
        if len(value) != size:
            raise BadInput(f"{self._name} needs a {what} of {size} bytes, not {len(value)}")
