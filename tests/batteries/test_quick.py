"""The quick battery names the flaws of classic generators, and its bounds hold on good data."""

import io
import itertools
import random
from collections import Counter

import numpy as np
import pytest

from cipherassay import _native, battery, evaluate
from cipherassay.checks.batteries.quick import check, laws
from cipherassay.checks.batteries.quick.table import TESTS
from cipherassay.errors import BadInput
from cipherassay.inputs import streams
from cipherassay.schemes.spec import Spec

MIB = 1 << 20
MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


def noise(size, seed=0):
    return np.frombuffer(np.random.default_rng(seed).bytes(size), np.uint8).copy()


def congruential(bits, kept, modulus=None):
    state, values = 2**bits // 7 | 1, []
    for _ in range(2 * MIB // kept):
        state = state * MULTIPLIER % (modulus or 2**bits)
        values.append(state >> bits - kept)
    return np.array(values, f"<u{kept // 8}")


def lagged(operation, long, short):
    values = noise(2 * MIB).view("<u8")
    for at in range(long, values.size - short, short):
        values[at : at + short] = operation(values[at - long :][:short], values[at - short : at])
    return (values >> 32).astype("<u4")


def with_carry(multiplier, lag):
    values, carry = noise(4 * lag).view("<u4").tolist(), 1
    while len(values) < MIB // 4:
        carry, low = divmod(multiplier * values[-lag] + carry, 2**32)
        values.append(low)
    return np.array(values, "<u4")


def mixed_counter():
    values = np.arange(MIB // 2, dtype="<u4")
    for multiplier in (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F):
        values = values * np.uint32(multiplier)
        values ^= values >> 15
    return values


def add_and_rotate():
    values = noise(20).view("<u4").tolist()
    while len(values) < MIB // 4:
        total = (values[-5] + values[-2]) % 2**32
        values.append((total << 13 | total >> 19) % 2**32)
    return np.array(values, "<u4")


def biased_bit():
    values = noise(MIB).view("<u4")
    values[::51] |= 1 << 13
    return values


def run(data, **options):
    return battery("quick", data.tobytes(), format="raw", cores=1, **options)


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (biased_bit, "bit 13 of each 32-bit word is 1 in 5"),
        (lambda: np.array(random.Random(1).randbytes(MIB)), "bit 0 of each 32-bit word is linear: an LFSR of 19,937"),
        (lambda: congruential(128, 64), "obey a linear congruence"),
        (lambda: congruential(61, 32, 2**61 - 1), "obey a linear congruence"),
        (lambda: congruential(61, 32, 2**61 - 1).byteswap(), "the big-endian 32-bit words obey"),
        (lambda: congruential(31, 16, 2**31 - 1), "obey a linear congruence"),
        (lambda: with_carry(4294957665, 1), "obey a linear congruence"),
        (lambda: with_carry(18782, 4096), "all but decides the one 4,096 places after it"),
        (lambda: lagged(np.add, 607, 273), "the sum of those 273 and 607 places before it"),
        (lambda: lagged(np.subtract, 4423, 2098), "the difference of those 4,423 and 2,098 places"),
        (mixed_counter, "32-bit words repeat too seldom: 0 times, not 32"),
        (lambda: np.tile(noise(MIB + 3), 2), "stretches of the data come again"),
    ],
)
def test_a_failure_says_what_is_wrong(make, fault):
    report = run(make())
    assert report.verdict == "fail" and fault in str(report).splitlines()[-1]


@pytest.mark.parametrize("test", TESTS, ids=lambda test: test.name)
def test_every_test_can_fail_and_can_pass(test):
    stuck = np.resize(np.array([0x3C, 0x5A], np.uint8), 2 * MIB), np.zeros(2 * MIB, np.uint8)
    assert min(test.judge(test.measure(data, 0)).bound for data in stuck) < 1e-9
    assert test.judge(test.measure(noise(2 * MIB), 0)).bound > 1e-4


def test_the_deepest_searches_fit_a_block():
    data = noise(16 * MIB)
    assert min(test.judge(test.measure(data, 96)).bound for test in TESTS) > 1e-4


def test_remainders_show_additions_and_rotations():
    table = run(add_and_rotate()).table.set_index("name")
    assert "modulo 3" in table["fault"]["remainders, 32-bit words"]


@pytest.mark.parametrize("byte", [0, 255])
def test_constant_data_fails(byte):
    assert run(np.full(2 * MIB, byte, np.uint8)).verdict == "fail"


def test_it_names_the_tests_that_lack_data():
    report = run(noise(1_000_001))
    assert report.verdict == "incomplete" and "`repeated 32-bit words` needs 2 MiB" in str(report)
    assert run(noise(2 * MIB)).verdict == "pass"
    with pytest.raises(BadInput, match="quick needs 128 KiB"):
        run(noise(100_000))
    with pytest.raises(BadInput, match="lower --bytes"):
        run(noise(MIB), size="2MiB")


def test_a_scheme_a_file_and_a_pipe_agree_on_any_number_of_cores(monkeypatch, tmp_path):
    monkeypatch.setattr("cipherassay.api.battery._BRIEF_SECONDS", 0)

    data = streams.by_key(Spec("aes-ctr").open())(0).take(0, size := 17 * MIB)
    data.tofile(file := tmp_path / "data.bin")
    sources = [("aes-ctr", 2), (file, 2), (io.BytesIO(data.tobytes()), 1)]
    first, *others = (list(battery("quick", each, size=size, cores=cores).table["p"]) for each, cores in sources)
    assert len(first) == len(TESTS) and others == [first, first]


def test_finished_blocks_leave_no_tallies_behind():
    totals, blocks = {}, [check.Tallies(0, 8, {1: np.ones(3)}) for _ in range(3)]
    for block in blocks:
        check._gather(totals, block)
    assert [each.by_test for each in blocks[1:]] == [{}, {}] and list(blocks[0].by_test[1]) == [3, 3, 3]


def test_evaluate_has_its_table(tmp_path):
    evaluate("lcg", against=[], skip=["statistics", "nist", "smallcrush", "audit", "speed"], minutes=0.05, out=tmp_path)
    assert "is linear" in (tmp_path / "index.html").read_text()
    assert "linear complexity" in (tmp_path / "tables" / "quick.tex").read_text()


def test_linear_complexities_have_their_known_counts():
    found = Counter(
        _native.quick_complexity(np.array(pair, np.uint8)) for pair in itertools.product(range(256), repeat=2)
    )
    assert found == {length: 2 ** min(32 - 2 * length, 2 * length - 1) if length else 1 for length in range(17)}


def test_the_counts_equal_numpys():
    data = noise(5000)
    _native.quick_ones(data, 4, ones := np.zeros(64, np.int64))
    assert list(ones) == list(np.unpackbits(data[:4992] ^ data[4:4996], bitorder="little").reshape(-1, 64).sum(axis=0))
    _native.quick_windows(data, 4, 4, counts := np.zeros(1 << 16, np.uint32))
    windows = np.lib.stride_tricks.sliding_window_view(data[::4] & 15, 4) @ [4096, 256, 16, 1]
    assert list(counts) == list(np.bincount(windows, minlength=1 << 16))


def test_the_bounds_hold_on_simulated_counts():
    generator, chances = np.random.default_rng(0), np.array([0.5, 0.25, 0.125, 0.125])
    readings = {
        "histograms": [laws.histograms(generator.multinomial(40, chances, 3), chances, "") for _ in range(500)],
        "rare events": [laws.rare_events(count, 30, "") for count in generator.poisson(30, 500)],
        "coins": [laws.fair(heads, 1000, "") for heads in generator.binomial(1000, 0.5, 500)],
    }
    for each in readings.values():
        assert np.mean([reading.bound < 0.1 for reading in each]) < 0.14
        assert 0.04 < np.mean([reading.p < 0.1 for reading in each]) < 0.16


def test_deep_searches_in_steps_of_their_own_give_what_a_pipe_gives(monkeypatch):
    monkeypatch.setattr(check, "BLOCK", MIB)
    monkeypatch.setattr("cipherassay.checks.batteries.quick.searches.BLOCK", MIB)
    monkeypatch.setattr("cipherassay.checks.batteries.quick.searches.DEPTHS", {0: 0, 16: 0})
    options, key = {"size": 18 * MIB, "tests": [1, 3, 5, 6, 12, 13, 14]}, bytes(16)
    data = streams.by_key(Spec("aes-ctr").open(), key)(0).take(0, 18 * MIB).tobytes()
    apart, piped = battery("quick", "aes-ctr", key=key, **options), battery("quick", iter([data]), **options)
    assert list(apart.table["p"]) == list(piped.table["p"])
    assert apart.as_json()["bytes"] == 18 * MIB
