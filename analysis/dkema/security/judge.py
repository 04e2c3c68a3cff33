"""Verdicts on DKEMA's security claims. One forgery contradicts a claim; a failed attack proves nothing."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.dkema.attacks import dkema_model
from analysis.dkema.attacks.games import ATTACKS
from analysis.shared.games import game_row
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.support import files

BOTH, LISTING = ("dkema-listing", "dkema"), ("dkema-listing",)

# The claim, the attack on it, the readings that the attack is aimed at, and what a reader should know.
AIMS = (
    ("collisions", "padding", BOTH, 'The zeros are our choice, but any padding added only "if necessary" collides.'),
    ("collisions", "exchange", LISTING, "Position enters only by XOR, and with a period of 256 words."),
    ("forgery", "exchange", LISTING, "One known message is enough, and nonces are respected."),
    ("forgery", "append", LISTING, "One known message is enough, and nonces are respected."),
    ("blocks", "one_block", BOTH, "The compression function is a permutation, so one changed block always shows."),
    ("blocks", "exchange", LISTING, "Two blocks can be replaced together."),
    ("chosen", "related_key", BOTH, "DK depends only on key XOR nonce."),
    ("chosen", "longer_nonce", BOTH, "This rests on our choice of extending short nonces by zeros."),
    ("chosen", "equal_words", LISTING, "Needs one DK for several messages, which the paper allows."),
    ("chosen", "splice", LISTING, "Needs one DK for several messages, which the paper allows."),
    ("chosen", "linearity", LISTING, "Needs one DK for several messages, which the paper allows."),
)


def judge(games: Path, sums: Path, model: Path, image: Path) -> list[Row]:
    tallies = list(files.read_frame(model).itertuples())
    return [*_games(files.read_frame(games)), _image(image), *_narrow(tallies, files.read_frame(sums))]


def _games(scores: pd.DataFrame) -> Iterator[Row]:
    for claim, attack, aimed_at, note in AIMS:
        played: Any = scores[scores.attack == attack]
        for score in played.itertuples():
            judged = score.scheme in aimed_at and (score.nonce == "fixed") == ATTACKS[attack].repeats_nonce
            if not judged and (score.scheme in BOTH or score.nonce == "fixed"):
                continue  # the table shows these
            yield game_row(f"dkema.security.{claim}", ATTACKS[attack], score, note, judged=judged)


def _image(image: Path) -> Row:
    with np.load(image) as saved:
        changed, (first, second) = np.mean(np.not_equal(*saved["images"])), saved["tags"]
    found, note = "tags equal" if first == second else "tags differ", f"{changed:.1%} of the pixels changed."
    cells = {"scheme": "dkema-listing", "n": 1, "source": Source.MEASURED, "artifact": "forged_image"}
    return ledger.exact("dkema.security.forgery.image", "tags differ", found, first != second, note, **cells)


def _narrow(tallies: list[Any], sums: pd.DataFrame) -> Iterator[Row]:
    equal = int((sums.distinct_words == 1).sum())
    widest = {tally.attack: tally for tally in tallies}
    blocks = 2**20  # one for every period of 2 KiB in 2 GiB
    notes = {
        "exchange": f"At full width the exchange changed all words of Sum alike for {equal} of {len(sums)} keys. "
        f"Extrapolated to 64-bit words, it forges at a rate of 2^{math.log2(dkema_model.exchange_rate(64)):.1f}.",
        "copies": f"A chosen message with {widest['copies'].blocks} corrected copies of a block. Extrapolated to "
        f"64-bit words and 2 GiB, it forges at a rate of 2^{math.log2(dkema_model.copies_rate(64, blocks)):.0f}.",
        "birthday": f"{widest['birthday'].queries} chosen messages under one DK. Extrapolated to 64-bit words, "
        f"tags collide after about 2^{-math.log2(dkema_model.copies_rate(64, 2) / 2) / 2:.0f}.",
    }
    for attack, tally in widest.items():
        chance = max(1, math.comb(tally.queries, 2)) * 2.0 ** (-dkema_model.WORDS * tally.width)
        yield Row(
            id=f"dkema.security.{'birthday' if attack == 'birthday' else 'forgery'}.narrow_{attack}",
            scheme="dkema",
            paper_value="as an ideal tag",
            measured=tally.successes / tally.attempts,
            ideal=chance,
            n=tally.attempts,
            verdict=Verdict.CONTRADICTED if tally.successes else Verdict.NOT_RUN,
            source=Source.MODELLED,
            artifact="narrow_model",
            note=f"{tally.successes} successes on {tally.width}-bit words. "
            + (notes[attack] if tally.successes else "Too few attempts to tell; raise attacks.keys."),
        )
