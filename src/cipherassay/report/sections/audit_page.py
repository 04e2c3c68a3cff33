"""An audit as one self-contained page, with sound schemes as controls."""

import base64
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay.checks import suites
from cipherassay.checks.probes.biases import avalanche_keys
from cipherassay.checks.probes.budget import CallCost
from cipherassay.engine.result import Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.report import figure_files, html, proofs, style
from cipherassay.report.export import LATEX, Item, Saved
from cipherassay.report.layouts import audit
from cipherassay.report.report import Report
from cipherassay.report.sections import general

_SHOWN_DIGITS = 96
_SHOWN_PARITIES = 6
_SCALE = 6  # standard deviations at which the colours saturate


def tables(report: Report) -> Iterator[Item]:
    """Yield the table of outcomes for the LaTeX, with a caption that names what was audited."""
    for item in general.attacks(report, part=""):
        yield item._replace(caption=f"{item.caption} {audit.audited(report, report.own[0])}")


def write(
    page: Path, report: Report, layout: audit.AuditLayout, saved: Path, replay: str, pictures: Sequence[Saved]
) -> None:
    """Write the page. It links to the JSON, which is at `saved`, and to the files beside that."""
    (subject,), controls = report.own, layout.controls
    columns = {each: controls.of(each) for each in controls.own} if controls else {}
    matrices = [
        (each, result)
        for each, results in ({subject: report.of(subject)} | columns).items()
        for result in results
        if result.check == "avalanche-matrix" and result.detail
    ]
    html.write(
        page,
        "audit.html",
        report=report,
        layout=layout,
        subject=subject,
        headline=audit.headline(report.findings),
        spent=audit.spent(report, subject),
        notes=report.notes,
        controls={each.name: {result.check: result for result in results} for each, results in columns.items()},
        witnesses=[json.dumps(_abridged(finding.witness), indent=1) for finding in report.findings],
        programs=[saved.parent / each["program"] for each in layout.summary(report, subject)["findings"]],
        pictures=pictures,
        latex=saved.parent / layout.companion / LATEX,
        audited=proofs.audited(subject),
        avalanche=_avalanche(matrices) if matrices and matrices[0][0] is subject else "",
        severities=list(Severity),
        caveat=audit.CAVEAT,
        false_alarms=suites.FALSE_ALARMS,
        saved=saved,
        replay=replay,
    )


def _abridged(value: Any) -> Any:
    """Cut long messages and lists short. The JSON file has them whole."""
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [
            *map(_abridged, value[:_SHOWN_PARITIES]),
            *([f"... {len(value)} in all"] if len(value) > _SHOWN_PARITIES else []),
        ]
    return f"{value[:_SHOWN_DIGITS]}..." if isinstance(value, str) and len(value) > _SHOWN_DIGITS else value


def _avalanche(matrices: Sequence[tuple[SchemeSubject, Result]]) -> str:
    """Draw each scheme's matrix in standard deviations of its own sample, and return the figure as a data URL."""
    figure, axes = style.grid(1, len(matrices), height=3.6)
    for axis, (subject, result) in zip(axes[0], matrices, strict=True):
        parts, effort = result.detail, CallCost(*subject.cost).affordable(result.units)
        deviations = (np.concatenate(list(parts.values())) - 0.5) * 2 * math.sqrt(avalanche_keys(effort))
        image = axis.imshow(
            deviations, cmap="RdBu_r", vmin=-_SCALE, vmax=_SCALE, aspect="auto", interpolation="nearest"
        )
        sizes = np.array([len(matrix) for matrix in parts.values()])
        axis.set_yticks(sizes.cumsum() - sizes / 2, list(parts), rotation=90, va="center")
        axis.tick_params("y", length=0)
        for edge in sizes.cumsum()[:-1]:
            axis.axhline(edge - 0.5, **style.IDEAL)
        axis.set(title=style.text(subject.name[:24]), xlabel="output bit")
    figure.colorbar(image, ax=axes[0], label="standard deviations from 50%", aspect=40)
    return f"data:image/png;base64,{base64.b64encode(figure_files.png(figure)).decode()}"
