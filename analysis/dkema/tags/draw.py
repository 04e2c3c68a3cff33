"""Figs. 10 to 15, and Table 3 as a figure."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.dkema.tags import tables
from analysis.dkema.tags.judge import PAPER, PAPERS_TAG_BYTES, listing_law
from analysis.dkema.tags.results import GENERATORS, IN_TABLE_4, READINGS, ROW_OF_TABLE_4, Samples
from analysis.shared import panels
from analysis.shared.panels import Sheet
from cipherassay.report import style
from cipherassay.report.exhibits import Exhibits
from cipherassay.support import files

CHANGED_BITS = "Bits that change (%)"


def draw(exhibits: Exhibits, samples: Path, series: Path, digits: Path, generators: Path) -> None:
    found, trials = Samples(samples), files.read_frame(series)
    keys = f"{found.sample('dkema', 'key', 'equal_bytes').count:,}"

    def save(name: str, label: str, figure: Figure, caption: str, *data: Path) -> None:
        exhibits.add(name, figure, label, caption, [samples, *data])

    caption = (
        "SplitMix64, with AES-CTR as the baseline: (a) each 64-bit output against the one before, (b) the outputs' "
        f"leading hex digits, and (c) the change in the first output when the lowest bit of {keys} seeds flips."
    )
    save("fig10", "Fig. 10", _generators(found, files.read_frame(generators)), caption, generators)
    caption = (
        "Top: the first 64 hex digits of the tags of two messages that differ in one bit, and their XOR. For "
        "dkema-listing, three of the XOR's four words are equal. Bottom: each digit against the one before; in an "
        "ideal tag, all points are equally likely."
    )
    save("fig11", "Fig. 11", _two_tags(files.read_frame(digits)), caption, digits)
    save("fig12a", "Fig. 12a", _digits(found), f"The hex digits of {keys} tags, each with its own key and nonce.")
    caption = (
        f"The byte entropy of each of {keys} tags. The exact ideal law is skewed, and depends on the tag's length."
    )
    save("fig12b", "Fig. 12b", _entropy(found), caption)
    for name, label, experiment, change in (
        ("fig13", "Fig. 13", "message", "the lowest bit of a random message byte is flipped"),
        ("fig14", "Fig. 14", "key", "the lowest bit of a random byte of the secret key is flipped"),
        ("fig14_dynamic_key", "Fig. 14, DK", "dynamic-key", "the lowest bit of a random byte of DK is flipped"),
        ("fig15", "Fig. 15", "block", "one 32-byte block of the message is replaced at random"),
    ):
        caption = f"The change in the tag when {change}, under a fixed nonce: key by key, and over {keys} keys."
        save(name, label, _sensitivity(found, trials, experiment), caption, series)
    tables.write(exhibits, found)
    caption = "The number of distinct bytes in a tag. The paper's shares have far fewer repeats than chance gives."
    save("table3_drawn", "Table 3, drawn", _distinct_bytes(found), caption)


def _each_scheme(sheet: Sheet, sizes: dict[str, int], x: str, y: str, **layout: Any) -> Iterator[tuple[Axes, str, int]]:
    for axes, (scheme, size) in zip(sheet.band(len(sizes), 1.05, x, y, **layout), sizes.items(), strict=True):
        panels.title(axes, f"{panels.label(scheme, 18)}, {8 * size} bits")
        yield axes, scheme, size


def _generators(found: Samples, outputs: pd.DataFrame) -> Figure:
    sheet = Sheet()
    for name in GENERATORS:
        recurrence, density, avalanche = band = sheet.band(3, 1.35, " ", gap=0.62)
        for axes, letter in zip(band, "abc", strict=True):
            panels.title(axes, f"({letter}) {name}")
        x = outputs.output[outputs.scheme == name].to_numpy()
        recurrence.plot(x[:-1], x[1:], ".", markersize=2, color=style.colour(name))
        recurrence.set(xlabel="Output (fraction of its range)", ylabel="Next output", xlim=(0, 1), ylim=(0, 1))
        key = name, "outputs", "digit"
        panels.shares(density, name, found.sample(*key), found.ideal(*key), range(16))
        density.set(xlabel="Leading hex digit", ylabel="Outputs (%)")
        key = name, "seed", "differing_bits"
        panels.histogram(avalanche, name, found.sample(*key), found.ideal(*key))
        avalanche.set(xlabel=CHANGED_BITS, ylabel="Density")
    return sheet.finish()


def _two_tags(digits: pd.DataFrame) -> Figure:
    sheet, by_scheme = Sheet(), {str(scheme): part for scheme, part in digits.groupby("scheme", sort=False)}
    strips = np.full((len(by_scheme), 4, 64), np.nan)
    for strip, part in zip(strips, by_scheme.values(), strict=True):
        before, after = part.before.to_numpy()[:64], part.after.to_numpy()[:64]
        strip[:3, : before.size] = before, after, before ^ after
    x = "Place in the tag. Each scheme's three rows are the tag, the changed tag and their XOR"
    (axes,) = sheet.band(1, 0.34 * len(strips), x, left=1.05, title_lines=3)
    cells = axes.pcolormesh(strips.reshape(-1, 64)[:-1], cmap="viridis", vmin=-0.5, vmax=15.5)
    scale = axes.inset_axes((0, 1 + 0.4 / len(strips), 0.25, 0.2 / len(strips)))
    axes.figure.colorbar(cells, scale, location="top", label="Hex digit", ticks=range(0, 16, 5))
    axes.vlines(range(16, 64, 16), 0, 4 * len(strips) - 1, color="white", linewidth=2.5)
    axes.set(xticks=range(0, 65, 16), ylim=(4 * len(strips) - 1, 0), frame_on=False)
    axes.set_yticks(4 * np.arange(len(strips)) + 1.5, [panels.label(scheme, 16) for scheme in by_scheme])
    band = sheet.band(len(by_scheme), 1.1, "Digit (circles: the tag; crosses: the changed tag)", "Next digit")
    for axes, (scheme, part) in zip(band, by_scheme.items(), strict=True):
        panels.title(axes, panels.label(scheme))
        for tag, marker in ((part.before.to_numpy(), "o"), (part.after.to_numpy(), "x")):
            axes.plot(tag[:-1], tag[1:], marker, color=style.colour(scheme), fillstyle="none", markeredgewidth=0.7)
        axes.set(xticks=[0, 15], yticks=[0, 15], xlim=(-1, 16), ylim=(-1, 16))
    return sheet.finish()


def _digits(found: Samples) -> Figure:
    sheet = Sheet()
    for axes, scheme, _ in _each_scheme(sheet, found.sizes("tags"), "Hex digit", "Digits (%)", same_y=True):
        key = scheme, "tags", "digit"
        panels.shares(axes, scheme, found.sample(*key), found.ideal(*key), range(16))
    return sheet.finish()


def _entropy(found: Samples) -> Figure:
    sheet = Sheet()
    for axes, scheme, size in _each_scheme(sheet, found.sizes("tags"), "Entropy (bits per byte)", "Density"):
        key = scheme, "tags", "entropy"
        panels.histogram(axes, scheme, found.sample(*key), found.ideal(*key), step=2 / size)  # what a repeat costs
        if scheme in READINGS:
            panels.papers_curve(axes, *(float(PAPER["fig12b"].values[name]) for name in ("mean", "sd")))
    return sheet.finish()


def _distinct_bytes(found: Samples) -> Figure:
    sheet = Sheet()
    printed = {distinct: float(text) for distinct, text in PAPER["table3"].values["percent"].items()}
    for axes, scheme, size in _each_scheme(sheet, found.sizes("tags"), "Distinct bytes", "Tags (%)"):
        sample = found.sample(scheme, "tags", "distinct_bytes", "long")
        values = range(int(sample.min), int(sample.max) + 1)
        panels.shares(axes, scheme, sample, found.ideal(scheme, "tags", "distinct_bytes"), values)
        if size == PAPERS_TAG_BYTES:
            axes.plot([*printed], [*printed.values()], marker="o", markersize=2.5, label="the paper", **style.PAPER)
    return sheet.finish()


def _sensitivity(found: Samples, trials: pd.DataFrame, experiment: str) -> Figure:
    sheet = Sheet()
    for axes, scheme in zip(sheet.band(len(READINGS), 1.05, "Key", CHANGED_BITS, same_y=True), READINGS, strict=True):
        part = trials[(trials.scheme == scheme) & (trials.experiment == experiment)]
        panels.title(axes, scheme)
        axes.plot(part.trial + 1, part.differing_bits, ".", markersize=1.8, color=style.colour(scheme))
        axes.axhline(50, **style.IDEAL)
    sizes = found.sizes(experiment)
    for axes, scheme, size in _each_scheme(sheet, sizes, CHANGED_BITS, "Density", title_lines=2, same_y=True):
        sample = found.sample(scheme, experiment, "differing_bits")
        panels.histogram(axes, scheme, sample, found.ideal(scheme, experiment, "differing_bits"))
        panels.title(axes, axes.get_title(), f"mean {sample.mean:.2f}, sd {sample.sd:.2f}")
        axes.set_xlim(min(32, sample.min - 1), max(68, sample.max + 1))
        if printed := PAPER["table4"].values.get(ROW_OF_TABLE_4.get(experiment), {}).get(IN_TABLE_4.get(scheme)):
            panels.papers_curve(axes, float(printed["mean"]), float(printed["sd"]))
        if (scheme, experiment) == ("dkema-listing", "message"):
            law = listing_law("differing_bits")
            axes.plot(law.values, law.shares * 8 * size / 100, "k:", linewidth=1, label="three equal words")
        if experiment == "block" and scheme in READINGS:
            axes.axvline(PAPER["fig15"].values["least_percent"], label="the paper's least value", **style.PAPER)
    return sheet.finish()
