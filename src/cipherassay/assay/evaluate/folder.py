"""An evaluation's output folder."""

import itertools
from pathlib import Path

from cipherassay.assay.evaluate import figures, progress, tables
from cipherassay.assay.evaluate.result import CAVEAT, Outcomes
from cipherassay.assay.evaluate.rows import COLUMNS
from cipherassay.report import export, speed_exhibits
from cipherassay.stats.significance import FAIL, SUSPECT
from cipherassay.support import files


def write(out: Path, result: Outcomes) -> None:
    files.write_rows(out / "results.csv", COLUMNS, (entry.cells().values() for entry in result.entries))
    files.write_json(out / "findings.json", {"findings": result.findings})
    sections = {
        "Overview": tables.overview(result),
        "Images": itertools.chain(tables.of_images(result), figures.of_images(result)),
        "Tags, digests and blocks": itertools.chain(tables.of_tags(result), figures.of_tags(result)),
        "Batteries": tables.of_batteries(result),
        "Audit": tables.of_audits(result),
        "Speed": speed_exhibits.items(result.timings),
    }
    method = (
        "Each p is the chance that an ideal function departs as far from the ideal, multiplied by the number of the "
        f"scheme's checks, so most are 1. A check is suspect below {SUSPECT:g}, and fails below {FAIL:g}. "
        f"The seed is {result.settings.seed}. {CAVEAT}"
    )
    with progress.shown("Drawing") as advance:
        export.write(
            out,
            sections,
            advance,
            title=f"Evaluation of {', '.join(subject.name for subject in result.own)}",
            verdicts=result.conclusions(),
            findings=result.findings,
            notes=result.notes,
            method=method,
        )
