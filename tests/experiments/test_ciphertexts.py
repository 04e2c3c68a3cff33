"""The image metrics against scikit-image and NumPy, and the experiment against sound and broken ciphers."""

import math

import numpy as np
import pytest
from scipy import stats
from skimage import metrics

import cipherassay
from cipherassay.checks.statistics import ciphertexts, pixels
from cipherassay.inputs import images
from cipherassay.schemes.spec import Spec
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution
from cipherassay.support.trials import Trials

SHAPES = [(1, 7, 7), (3, 33, 50), (1, 301, 259), (1, 20, 3000)]


def noise(shape, label="noise"):
    return Trials(1, label, 1).rows("image", math.prod(shape)).reshape(shape)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *((noise(shape), noise(shape) // 2 + noise(shape, "other") // 2) for shape in SHAPES),
        (images.read("camera"), noise((1, 512, 512))),
        (np.full((1, 9, 9), 255, np.uint8), np.full((1, 9, 9), 255, np.uint8)),
        (np.zeros((1, 9, 9), np.uint8), np.full((1, 9, 9), 255, np.uint8)),
    ],
)
def test_ssim_and_differences_are_the_references(first, second):
    expected = metrics.structural_similarity(first, second, data_range=255, channel_axis=0)
    assert pixels.Similarity(first)(second) == pytest.approx(expected, abs=1e-6)
    assert pixels.mean_squared_error(first, second) == pytest.approx(metrics.mean_squared_error(first, second))
    assert pixels.uaci(first, second) == pytest.approx(100 * np.abs(first / 255 - second / 255).mean())
    assert pixels.npcr(first, second) == pytest.approx(100 * (first != second).mean())


def test_psnr_is_the_references():
    first, second = noise((1, 9, 9)), noise((1, 9, 9), "other")
    expected = metrics.peak_signal_noise_ratio(first, second, data_range=255)
    assert ideal.psnr(pixels.mean_squared_error(first, second)) == pytest.approx(expected)
    assert np.isnan(ideal.psnr(0))


@pytest.mark.parametrize("shape", SHAPES)
def test_partial_tiles_count_in_the_histogram_only(shape):
    image = noise(shape)
    corners = np.ndindex(shape[0], shape[1] // 16, shape[2] // 16)
    tiles = [image[plane, 16 * row :, 16 * column :][:16, :16] for plane, row, column in corners]
    histogram, entropies = pixels.Tiles(shape)(image)
    assert np.array_equal(histogram, np.bincount(image.ravel(), minlength=256))
    assert entropies == pytest.approx([stats.entropy(np.bincount(tile.ravel()), base=2) for tile in tiles])


@pytest.mark.parametrize(("direction", "step"), [("horizontal", 1), ("vertical", 21), ("diagonal", 22)])
def test_pairs_are_adjacent_and_share_no_pixel(direction, step):
    shape = (3, 15, 21)
    neighbours = pixels.Neighbours(shape, 200, Trials(1, "pairs", 1))
    first, second = neighbours.pairs(np.arange(math.prod(shape)).reshape(shape), direction)
    assert set(second - first) == {step} and len({*first, *second}) == 400
    expected = np.corrcoef(*neighbours.pairs(noise(shape), direction))[0, 1]
    assert neighbours.correlation(noise(shape), direction) == pytest.approx(expected)


class NoKeystream(cipherassay.StreamCipher):
    key_size, nonce_size = 16, 8

    def keystream(self, key, nonce, length, offset=0):
        return bytes(length)


class IgnoresNonce(NoKeystream):
    def keystream(self, key, nonce, length, offset=0):
        return cipherassay.scheme("aes-ctr").keystream(key, bytes(8), length, offset)


def failures(cipher, image):
    experiment = ciphertexts.ImageExperiment(image, 500, Trials(1, "image", 100))
    rows, (histogram, _) = list(experiment.run(Spec(cipher).open())), experiment.tiles(image)
    samples = {metric: Distribution.of([row[metric] for row in rows]) for metric in ciphertexts.METRICS}
    p = {"ssim": significance.p_same_mean(samples.pop("ssim"), Distribution.of(experiment.ideal_similarity()))}
    for metric, sample in samples.items():
        p[metric] = significance.p_moments(sample, ciphertexts.law(metric, image.shape, histogram, 500))
    return {metric for metric in p if p[metric] < 1e-4}


PHOTO = np.ascontiguousarray(images.read("camera")[:, 100:150, 200:270])
FIXED = {"npcr_fixed", "uaci_fixed"}  # under a fixed nonce, one changed pixel changes one byte of any stream cipher


def test_a_sound_cipher_fails_only_with_a_repeated_nonce():
    assert failures(cipherassay.scheme("aes-ctr"), PHOTO) == FIXED


def test_planted_faults_are_caught():
    assert failures(IgnoresNonce(), PHOTO) == FIXED | {"npcr_fresh", "uaci_fresh"}
    assert failures(NoKeystream(), PHOTO) == ciphertexts.METRICS.keys() - {"dynamic_key_sensitivity"}


def test_ecb_shows_flat_areas():
    flat = np.zeros((1, 48, 64), np.uint8)
    assert failures(cipherassay.scheme("aes-ecb"), flat) > {"chi_square", "tile_entropy", "vertical"}


@pytest.mark.parametrize("cipher", ["aes-ctr", "aes-ecb"])
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 1, 40), (1, 3, 3)])
def test_tiny_images_leave_metrics_undefined(cipher, shape):
    experiment = ciphertexts.ImageExperiment(noise(shape), 2000, Trials(1, "tiny", 1))
    (row,) = experiment.run(Spec(cipher).open())
    assert np.isnan([row[metric] for metric in ("chi_square", "tile_entropy", "ssim", *pixels.DIRECTIONS)]).all()
    assert 0 <= row["plain_difference"] <= 100


def test_a_constant_image_has_no_correlation():
    flat = np.full((1, 32, 32), 9, np.uint8)
    assert math.isnan(pixels.Neighbours(flat.shape, 2000, Trials(1, "flat", 1)).correlation(flat, "vertical"))
