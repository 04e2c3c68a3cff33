"""The timing model and the emulator's checks, on a few instructions whose cycles the manuals give."""

import pytest

from analysis.mac611 import emulator

if not emulator.available():
    pytest.skip("needs the embedded extra", allow_module_level=True)

from analysis.mac611.emulator import build
from analysis.mac611.emulator.machine import SCRATCH, STACK, Fault, Machine
from analysis.mac611.emulator.programs import Cortex, Firmware
from cipherassay.errors import Unavailable

RETURNING = {Cortex.M0: 2, Cortex.M4: 3}


@pytest.fixture
def assemble(tmp_path):
    def machine(core, code):
        source = tmp_path / "f.S"
        source.write_text(f'#include "{build.folder() / "thumb.inc"}"\nfunction f\n{code}\nbx lr\n')
        linked = build.link([source], Firmware(core, "mac611", "fast").flags, ["f"])
        return Machine(core, build.load(linked), timed=True)

    return machine


@pytest.mark.parametrize(
    ("core", "code", "cycles"),
    [
        (Cortex.M0, "adds r1, r2; muls r1, r2, r1; mov r12, r1", 3),
        (Cortex.M0, "ldr r1, [r0]; ldrb r2, [r0]; str r1, [r0]", 6),
        (Cortex.M0, "ldm r0!, {r1-r3}; push {r4, r5}; pop {r4, r5}", 4 + 3 + 3),
        (Cortex.M0, "movs r1, #5; 1: subs r1, #1; bne 1b", 1 + 5 + 4 * 2 + 1),
        (Cortex.M0, "mov r3, lr; bl 1f; bx r3; nop; 1: push {lr}; pop {pc}", 1 + 3 + 2 + 4),
        (Cortex.M4, "umull r1, r2, r3, r3; umaal r1, r2, r3, r3; add r1, r2, r3, lsl #3", 3),
        (Cortex.M4, "ldr r1, [r0]; ldr r2, [r0, #4]; ldr r3, [r0, #8]", 4),
        (Cortex.M4, "str r0, [r0]; ldr r1, [r0]; ldr r2, [r1]", 1 + 2 + 2),
        (Cortex.M4, "ldr r1, [r0], #4; ldr r2, [sp]", 2 + 2),
        (Cortex.M4, "adds r0, #4; ldr r1, [r0]", 1 + 1 + 2),
        (Cortex.M4, "adds r0, #4; ldm r0, {r1, r2}", 1 + 1 + 3),
        (Cortex.M4, "movs r2, #0; nop; str r1, [r0, r2]; str r1, [r0]", 2 + 2 + 1),
        (Cortex.M4, "ldr r1, [r0, #2]; nop; ldr r1, [r0, #1]; nop; ldrh r1, [r0, #1]", 3 + 1 + 4 + 1 + 3),
        (Cortex.M4, "ldr r1, [r0]; ldrd r2, r3, [r0]; stm r0, {r1-r3}", 2 + 3 + 4),
        (Cortex.M4, "movs r1, #5; 1: subs r1, #1; bne 1b", 1 + 5 + 4 * 3 + 1),
        (Cortex.M4, "\n.rept 1500\nldr r1, [r0]\n.endr", 1501),  # which Unicorn cuts into several blocks
    ],
)
def test_cycles(assemble, core, code, cycles):
    machine = assemble(core, code)
    for _ in range(2):
        machine.call("f", SCRATCH)
        assert machine.cost.cycles == cycles + RETURNING[core]


def test_multiplications_and_stack_are_counted(assemble):
    machine = assemble(Cortex.M0, "push {r0-r2}; 1: muls r1, r2, r1; subs r0, #1; bne 1b; pop {r0-r2}")
    machine.call("f", 7)
    assert (machine.cost.multiplications, machine.used(STACK)) == (7, 12)


@pytest.mark.parametrize("core", Cortex)
def test_a_branch_on_a_secret_shows_even_if_its_arms_are_equally_long(assemble, core):
    machine, costs = assemble(core, "lsrs r0, #1; bcs 1f; nop; b 2f; 1: nop; nop; 2:"), []
    for secret in (0, 1):
        machine.call("f", secret)
        costs.append(machine.cost)
    assert costs[0].cycles == costs[1].cycles
    assert costs[0] != costs[1]


@pytest.mark.parametrize(
    ("core", "code"),
    [
        (Cortex.M0, "adds r0, #2; ldr r1, [r0]"),
        (Cortex.M0, ".inst.w 0xfba01202"),  # umull, which only the M4 has
        (Cortex.M4, "ldr r1, [r0, #-4]"),
        (Cortex.M4, "movs r4, #0"),
        (Cortex.M4, "sub sp, #8"),
    ],
)
def test_faults(assemble, core, code):
    with pytest.raises(Fault):
        assemble(core, code).call("f", SCRATCH)


@pytest.mark.parametrize("code", ["udiv r1, r0, r0", "cmp r0, #0; it eq; ldreq r1, [r0]"])
def test_what_the_model_cannot_price_is_refused(assemble, code):
    with pytest.raises(NotImplementedError, match="no entry"):
        assemble(Cortex.M4, code).call("f", SCRATCH)


def test_a_failed_build_says_why(assemble):
    with pytest.raises(Unavailable, match="undefined symbol: memcpy"):
        assemble(Cortex.M0, "bl memcpy")
