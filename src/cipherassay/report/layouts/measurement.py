"""A measurement of image files: the tables and figures of an evaluation, and the main figures for a terminal."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.checks.metrics.image_metrics import BY_NAME
from cipherassay.checks.metrics.tables import FIXED, TABLES
from cipherassay.engine.result import Result
from cipherassay.engine.workers import Workers
from cipherassay.inputs.quoted import Quoted
from cipherassay.report import quotes
from cipherassay.report.layouts import evaluation
from cipherassay.report.report import Layout, Report
from cipherassay.support.text import aligned, shown_p

_PRINTED_IMAGES = 4
_LACKING = {
    "changed": "NPCR, UACI and BACI need --changed, the ciphertext after one pixel of the image is changed.",
    "other_key": "Key sensitivity needs --other-key, the ciphertext under a slightly different key.",
}
_NONCE = "--changed is taken to be under the same key, and the same nonce if there is one."
CAVEAT = (
    "One ciphertext of an image cannot show how the figures vary with the key, the key space, or whether chosen images "
    "break the cipher: a reused keystream passes all that needs no --changed. `cipherassay evaluate` tests those."
)


@dataclass(frozen=True)
class MeasurementLayout(Layout):
    window: str = "uniform"
    style: Path | None = None
    quoted: Sequence[Quoted] = ()
    workers: Workers | None = None

    command = "measure"
    names = Layout.exported(
        ("schemes", "images", *(table.name for table in TABLES)),
        (f"{stem}-[1-4]*" for stem in ("histograms", "correlation", "decrypted")),
    )

    def text(self, report: Report) -> str:
        (subject,) = report.own
        lines = [f"{subject.name} ({subject.about}): {report.verdict}", *(f"  {line}" for line in _tally(report))]
        for label in list(subject.encrypted)[:_PRINTED_IMAGES]:
            lines += ["", _figures(report, label)]
        if (more := len(subject.encrypted) - _PRINTED_IMAGES) > 0:
            lines += ["", f"The tables and the JSON have {more} more."]
        return "\n".join([*lines, "", *self.notes(report)])

    def notes(self, report: Report) -> list[str]:
        given = report.own[0].encrypted.values()
        lacking = {role for role in _LACKING if all(getattr(each, role) is None for each in given)}
        limits = [note for role, note in _LACKING.items() if role in lacking]
        if "changed" not in lacking:
            limits.append(_NONCE)
        return [*report.left_out, *quotes.notes(quotes.compared(report, self.quoted)), *limits, CAVEAT]

    def fields(self, report: Report) -> dict[str, Any]:
        quoted = [each.as_json() for each in quotes.compared(report, self.quoted)]
        return {"results": self.rows(report), "quoted": quoted, "seed": report.seed}

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export
        from cipherassay.report.sections import general, image_figures, images

        (subject,) = report.own
        plain = {label: each.plain for label, each in subject.encrypted.items()}
        self.write_rows(report, out)
        tables = images.items(report, plain, self.window, quotes.compared(report, self.quoted))
        sections = {
            "Overview": general.overview(report),
            "Images": itertools.chain(tables, image_figures.items(report)),
        }
        lines = [*_tally(report), *self.notes(report)]
        verdict = {"name": subject.name, "about": subject.about, "word": report.verdict, "lines": lines}
        title = f"Measurement of {subject.name}"
        look = export.Look(self.style, [subject.name for subject in report.subjects])
        export.write(out, sections, look, self.workers, title=title, method=evaluation.METHOD, verdicts=[verdict])


def _tally(report: Report) -> Iterator[str]:
    return evaluation.tally("Statistics", report.of(report.own[0]))


def _figures(report: Report, label: str) -> str:
    """Lay out the whole image's figures, beside the baseline's."""
    subject, baseline = report.subjects
    own, others = (
        {row.check: row for row in report.of(each) if (row.input, row.channel) == (label, "all") and not row.left_out}
        for each in (subject, baseline)
    )
    lines = [[label, "value", "ideal", "p", baseline.name, ""]]
    for check, row in own.items():
        beside, fixed = others.get(check, Result(check)), others.get(check + FIXED)
        remarks = [] if row.verdict in ("pass", "") else [row.verdict]
        if check in BY_NAME and BY_NAME[check].needs == "pixel":
            remarks.append("(AES: a fresh nonce" + (f"; {_number(fixed.value)} with a fixed one)" if fixed else ")"))
        value, ideal, other = map(_number, (row.value, row.ideal, beside.value))
        lines.append([f"  {check}", value, ideal, shown_p(row.p), other, " ".join(remarks)])
    return aligned(lines, right=lines[0][1:5])


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.6f}" if abs(value) < 10 else f"{value:.6g}"
