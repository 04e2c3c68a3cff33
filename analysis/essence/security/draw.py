"""The tables and figures of the attacks on ESSENCE."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.essence.attacks import essence_model
from analysis.essence.security.judge import excess
from analysis.shared.games import GENERIC_ATTACKS
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Source
from cipherassay.support import files

LABELS = {"essence": "essence, 16 P-boxes", "essence[pboxes=32]": "essence, 32 P-boxes", "aes-ctr": "aes-ctr"}
METHODS = {
    "collisions_8": "Equal low bytes",
    "collisions_16": "Equal low 16 bits",
    "collisions_32": "Equal low 32 bits",
    "climb": "Hill-climbing on the parity, from a random start",
    "climb_hinted": "Control: the same, from the key's own signs with 1 in 16 wrong",
}


def draw(exhibits: Exhibits, games: Path, parity: Path, lanes: Path, model: Path, search: Path) -> None:
    scores, tried = files.read_frame(games), files.read_frame(search)
    related = scores.pivot_table("successes", "attack", "scheme", aggfunc="sum", sort=False)
    effort = tried.groupby("method", sort=False).agg(Keys=("key", "size"), Words=("words", "max"), z=("z", _largest))
    caption = (
        "One parity of each keystream word, with the S-box undone. (a) With the listing's 16 P-boxes it is "
        "even 17 times in 32. (b) With 32 P-boxes a smaller bias remains in each lane, which the key's "
        "P-boxes predict."
    )
    figure = bias(files.read_frame(parity), files.read_frame(lanes))
    exhibits.add("bias", figure, "The bias under the S-box", caption, [parity, lanes])
    caption = (
        "Equal words on a model of ESSENCE with narrower words, with two standard errors. The excess does "
        "not depend on the width, but the keystream needed to see it doubles with every two bits."
    )
    figure = narrow_model(files.read_frame(model))
    exhibits.add("narrow_model", figure, "A distinguisher without the key", caption, [model], Source.MODELLED)
    caption = "What was tried on the real cipher, with the words of keystream under each key."
    table = effort.rename(index=METHODS, columns={"z": "Largest |z|"}).reset_index(names="Distinguisher")
    exhibits.add("search", table, "Distinguishers tried", caption, [search])
    caption = f"For how many of {scores['keys'].max():,} keys the keystream stays the same."
    table = related.rename(index=lambda name: GENERIC_ATTACKS[name].description).reset_index(names="Attack")
    exhibits.add("attacks", table, "Related keys and nonces", caption, [games])


def _largest(z: "pd.Series[float]") -> str:
    return f"{z.abs().max():.1f}"


def _line(scheme: object) -> dict[str, str]:
    return {"color": style.colour(str(scheme)), "label": LABELS[str(scheme)]}


def bias(parity: pd.DataFrame, lanes: pd.DataFrame) -> Figure:
    figure, [(left, right)] = style.grid(1, 2, height=2.8)
    edges, deviation = np.linspace(0.485, 0.55, 53), 0.5 / np.sqrt(parity.words.max())
    for scheme, keys in parity.groupby("scheme", sort=False):
        look = {"histtype": "step", "linewidth": 1.2} if scheme == "essence[pboxes=32]" else {"alpha": 0.6}
        left.hist(keys.even / keys.words, edges, density=True, **_line(scheme), **look)
    x = np.linspace(edges[0], 0.515, 200)
    normal = np.exp(-(((x - 0.5) / deviation) ** 2) / 2) / deviation / np.sqrt(2 * np.pi)
    left.plot(x, normal, label="ideal", **style.IDEAL)
    left.axvline(17 / 32, ymax=0.6, label="17/32", **style.IDEAL | {"linestyle": ":"})
    left.set(title="(a) By key", xlabel="Share of even parities", ylabel="Density", ylim=(0, 0.62 / deviation))
    left.legend(loc="upper center", ncols=2)
    for scheme, places in lanes.groupby("scheme", sort=False):
        right.plot(places.predicted, places.even / places.words, ".", **_line(scheme))
    right.axline((0.5, 0.5), slope=1, label="as predicted", **style.IDEAL)
    right.set(
        title="(b) By key and place in the group", xlabel="Predicted from the P-boxes", ylabel="Share of even parities"
    )
    right.legend()
    return figure


def narrow_model(counts: pd.DataFrame) -> Figure:
    figure, [[axis]] = style.grid(height=2.3)
    widths = list(counts.width.unique())
    for place, (scheme, runs) in enumerate(counts.groupby("scheme", sort=False)):
        measured, errors = 100 * np.transpose([excess(runs[runs.width == width]) for width in widths])
        look = {"markerfacecolor": "white" if place == 1 else None, "fmt": "o"}
        axis.errorbar(np.arange(len(widths)) + (place - 1) / 10, measured, 2 * errors, **_line(scheme), **look)
    axis.axhline(0, label="ideal", **style.IDEAL)
    axis.axhline(100 * essence_model.EXCESS, label="1 in 256", **style.IDEAL | {"linestyle": ":"})
    sizes = [f"{width} bits\n{counts.words[counts.width == width].max():,} words a key" for width in widths]
    axis.set_xticks(range(len(widths)), sizes)
    axis.set(xlim=(-0.5, len(widths) - 0.5), xlabel="Width of a word", ylabel="Excess of equal pairs (%)")
    figure.legend(loc="outside right center")
    return figure
