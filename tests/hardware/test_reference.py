"""reference/aes.py, gf128.py and gcm.py."""

import random

import nist
import pytest

from reference import aes, gcm, gf128


@pytest.mark.parametrize("bits", [128, 192, 256])
def test_aes_matches_nist(bits):
    for case in nist.cases(f"ciphers/AES/ECB/ECBKeySbox{bits}.rsp"):
        key, plaintext, ciphertext = nist.fields(case, "key", "plaintext", "ciphertext")
        assert aes.encrypt(key, plaintext) == ciphertext


def test_gcm_matches_nist():
    cases = [c for c in nist.cases("ciphers/AES/GCM/gcmDecrypt128.rsp") if (len(c["iv"]), len(c["tag"])) == (24, 32)]
    assert {"fail" in case for case in cases[::5]} == {True, False}
    for case in cases[::5]:
        key, iv, aad, ciphertext, tag = nist.fields(case, "key", "iv", "aad", "ct", "tag")
        plaintext = None if "fail" in case else bytes.fromhex(case["pt"])
        assert gcm.decrypt(key, iv, aad, ciphertext, tag) == plaintext
        assert plaintext is None or gcm.encrypt(key, iv, aad, plaintext) == (ciphertext, tag)


def test_the_table_does_the_work_of_algorithm_1():
    h, *others = map(random.Random(1).getrandbits, [128] * 20)
    table = gf128.table(h)
    assert [gf128.multiply_by_table(a, table) for a in others] == [gf128.multiply(h, a) for a in others]
