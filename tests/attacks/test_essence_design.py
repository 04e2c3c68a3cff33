"""The tests of ESSENCE's design can come out either way, and its variants differ from it only as they say."""

import cipherassay
from analysis.essence.attacks import essence_model
from analysis.essence.design import judge, measure
from reference import essence

DK = bytes(range(64))


def test_the_model_jumps_to_a_step_of_the_real_cipher():
    real = cipherassay.scheme("essence", lanes=64).prepare_dynamic(DK).keystream(8 * 64, offset=8 * 64 * 1000)
    assert next(essence_model.outputs(DK, 64, 64, 16, step=1000)).tobytes() == bytes(real)


def test_the_variants_are_the_reference_with_another_xorshift(monkeypatch):
    for variant, xorshift in ((measure.NoXorshift, lambda r: 0), (measure.IdleXorshift, lambda r: r)):
        monkeypatch.setattr(essence, "xorshift", xorshift)
        assert variant().keystream(DK, b"", 300, 8000) == essence.Essence(DK).keystream(8300)[8000:]


def test_a_short_period_would_be_seen():
    cipher = essence.Essence(DK, lanes=32)
    assert [row.verdict for row in judge.periods(cipher, 128)] == ["reproduced", "contradicted"]
    cipher.seeds = [(0, 0)] * 32
    assert next(judge.periods(cipher, 128)).verdict == "contradicted"


def test_a_longer_period_would_be_seen():
    [_, mixing] = judge.periods(essence.Essence(DK, lanes=32), 64)
    assert mixing.verdict == "reproduced"
