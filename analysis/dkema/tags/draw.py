"""Figs. 10 to 15, and Table 3 as a figure."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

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
MAIN_BASELINES = ("hmac-sha256", "aes-cmac", "aes-gmac")
"""The baselines that the figures show. The others stand only in the table that compares all MACs."""


class _Without(Samples):
    def __init__(self, path: Path, hidden: Sequence[str]) -> None:
        super().__init__(path)
        self._hidden = hidden

    def sizes(self, experiment: str) -> dict[str, int]:
        return {scheme: size for scheme, size in super().sizes(experiment).items() if scheme not in self._hidden}


def draw(
    exhibits: Exhibits, samples: Path, series: Path, digits: Path, generators: Path, baselines: Sequence[str] = ()
) -> None:
    everything, trials = Samples(samples), files.read_frame(series)
    others = [scheme for scheme in baselines if scheme not in MAIN_BASELINES]
    found = _Without(samples, others)
    count = found.sample("dkema", "key", "equal_bytes").count
    keys, plotted = f"{count:,}", int(trials.trial.max()) + 1

    def save(name: str, label: str, figure: Callable[[], Figure], caption: str, *data: Path) -> None:
        if exhibits.wants(name):
            exhibits.add(name, figure(), label, caption, [samples, *data])

    caption = (
        "SplitMix64: (a) each 64-bit output against the one before, (b) the outputs' leading hex digits, and (c) the "
        f"change in the first output when the lowest bit of each of {keys} seeds flips. AES-CTR is the baseline."
    )
    save("fig10", "Fig. 10", partial(_generators, found, files.read_frame(generators)), caption, generators)
    caption = (
        "Top: the first 64 hex digits of the tags of two messages that differ in one bit, and their XOR. For "
        "dkema-listing, three of the XOR's four words are equal. Bottom: each digit against the one before; in an "
        "ideal tag, all points are equally likely."
    )
    pairs = files.read_frame(digits)
    save("fig11", "Fig. 11", partial(_two_tags, pairs[~pairs.scheme.isin(others)]), caption, digits)
    caption = (
        f"The share of each hex digit in {keys} tags, each with its own key and nonce. For a random function, 19 marks "
        "in 20 fall within the band of its tag's length."
    )
    save("fig12a", "Fig. 12a", partial(_digits, found), caption)
    caption = (
        f"The byte entropy of each of {keys} tags. The exact ideal law is skewed, and depends on the tag's length."
    )
    save("fig12b", "Fig. 12b", partial(_entropy, found), caption)
    which = f"each of the {keys} keys" if plotted == count else f"the first {plotted:,} of the {keys} keys"
    for name, label, experiment, change in (
        ("fig13", "Fig. 13", "message", "the lowest bit of a random message byte is flipped"),
        ("fig14", "Fig. 14", "key", "the lowest bit of a random byte of the secret key is flipped"),
        ("fig14_dynamic_key", "Fig. 14, DK", "dynamic-key", "the lowest bit of a random byte of DK is flipped"),
        ("fig15", "Fig. 15", "block", "one 32-byte block of the message is replaced at random"),
    ):
        caption = (
            f"The change in the tag when {change}, under a fixed nonce: for {which} (top), and over all keys (bottom)."
        )
        save(name, label, partial(_sensitivity, found, trials, experiment, count), caption, series)
    tables.write(exhibits, found, everything)
    caption = "The number of distinct bytes in a tag. The paper's shares have far fewer repeats than chance gives."
    save("table3_drawn", "Table 3, drawn", partial(_distinct_bytes, found), caption)


def _distributions(
    sheet: Sheet, found: Samples, experiment: str, statistic: str, x: str, *, run: str = "keys", cost: float = 0
) -> Iterator[tuple[Axes, str]]:
    """Draw a panel for each reading, and one for the baselines of each tag length. Yield the readings' panels.

    `cost` over the tag's bytes is the distance between the statistic's values, if they are not evenly spaced.
    """
    sizes = found.sizes(experiment)
    baselines = [scheme for scheme in sizes if scheme not in READINGS]
    groups = [[scheme] for scheme in READINGS]
    groups += [[s for s in baselines if sizes[s] == size] for size in dict.fromkeys(map(sizes.get, baselines))]
    looks = panels.marks(scheme for scheme in found.sizes("tags") if scheme not in READINGS)
    for axes, group in zip(
        sheet.band(len(groups), 1.05, x, "Density", same_y=statistic == "differing_bits"), groups, strict=True
    ):
        samples = {scheme: found.sample(scheme, experiment, statistic, run) for scheme in group}
        subject, size = group[0] if group[0] in READINGS else None, sizes[group[0]]
        panels.compare(axes, subject, samples, found.ideal(group[0], experiment, statistic), looks, cost / size)
        panels.title(axes, subject or f"Other {8 * size}-bit tags")
        if statistic == "differing_bits":
            axes.set_xlim(min(30, axes.dataLim.xmin), max(70, axes.dataLim.xmax))
        if subject:
            yield axes, subject


def _generators(found: Samples, outputs: pd.DataFrame) -> Figure:
    sheet, (subject, baseline) = Sheet(), GENERATORS
    recurrence, density, avalanche = band = sheet.band(3, 1.35, " ", gap=0.62)
    for axes, title in zip(band, ("(a) Recurrence", "(b) Uniformity", "(c) Sensitivity to the seed"), strict=True):
        panels.title(axes, title)
    x = outputs.output[outputs.scheme == subject].to_numpy()
    recurrence.plot(x[:-1], x[1:], ".", markersize=2, color=style.colour(subject))
    recurrence.set(xlabel="Output (fraction of its range)", ylabel="Next output", xlim=(0, 1), ylim=(0, 1))
    for axes, key in ((density, ("outputs", "digit")), (avalanche, ("seed", "differing_bits"))):
        samples = {name: found.sample(name, *key) for name in GENERATORS}
        panels.compare(axes, subject, samples, found.ideal(subject, *key), panels.marks([baseline]))
    density.set(xlabel="Leading hex digit", ylabel="Share of outputs", xticks=range(0, 16, 5))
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
    x = "Digit (circles: the tag; crosses: the changed tag)"
    band = sheet.band(len(by_scheme), 0.95, x, "Next digit", columns=min(5, len(by_scheme)))
    for axes, (scheme, part) in zip(band, by_scheme.items(), strict=True):
        panels.title(axes, panels.label(scheme, 18))
        for tag, marker in ((part.before.to_numpy(), "o"), (part.after.to_numpy(), "x")):
            axes.plot(tag[:-1], tag[1:], marker, color=style.colour(scheme), fillstyle="none", markeredgewidth=0.7)
        axes.set(xticks=[0, 15], yticks=[0, 15], xlim=(-1, 16), ylim=(-1, 16))
    return sheet.finish()


def _digits(found: Samples) -> Figure:
    sheet, sizes = Sheet(), found.sizes("tags")
    (axes,) = sheet.band(1, 1.4, "Hex digit", "Share of digits (%)")
    samples = {scheme: found.sample(scheme, "tags", "digit") for scheme in sizes}
    for place, (scheme, look) in enumerate(panels.marks(sizes).items()):
        x = np.arange(16) + 0.6 * (place / (len(sizes) - 1) - 0.5)
        look["fillstyle"] = "full"
        axes.plot(x, 100 * samples[scheme].binned(np.arange(17) - 0.5), **look)
    for size, digits in {sizes[scheme]: sample.count for scheme, sample in samples.items()}.items():
        reach = 100 * 1.96 * np.sqrt(15 / 256 / digits)
        axes.axhspan(100 / 16 - reach, 100 / 16 + reach, color="black", alpha=0.07, linewidth=0)
        axes.text(16.6, 100 / 16 + reach, f"{8 * size} bits", fontsize=7, ha="right", va="top")
    axes.axhline(100 / 16, label="ideal", **style.IDEAL)
    axes.set_xticks(range(16), list("0123456789abcdef"))
    axes.set_xlim(-0.6, 16.7)
    return sheet.finish()


def _entropy(found: Samples) -> Figure:
    sheet = Sheet()
    for axes, _ in _distributions(sheet, found, "tags", "entropy", "Entropy (bits per byte)", cost=2):
        panels.papers_curve(axes, *(float(PAPER["fig12b"].values[name]) for name in ("mean", "sd")))
    return sheet.finish()


def _distinct_bytes(found: Samples) -> Figure:
    sheet = Sheet()
    printed = {distinct: float(text) / 100 for distinct, text in PAPER["table3"].values["percent"].items()}
    for axes, _ in _distributions(sheet, found, "tags", "distinct_bytes", "Distinct bytes", run="long"):
        axes.plot([*printed], [*printed.values()], marker="o", markersize=2.5, label="the paper", **style.PAPER)
    return sheet.finish()


def _sensitivity(found: Samples, trials: pd.DataFrame, experiment: str, keys: int) -> Figure:
    sheet = Sheet()
    for axes, scheme in zip(sheet.band(len(READINGS), 1.05, "Key", CHANGED_BITS, same_y=True), READINGS, strict=True):
        part = trials[(trials.scheme == scheme) & (trials.experiment == experiment)]
        sample = found.sample(scheme, experiment, "differing_bits")
        panels.title(axes, f"{scheme}: mean {sample.mean:.2f}, sd {sample.sd:.2f}")
        axes.plot(part.trial + 1, part.differing_bits, ".", markersize=1.8, color=style.colour(scheme))
        axes.axhline(50, **style.IDEAL)
        if len(part) < keys:
            panels.title(axes, f"{axes.get_title()}; first {len(part):,} keys shown")
    for axes, scheme in _distributions(sheet, found, experiment, "differing_bits", CHANGED_BITS):
        if printed := PAPER["table4"].values.get(ROW_OF_TABLE_4.get(experiment), {}).get(IN_TABLE_4[scheme]):
            panels.papers_curve(axes, float(printed["mean"]), float(printed["sd"]))
        if (scheme, experiment) == ("dkema-listing", "message"):
            law = listing_law("differing_bits")
            density = law.shares * 8 * PAPERS_TAG_BYTES / 100
            axes.plot(law.values, density, "k:", linewidth=1, label="three equal words")
        if experiment == "block":
            axes.axvline(PAPER["fig15"].values["least_percent"], label="the paper's least value", **style.PAPER)
    return sheet.finish()
