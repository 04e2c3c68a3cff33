"""The figure and the tables of the attack."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.essence.distinguisher import attack
from analysis.essence.distinguisher.results import Attacked, read_pairs, signs_right
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Source
from cipherassay.report.records import Measurement
from cipherassay.support import files


def draw(exhibits: Exhibits, model: Path, finish: Path, pairs: list[Path], recorded: list[Path]) -> None:
    counts, outcome = Measurement.load(pairs), Measurement.load(recorded)
    if counts and outcome:
        run, tables = Attacked.read(outcome.file), read_pairs(counts.file)
        caption = (
            f"Pairs of words that differ in one byte, among {run.describe_amount()}. (a) Each table of pairs has one "
            "eigenvalue beyond those of noise. (b) The signs of its eigenvector are a secret bit of each S-box entry. "
            "The S-box was used only to colour the points."
        )
        figure = spectra(tables, run.true_signs)
        exhibits.add_from(counts, "pairs", figure, "The keystream gives its S-box away", caption, outcome.file)
        caption = (
            "How many of each byte's 256 signs the attack got right, in the order in which it found them. Chance gives "
            "about 134."
        )
        exhibits.add_from(outcome, "recovery", recovery(run, tables), "Signs recovered", caption, counts.file, finish)
    caption = (
        "The same attack on a model of ESSENCE with narrower words, and on AES-CTR cut into such words. The last "
        "column is the share of fresh words whose signs multiply to +1."
    )
    table = narrow_recovery(files.read_frame(model))
    exhibits.add("narrow_recovery", table, "Signs recovered from narrow words", caption, [model], Source.MODELLED)


def spectra(tables: dict[int, attack.Table], truth: attack.Signs) -> Figure:
    figure, [(left, right)] = style.grid(1, 2, height=2.5)
    found, colour = {place: attack.spectrum(table) for place, table in tables.items()}, style.colour("essence")
    rest = np.concatenate([values[:-1] for values, _ in found.values()])
    left.hist(rest, np.linspace(-2.1, 2.1, 29), density=True, color="#BBBBBB", label="the others")
    x = np.linspace(-2, 2, 200)
    left.plot(x, np.sqrt(4 - x**2) / (2 * np.pi), label="ideal", **style.IDEAL)
    left.vlines([values[-1] for values, _ in found.values()], 0, 0.12, colour, label="the greatest")
    title = f"(a) Eigenvalues for bytes {min(tables)} to {max(tables)}"
    left.set(title=title, xlabel="Eigenvalue", ylabel="Density", ylim=(0, 0.42))
    left.legend(loc="upper center", ncols=3, columnspacing=1)

    place = max(tables)
    vector = found[place][1][:, -1]
    vector = 16 * vector * np.sign(vector @ truth[place])
    for sign, look in ((1, {"marker": "o", "color": colour}), (-1, {"marker": "x", "color": "#0072B2"})):
        values = np.flatnonzero(truth[place] == sign)
        right.plot(values, vector[values], linestyle="", markersize=2.5, label=f"secret bit {int(sign < 0)}", **look)
    right.axhline(0, **style.IDEAL)
    right.set(title=f"(b) The eigenvector for byte {place}", xlabel="Value of the byte", ylabel="Entry × 16")
    right.set_ylim(top=1.45 * vector.max())
    right.legend(loc="upper center", ncols=2)
    return figure


def recovery(run: Attacked, tables: dict[int, attack.Table]) -> pd.DataFrame:
    found, places = run.outcome, range(8)
    columns = {
        "Byte": places,
        "Bytes in which a pair agrees": [7 if place in tables else place for place in places],
        "Right from the pairs": signs_right(found.guessed, run.true_signs),
        "Right after polishing": signs_right(found.signs, run.true_signs),
    }
    return pd.DataFrame(columns)[::-1]


def narrow_recovery(places: pd.DataFrame) -> pd.DataFrame:
    runs = places.groupby(["scheme", "width"], sort=False)
    columns = {
        "Words read": runs.read.max(),
        "First eigenvalue": runs.eigenvalue.last().round(2),
        "Signs": 256 * runs.size(),
        "Signs right": runs.signs_right.sum(),
        "Share": (runs.positive.max() / runs.tested.max()).round(4),
    }
    return pd.DataFrame(columns).reset_index(names=["Scheme", "Bits"])
