"""Typesets the study. Typst gets the results as JSON, so whatever users have named stays text."""

import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import typst

from analysis import dictionary, report, script
from cipherassay.errors import BadInput
from cipherassay.report import claims, exhibits, ledger, verdicts
from cipherassay.report.records import Record
from cipherassay.support import files
from cipherassay.support.locations import published, root
from cipherassay.workflow import settings
from cipherassay.workflow.origin import Origin

_LARGEST_TYPE, _LINE_IN_POINTS = 8, 465
_SHORT_LINE = 18  # characters that a column of text keeps together


def typeset(merged: Path, comparisons: list[Path], pdf: Path, config: dict[str, Any]) -> None:
    source, inputs = root() / "paper" / "study.typ", {"study": results(merged, comparisons, pdf.parent, config)}
    try:
        files.write(pdf, typst.compile(str(source), root=source.anchor, sys_inputs=inputs, ignore_system_fonts=True))
    except typst.TypstError as error:
        raise BadInput(f"the study in {source.parent} does not build: {error}") from error


def results(merged: Path, comparisons: list[Path], figures: Path, config: dict[str, Any]) -> str:
    """Gather all that paper/evidence.typ reads, as JSON."""
    rows = ledger.read(merged)
    sections = {section.paper.name: section for section in report.sections(rows, figures)}
    drawn = {name: section.shown for name, section in sections.items()}
    drawn["comparisons"] = [exhibit for manifest in comparisons for exhibit in exhibits.read(manifest)]
    usual = published() / "claims.csv"
    study = {
        "run": f"profile {config['profile']}, seed {config['seed']}",
        "meanings": verdicts.MEANINGS,
        "thresholds": (ledger.REPRODUCED_FROM, ledger.CONTRADICTED_BELOW),
        "chance": ledger.doubtful_by_chance(rows),
        "names": {name: claims.load(name).short for name in claims.papers()},
        "papers": {name: _paper(section) for name, section in sections.items()},
        "exhibits": {name: {each.name: _exhibit(each) for each in shown} for name, shown in drawn.items()},
        "origins": {
            origin: [(paper, each.name) for paper, each in covered] for origin, covered in report.origins(drawn).items()
        },
        "gpu": _gpu(each for shown in drawn.values() for each in shown),
        "published": {f"{row.id}@{row.scheme}": True for row in (ledger.read(usual) if usual.exists() else ())},
    }
    return json.dumps(study, default=str)


def _gpu(shown: Iterable[exhibits.Exhibit]) -> str | None:
    """Name the card that gave the timings."""
    timings = next((file for each in shown for file in each.data if file.endswith("/bench-cuda.json")), None)
    if timings is None:
        return None
    record = Record.load(root() / timings if timings.startswith("results/published/") else Path(timings))
    return str(record.provenance["hardware"]).partition(";")[0]


def _paper(section: report.Section) -> dict[str, Any]:
    paper, opening = section.paper, section.opening
    rows: dict[str, list[dict[str, Any]]] = {}
    for row in section.rows:
        rows.setdefault(_key(row.id), []).append(dataclasses.asdict(row))
    return {
        "short": paper.short,
        "title": paper.title,
        "origin": str(section.origin),
        "has_usual_settings": str(section.origin) == str(Origin(settings.resolve({"profile": "paper"}))),
        "rows": rows,
        "findings": {_key(each.claim.id): _judgement(each) for each in opening.judgements},
        "counts_under": {key: claim.counts_under for key, claim in paper.claims.items() if claim.counts_under},
        "main": paper.main,
        "verdict": opening.verdict,
        "opening": [_key(each.claim.id) for each in (*opening.concerns, *opening.strengths)],
        "counts": opening.counts,
    }


def _key(claim_id: str) -> str:
    return claim_id.partition(".")[2]


def _judgement(judgement: verdicts.Judgement) -> dict[str, Any]:
    stated = {name: getattr(judgement.claim, name) for name in ("id", "label", "says", "weight", "subject")}
    return stated | {"finding": judgement.finding, "because": judgement.because}


def _exhibit(exhibit: exhibits.Exhibit) -> dict[str, Any]:
    described = {"label": exhibit.label, "caption": exhibit.caption, "source": exhibit.source}
    if "OUTDATED" in exhibit.origin:
        described["source"] += ", outdated"
    if exhibit.is_figure:
        return described | {"image": str(Path(exhibit.files[1]).resolve())}
    header, *rows = exhibit.cells()
    numeric = [all(dictionary.is_number(row[index]) for row in rows) for index in range(len(header))]
    rows = [list(map(verdicts.grouped, row)) for row in rows]
    return described | {"header": header, "rows": rows, "numeric": numeric} | _fitted([header, *rows])


def _fitted(cells: list[list[str]]) -> dict[str, Any]:
    """Choose the size of type in points and, if the table is too wide for one line a row, the share of each column.

    Typst would give headings and text equal room. Here headings wrap first, then text, and the type shrinks last.
    """
    natural, least, wanted = [], [], []
    for heading, *column in zip(*cells, strict=True):
        words = [
            *(f"{word} " for word in heading.split()),
            *(word for cell in column for word in cell.split()),
        ]  # bold is wider
        longest_cell, longest_word = max(map(len, column), default=0), max(map(len, words), default=1)
        natural.append(_ems(max(len(heading), longest_cell)))
        least.append(_ems(max(longest_word, min(_SHORT_LINE, longest_cell))))
        wanted.append(max(0, _ems(longest_cell) - least[-1]))
    if sum(natural) <= _LINE_IN_POINTS / _LARGEST_TYPE:
        return {"size": _LARGEST_TYPE, "widths": None}
    size = min(_LARGEST_TYPE, _LINE_IN_POINTS / sum(least))
    given = min(1, (_LINE_IN_POINTS / size - sum(least)) / (sum(wanted) or 1))
    return {"size": round(size, 2), "widths": [own + given * more for own, more in zip(least, wanted, strict=True)]}


def _ems(characters: int) -> float:
    return 1 + 0.5 * characters


if __name__ == "__main__":
    script.run(typeset)
