"""The attack on ESSENCE's S-box finds the key's secrets in its keystream, and nothing in random words."""

import itertools
import math

import numpy as np
import pytest

import cipherassay
from analysis.essence.attacks import essence_bias
from analysis.essence.distinguisher import attack, judge, measure, results, sbox
from analysis.essence.distinguisher.results import Attacked
from cipherassay.report import records

SEED = 5
TRUTH = essence_bias.byte_signs(results.true_sbox(SEED))


def planted(signs, pairs, random):
    ordered = random.poisson(pairs / 256**2 * (1 + np.outer(signs, signs) / 256))
    return ordered + ordered.T


@pytest.mark.parametrize("place", [0, 1, 2])
def test_pairs_are_counted_as_their_definition_says(place):
    random = np.random.default_rng(place)
    words, signs = random.integers(0, 4, (4, 60), np.uint8), random.choice(np.int8([-1, 1]), (4, 256))
    expected = np.zeros((256, 256), int)
    for one, other in itertools.permutations(words.T, 2):
        if (one[:place] == other[:place]).all():
            later = range(place + 1, 4)
            expected[one[place], other[place]] += math.prod(int(signs[i, one[i]] * signs[i, other[i]]) for i in later)
    assert np.array_equal(attack.count_pairs(words, place, signs), expected)


def test_the_bound_holds_for_noise_and_rejects_the_bias():
    random = np.random.default_rng(1)

    def chance(signs):
        greatest = [attack.spectrum(planted(row, 2**25, random))[0][-1] for row in signs]
        return judge.chance_of_eigenvalues(np.mean(greatest), len(greatest))

    assert min(chance(np.zeros((3, 256))) for _ in range(10)) > 0.05
    assert chance(TRUTH[5:]) < 1e-6


def test_narrow_words_give_every_sign_and_the_control_none():
    lines = [dict(zip(measure.NARROW_COLUMNS, line, strict=True)) for line in measure.on_narrow_words(SEED, 24)]
    for line in lines:
        z = (2 * line["positive"] - line["tested"]) / math.sqrt(line["tested"])
        if line["scheme"] == "essence":
            assert line["signs_right"] == 256 and z > 100
        else:
            assert line["signs_right"] < 165 and abs(z) < 4
    assert len(lines) == 6


def test_polishing_cannot_drift_to_signs_that_favour_any_words():
    words = np.random.default_rng(2).integers(0, 256, (2, 2**14), np.uint8)
    assert not attack.polish(words, np.ones((2, 256), np.int8)).sum(axis=1).any()


def test_the_signs_and_more_keystream_give_the_whole_sbox():
    signs = TRUTH * np.int8([1, -1, 1, 1, -1, 1, 1, 1])[:, None]  # as the attack may find them
    cipher, true = cipherassay.scheme("essence").prepare_dynamic(results.dynamic_key(SEED)), results.true_sbox(SEED)
    pieces = (bytes(cipher.keystream(2**23, offset=piece << 23)) for piece in range(64))
    assert sbox.entries_right(sbox.inverse_but_for_twins(signs), true) < 165
    assert sbox.entries_right(sbox.inverse(signs, pieces), true) == 256


def test_wrong_signs_give_no_sbox():
    found = sbox.inverse(essence_bias.byte_signs(results.true_sbox(SEED + 1)), [bytes(range(256)) * 64])
    assert sbox.entries_right(found, results.true_sbox(SEED)) < 12


def test_the_files_of_a_run_read_back(tmp_path):
    table = planted(TRUTH[7], 2**20, np.random.default_rng(3))
    results.write_pairs(tmp_path / "pairs.csv", {7: table})
    assert np.array_equal(results.read_pairs(tmp_path / "pairs.csv")[7], table)
    Attacked(SEED, {"stored": 1, "later": 2}, 3, attack.FoundSigns([2.5], -TRUTH, TRUTH, 8, 5)).write(
        tmp_path / "run.json"
    )
    run = Attacked.read(tmp_path / "run.json")
    assert run.words == 3 and np.array_equal(run.outcome.guessed, -TRUTH) and np.array_equal(run.outcome.signs, TRUTH)


@pytest.mark.parametrize(("found", "verdict"), [(True, "contradicted"), (False, "consistent")])
def test_a_record_is_judged_by_what_it_holds(tmp_path, monkeypatch, found, verdict):
    monkeypatch.setattr(measure, "PIECES", 32 if found else 1)
    model, finish, pairs, run = (tmp_path / name for name in ("model.csv", "finish.csv", "pairs.csv", "run.json"))
    signs, random = TRUTH if found else np.roll(TRUTH, 1, axis=1), np.random.default_rng(4)
    results.write_pairs(pairs, {place: planted(TRUTH[place] * found, 2**25, random) for place in (5, 6, 7)})
    outcome = attack.FoundSigns([2.0] * 8, signs, signs, 2**20, 2**19 + found * 2**15)
    Attacked(SEED, {"looked_up": 2**47}, 1, outcome).write(run)
    for record in (pairs, run):
        records.stamp(record, command="none")
    measure.measure(model, finish, [run], SEED, [])
    rows = [row for row in judge.judge(model, finish, [pairs], [run]) if row.scheme == "essence"]
    assert [row.verdict for row in rows] == [verdict] * 4
    assert [row.verdict for row in judge.judge(model, finish, [], [])] == ["not-run"]
