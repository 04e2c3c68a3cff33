"""The ideal laws, against brute force, simulation, SciPy and published critical values."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import special, stats

from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution
from cipherassay.support.trials import Trials


def random_rows(count, size):
    return Trials(1, "ideal", count).rows("bytes", size)


def entropy(row):
    return stats.entropy(list(Counter(row).values()), base=2)


def test_a_sample_has_numpys_statistics():
    values = np.array([3, 1, 4, 1, 5, 9, 2, 6.5])
    sample = Distribution.of(values[:3]) | Distribution.of([*values[3:], np.nan])
    assert (sample.count, sample.min, sample.max) == (8, 1, 9)
    assert (sample.mean, sample.sd) == pytest.approx((values.mean(), values.std(ddof=1)))
    assert sample.between(1, 3) == 0.5


def test_an_empty_sample_has_no_statistics():
    sample = Distribution.of([np.nan])
    assert np.isnan([sample.mean, sample.sd, sample.min, sample.max]).all()


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (32, 1 / 256), (256, 0.5), (2**21, 0.5), (2**18, 1 / 256)])
def test_binomial_is_scipys(n, p):
    law = ideal.binomial(n, p)
    np.testing.assert_allclose(law.shares, stats.binom.pmf(law.values, n, p), rtol=1e-6, atol=1e-300)
    assert law.weights.sum() == pytest.approx(1)


def test_three_bytes_by_brute_force():
    """The first byte is fixed, which loses nothing: both statistics ignore which values occur."""
    counts = Counter(len({0, *rest}) for rest in itertools.product(range(256), repeat=2))
    shares = [counts[distinct] / 256**2 for distinct in (1, 2, 3)]
    assert ideal.distinct_bytes(3).shares == pytest.approx(shares)
    assert ideal.byte_entropy(3).shares == pytest.approx(shares)
    assert ideal.byte_entropy(3).values == pytest.approx([entropy(row) for row in ("aaa", "aab", "abc")])


@pytest.mark.parametrize("size", [1, 2, 8, 16, 32, 64, 256])
def test_mean_entropy_is_the_sum_over_byte_values(size):
    count = np.arange(size + 1)
    mean = 256 * stats.binom.pmf(count, size, 1 / 256) @ special.entr(count / size) / np.log(2)
    assert ideal.byte_entropy(size).mean == pytest.approx(mean, abs=2e-6)


@pytest.mark.parametrize("size", [32, 256])
def test_entropy_and_distinct_bytes_fit_simulation(size):
    counts = np.array([np.bincount(row, minlength=256) for row in random_rows(10000, size)])
    entropies = Distribution.of(stats.entropy(counts, base=2, axis=1))
    assert significance.p_fit(entropies, ideal.byte_entropy(size)) > 0.001
    assert significance.p_moments(entropies, ideal.byte_entropy(size)) > 0.001
    assert significance.p_fit(Distribution.of((counts > 0).sum(axis=1)), ideal.distinct_bytes(size)) > 0.001


def test_extremes_by_brute_force():
    throws = np.array(list(itertools.product(range(6), repeat=3)))
    assert ideal.uniform(6).expected_extremes(3) == pytest.approx((throws.min(1).mean(), throws.max(1).mean()))


def test_chi_square_has_its_moments():
    assert (ideal.chi_square(256).mean, ideal.chi_square(256).sd) == pytest.approx((255, 510**0.5))


def test_squared_error_has_its_closed_form():
    image = random_rows(1, 5000)[0] // 3
    law = ideal.squared_error(np.bincount(image, minlength=256))
    assert law.mean == pytest.approx(image.var() + (image.mean() - 127.5) ** 2 + 65535 / 12)
    contrast = np.sqrt(np.mean((image - 127.5) ** 2))
    assert ideal.contrast_for(float(ideal.psnr(law.mean))) == pytest.approx(contrast)


@pytest.mark.parametrize(
    ("side", "alpha", "npcr", "uaci"),
    [(256, 0.05, 99.5693, (33.2824, 33.6447)), (512, 0.05, 99.5893, (33.3730, 33.5541))],
)
def test_critical_values_are_wu_noonan_and_agaians(side, alpha, npcr, uaci):
    assert ideal.npcr_critical(side**2, alpha) == pytest.approx(npcr, abs=1e-4)
    assert ideal.uaci_critical(side**2, alpha) == pytest.approx(uaci, abs=1e-4)
