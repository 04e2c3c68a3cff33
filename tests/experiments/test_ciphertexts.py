"""The experiment on images, against sound and broken ciphers."""

import math

import numpy as np
import pytest

import cipherassay
from analysis.essence.images import columns
from cipherassay.checks.metrics import changes, pixels
from cipherassay.checks.metrics.experiment import ImageExperiment
from cipherassay.inputs import images
from cipherassay.schemes.spec import Spec
from cipherassay.stats import significance
from cipherassay.stats.ideal import Distribution
from cipherassay.support.trials import Trials


def noise(shape, label="noise"):
    return Trials(1, label, 1).rows("image", math.prod(shape)).reshape(shape)


class NoKeystream(cipherassay.StreamCipher):
    key_size, nonce_size = 16, 8

    def keystream(self, key, nonce, length, offset=0):
        return bytes(length)


class IgnoresNonce(NoKeystream):
    def keystream(self, key, nonce, length, offset=0):
        return cipherassay.scheme("aes-ctr").keystream(key, bytes(8), length, offset)


def rows_of(experiment, cipher):
    table = columns.table(experiment, Spec(cipher).open(), experiment.trials)
    return [dict(zip(columns.METRICS, row, strict=True)) for row in table]


def failures(cipher, image):
    experiment = ImageExperiment(image, 500, Trials(1, "image", 100))
    rows, (histogram, _) = rows_of(experiment, cipher), pixels.Tiles(image.shape)(image)
    samples = {metric: Distribution.of([row[metric] for row in rows]) for metric in columns.METRICS}
    p = {
        "ssim": significance.p_same_mean(
            samples.pop("ssim"), Distribution.of(experiment.ssim_of_noise(experiment.trials)[:, 0])
        )
    }
    for metric, sample in samples.items():
        p[metric] = significance.p_moments(sample, columns.law(metric, image.shape, histogram, 500))
    return {metric for metric in p if p[metric] < 1e-4}


PHOTO = np.ascontiguousarray(images.read("camera")[:, 100:150, 200:270])
FIXED = {"npcr_fixed", "uaci_fixed"}  # under a fixed nonce, one changed pixel changes one byte of any stream cipher


def test_a_sound_cipher_fails_only_with_a_repeated_nonce():
    assert failures(cipherassay.scheme("aes-ctr"), PHOTO) == FIXED


def test_planted_faults_are_caught():
    assert failures(IgnoresNonce(), PHOTO) == FIXED | {"npcr_fresh", "uaci_fresh"}
    assert failures(NoKeystream(), PHOTO) == columns.METRICS.keys() - {"dynamic_key_sensitivity"}


def test_ecb_shows_flat_areas():
    flat = np.zeros((1, 48, 64), np.uint8)
    assert failures(cipherassay.scheme("aes-ecb"), flat) > {"chi_square", "tile_entropy", "vertical"}


@pytest.mark.parametrize("cipher", ["aes-ctr", "aes-ecb"])
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 1, 40), (1, 3, 3)])
def test_tiny_images_leave_metrics_undefined(cipher, shape):
    experiment = ImageExperiment(noise(shape), 2000, Trials(1, "tiny", 1))
    (row,) = rows_of(experiment, cipher)
    assert np.isnan([row[metric] for metric in ("chi_square", "tile_entropy", "ssim", *pixels.DIRECTIONS)]).all()
    assert 0 <= row["plain_difference"] <= 100


def test_a_constant_image_has_no_correlation():
    flat = np.full((1, 32, 32), 9, np.uint8)
    assert math.isnan(pixels.Neighbours(flat.shape, 2000, Trials(1, "flat", 1)).correlation(flat, "vertical"))


@pytest.mark.parametrize("cipher", ["essence", "aes-ecb"])
def test_batches_and_threads_change_no_byte(cipher, monkeypatch):
    experiment = ImageExperiment(images.read("camera"), 2000, Trials(1, "image", 12))
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")
    together = columns.table(experiment, Spec(cipher).open(), experiment.trials)
    monkeypatch.setenv("CIPHERASSAY_THREADS", "1")
    apart = [columns.table(experiment, Spec(cipher).open(), run) for run in changes.runs(experiment.trials, 5)]
    assert together.tobytes() == np.concatenate(apart).tobytes()


def test_changes_are_those_of_plain_encryptions():
    """Each trial's ciphertexts again, one call at a time."""
    scheme, trials = cipherassay.scheme("essence"), Trials(1, "image", 3)
    rows = rows_of(ImageExperiment(PHOTO, 500, trials), scheme)
    keys, nonces, fresh = trials.rows("key", 32), trials.rows("nonce", 16), trials.rows("second nonce", 16)
    flipped_keys = changes.flip_bit(keys, trials, lowest=False)
    derived = np.array([list(scheme.dynamic_key(*pair)) for pair in zip(keys, nonces, strict=True)], np.uint8)
    flipped_derived = changes.flip_bit(derived, trials, lowest=False)
    changed = changes.flip_bit(np.tile(PHOTO.ravel(), (3, 1)), trials, lowest=True)
    for trial, row in enumerate(rows):
        first, by_key, by_derived, by_nonce = (
            np.frombuffer(output, np.uint8)
            for output in (
                scheme.encrypt(keys[trial], nonces[trial], PHOTO),
                scheme.encrypt(flipped_keys[trial], nonces[trial], PHOTO),
                scheme.prepare_dynamic(flipped_derived[trial]).encrypt(PHOTO),
                scheme.encrypt(keys[trial], fresh[trial], changed[trial]),
            )
        )
        assert row["key_sensitivity"] == pytest.approx(100 * np.unpackbits(first ^ by_key).mean())
        assert row["dynamic_key_sensitivity"] == pytest.approx(100 * np.unpackbits(first ^ by_derived).mean())
        assert row["uaci_fresh"] == pytest.approx(100 * np.abs(first / 255 - by_nonce / 255).mean())
        assert row["npcr_fixed"] == pytest.approx(100 / PHOTO.size)
