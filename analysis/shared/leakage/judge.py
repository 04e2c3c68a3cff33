"""Judges the claims on side channels. The papers name no attack and give only GPU code, so ours settles nothing."""

from collections.abc import Iterator
from pathlib import Path

from analysis.shared.leakage.results import COMMAND, CONTROL, PARTS, sites_by_part
from cipherassay.checks.leakage.check import count_lines, describe
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Verdict
from cipherassay.report.records import Measurement


def rows(paper: str, sites: list[Path]) -> Iterator[Row]:
    claim = f"{paper}.security.side_channels"
    if not (found := Measurement.load(sites)):
        yield ledger.not_run(claim, f"It needs Valgrind: {COMMAND}", scheme=paper)
        return
    for scheme, verdict in ((paper, Verdict.DIFFERENT_SETUP), (CONTROL, Verdict.BASELINE)):
        for part, lines in sites_by_part(found.frame, scheme).items():
            note = f"{PARTS[part]}: lines of our CPU kernel with a branch or an address that depends on a secret."
            note += f" It has {describe(lines)}." if lines else ""
            yield found.row(f"{claim}.{part}", scheme, None, count_lines(lines), "leakage", note, verdict, ideal=0)
