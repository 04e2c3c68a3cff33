"""Every core in Amaranth's simulator."""

import functools
import random

import nist
import pytest

pytest.importorskip("amaranth", reason="needs the fpga extra")

from amaranth import ClockDomain, Module
from amaranth.sim import Simulator

from analysis.fpga.cores.measure import encrypting, nist_script, openssl_cases, run
from analysis.fpga.hardware import VARIANTS, Variant, designs
from analysis.fpga.hardware.designs import fpga
from analysis.fpga.hardware.simulation import Bench
from analysis.fpga.hardware.traffic import Message, answers, beats
from reference import aes, gcm, gf128

STALLS = random.Random(1).randbytes(211)
ONE_OF_EACH = [Variant("built-in", "bram"), Variant("karatsuba", "lut"), Variant("pipelined", "bram")]


@functools.cache
def nist_vectors():
    """One of NIST's vectors for each pair of lengths, the ragged ones first. Some are forgeries."""
    cases = [c for c in nist.cases("ciphers/AES/GCM/gcmDecrypt128.rsp") if (len(c["iv"]), len(c["tag"])) == (24, 32)]
    by_shape = {(len(case["ct"]), len(case["aad"])): case for case in cases}
    return [case | {"ciphertext": case["ct"], "plaintext": case.get("pt")} for case in reversed(by_shape.values())]


def own_vector(variant):
    """A key is built into a core, so each such core meets another vector."""
    return [vector for vector in nist_vectors() if vector["plaintext"]][VARIANTS.index(variant)]


@functools.cache
def prepared(variant):
    key = bytes.fromhex(own_vector(variant)["key"])
    return Bench(designs.build(variant, key if variant.has_key else None)), key


def assert_right(bench, script, stalls=b""):
    total, right, tag_cycles = run(bench, script, stalls)
    assert right == total == len(tag_cycles) > 0
    return tag_cycles


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_nist_and_openssl_back_to_back_with_stalls(variant):
    bench, key = prepared(variant)
    random_cases = [case for trial in range(2) for case in openssl_cases(key, VARIANTS.index(variant), trial)]
    assert_right(bench, [*nist_script(own_vector(variant)), *random_cases], STALLS)


@pytest.mark.parametrize("variant", ONE_OF_EACH[1:], ids=str)
def test_a_new_key_waits_for_the_messages_before_it(variant):
    vectors = nist_vectors()[::4]
    assert any(vector["plaintext"] is None for vector in vectors)
    assert_right(prepared(variant)[0], [bytes(16), *(item for vector in vectors for item in nist_script(vector))])


def test_every_length_of_a_last_block():
    bench, key = prepared(ONE_OF_EACH[0])
    assert_right(bench, [encrypting(key, bytes(12), b"a" * (17 - size), b"t" * size) for size in range(18)])


@pytest.mark.parametrize(("variant", "overhead"), list(zip(ONE_OF_EACH, [2, 2, 9], strict=True)), ids=str)
def test_one_block_a_cycle(variant, overhead):
    bench, key = prepared(variant)
    first, second, third = assert_right(
        bench, [key, *(encrypting(key, bytes(12), b"", bytes(16 * n)) for n in (0, 2, 21))]
    )
    assert (second - first, third - second) == (2 + overhead, 21 + overhead)


@pytest.mark.parametrize("variant", ONE_OF_EACH, ids=str)
def test_a_start_abandons_an_unfinished_message(variant):
    bench, key = prepared(variant)
    message, answer = encrypting(key, bytes(12), b"header", b"text")
    unfinished = beats([key, Message(b"\1" * 12, b"x" * 100, b"")])[:-1]
    assert answers(bench.run([*unfinished, *beats([message])]).outputs) == [answer]


def test_reset_drops_what_is_in_flight_and_nothing_leaks():
    core = designs.build(ONE_OF_EACH[0], bytes(16))
    top = Module()
    top.domains.sync = domain = ClockDomain()
    top.submodules.core = core
    simulator, seen = Simulator(top), []

    async def drive(context):
        context.set(core.out_ready, 1)
        for cycle in range(50):
            context.set(core.in_valid, cycle < 10)
            context.set(core.in_kind, fpga.Kind.TEXT if cycle else fpga.Kind.ENCRYPT)
            context.set(domain.rst, cycle == 10)
            seen.append((await context.tick().sample(core.out_valid, core.out_data))[2:])

    simulator.add_clock(1e-8)
    simulator.add_testbench(drive)
    simulator.run()
    assert set(seen) == {(0, 0)}


@pytest.mark.parametrize("sbox", ["bram", "lut", "composite"])
def test_sub_bytes_for_every_byte(sbox):
    unit, found = fpga.sbox.SBOXES[sbox](16), bytearray()

    async def drive(context):
        for start in range(0, 256, 16):
            context.set(unit.i, int.from_bytes(range(start, start + 16)))
            await context.tick().repeat(unit.latency)
            found.extend(context.get(unit.o).to_bytes(16))

    simulator = Simulator(unit)
    simulator.add_clock(1e-8)
    simulator.add_testbench(drive)
    simulator.run()
    assert found == aes.SBOX


@pytest.mark.parametrize("key", [bytes(16), b"\xff" * 16, bytes(range(16))])
def test_the_constants_are_the_references(key):
    constants = fpga.Constants.of_key(key)
    assert [block.to_bytes(16) for block in constants.round_keys] == aes.round_keys(key)
    assert constants.table == gf128.table(int.from_bytes(gcm.hash_key(key)))
    assert str(constants.table[0]) not in repr(constants)
