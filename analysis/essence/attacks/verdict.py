"""What an attack's p-value means for the paper's claim."""

from cipherassay.report.ledger import REPRODUCED_FROM, Verdict


def attack_verdict(scheme: str, p: float) -> Verdict:
    """An attack that shows nothing confirms nothing. Any scheme but ESSENCE is a control."""
    if not scheme.startswith("essence"):
        return Verdict.BASELINE
    return Verdict.CONSISTENT if p >= REPRODUCED_FROM else Verdict.from_p(p)
