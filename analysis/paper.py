"""Typesetting the study. Typst gets the results as JSON, so whatever users have named stays text."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import typst

from analysis import report
from cipherassay.report import exhibits, ledger
from cipherassay.support import files
from cipherassay.support.locations import root


def typeset(merged: Path, comparisons: list[Path], pdf: Path, config: dict[str, Any]) -> None:
    rows = ledger.read(merged)
    study = {
        "config": config,
        "meanings": ledger.MEANINGS,
        "chance": ledger.doubtful_by_chance(rows),
        "rows": [dataclasses.asdict(row) for row in rows],
        "papers": {section.paper.name: _paper(section) for section in report.sections(rows, pdf.parent)},
        "comparisons": [_exhibit(exhibit) for manifest in comparisons for exhibit in exhibits.read(manifest)],
    }
    source = root() / "paper" / "study.typ"
    inputs = {"study": json.dumps(study, default=str)}
    files.write(pdf, typst.compile(str(source), root=source.anchor, sys_inputs=inputs, ignore_system_fonts=True))


def _paper(section: report.Section) -> dict[str, Any]:
    paper = section.paper
    return {
        "short": paper.short,
        "title": paper.title,
        "authors": paper.authors,
        "venue": paper.venue,
        "tally": section.tally,
        "exhibits": list(map(_exhibit, section.shown)),
        "claims": [
            {"label": claim.label, "says": claim.says, "note": claim.note, "rows": list(map(dataclasses.asdict, rows))}
            for claim, rows in section.by_claim()
        ],
    }


def _exhibit(exhibit: exhibits.Exhibit) -> dict[str, Any]:
    described = {"name": exhibit.name, "label": exhibit.label, "caption": exhibit.caption, "source": exhibit.source}
    if exhibit.is_figure:
        return described | {"image": str(Path(exhibit.files[1]).resolve())}
    header, *rows = exhibit.cells()
    numeric = [exhibits.is_numeric(row[index] for row in rows) for index in range(len(header))]
    return described | {"header": header, "rows": rows, "numeric": numeric}
