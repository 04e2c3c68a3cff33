"""Verdicts on ESSENCE's security claims."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import special

from analysis.essence.attacks import essence_bias, essence_model
from analysis.essence.attacks.verdict import attack_verdict
from analysis.shared.games import GENERIC_ATTACKS, game_row
from cipherassay.report.ledger import Row, Source
from cipherassay.support import files

ID = "essence.security"


def judge(games: Path, parity: Path, lanes: Path, model: Path, search: Path) -> list[Row]:
    judges = {games: _related, parity: _parity, lanes: _by_lane, model: _narrow, search: _searches}
    return [row for path, rows in judges.items() for row in rows(files.read_frame(path))]


def _two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def _tested(claim: str, scheme: object, measured: float | str, p: float, artifact: str, note: str, **cells: Any) -> Row:
    """Make the ledger's row for an attack's p-value."""
    verdict = attack_verdict(str(scheme), p)
    cells = {"scheme": str(scheme), "measured": measured, "source": Source.MEASURED} | cells
    return Row(id=f"{ID}.{claim}", p_ideal=p, verdict=verdict, artifact=artifact, note=note, **cells)


def _related(scores: Any) -> Iterator[Row]:
    for score in scores.itertuples():
        note = "Success is the same keystream."
        if score.attack == "longer_nonce":
            note += " This rests on our choice of extending short nonces by zeros."
        yield game_row(f"{ID}.related", GENERIC_ATTACKS[score.attack], score, note, judged=score.scheme == "essence")


def _parity(counts: pd.DataFrame) -> Iterator[Row]:
    """Judge the bias in parity. With 32 P-boxes it nearly cancels in the total, so that reading is judged by lane."""
    for scheme, keys in counts[counts.scheme != "essence[pboxes=32]"].groupby("scheme", sort=False):
        even, words = int(keys.even.sum()), int(keys.words.sum())
        p = _two_sided((2 * even - words) / math.sqrt(words))
        note = (
            f"The share of even parities under the mask {essence_bias.parity_mask():#x}, with the S-box undone, "
            f"over {len(keys)} keys. Seeing it takes the S-box, which is part of the key."
        )
        yield _tested("bias.parity", scheme, even / words, p, "bias", note, ideal=0.5, n=words)


def _by_lane(counts: pd.DataFrame) -> Iterator[Row]:
    for scheme, places in counts.groupby("scheme", sort=False):
        chi_square = float(((2 * places.even - places.words) ** 2 / places.words).sum())
        p = float(special.chdtrc(len(places), chi_square))
        per_key, words = chi_square / places.key.nunique(), int(places.words.sum())
        note = "The same parity by a lane's place in its group: chi-square with 32 degrees of freedom, per key."
        yield _tested("bias.by_lane", scheme, per_key, p, "bias", note, ideal=essence_bias.GROUP, n=words)


def excess(counts: pd.DataFrame) -> tuple[float, float]:
    """The fraction by which equal pairs exceed the ideal number, and its standard error."""
    expected = sum(map(essence_model.expected_pairs, counts.words, counts.width))
    return float(counts.pairs.sum() / expected - 1), expected**-0.5


def _narrow(counts: pd.DataFrame) -> Iterator[Row]:
    for scheme, runs in counts.groupby("scheme", sort=False):
        measured, error = excess(runs)
        widths = ", ".join(map(str, runs.width.unique()))
        note = f"The excess of equal words, which needs no secret, on words of {widths} bits."
        if scheme != "aes-ctr":
            note += (
                f" The keys' P-boxes predict {runs.predicted_excess.mean():.2g}, and the standard error is {error:.2g}."
            )
        p, cells = _two_sided(measured / error), {"ideal": 0, "n": int(runs.words.sum()), "source": Source.MODELLED}
        yield _tested("distinguisher.narrow", scheme, measured, p, "narrow_model", note, **cells)


def _searches(tried: pd.DataFrame) -> Iterator[Row]:
    blind = tried[tried.method != "climb_hinted"]
    largest = float(blind.z.abs().max())
    p = min(1.0, len(blind) * _two_sided(largest))
    note = (
        f"Cheap distinguishers at full width, on {blind.words.max():,} words a key, corrected for their number. "
        "Finding none is no proof."
    )
    yield _tested("distinguisher.search", "essence", f"largest |z| {largest:.2f}", p, "search", note, n=len(blind))
