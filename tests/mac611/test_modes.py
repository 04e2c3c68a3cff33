"""The four modes on a narrow field, and the games against them."""

import numpy as np
import pytest

from analysis.mac611.bounds.formulas import PAPER
from analysis.mac611.modes import attacks, draw, judge, measure, schemes
from analysis.mac611.modes.schemes import PRODUCTS, SIZE
from cipherassay.report import exhibits, verdicts
from cipherassay.support import files
from cipherassay.support.trials import Trials

ELEMENTS = np.arange(SIZE, dtype=np.int32)


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    measure.measure(file := tmp_path_factory.mktemp("modes") / "games.csv", seed=1)
    return file


def findings(frame):
    judged = verdicts.opening(PAPER, list(judge.rows(frame))).judgements
    return {each.claim.id.removeprefix("mac611.text."): each.finding for each in judged if "modes" in each.claim.topics}


def test_the_products_are_those_of_a_field():
    a, b, c = np.random.default_rng(1).integers(SIZE, size=(3, 10_000))
    assert (PRODUCTS[a, b ^ c] == PRODUCTS[a, b] ^ PRODUCTS[a, c]).all()
    assert (np.sort(PRODUCTS[1:], axis=1) == ELEMENTS).all()


def test_a_block_cipher_permutes_and_a_random_function_does_not():
    trials = Trials(1, "test", 3)
    permuted, mapped = (make(trials, "e")(ELEMENTS[None]) for make in (schemes.block_cipher, schemes.random_function))
    assert (np.sort(permuted) == ELEMENTS).all() and len({row.tobytes() for row in permuted}) == 3
    assert [len(set(row)) / SIZE for row in mapped] == pytest.approx([1 - 1 / np.e] * 3, abs=0.05)


@pytest.mark.parametrize("mode", schemes.MODES)
def test_a_keys_tags_do_not_depend_on_the_other_keys(mode):
    def tags(first, count):
        return schemes.NarrowMac(mode, Trials(1, "test", count, first)).tag(ELEMENTS[None, :9], [ELEMENTS[None, :9]])

    assert (tags(0, 5)[3:] == tags(3, 2)).all()


def test_the_substituted_message_collides_under_as_many_keys_as_it_has_blocks():
    change = attacks.FORGERS["substitute"].forge(None)
    assert (schemes.polynomial(ELEMENTS[:, None], list(change.blocks)) == 0).sum() == attacks.ROOTS


def test_a_replay_is_no_forgery():
    replay = attacks.Forger(attacks.FORGERS["difference"].ask, lambda _: attacks.Alteration(np.zeros(1, np.int32)), "")
    assert attacks.play(replay, "WCS", True, Trials(1, "test", 10), [2]) == [0]


def test_the_controls_fall_and_the_other_modes_stand(scores, tmp_path):
    expected = dict.fromkeys(
        ["beyond_birthday", "misuse", "bounds.wegman_carter", "bounds.wcs", "bounds.wmac"], "not-refuted"
    )
    assert findings(files.read_frame(scores)) == expected | {"birthday": "holds", "bounds.ewcdm": "slip"}
    with exhibits.Exhibits(tmp_path / "all.json") as saved:
        draw.draw(saved, scores)
    assert {row.artifact for row in judge.judge(scores)} == {each.name for each in exhibits.read(tmp_path / "all.json")}


def test_wcs_in_the_place_of_wmac_fails_its_claims(scores):
    frame = files.read_frame(scores)
    found = findings(frame.replace({"mode": {"WMAC": "WCS", "WCS": "WMAC"}}))
    assert (found["bounds.wmac"], found["misuse"]) == ("fails", "fails")
    frame.loc[frame["mode"] == "WMAC", "forged"] = frame.loc[frame["mode"] == "WCS", "forged"].to_numpy()
    assert findings(frame)["beyond_birthday"] == "fails"


def test_forgers_that_break_nothing_settle_nothing(scores):
    found = findings(files.read_frame(scores).assign(forged=0))
    assert (found["birthday"], found["beyond_birthday"]) == ("unsettled", "unsettled")
