"""Merging the ledger and putting the report together."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from cipherassay.errors import BadInput
from cipherassay.report import claims as all_claims
from cipherassay.report import exhibits, html, ledger, verdicts
from cipherassay.report.ledger import Row, Verdict
from cipherassay.workflow import settings
from cipherassay.workflow.origin import Origin


def paper_ledger(
    claims: Path,
    parts: list[Path],
    manifests: list[Path],
    merged: Path,
    index: Path,
    config: settings.Config | None = None,
) -> None:
    """One paper's rows in the order of its claims file, with a row for every claim; its exhibits; and its settings."""
    stated = all_claims.load(claims.stem)
    rows, shown = _gathered(stated, parts, manifests)
    for part in parts:
        _check_topics(stated, part.stem, ledger.read(part))
    ledger.write(merged, rows)
    exhibits.write(index, shown)
    if config:
        settings.save(merged.with_name("config.yaml"), config | {"papers": [stated.name]})


def chosen_claims(
    ids: list[str],
    merged: Path,
    findings: Path,
    index: Path,
    parts: Sequence[Path] = (),
    manifests: Sequence[Path] = (),
) -> None:
    """The rows, the findings and the exhibits of single claims."""
    chosen = [all_claims.find(claim_id) for claim_id in ids]
    kept, judgements, shown = [], [], []
    for paper in map(all_claims.load, dict.fromkeys(claim.paper for claim in chosen)):
        own = ([path for path in paths if paper.name in path.parts] for paths in (parts, manifests))
        rows, drawn = _gathered(paper, *own, whole=False)
        stated = [claim for claim in chosen if claim.paper == paper.name]
        judgements += [verdicts.judge(paper, claim, rows) for claim in stated if claim.weight]
        kept += [row for row in rows if any(verdicts.bears_on(paper, claim, row) for claim in stated)]
        shown += [exhibit for exhibit in drawn if any(row.artifact == exhibit.files[0] for row in kept)]
    ledger.write(merged, kept)
    verdicts.write(findings, judgements)
    exhibits.write(index, shown)


def _gathered(
    paper: all_claims.Paper, parts: Sequence[Path], manifests: Sequence[Path], *, whole: bool = True
) -> tuple[list[Row], list[exhibits.Exhibit]]:
    shown = [exhibit for manifest in manifests for exhibit in exhibits.read(manifest)]
    artifacts = {exhibit.name: exhibit.files[0] for exhibit in shown} | {"": ""}
    judged = [
        dataclasses.replace(row, artifact=artifacts[row.artifact] if whole else artifacts.get(row.artifact, ""))
        for part in parts
        for row in ledger.read(part)
    ]
    rows = []
    for claim in paper.claims.values():
        own = [row for row in judged if paper[row.id] is claim]
        rows += own if own or verdicts.evidence(paper, claim, judged) else [_unjudged(claim)]
    return rows, sorted(shown, key=_place)


def _check_topics(paper: all_claims.Paper, topic: str, rows: list[Row]) -> None:
    """A claim that is run alone gets only the topics that it names, and must get the same finding from them."""
    for claim in paper.claims.values():
        if claim.weight and topic not in claim.topics and verdicts.evidence(paper, claim, rows):
            raise BadInput(f"{claim.id} has rows from the topic {topic}, so its `topics` must name that")


def _unjudged(claim: all_claims.Claim) -> Row:
    if claim.weight is None:
        return Row(id=claim.id, verdict=Verdict.ILLUSTRATION, note=claim.note)
    return ledger.not_run(claim.id, claim.excuse or "No rule measured this claim in this run.")


def _place(exhibit: exhibits.Exhibit) -> tuple[int, int]:
    """The paper's figures by number, then its tables, then our own exhibits as they were drawn."""
    numbered = re.match(r"(Fig|Table)\D*(\d*)", exhibit.label)
    return (int(numbered[1] == "Table"), int(numbered[2] or 0)) if numbered else (2, 0)


def report_page(
    ledgers: list[Path],
    comparisons: list[Path],
    merged: Path,
    page: Path,
    profile: str,
    seed: int,
    earlier: Sequence[str] = (),
) -> None:
    """Covers this run's papers, and those whose ledger an earlier run left."""
    present = {path.parent.name: path for path in (*map(Path, earlier), *ledgers)}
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
    origin: Origin
    """The settings that made it. As text, it names the profile, the seed and whatever was changed."""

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
            Origin.load(Path("results", *figures.parts[1:], paper)),
        )
        for paper in dict.fromkeys(row.paper for row in rows)
    ]
