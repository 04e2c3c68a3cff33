"""Every program in the emulator."""

import functools
import itertools
import random

import pytest
import vectors

from analysis.mac611 import emulator

if not emulator.available():
    pytest.skip("needs the embedded extra", allow_module_level=True)

from analysis.mac611.cortex_m.measure import CHUNK, REFERENCES
from analysis.mac611.emulator.machine import SCRATCH, STATE, Board
from analysis.mac611.emulator.programs import PROGRAMS, Cortex, Firmware
from cipherassay.errors import BadInput
from reference import mac611, noekeon, rivals
from reference.mac611 import P


def each(*names):
    return pytest.mark.parametrize("program", [one for one in PROGRAMS if not names or one.name in names], ids=str)


@functools.cache
def expected(name, key, nonce, message):
    return REFERENCES[name](key, nonce, message)


def check(device, program, key, nonce, message, offset=0):
    assert device.tag(nonce, message, offset) == expected(program.name, key, nonce, message), (len(message), offset)


@each("mac611")
def test_the_authors_vectors(program):
    device = Board(program)
    for case in vectors.load("mac611"):
        device.setup(case.key)
        assert device.tag(case.nonce, case.message) == case.tag, case.length


@each()
def test_every_short_length_at_every_alignment(program):
    algorithm, device = program.algorithm, Board(program)
    for offset in range(4 if algorithm.granule == 1 else 1):
        draw = random.Random(offset).randbytes
        key = draw(algorithm.key_size)
        device.setup(key, offset)
        for length in range(0, 72, algorithm.granule):
            check(device, program, key, draw(algorithm.nonce_size), draw(length), offset)


@each("mac611")
def test_unaligned_messages_across_changes_of_subkey(program):
    """One prepared key serves them all, so a long message must leave it as it was."""
    device, key, draw = Board(program), bytes(range(16)), random.Random(0).randbytes
    device.setup(key)
    for length in (2 * CHUNK + 30, CHUNK - 14, CHUNK - 7, CHUNK - 6, CHUNK, CHUNK + 1, CHUNK + 7, 3):
        message = draw(length)
        for offset in range(4):
            check(device, program, key, bytes(8), message, offset)


@each()
def test_the_largest_key_and_message(program):
    algorithm, device = program.algorithm, Board(program)
    key, nonce = b"\xff" * algorithm.key_size, b"\xff" * algorithm.nonce_size
    device.setup(key)
    check(device, program, key, nonce, b"\xff" * 512)


@each("mac611")
def test_subkeys_near_p(program):
    """No key is known to give these, so they go straight to the inner loop, with blocks that overflow it soonest."""
    device, x = Board(program), SCRATCH
    for k in (0, 1, 2, 2**32 - 1, 2**32, 2**60, P - 2**32, P - 2**29, P - 256, P - 3, P - 2, P - 1):
        device.call("mac611_prepare", STATE, 0, k % 2**32, k >> 32)  # a 64-bit argument takes r2 and r3
        for start, byte, count, offset in itertools.product((0, P - 1), (0, 255), (1, 4, 67), (0, 1)):
            blocks = bytes([byte]) * (mac611.BLOCK * count)
            address = device.place(blocks, offset)
            device.write(x, start.to_bytes(8, "little"))
            assert device.call("mac611_horner", STATE, address, address + len(blocks), x) == address + len(blocks)
            *first, last = mac611.encode(blocks)[:-1]
            right = (mac611.polynomial(k, [start, *first]) + last) % P
            assert int.from_bytes(device.read(x, 8), "little") % P == right, (k, start, byte, count, offset)


@each("mac611")
def test_hashes_at_both_ends_of_the_field(program):
    """The last reduction must turn p + 1 into 1, and leave p - 1. Two blocks are solved for, to give such a hash."""
    device, key, draw = Board(program), bytes(16), random.Random(0).randbytes
    device.setup(key)
    k = mac611.subkeys(key)(0)
    for target in (0, 1, 2, 7, 8, P - 2, P - 1):
        for first in iter(lambda: draw(7), None):
            second = (target - mac611.polynomial(k, mac611.encode(first + bytes(7)))) * pow(k, -2, P) % P
            if second < 2**56:
                break
        check(device, program, key, bytes(8), first + second.to_bytes(7, "little"))


@each("poly1305")
def test_poly1305_near_its_prime(program):
    """Under r = 1 the hash is the sum of the padded blocks, and here that runs from p - 3 to p + 11."""
    device, key = Board(program), bytes(16) + (1).to_bytes(16, "little")
    device.setup(key)
    for excess in range(-3, 12):
        blocks = (2**127, 2**127 - 5 + excess, 0)
        check(device, program, key, bytes(16), b"".join(block.to_bytes(16, "little") for block in blocks))


@each("poly1305")
def test_poly1305_with_many_keys(program):
    device, draw = Board(program), random.Random(0).randbytes
    for _ in range(200):
        key, nonce, message = draw(32), draw(16), b"\xff" * 16 + draw(48)
        device.setup(key)
        assert device.tag(nonce, message) == rivals.poly1305(key, nonce, message)


@each("cbc-mac")
def test_noekeon(program):
    device = Board(program)
    for block in (bytes(16), b"\xff" * 16):
        device.setup(block)
        assert device.tag(b"", block) == noekeon.encrypt(block, block)


@each()
def test_no_branch_depends_on_a_secret(program):
    """For each length and alignment, every key and message takes the same instructions and the same cycles."""
    algorithm, device = program.algorithm, Board(program, timed=True)
    shapes = [(48, 0)] if algorithm.granule > 1 else [(64, 0), (61, 1)]
    if program.name == "mac611":
        shapes.append((CHUNK + 1, 0))

    def costs(draw):
        device.setup(draw(algorithm.key_size))
        yield device.cost
        for length, offset in shapes:
            device.tag(draw(algorithm.nonce_size), draw(length), offset)
            yield device.cost

    first = list(costs(bytes))
    assert all(cost.trace for cost in first)
    for draw in (lambda size: b"\xff" * size, *(random.Random(seed).randbytes for seed in range(4))):
        assert list(costs(draw)) == first


def test_wrong_sizes_are_refused():
    device = Board(Firmware(Cortex.M4, "mac611", "small"))
    with pytest.raises(BadInput, match="mac611 needs a key of 16 bytes, not 15"):
        device.setup(bytes(15))
    with pytest.raises(BadInput, match="mac611 needs a nonce of 8 bytes, not 12"):
        device.tag(bytes(12), b"")
    with pytest.raises(BadInput, match="at most"):
        device.tag(bytes(8), bytes(1 << 22))
    with pytest.raises(BadInput, match="a multiple of 8 bytes"):
        Board(Firmware(Cortex.M4, "gf64", "4-bit")).tag(b"", bytes(9))
