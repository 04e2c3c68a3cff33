"""A measurement of image files: the tables and figures of an evaluation, and the main values for a terminal."""

import math
from pathlib import Path

from cipherassay.checks.metrics.image_metrics import BY_NAME
from cipherassay.checks.metrics.tables import FIXED, TABLES
from cipherassay.engine.result import Result
from cipherassay.report.layouts.statistics import METHOD, StatisticsLayout, tally
from cipherassay.report.report import Conclusion, Layout, Report
from cipherassay.support.text import aligned, shown_p

_PRINTED_IMAGES = 4
_LACKING = {
    "changed": "NPCR, UACI and BACI need --changed, the ciphertext after one pixel of the image is changed.",
    "other_key": "Key sensitivity needs --other-key, the ciphertext under a slightly different key.",
}
_NONCE = "--changed is taken to be under the same key, and the same nonce if there is one."
_CAVEAT = (
    "One ciphertext of an image cannot show how the values vary with the key, the key space, or whether chosen images "
    "break the cipher: a reused keystream passes all that needs no --changed. `cipherassay evaluate` tests those."
)


class MeasurementLayout(StatisticsLayout):
    command = "measure"
    names = Layout.exported(
        ("schemes", "images", *(table.name for table in TABLES)),
        (f"{stem}-[1-4]*" for stem in ("histograms", "correlation", "decrypted")),
    )

    def text(self, report: Report) -> str:
        (subject,) = report.own
        lines = [str(_conclusion(report))]
        for label in list(subject.encrypted)[:_PRINTED_IMAGES]:
            lines += ["", _main_values(report, label)]
        if (more := len(subject.encrypted) - _PRINTED_IMAGES) > 0:
            lines += ["", f"The tables and the JSON have {more} more."]
        return "\n".join([*lines, "", *self.notes(report)])

    def notes(self, report: Report) -> list[str]:
        given = report.own[0].encrypted.values()
        lacking = {role for role in _LACKING if all(getattr(each, role) is None for each in given)}
        limits = [note for role, note in _LACKING.items() if role in lacking]
        if "changed" not in lacking:
            limits.append(_NONCE)
        return [*report.left_out, *self.notes_on_quoted(report), *limits, _CAVEAT]

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export

        self.write_rows(report, out)
        title, conclusion = f"Measurement of {report.own[0].name}", _conclusion(report, *self.notes(report))
        export.write(report, out, self.first_sections(report), title, METHOD, [conclusion], notes=[])


def _conclusion(report: Report, *notes: str) -> Conclusion:
    (subject,) = report.own
    return Conclusion(report.verdict, subject.name, subject.about, [*tally("Statistics", report.of(subject)), *notes])


def _main_values(report: Report, label: str) -> str:
    """Tabulate one image's values over all its channels, beside the baseline's."""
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
