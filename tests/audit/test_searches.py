"""The searches that grow with the budget, and their native counts."""

import itertools
import platform
import subprocess

import numpy as np
import pytest
from audit import designs
from strategies import noise

from cipherassay import _native
from cipherassay.checks.probes import constants
from cipherassay.checks.probes.budget import LONGEST_REACH, CallCost
from cipherassay.checks.probes.cubes import Cube
from cipherassay.checks.probes.differentials import all_masks
from cipherassay.checks.probes.oracle import Query, oracles
from cipherassay.engine.cost import INTERPRETED
from cipherassay.schemes.spec import Spec
from cipherassay.stats.gf2 import dependencies


@pytest.mark.parametrize(
    ("design", "check", "effort", "says"),
    [
        ("Arx[rounds=8]", "differential-linear", 2, "too often"),
        ("Quartic", "cube-sums", 2, "the 5 bits"),
        ("Quartic[counter=1]", "cube-sums", 2, "the first 32 blocks of"),
        ("CancelsFourBits", "sparse-collisions", 4, "differ in bits 0, 18, 21, 47"),
        ("Multiplies", "own-constants", 2, "95ef82de432534d1"),
        ("NarrowPipe", "inner-collisions", 1, "survive a suffix"),
        ("ShiftRegister", "linear-complexity", 1, "length 1,279"),
        ("Congruential", "birthday-spacings", 1, "equal gaps"),
    ],
)
def test_a_flaw_is_a_break(attack, design, check, effort, says):
    (finding,) = attack(design, check, effort=effort)[check].findings
    assert finding.severity == "break" and says in finding.evidence


def test_enough_rounds_pass_and_too_little_effort_says_so(attack):
    assert attack("Arx[rounds=20]", "differential-linear", effort=2)["differential-linear"].outcome == "pass"
    assert attack("SoundAead", "differential-linear")["differential-linear"].outcome == "not-run"


@pytest.mark.parametrize(("rows", "width", "weight"), [(1, 1, 4), (4097, 2, 4), (300, 3, 3), (5000, 9, 2), (70, 64, 1)])
def test_native_parities(cpu_path, rows, width, weight):
    first, second = np.frombuffer(noise(2 * rows * width), np.uint8).reshape(2, rows, width)
    bits, masks = np.unpackbits(first ^ second, axis=1, bitorder="little").T.copy(), list(all_masks(8 * width, weight))
    counts = np.ones(len(masks), np.uint32)
    _native.count_parities(first, second, weight, counts)
    assert counts.tolist() == [1 + np.bitwise_xor.reduce(bits[list(mask)]).sum() for mask in masks]
    with pytest.raises(ValueError, match="one count for each mask"):
        _native.count_parities(first, second, weight, counts[1:])


def test_linear_complexity_is_that_of_the_shortest_recurrence():
    def has_recurrence(sequence, order):
        """Whether the bits from `order` on are a sum of their shifts."""
        shifts = [sequence >> shift & (1 << 8 - order) - 1 for shift in range(order + 1)]
        return any(subset >> order for subset in dependencies(shifts))

    for sequence in range(1 << 8):
        complexity = _native.quick_complexity(np.array([sequence], np.uint8))
        assert complexity == next(order for order in range(9) if has_recurrence(sequence, order))


def test_a_cube_larger_than_a_batch_is_summed_whole():
    (oracle,), key = oracles(Spec(designs.Arx(20)).open()), noise(16)
    messages = np.array(list(itertools.product(range(256), [7], range(256))), np.uint8)
    cube = Cube((Query(b"", b"\0\7\0"),), 16, varied=(*range(8), *range(16, 24)))
    assert (cube.sum(oracle, key) == np.bitwise_xor.reduce(oracle.function(key, b"", messages))).all()


def test_a_cube_of_every_block_is_refused():
    (oracle,) = oracles(Spec(designs.ShuffledBytes).open())
    assert [Cube((Query(b"", b"\0"),), 1, varied=tuple(range(n))).is_fair(oracle) for n in (7, 8)] == [True, False]


def test_only_a_very_slow_scheme_gets_fewer_fixed_samples():
    assert (CallCost(*INTERPRETED).affordable(256), CallCost(*INTERPRETED).reach(2)) == (256, LONGEST_REACH)
    assert (CallCost(1 << 30, 0).affordable(16), CallCost(0, 1 << 20).reach(16)) == (1, 512)


def test_a_librarys_constants_do_not_depend_on_where_it_was_built(tmp_path):
    found = []
    for name in ("near", "a-much-longer-name"):
        (folder := tmp_path / name).mkdir()
        (source := folder / "code.c").write_text(
            "unsigned long long f(unsigned long long x) { return x * 0x9e3779b97f4a7c15; }"
        )
        subprocess.run(["cc", "-g", "-O2", "-shared", "-o", folder / "code.so", source], check=True)
        found.append(constants._in_library(folder / "code.so"))
    assert 0x9E3779B97F4A7C15 in found[0] or platform.machine() != "x86_64"
    assert found[0] == found[1]
