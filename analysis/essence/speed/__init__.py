"""ESSENCE's Section 7: Tables 2 and 3, and Fig. 9."""

from pathlib import Path

from analysis.comparisons.speed.runs import Run
from analysis.essence.speed import draw, judge
from cipherassay.report import ledger


def judge_and_draw(gpu: list[Path], part: Path, manifest: Path) -> None:
    run = Run.of_gpu(gpu)
    ledger.write(part, judge.rows(run))
    draw.tables_and_figures(manifest, run)
