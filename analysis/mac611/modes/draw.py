"""The games' scores as curves and as a table."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from analysis.mac611.bounds.draw import MODE_LINES
from analysis.mac611.modes.judge import BIRTHDAY
from analysis.mac611.modes.schemes import BITS, MODES
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.support import files

_LINES = MODE_LINES | {"Deterministic": {"color": "#333333", "linestyle": ":"}}
_PANELS = {
    ("fresh", "missing_difference"): "Fresh nonces, missing difference",
    ("fresh", "collision"): "Fresh nonces, collision",
    ("repeated", "collision"): "One nonce, collision",
}


def draw(exhibits: Exhibits, scores: Path) -> None:
    frame = files.read_frame(scores)
    caption = (
        f"Forgeries against each mode with {BITS}-bit tags. The grey line marks the birthday bound. With fresh nonces, "
        "only WCS and the deterministic MAC fall. With one nonce, all fall alike, except that half of WMAC's equal "
        "tags come from its cipher and mislead this forger."
    )
    exhibits.add("forgeries", _curves(frame), "Forgery games", caption, [scores])
    caption = (
        f"The keys under which one attempt forges, with {BITS}-bit tags, at each game's most queries. Substitution "
        "succeeds whenever two hashes collide, which it makes likely by a long message."
    )
    exhibits.add("forgery_games", _table(frame), "Forgery games, in numbers", caption, [scores])


def _curves(scores: pd.DataFrame) -> Figure:
    figure, (panels,) = style.grid(1, len(_PANELS), height=2.6, sharey=True)
    for axes, ((nonces, forger), title) in zip(panels, _PANELS.items(), strict=True):
        axes.axvline(BIRTHDAY, color="#BBBBBB", linewidth=1)
        games = scores[(scores["nonces"] == nonces) & (scores["forger"] == forger)]
        for mode, line in games.groupby("mode", sort=False):
            axes.plot(line["queries"], 100 * line["forged"] / line["keys"], label=mode, **_LINES[str(mode)])
        axes.set_xscale("log", base=2)
        axes.set(title=title, xlabel="Queries", xticks=games["queries"].unique())
        axes.xaxis.set_major_formatter("{x:.0f}")
    panels[0].set_ylabel("Keys with a forgery, %")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(MODES))
    return figure


def _table(scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (nonces, forger), games in scores.groupby(["nonces", "forger"], sort=False):
        most = games[games["queries"] == games["queries"].max()]
        sizes = {column.title(): most[column].iloc[0] for column in ("blocks", "queries", "keys")}
        forged = dict(zip(most["mode"], most["forged"], strict=True))
        rows.append({"Nonces": nonces, "Forger": str(forger).replace("_", " "), **sizes, **forged})
    return pd.DataFrame(rows)
