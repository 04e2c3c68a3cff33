"""Sound schemes of every kind pass, broken ones fail, and what is expected of a kind is no failure."""

import hashlib
import time
from pathlib import Path

import numpy as np
import pytest

import cipherassay
from cipherassay.engine import cost
from cipherassay.engine.result import Result, Severity, judged
from cipherassay.schemes.spec import Spec

EXAMPLES = Path(__file__).parents[2] / "examples"
IMAGE = (np.add.outer(np.arange(48), np.arange(64))[..., None] * [1, 2, 0]).astype(np.uint8)
ALL_BUT_STATISTICS = ["nist", "quick", "smallcrush", "audit", "speed"]


def statistics(scheme, **options):
    return cipherassay.evaluate(scheme, **{"against": [], "keys": 20, "skip": ALL_BUT_STATISTICS} | options)


def with_verdict(result, verdict):
    return set(result.table.check[result.table.verdict == verdict])


def noise(*parts, size):
    return np.frombuffer(hashlib.shake_128(b"".join(parts)).digest(size), np.uint8)


class ByChannel(cipherassay.ImageCipher):
    """Each channel depends on all of itself and on no other. It takes only colour images."""

    key_size = 16

    def encrypt(self, key, nonce, image):
        height, width, _ = image.shape
        planes = [noise(key, bytes([i]), image[..., i].tobytes(), size=height * width) for i in range(3)]
        return np.stack(planes, axis=-1).reshape(image.shape)


class Ramp(cipherassay.StreamCipher):
    """Its keystream is its key, over and over."""

    key_size = 16

    def keystream(self, key, nonce, length, offset=0):
        return np.resize(np.roll(np.frombuffer(key, np.uint8), -offset), length).tobytes()


class NoNonce(cipherassay.StreamCipher):
    key_size = 16

    def keystream(self, key, nonce, length, offset=0):
        return noise(key, size=offset + length)[offset:]


@pytest.mark.parametrize("name", ["mac.py:Blake2Mac", "hash.py:DoubleSha256", "siphash"])
def test_the_examples_with_tags_pass(name):
    result = statistics(f"{EXAMPLES}/{name}", keys=300)
    assert set(result.table.verdict) == {"pass"} and not result.failed
    assert {"entropy", "message-sensitivity", "distinct-bytes", "block-sensitivity"} <= set(result.table.check)


@pytest.mark.parametrize(
    "name", ["stream.py:ShakeStream", "aead.py:EncryptThenMac", "block.py:Speck", "image.py:Feistel"]
)
def test_the_example_ciphers_pass(name):
    result = statistics(f"{EXAMPLES}/{name}", image=IMAGE)
    assert set(result.table.verdict) - {"incomplete"} == {"pass", ""}  # 20 keys are too few for some tests of tags
    assert {"entropy", "npcr", "uaci", "psnr", "ssim", "key-sensitivity", "round-trip"} <= with_verdict(result, "pass")
    assert set(result.table.channel) == {"all", "red", "green", "blue"}


def test_the_weak_examples_fail():
    assert "npcr" in with_verdict(statistics(f"{EXAMPLES}/image.py:Chaotic", image=IMAGE), "fail")
    assert "message-sensitivity" in with_verdict(
        statistics(f"{EXAMPLES}/block.py:Speck[rounds=3]", image=IMAGE), "fail"
    )
    assert statistics(f"{EXAMPLES}/siphash[ROUNDS=1,FINAL_ROUNDS=0]", keys=2000).failed


def test_the_examples_in_c_and_numpy_give_the_published_vectors():
    key = bytes(range(16))
    assert cipherassay.scheme(f"{EXAMPLES}/siphash").tag(key, b"", key[:15])[::-1].hex() == "a129ca6149be45e5"
    speck = cipherassay.scheme(f"{EXAMPLES}/block.py:Speck")
    assert speck.encrypt(key, b"", b" made it equival")[::-1].hex() == "a65d9851797832657860fedf5c570d18"


def test_channels_that_do_not_mix_change_a_third_of_the_image():
    table = statistics(ByChannel(), image={"ramp": IMAGE}).table.set_index(["check", "input", "channel"])
    assert table.value["npcr", "ramp", "all"] == pytest.approx(99.61 / 3, abs=0.1)
    assert table.verdict["npcr", "ramp", "all"] == "fail" and table.verdict["entropy", "ramp", "red"] == "pass"


def test_a_keystream_under_a_fixed_nonce_is_no_failure():
    result = statistics([NoNonce, "aes-ctr"], image=IMAGE)
    table = result.table[result.table.channel == "all"].set_index(["scheme", "check"])
    for row in (table.loc["NoNonce", "npcr"], table.loc["aes-ctr", "npcr-fixed-nonce"]):
        assert row.value == pytest.approx(100 / IMAGE.size) and row.verdict == ""
    assert table.verdict["aes-ctr", "npcr"] == "pass" and not result.failed


def test_a_one_time_mac_is_not_judged_on_two_tags_under_one_key():
    class OneTime(cipherassay.Mac):
        key_size, tag_size, one_time = 32, 16, True

        def tag(self, key, nonce, message):
            polynomial = int.from_bytes(key[:16]) * int.from_bytes(b"\1" + message) % (2**130 - 5)
            return ((polynomial + int.from_bytes(key[16:])) % 2**128).to_bytes(16)

    result = statistics(OneTime, keys=200, skip=["speed", "audit"])
    row = result.table.set_index("check").loc["key-sensitivity"]
    assert row.value < 35 and row.verdict == "" and not result.failed


def test_a_keystream_that_runs_up_to_its_offset_is_told_from_one_that_seeks():
    for scheme, runs_up in ((NoNonce, True), (f"{EXAMPLES}/stream.py:ShakeStream", False)):
        assert bool(cost.timed(Spec(scheme).open()).seek) is runs_up


def test_a_wrong_decryption_and_an_unchecked_tag_fail():
    class Lossy(NoNonce):
        def decrypt(self, key, nonce, data):
            return bytes(len(data))

    class Trusting(cipherassay.Aead):
        key_size, nonce_size, tag_size = 16, 16, 16

        def encrypt(self, key, nonce, data, associated=b""):
            return self.decrypt(key, nonce, data + bytes(16)) + noise(key, nonce, associated, data, size=16).tobytes()

        def decrypt(self, key, nonce, data, associated=b""):
            return (np.frombuffer(data[:-16], np.uint8) ^ noise(key, nonce, size=len(data) - 16)).tobytes()

    assert "round-trip" in with_verdict(statistics(Lossy, image=IMAGE), "fail")
    assert "noise-1%-refused" in with_verdict(statistics(Trusting, image=IMAGE), "fail")


def test_a_failing_baseline_does_not_count():
    result = statistics("aes-ctr", against=f"{EXAMPLES}/image.py:Chaotic", image=IMAGE)
    assert with_verdict(result, "fail") and not result.failed


def test_the_correction_counts_the_checks_that_have_a_p_value():
    fields = [{"p": 4e-4}, {"p": 1e-9}, {"p": 0.0, "severity": Severity.MISUSE}, {}]
    rows = judged([Result("check", **each) for each in fields])
    assert [row.verdict for row in rows] == ["pass", "fail", "", ""] and rows[0].p == pytest.approx(1.2e-3)


def test_results_do_not_depend_on_the_cores_but_on_the_seed():
    one, two, other = (
        statistics("aes-gcm", image=IMAGE, cores=n, seed=seed).table for n, seed in ((1, 0), (2, 0), (2, 1))
    )
    assert one.equals(two) and not one.equals(other)


def test_a_slow_scheme_gets_fewer_samples_and_is_told(capsys):
    class Slow(cipherassay.Mac):
        key_size, tag_size = 16, 16

        def tag(self, key, nonce, message):
            time.sleep(0.002)
            return noise(key, message, size=16).tobytes()

    result = cipherassay.evaluate(Slow, against=[], minutes=0.02, skip="speed")
    keys = result.table.set_index("check").n["entropy"]
    assert keys < 100 and f"cut the statistics of tags to {keys} of 10,000 keys" in capsys.readouterr().err
    assert result.verdict == "incomplete" and not result.failed
    for part in ("NIST SP 800-22", "SmallCrush", "battery"):
        assert any(f"left out {part}" in note and "--minutes" in note for note in result.notes)


def test_a_cipher_of_one_size_gets_the_sample_in_that_size():
    class Fixed(cipherassay.ImageCipher):
        key_size = 16

        def encrypt(self, key, nonce, image):
            return image ^ noise(key, image.tobytes(), size=128 * 128).reshape(128, 128)

    result = statistics(Fixed, keys=2)
    assert set(result.table.input) == {"camera"} and not result.failed
    assert "Reduced camera to 128 × 128" in str(result) and "left out the image astronaut" in str(result)
    with pytest.raises(cipherassay.BadInput, match="Fixed cannot encrypt image 1: it raised ValueError"):
        statistics(Fixed, image=IMAGE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"image": IMAGE / 255}, "float64 of shape"),
        ({"image": IMAGE[:8]}, "need 16 on each side"),
        ({"keys": 0}, "keys must be a whole number"),
        ({"skip": "audits"}, "did you mean 'audit'"),
        ({"name": ["one", "two"]}, "2 names for 1 scheme"),
        ({"against": hashlib.sha256}, "must be a subclass of a kind"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(cipherassay.BadInput, match=message):
        statistics("aes-ctr", **options)


@pytest.mark.parametrize(
    ("stream_cost", "beside", "stops"), [(1024, [], True), (16, [], False), (1024, ["lcg"], False)]
)
def test_a_battery_stops_at_a_certain_failure_only_for_a_lone_slow_scheme(stream_cost, beside, stops):
    skip = ["statistics", "nist", "smallcrush", "audit", "speed"]
    report = cipherassay.evaluate(Ramp, *beside, against=[], skip=skip, cost=f"49152,16,{stream_cost}")
    (row,) = report.of(report.own[0], "quick")
    assert (row.verdict, row.detail.bytes) == ("fail", 16 << 20 if stops else 128 << 20)
    assert any("stopped at its first certain failure" in note for note in report.notes) is stops
