"""Merging the ledger and putting the report together."""

import dataclasses
import re
from pathlib import Path

from cipherassay.report import claims as all_claims
from cipherassay.report import exhibits, html, ledger, verdicts
from cipherassay.report.ledger import Row, Verdict


def paper_ledger(claims: Path, parts: list[Path], manifests: list[Path], merged: Path, index: Path) -> None:
    """One paper's rows in the order of its claims file, with a row for every claim, and its exhibits."""
    stated = all_claims.load(claims.stem)
    shown = [exhibit for manifest in manifests for exhibit in exhibits.read(manifest)]
    artifacts = {exhibit.name: exhibit.files[0] for exhibit in shown} | {"": ""}
    judged = [dataclasses.replace(row, artifact=artifacts[row.artifact]) for part in parts for row in ledger.read(part)]
    rows = []
    for claim in stated.claims.values():
        own = [row for row in judged if stated[row.id] is claim]
        rows += own if own or verdicts.evidence(stated, claim, judged) else [_unjudged(claim)]
    ledger.write(merged, rows)
    exhibits.write(index, sorted(shown, key=_place))


def _unjudged(claim: all_claims.Claim) -> Row:
    if claim.weight is None:
        return Row(id=claim.id, verdict=Verdict.ILLUSTRATION, note=claim.note)
    return ledger.not_run(claim.id, claim.excuse or "No rule measured this claim in this run.")


def _place(exhibit: exhibits.Exhibit) -> tuple[int, int]:
    """The paper's figures by number, then its tables, then our own exhibits as they were drawn."""
    numbered = re.match(r"(Fig|Table)\D*(\d*)", exhibit.label)
    return (int(numbered[1] == "Table"), int(numbered[2] or 0)) if numbered else (2, 0)


def report_page(
    ledgers: list[Path], comparisons: list[Path], merged: Path, page: Path, profile: str, seed: int
) -> None:
    """Covers this run's papers, and those whose ledger an earlier run left."""
    present = {path.parent.name: path for path in (*merged.parent.glob("*/claims.csv"), *ledgers)}
    rows = [row for paper in all_claims.papers() if paper in present for row in ledger.read(present[paper])]
    ledger.write(merged, rows)
    openings = verdicts.openings(rows)
    verdicts.write(merged.with_name("verdicts.csv"), (each for opening in openings for each in opening.judgements))
    html.write(
        page,
        "report.html",
        profile=profile,
        seed=seed,
        openings=openings,
        sections=sections(rows, page.parent),
        comparisons=[exhibit for manifest in comparisons for exhibit in exhibits.read(manifest)],
        meanings=ledger.MEANINGS,
        chance=ledger.doubtful_by_chance(rows),
        ledger_file=str(merged),
    )


@dataclasses.dataclass(frozen=True)
class Section:
    """All that is known about one paper."""

    paper: all_claims.Paper
    rows: list[Row]
    shown: list[exhibits.Exhibit]

    @property
    def tally(self) -> dict[Verdict, str]:
        return ledger.tally(self.rows)

    def by_claim(self) -> list[tuple[all_claims.Claim, list[Row]]]:
        return [
            (claim, [row for row in self.rows if self.paper[row.id] is claim]) for claim in self.paper.claims.values()
        ]

    def beside(self, exhibit: exhibits.Exhibit) -> list[Row]:
        """The judged rows that an exhibit supports."""
        return [row for row in self.rows if row.artifact == exhibit.files[0] and row.verdict is not Verdict.BASELINE]


def sections(rows: list[Row], figures: Path) -> list[Section]:
    return [
        Section(
            all_claims.load(paper),
            [row for row in rows if row.paper == paper],
            exhibits.read(index) if (index := figures / paper / "index.json").exists() else [],
        )
        for paper in dict.fromkeys(row.paper for row in rows)
    ]
