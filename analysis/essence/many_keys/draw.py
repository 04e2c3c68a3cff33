"""The table of every statistic over very many keys."""

from pathlib import Path

from analysis.essence.many_keys.judge import NAMES
from analysis.shared.many_keys import findings
from cipherassay.report.exhibits import Exhibits


def draw(exhibits: Exhibits, lines: list[Path]) -> None:
    findings.table(exhibits, lines, NAMES, "The statistics of camera's ciphertexts")
