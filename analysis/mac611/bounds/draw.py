"""The bounds as figures and a table."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.mac611.bounds import formulas, judge
from analysis.mac611.bounds.formulas import FEWEST_QUERIES, LAMBDA, MODES, N
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Source
from cipherassay.support import files
from reference.mac611 import BLOCK

BUSY = 2**20
"""The number of queries at which lengths are compared. With so many, WCS is far weaker than its hash."""
SIZES = (56, 896, BLOCK * LAMBDA, 2**20, 2**30, 2**40)

# Wegman-Carter and WMAC nearly coincide, so the one is drawn wide and under the other.
MODE_LINES: dict[str, dict[str, Any]] = {
    "Wegman-Carter": {"color": "#56B4E9", "linewidth": 4.0},
    "WCS": {"color": "#E69F00"},
    "WMAC": {"color": "#882255"},
    "EWCDM": {"color": "#009E73", "linestyle": (0, (4, 3))},
}
_MARKS = {"binary": ("#0072B2", "s"), "addition": ("#E69F00", "."), "xor": ("#CC3311", "x")}


def draw(exhibits: Exhibits, cases: Path) -> None:
    frame = files.read_frame(cases)
    caption = (
        f"The slides' bounds for one forgery attempt, with n = {N}, an ideal cipher and the ε that they "
        "state for XPoly. MAC611 is WMAC. The bound for EWCDM falls below ε, and so cannot be right there. The "
        "dotted line is what a forger reaches in any mode, since XPoly's subkeys may be zero."
    )
    exhibits.add("modes", _modes(), "Forgery bounds", caption, source=Source.DERIVED)
    caption = (
        "The share of all keys under which the worst pair of messages that we know has one difference "
        "(left, middle) or collides (right). ε is one over the number of values of a key. In prime fields, hashes "
        "are summed and compared by the field's addition. XOR in its place is a control, which must break the bound."
    )
    exhibits.add("universality", _universality(frame[frame.pairs == "chosen"]), "Universality", caption, [cases])
    caption = (
        f"MAC611 at λ = {LAMBDA}, in bits: the attempts for one expected forgery, by the slides' bound and with zero "
        "subkeys counted, and the blocks that those attempts send. The length block is left out."
    )
    exhibits.add("security_by_length", _security_by_length(), "Security by length", caption, source=Source.DERIVED)


def _modes() -> Figure:
    figure, ((by_queries, by_length),) = style.grid(1, 2, height=2.9, sharey=True)
    queries, blocks = np.geomspace(FEWEST_QUERIES, 2.0**N, 250), np.geomspace(1, max(SIZES) / BLOCK, 250).round()
    panels = ((by_queries, queries, queries, np.full_like(queries, LAMBDA)), (by_length, BLOCK * blocks, BUSY, blocks))
    for axes, x, q, lengths in panels:
        for mode in MODES:
            bound = formulas.bound(mode, q, formulas.stated_epsilon(lengths))
            axes.plot(np.log2(x), np.log2(bound), label=mode, **MODE_LINES[mode])
        axes.plot(
            np.log2(x), np.log2(formulas.worst_epsilon(lengths)), ":", color="black", label="A collision of the hash"
        )
        axes.grid()
    by_queries.set(title=f"Messages of λ = {LAMBDA} blocks", xlabel="log₂ queries", ylabel="log₂ chance of a forgery")
    by_queries.set(xticks=range(0, N + 1, 16), yticks=range(-N, 1, 16))
    by_length.set(title=f"{BUSY:,} queries", xlabel="log₂ message length in bytes")
    by_length.set(xticks=range(10, 41, 10))
    figure.legend(*by_queries.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def _universality(cases: pd.DataFrame) -> Figure:
    figure, ((polynomial, summed, xpoly),) = style.grid(1, 3, height=2.9)
    _panel(polynomial, cases, "polynomial", "length")
    _panel(summed, cases, "sum", "length")
    _panel(xpoly, cases, "xpoly", "chunks")
    polynomial.set(title="Polynomial", xlabel="Blocks", ylabel="Probability / ε")
    summed.set(title="Sum of two chunks", xlabel="Blocks in a chunk, λ")
    xpoly.set(title=f"XPoly, λ = {cases[cases.family == 'xpoly'].length.max()}", xlabel="Chunks")
    longest = cases[(cases.family == "xpoly") & (cases.chunks == cases.chunks.max())]
    for zero_key, text in ((True, "keys may be zero"), (False, "keys are not zero")):
        end = (cases.chunks.max(), longest[longest.zero_key == zero_key].epsilons.max())
        xpoly.annotate(text, end, xytext=(0, 6), textcoords="offset points", ha="right")
    xpoly.set_ylim(0, 1.2 * longest.epsilons.max())
    figure.legend(*polynomial.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def _panel(axes: Axes, cases: pd.DataFrame, family: str, x: str) -> None:
    cases = cases[cases.family == family]
    for _, line in cases.groupby(["arithmetic", "size", "zero_key"], sort=False):
        arithmetic, size = line.arithmetic.iloc[0], int(line["size"].iloc[0])
        colour, marker = _MARKS[arithmetic]
        if arithmetic == "xor" and (size + 1).bit_count() > 1:  # not a Mersenne prime
            colour, marker = "#882255", "+"
        label = f"GF({size})" + {"binary": "", "addition": ", addition", "xor": ", XOR"}[arithmetic]
        axes.plot(line[x], line.epsilons, marker, color=colour, markersize=5, label=label)
    stated = cases.drop_duplicates(x)
    axes.plot(stated[x], judge.FACTORS[family] * stated.length, **style.PAPER, zorder=1, label="The slides' bound")
    axes.set(xticks=stated[x], ylim=(0, None))


def _security_by_length() -> pd.DataFrame:
    rows = []
    for size in SIZES:
        blocks = math.ceil(size / BLOCK)
        stated, worst = (
            formulas.bound("WMAC", FEWEST_QUERIES, epsilon(blocks))
            for epsilon in (formulas.stated_epsilon, formulas.worst_epsilon)
        )
        bits = (f"{math.log2(cost):.1f}" for cost in (1 / stated, 1 / worst, blocks / worst))
        rows.append((size, math.ceil(blocks / LAMBDA), *bits))
    return pd.DataFrame(rows, columns=["Message bytes", "Chunks", "By the slides", "With zero subkeys", "Blocks sent"])
