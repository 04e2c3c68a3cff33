"""Merging the ledger and putting the report together."""

import dataclasses
import re
from pathlib import Path

from cipherassay import claims as all_claims
from cipherassay import ledger
from cipherassay.ledger import Row, Verdict
from cipherassay.page import exhibits


def paper_ledger(paper: str, claims: Path, parts: list[Path], manifests: list[Path], merged: Path, index: Path) -> None:
    """One paper's rows in the order of its claims file, with a row for every claim, and its exhibits."""
    stated = all_claims.load(claims.stem)
    shown = [exhibit for manifest in manifests for exhibit in exhibits.read(manifest)]
    artifacts = {exhibit.name: exhibit.files[0] for exhibit in shown} | {"": ""}
    judged = [dataclasses.replace(row, artifact=artifacts[row.artifact]) for part in parts for row in ledger.read(part)]
    rows = []
    for key, claim in stated.claims.items():
        rows += [row for row in judged if stated[row.id] is claim] or [_unjudged(f"{paper}.{key}", claim)]
    ledger.write(merged, rows)
    exhibits.write(index, sorted(shown, key=_place))


def _unjudged(claim_id: str, claim: all_claims.Claim) -> Row:
    if claim.kind in all_claims.ILLUSTRATIONS:
        return Row(id=claim_id, verdict=Verdict.ILLUSTRATION, note=claim.note)
    return Row(id=claim_id, verdict=Verdict.NOT_RUN, note="No rule measures this claim; docs/extending.md shows how to add one.")


def _place(exhibit: exhibits.Exhibit) -> tuple[int, int]:
    """The paper's figures by number, then its tables, then our own exhibits as they were drawn."""
    numbered = re.match(r"(Fig|Table)\D*(\d*)", exhibit.label)
    return (int(numbered[1] == "Table"), int(numbered[2] or 0)) if numbered else (2, 0)


def report_page(ledgers: list[Path], indexes: list[Path], merged: Path, page: Path, profile: str, seed: int) -> None:
    rows = [row for path in ledgers for row in ledger.read(path)]
    ledger.write(merged, rows)
    page.write_text("")
