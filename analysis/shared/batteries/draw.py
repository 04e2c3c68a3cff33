"""For each paper, the table of batteries and the distribution of their p-values."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Source
from cipherassay.support import files

_TABLE = (
    "The real batteries, with AES-CTR as the good control and a 64-bit LCG as the bad one. TestU01 flags a p-value "
    "outside [0.001, 0.999]; a flagged test is repeated on fresh data, and the result allows for the number of "
    "statistics. NIST's flags are the lines that its program would star. PractRand's flags are its own grades, from "
    "'unusual' up, at the last length. The quick battery flags only what stands out after that allowance."
)
_NIST = (
    "NIST SP 800-22 on {sequences} sequences of a million bits, under one key: the percentage that pass each test, of "
    "those to which it applies. A test with several lines shows its worst. NIST's program stars a few of its 188 lines "
    "by chance; our verdict allows for all lines."
)
_FIGURE = (
    "The distribution of TestU01's p-values, with the number of statistics. Random data follows the diagonal; "
    "a step at 0 or 1 is a failure. Counts, such as those of collisions, make small steps of their own."
)


def draw(exhibits: Exhibits, paper: str, summary: Path, p_values: Path, nist: Path) -> None:
    table, values = pd.read_csv(summary, dtype=str, keep_default_na=False).map(files.plain), files.read_frame(p_values)
    own = table[table["paper"] == paper].drop(columns="paper")
    source = Source.RECORDED if (own["source"] == Source.RECORDED).any() else Source.MEASURED
    shown = own.rename(columns=str.capitalize).rename(columns={"Chance": "By chance"})
    exhibits.add("batteries", shown, "Batteries", _TABLE, [summary], source)
    if not (drawn := values[values["paper"] == paper]).empty:
        exhibits.add("p_values", _distributions(drawn), "p-values", _FIGURE, [p_values], source)
    lines = files.read_frame(nist)
    if not (lines := lines[lines["paper"] == paper]).empty:
        counts = sorted(set(lines.groupby("scheme")["sequences"].max()))  # a user's scheme gets fewer
        caption = _NIST.format(sequences=" or ".join(map(str, counts)))
        exhibits.add("nist", _proportions(lines), "NIST SP 800-22", caption, [nist])


def _proportions(lines: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for test, own in lines.groupby("test", sort=False):
        shares = (100 * own["passed"] / own["sequences"]).map("{:.0f}".format, na_action="ignore")
        doubts = own["verdict"].isin(["suspect", "fail"])
        marked = {
            "Starred": ", ".join(own["scheme"][own["starred"]]),
            "Suspect or failed": ", ".join(own["scheme"][doubts]),
        }
        rows.append({"Test": test, **dict(zip(own["scheme"], shares, strict=True)), **marked})
    return pd.DataFrame(rows)


def _distributions(values: pd.DataFrame) -> Figure:
    batteries = values.groupby("battery", sort=False)
    figure, axes = style.grid(1, batteries.ngroups, height=3.1, sharey=True)
    for axis, (battery, rows) in zip(axes[0], batteries, strict=True):
        axis.plot([0, 1], [0, 1], label="ideal", **style.IDEAL)
        for scheme, p in rows.groupby("scheme", sort=False)["p"]:
            steps = np.concatenate([[0], np.sort(p.fillna(0)), [1]])
            shares = np.minimum(np.arange(steps.size) / p.size, 1)
            label = f"{style.text(Path(str(scheme)).name)} ({p.size})"
            axis.step(steps, shares, where="post", color=style.colour(str(scheme)), label=label)
        axis.set(title=battery, xlabel="p-value")
        axis.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, handlelength=1.2, columnspacing=1)
    axes[0, 0].set_ylabel("share of statistics")
    return figure
