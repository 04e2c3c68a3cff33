"""A battery on a scheme keeps the rules of every other command."""

import hashlib
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import cipherassay
from cipherassay.engine.journal import Journal

CRASHING_C = """
#include <string.h>
int crypto_auth(unsigned char *tag, const unsigned char *m, unsigned long long n, const unsigned char *key) {
    if (n == 32 && m[0] == 7 && m[1] == 7 && !m[2]) *(volatile int *)0 = 1;
    memcpy(tag, key, 16);
    for (unsigned long long i = 0; i < n; i++) tag[i % 16] += m[i] + 1;
    return 0;
}
"""


class FreshImage(cipherassay.ImageCipher):
    key_size, nonce_size = 16, 12

    def encrypt(self, key, nonce, image):
        return image ^ np.frombuffer(hashlib.shake_128(key + nonce).digest(image.size), "u1").reshape(image.shape)


class OneWay(FreshImage):
    def decrypt(self, key, nonce, image):
        return image


class Crashing(FreshImage):
    def encrypt(self, key, nonce, image):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("scheme", ["aes-gmac", "poly1305", FreshImage])
def test_the_usual_source_never_repeats_a_nonce(scheme):
    found = cipherassay.battery("nist", scheme, sequences=2).as_json()
    assert (found["verdict"], found["stream"]["source"]) == ("pass", "nonces")


def test_a_scheme_that_does_not_decrypt_fails():
    report = cipherassay.battery("nist", OneWay, sequences=1)
    assert report.verdict == "fail" and repr(report).endswith("it does not decrypt its own output")


def test_a_crash_is_an_exception():
    with pytest.raises(cipherassay.Error, match="crashed"):
        cipherassay.battery("nist", Crashing)


def test_c_that_crashes_late_is_an_exception(tmp_path):
    (tmp_path / "api.h").write_text("#define CRYPTO_KEYBYTES 16\n#define CRYPTO_BYTES 16\n")
    (tmp_path / "auth.c").write_text(CRASHING_C)
    with pytest.raises(cipherassay.Error, match="crashed"):
        cipherassay.battery("nist", tmp_path, sequences=1)


def test_a_killed_run_resumes_on_another_number_of_cores(monkeypatch, capfd):
    def dying(journal, key, outcome):
        keep(journal, key, outcome)
        if not key.startswith("cost"):
            raise SystemExit(143)

    keep, options = Journal.keep, {"length": 1000, "sequences": 300, "tests": [1]}
    monkeypatch.setattr("cipherassay.api.battery._BRIEF_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Journal, "keep", dying)
        cipherassay.battery("nist", "aes-ctr", cores=1, **options)
    assert cipherassay.battery("nist", "aes-ctr", cores=2, **options).as_json()["sequences"] == 300
    assert "resuming" in capfd.readouterr().err


def test_an_evaluation_gives_the_same_result():
    report = cipherassay.evaluate(
        "aes-gmac", against=[], skip=["statistics", "quick", "smallcrush", "audit", "speed"], seed=3
    )
    [evaluated] = [each for each in report.results if each.check == "nist"]
    [alone] = cipherassay.battery("nist", "aes-gmac", seed=3, sequences=evaluated.units).results
    assert (alone.verdict, alone.detail.p_values) == (evaluated.verdict, evaluated.detail.p_values)


def test_planning_the_workflow_does_not_load_scipy():
    code = "import sys, cipherassay.checks.batteries.catalog; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_smallcrush_in_an_evaluation_stops_at_its_cheapest_certain_failure(testu01):
    class Repeats(cipherassay.StreamCipher):
        key_size = 16

        def keystream(self, key, nonce, length, offset=0):
            return (key * (length // 16 + 2))[offset % 16 :][:length]

    skip = ["statistics", "nist", "quick", "audit", "speed"]
    report = cipherassay.evaluate(Repeats, against=[], skip=skip, cost="49152,16,1024")
    (row,) = report.of(report.own[0], "smallcrush")
    assert (row.verdict, {run.test for run in row.detail.runs}) == ("fail", {10})
    assert "stopped at its first certain failure" in row.cut_short


def test_a_test_that_testu01_skips_does_not_count_as_run(testu01):
    found = cipherassay.battery("rabbit", "aes-ctr", size="64KiB").as_json()
    assert (found["tests"], found["whole"]) == (24, False)
