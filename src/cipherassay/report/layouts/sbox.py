"""An S-box: one table with a row for each criterion, and a column for it, for AES's and for random ones."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.checks.sbox.criteria import CRITERIA
from cipherassay.engine.result import FAIL, SUSPECT, Result
from cipherassay.engine.subjects import SboxSubject
from cipherassay.report.report import Conclusion, Layout, Report
from cipherassay.support import files
from cipherassay.support.text import aligned

_CAVEAT = "Good criteria of an S-box do not show that a cipher is secure."


@dataclass(frozen=True)
class SboxLayout(Layout):
    form: str = ""
    """How the file was read."""

    command = "sbox"
    names = (*Layout.exported(["sbox-criteria", "sbox-values"], []), "results.json")

    def text(self, report: Report) -> str:
        table = _table(report)
        lines = [self._reading(report), "", aligned(table, table[0][1:]), "", _caption(report), _CAVEAT]
        return "\n".join([*lines, f"{report.verdict}: {_headline(report)}"])

    def fields(self, report: Report) -> dict[str, Any]:
        read = {"format": self.form, "values": report.own[0].boxes[0].tolist()}
        return {"summary": _headline(report), "sbox": read, "results": self.rows(report)}

    def fill(self, report: Report, out: Path) -> None:
        from cipherassay.report import export

        self.write_rows(report, out)
        files.write_json(out / "results.json", report.as_json())
        (own,) = report.own
        items = [export.Item("sbox-criteria", "Criteria", _caption(report), _table(report))]
        if own.boxes.size <= 256:  # a larger one does not fit on a page
            items.append(export.Item("sbox-values", "Values", f"The S-box {own.name}, in hex.", _values(own)))
        conclusion = Conclusion(report.verdict, own.name, _headline(report), [self._reading(report)])
        export.write(report, out, {"S-box": items}, f"Criteria of {own.name}", _CAVEAT, [conclusion])

    def _reading(self, report: Report) -> str:
        values = report.own[0].boxes[0]
        return f"Read as {self.form}: S(0) = {values[0]}, S(1) = {values[1]}, ..., S({values.size - 1}) = {values[-1]}"


def _table(report: Report) -> list[list[str]]:
    columns = [{row.check: _cell(row) for row in report.of(subject)} for subject in report.subjects]
    rows = (
        [each.title, *(column[name] for column in columns)] for name, each in CRITERIA.items() if name in columns[0]
    )
    return [["Criterion", report.own[0].name, "AES", "Random"], *rows]


def _values(own: SboxSubject) -> list[list[str]]:
    """Lay an S-box out in hex, with 16 values in a row."""
    rows, digits = own.boxes.reshape(-1, min(16, own.boxes.size)), (own.output_bits + 3) // 4
    lines = ([f"{number:X}0", *(f"{value:0{digits}X}" for value in row)] for number, row in enumerate(rows))
    return [["+", *(f"{column:X}" for column in range(rows.shape[1]))], *lines]


def _cell(row: Result) -> str:
    if row.check == "bijective":
        return "yes" if row.value else "no"
    return f"{row.value:.6g}" if math.isnan(row.sd) else f"{row.value:.4g} ± {row.sd:.2g}"


def _caption(report: Report) -> str:
    own, aes, random = report.subjects
    sizes = "" if own.about == aes.about else f" AES's maps {aes.about}, so its figures are on another scale."
    return f"{own.name} maps {own.about}.{sizes} Random is {random.about} of that size."


def _headline(report: Report) -> str:
    faults = [row.summary for row in report.of(report.own[0]) if row.verdict in (SUSPECT, FAIL)]
    return "; ".join(faults) or "its nonlinearity and differential uniformity are not worse than chance explains"
