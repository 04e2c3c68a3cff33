"""The small-field hashes against the reference, and the counter-examples behind the verdicts on MAC611's bounds."""

import itertools
import json
import math

import numpy as np
import pytest

from analysis.mac611.bounds import formulas, judge, measure
from analysis.mac611.bounds.hashes import Field, SmallHash
from cipherassay.support import files
from reference import mac611


@pytest.mark.parametrize("size", [4, 5, 7, 8, 29, 31, 32])
def test_the_tables_are_those_of_a_field(size):
    field = Field(size)
    add, times = field.add, field.multiply
    a, b, c = np.indices((size,) * 3)
    assert (times[a, add[b, c]] == add[times[a, b], times[a, c]]).all()
    assert (times[a, times[b, c]] == times[times[a, b], c]).all()
    assert (np.sort(times[1:], axis=1) == np.arange(size)).all()
    assert not add[np.arange(size), field.negative].any()


@pytest.mark.parametrize(
    ("family", "reference"),
    [
        (SmallHash("polynomial", "addition", 7, 6), lambda keys, blocks: mac611.polynomial(keys[0], blocks, 7)),
        (SmallHash("sum", "xor", 7, 2, 3), lambda keys, blocks: mac611.polynomial_sum(keys.__getitem__, blocks, 2, 7)),
        (SmallHash("xpoly", "addition", 7, 2, 3), lambda keys, blocks: mac611.xpoly(keys.__getitem__, blocks, 2, 7)),
        (
            SmallHash("xpoly", "addition", 7, 3, 2, False),
            lambda keys, blocks: mac611.xpoly(keys.__getitem__, blocks, 3, 7),
        ),
    ],
)
def test_small_hashes_match_the_reference_under_every_key(family, reference):
    messages = np.random.default_rng(611).integers(7, size=(5, 6), dtype=np.uint8)
    keys = list(itertools.product(family.keys, repeat=family.chunks))
    assert family(messages).tolist() == [[reference(key, blocks) for key in keys] for blocks in messages.tolist()]


@pytest.mark.parametrize("family", list(measure.searched()), ids=str)
def test_no_pair_is_worse_than_the_chosen_one(family):
    hits = family.hits(*family.every_pair())
    assert hits == family.hits(*family.chosen_pair())
    if family.family == "xpoly" and family.zero_key:
        derived = formulas.worst_epsilon(family.length * family.chunks, family.length, family.size)
        assert hits / family.size**family.chunks == pytest.approx(derived)


def test_pairs_are_not_searched_by_their_difference_under_xor():
    with pytest.raises(ValueError, match="XOR"):
        SmallHash("sum", "xor", 7, 2, 2).every_pair()


def test_the_reference_has_the_stated_parameters():
    assert (formulas.P, formulas.LAMBDA) == (mac611.P, mac611.LAMBDA)


def test_a_collision_forges_in_every_mode():
    root = pow(37, (mac611.P - 1) // 1023, mac611.P)
    e2, e3 = mac611.cipher(bytes(16)), mac611.cipher(bytes(range(16)))

    def tags(k, message):
        h = mac611.xpoly([k, 611].__getitem__, mac611.encode(message))
        simple = (mac611.wegman_carter, mac611.wegman_carter_shoup, mac611.wmac)
        return {*(mode(h, 5, e2) for mode in simple), mac611.ewcdm(h, 5, e2, e3)}

    message, other = measure.twins()
    assert root > 1 and tags(root, message) == tags(root, other)
    assert tags(root + 1, message).isdisjoint(tags(root + 1, other))


def test_subkeys_count_only_if_the_messages_collide():
    message, other = measure.twins()
    assert measure.colliding_subkeys(message, other[:-1] + b"\1") == [0]


@pytest.mark.parametrize(
    ("mode", "queries", "bits"),
    [("Wegman-Carter", 64, -51), ("WCS", 20, -24), ("WCS", 40, 0), ("WMAC", 64, -32), ("EWCDM", 56, -2.96)],
)
def test_bounds_at_points_where_one_term_leads(mode, queries, bits):
    assert math.log2(formulas.bound(mode, 2.0**queries, 2.0**-51)) == pytest.approx(bits, abs=0.01)


def test_verdicts_follow_the_counts(tmp_path):
    measure.measure(tmp_path / "cases.csv", tmp_path / "witnesses.json", seed=1)
    cases, witnesses = files.read_frame(tmp_path / "cases.csv"), json.loads((tmp_path / "witnesses.json").read_text())

    def contradicted(cases, witnesses):
        return {row.id.removeprefix("mac611.") for row in judge.rows(cases, witnesses) if row.verdict == "contradicted"}

    assert witnesses == {"colliding_subkeys": 1024, "negated_keys": 100, "negated_collisions": 100}
    assert contradicted(cases, witnesses) == {"text.bounds.ewcdm", "fig.xpoly.any_keys"}
    assert contradicted(cases.assign(epsilons=1), witnesses | {"colliding_subkeys": 1}) == {"text.bounds.ewcdm"}
    worse = contradicted(cases.assign(epsilons=2 * cases.epsilons), witnesses | {"colliding_subkeys": 1025})
    assert {"text.bounds.wmac", "text.params.attempts", "fig.xpoly.nonzero_keys"} <= worse
    assert "fig.sum.binary" not in worse
