"""The table of lines that depend on the key."""

from pathlib import Path

import pandas as pd

from analysis.shared.leakage.results import CONTROL, PARTS, sites_by_part
from cipherassay.checks.leakage.check import count_lines
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.records import Measurement


def table(exhibits: Exhibits, sites: list[Path], paper: str) -> None:
    if not (found := Measurement.load(sites)):
        return
    rows = []
    for scheme in (paper, CONTROL):
        for part, lines in sites_by_part(found.frame, scheme).items():
            counts = (count_lines(site for site in lines if site.kind == kind) for kind in ("address", "branch"))
            rows.append((scheme, PARTS[part], *counts, ", ".join(sorted({site.file for site in lines}))))
    caption = (
        "Lines of our CPU kernels where Valgrind sees a secret decide an address or a branch. Keccak's permutation is "
        "the control. Valgrind loses track of a secret once it has served as an address, so there may be more. Such a "
        "line may leak through a cache, but we ran no attack, and the authors' code is for a GPU. Their listing also "
        "indexes its S-box with secret bytes."
    )
    frame = pd.DataFrame(rows, columns=["Scheme", "Part", "Addresses", "Branches", "Files"])
    exhibits.add_from(found, "leakage", frame, "Branches and addresses that depend on the key", caption)
