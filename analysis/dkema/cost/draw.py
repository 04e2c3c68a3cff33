"""The table of the cost model."""

from pathlib import Path

import pandas as pd

from analysis.dkema.cost.results import with_model
from cipherassay.report.exhibits import Exhibits


def draw(exhibits: Exhibits, timings: Path) -> None:
    frame = with_model(timings)
    table = pd.DataFrame(
        {
            "Step": frame.part.map({"block": "One block (Eq. 6)", "set-up": "Key set-up (Eq. 7)"}),
            "Words or seeds": frame["size"],
            "Measured (ns)": (1e9 * frame.seconds).round(1),
            "Model (ns)": (1e9 * frame.modelled).round(1),
        }
    )
    caption = (
        "The time of dkema's portable code on one core. Eq. 6 is fitted with one constant, the time of a round "
        "function. Eq. 7 is fitted with a constant and a time for each seed."
    )
    exhibits.add("cost", table, "The cost model", caption, [timings])
