"""p-values raise false alarms no more often than they say, and notice real departures."""

import math

import numpy as np
import pytest

from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution
from cipherassay.stats.printed import printed_range

TESTS = {name: lambda *both, name=name: significance.p_measured(name, *both) for name in significance.STATISTICS}
TESTS |= {"fit": significance.p_fit, "moments": significance.p_moments}


def sample_of(law, n, random):
    return Distribution.of(law.values, random.multinomial(n, law.shares))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("4.88", (4.875, 4.89)), ("20", (19.5, 21)), ("49.9970", (49.99695, 49.9971)), ("-0.5", (-0.6, -0.45))],
)
def test_printed_precision_counts_trailing_zeros(text, expected):
    assert printed_range(text) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("law", [ideal.differing_bits(256), ideal.distinct_bytes(32)], ids=["symmetric", "skewed"])
def test_false_alarms_are_at_most_the_stated_rate(test, law):
    random = np.random.default_rng(1)
    p = np.array([TESTS[test](sample_of(law, 1000, random), law) for _ in range(500)])
    assert np.mean(p < 0.05) < 0.085
    if test not in ("min", "max"):  # an extreme takes few values, which makes its test conservative
        assert np.mean(p < 0.05) > 0.015


def test_extremes_by_enumeration():
    die = ideal.uniform(6)
    assert significance.p_printed("min", "4.0", die, 3) == pytest.approx(2 * (2 / 6) ** 3)
    assert significance.p_printed("max", "0.0", die, 3) == pytest.approx(2 * (1 / 6) ** 3)
    assert significance.p_printed("max", "6.0", die, 3) == 0
    assert significance.p_all_reach(3, die, 4) == pytest.approx(1 / 16)


def test_fewer_printed_digits_are_easier_to_match():
    law = ideal.differing_bits(256)
    assert significance.p_printed("mean", "49.000", law, 1000) < 1e-6
    assert significance.p_printed("mean", "49", law, 1000) > 0.5


def test_a_table_of_the_laws_own_shares_fits_and_a_shifted_one_does_not():
    law = ideal.distinct_bytes(32)
    table = {value: f"{100 * share:.1f}" for value, share in zip(law.values, law.shares, strict=True)}
    assert significance.p_printed_shares(table, law, 10000) > 0.99
    assert significance.p_printed_shares({value - 1: text for value, text in table.items()}, law, 10000) < 1e-100


def test_a_wide_spread_fails_its_own_test_and_not_the_means():
    wide, law = Distribution.of([39.7, 59.7], 500), ideal.differing_bits(256)
    assert significance.p_measured("mean", wide, law) > 0.3
    assert significance.p_measured("sd", wide, law) < 1e-100


def test_two_means():
    first = Distribution.of([1, 2, 3, 4, 6])
    assert significance.p_same_mean(first, first) == 1
    assert significance.p_same_mean(first, first.map(lambda values: values + 100)) < 1e-9


def test_undefined_p_values_do_not_count():
    assert significance.p_any([0.01, math.nan, 0.5]) == 0.02
    assert math.isnan(significance.p_moments(Distribution.of([math.nan]), ideal.uniform(2)))
