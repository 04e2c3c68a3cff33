"""One look for every figure, and one colour for each scheme."""

import itertools
import textwrap
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import AutoLocator, LogFormatter, LogLocator, NullFormatter, StrMethodFormatter

from cipherassay.report import spelling
from cipherassay.support.text import printable

WIDTH = 7.0  # inches: the width of a figure in the typeset study
JOURNAL_COLUMN, JOURNAL_PAGE = 3.05, 4.75  # inches: these fit IEEE's, Elsevier's and Springer's templates

IDEAL: dict[str, Any] = {"color": "black", "linewidth": 1.0}
"""How an exact ideal distribution or a hardware ceiling is drawn."""
PAPER: dict[str, Any] = {"color": "#555555", "linewidth": 1.0, "linestyle": (0, (4, 2))}
"""How a paper's own value is drawn."""

# From the colour-blind safe palettes of Okabe and Ito and of Paul Tol. Schemes under study are warm, baselines cool.
_COLOURS = {
    "dkema": "#D55E00",
    "dkema-listing": "#E69F00",
    "dkema-stream": "#882255",
    "essence": "#CC3311",
    "mac611": "#CC79A7",
    "hmac-sha256": "#0072B2",
    "hmac-sha512": "#6699CC",
    "hmac-sha3-256": "#004488",
    "aes-cmac": "#009E73",
    "aes-gmac": "#56B4E9",
    "aes-gcm": "#332288",
    "aes-ctr": "#0077BB",
    "aes-ecb": "#777777",
    "lcg": "#999999",
    "chacha20": "#44AA99",
    "poly1305": "#999933",
    "sha3-256": "#117733",
    "splitmix64": "#997700",
    "plain": "#333333",  # an image before encryption
}
_SPARE = ("#AA4499", "#663333", "#225555", "#666633")

LOOK: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 170,
}
matplotlib.rcParams.update(LOOK)
JOURNAL_LOOK: dict[Any, Any] = {
    "axes.titlesize": "medium",
    "axes.titley": 1.0,  # a fixed place saves measuring every tick label again
    "legend.fontsize": "medium",
    "savefig.dpi": 200,
}
"""Settings for exported figures. All text has one size, so that it follows a style's `font.size`."""


@dataclass
class Canvas:
    """The widths of figures with one panel and with several, and the size and colours that a user's style sets."""

    single: float = WIDTH
    wide: float = WIDTH
    size: tuple[float, float] | None = None
    cycle: list[str] = field(default_factory=list)
    coloured: dict[str, str] = field(default_factory=dict)

    def remember(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Note the settings that Matplotlib would not apply by itself, since our figures choose their own."""
        self.size = settings.get("figure.figsize")
        self.cycle = settings["axes.prop_cycle"].by_key().get("color", []) if "axes.prop_cycle" in settings else []
        return settings


canvas = Canvas()


def colour(scheme: str) -> str:
    """Return a scheme's colour: the next of a style's cycle, or else its own, whatever its parameters."""
    if canvas.cycle and scheme != "plain":
        return canvas.coloured.setdefault(scheme, canvas.cycle[len(canvas.coloured) % len(canvas.cycle)])
    name = _bare(scheme)
    spare = canvas.coloured.get(scheme, _SPARE[zlib.crc32(name.encode(errors="replace")) % len(_SPARE)])
    return _COLOURS.get(name, spare)


def assign_colours(schemes: Sequence[str]) -> None:
    """Give out a style's cycle, or else the spare colours, in this order. Then every process colours alike."""
    takers = [each for each in schemes if canvas.cycle or _bare(each) not in _COLOURS]
    canvas.coloured = dict(zip(takers, itertools.cycle(canvas.cycle or _SPARE)))


def _bare(scheme: str) -> str:
    """Return a scheme's name without its file and its parameters."""
    return scheme.partition("[")[0].rpartition(":")[2]


def text(name: str, wrap: int = 0) -> str:
    """Escape a user's name for a label, so that `$` starts no mathematics and a leading underscore hides no legend.

    A character that the fonts lack is spelled as in the tables. With `wrap`, lines have at most so many characters.
    """
    shown = "".join(each if each.isascii() or _in_fonts(each) else spelling.latin(each) for each in printable(name))
    shown = textwrap.fill(shown, wrap) if wrap else shown
    return (" " if name.startswith("_") else "") + shown.replace("$", r"\$")


def _in_fonts(character: str) -> bool:
    files = (findfont(FontProperties(family=[family])) for family in matplotlib.rcParams["font.family"])
    return any(get_font(file).get_char_index(ord(character)) for file in files)


def plain_ticks(figure: Figure) -> None:
    """Label logarithmic axes with plain numbers, since an exponent would be set too small to print."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axis.set_minor_formatter(NullFormatter())
            low, high = sorted(axis.get_view_interval())
            if high < 100 * low:  # powers of ten alone might leave a single label
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 10 * low else AutoLocator())


def grid(
    rows: int = 1, columns: int = 1, *, height: float = 2.6, wide: bool = False, **sharing: Any
) -> tuple[Figure, Any]:
    """Make a figure `height` inches high, and return it with its axes as a 2-D array.

    In a journal, a single panel is as wide as a column, unless it is `wide`.
    """
    width = canvas.single if rows * columns == 1 and not wide else canvas.wide
    figure = Figure(figsize=canvas.size or (width, height), layout="constrained")
    return figure, np.asarray(figure.subplots(rows, columns, squeeze=False, **sharing))
