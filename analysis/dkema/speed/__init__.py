"""DKEMA's Section 7: Figs. 16 to 18."""

from pathlib import Path

from analysis.comparisons.speed.runs import Run
from analysis.dkema.speed import draw, judge
from cipherassay.report import ledger


def judge_and_draw(cpu: Path, gpu: list[Path], part: Path, manifest: Path) -> None:
    here, with_gpu = Run.of_cpu(cpu), Run.of_gpu(gpu)
    ledger.write(part, judge.rows(here, with_gpu))
    draw.figures(manifest, here, with_gpu)
