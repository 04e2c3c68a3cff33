"""From the score of an attack to a row of the ledger."""

from typing import Any

from analysis.dkema.attacks.games import ATTACKS
from cipherassay.report.ledger import Row, Source, Verdict


def game_row(claim_id: str, score: Any, note: str, *, judged: bool) -> Row:
    """One success contradicts the claim. A scheme that is not `judged` is a control."""
    return Row(
        id=f"{claim_id}.{score.attack}",
        scheme=score.scheme,
        paper_value="no success" if judged else None,
        measured=f"{score.successes} of {score.keys} keys",
        ideal=0,
        n=score.keys,
        verdict=Verdict.exact(score.successes == 0) if judged else Verdict.BASELINE,
        source=Source.MEASURED,
        artifact="attacks",
        note=f"{ATTACKS[score.attack].description}; queries: {score.queries}. {note}" if judged else "",
    )
