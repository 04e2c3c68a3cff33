"""An audit as one self-contained page, with the scheme beside sound ones."""

import base64
import io
import json
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay.assay.audit.report import CAVEAT, Audit, outcome
from cipherassay.checks.check import Severity
from cipherassay.checks.probes.biases import avalanche_keys

_SHOWN_DIGITS = 96
_SHOWN_PARITIES = 6
_SCALE = 6  # standard deviations at which the colours saturate


def write(page: Path, report: Audit, baselines: Sequence[Audit], saved: Path) -> None:
    from cipherassay.report import html

    reports = [report, *baselines]
    by_probe = [{check.check: check for check in each.checks} for each in reports]
    html.write(
        page,
        "audit.html",
        report=report,
        reports=reports,
        rows=[(check, [checks.get(check.check) for checks in by_probe]) for check in report.checks],
        witnesses=[json.dumps(_abridged(finding.witness), indent=1) for finding in report.findings],
        avalanche=_avalanche(reports) if _matrices(report) else "",
        severities=list(Severity),
        caveat=CAVEAT,
        saved=saved,
        outcome=outcome,
    )


def _abridged(value: Any) -> Any:
    """Long messages and lists are cut short. The JSON file has them whole."""
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [
            *map(_abridged, value[:_SHOWN_PARITIES]),
            *[f"... {len(value)} in all"] * (len(value) > _SHOWN_PARITIES),
        ]
    return f"{value[:_SHOWN_DIGITS]}..." if isinstance(value, str) and len(value) > _SHOWN_DIGITS else value


def _matrices(report: Audit) -> dict[str, Any]:
    return next((check.detail for check in report.checks if check.check == "avalanche-matrix"), {})


def _avalanche(reports: Sequence[Audit]) -> str:
    """Each scheme's matrix, as a data URL."""
    from cipherassay.report import style

    figure, axes = style.grid(1, len(reports), height=3.6)
    for axis, report in zip(axes[0], reports, strict=True):
        parts = _matrices(report)
        effort = report.subject.cost.affordable(report.effort)
        deviations = (np.concatenate(list(parts.values())) - 0.5) * 2 * math.sqrt(avalanche_keys(effort))
        image = axis.imshow(
            deviations, cmap="RdBu_r", vmin=-_SCALE, vmax=_SCALE, aspect="auto", interpolation="nearest"
        )
        sizes = np.array([len(matrix) for matrix in parts.values()])
        axis.set_yticks(sizes.cumsum() - sizes / 2, list(parts), rotation=90, va="center")
        axis.tick_params("y", length=0)
        for edge in sizes.cumsum()[:-1]:
            axis.axhline(edge - 0.5, **style.IDEAL)
        axis.set(title=style.text(report.subject.name[:24]), xlabel="output bit")
    figure.colorbar(image, ax=axes[0], label="standard deviations from 50%", aspect=40)
    png = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a name's glyphs may be missing
        figure.savefig(png, format="png", metadata={"Software": None})
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
