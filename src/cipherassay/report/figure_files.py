"""Saves figures as PNG and PDF files that are the same from run to run."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
from fontTools import subset
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from cipherassay.support import files


def save(stem: Path, figure: Figure) -> list[str]:
    """Save a figure as PNG and as PDF, and return the two paths."""
    files.write(Path(f"{stem}.png"), png(figure))
    with _quick_fonts():
        files.write(Path(f"{stem}.pdf"), _encoded(figure, format="pdf", metadata={"CreationDate": None}))
    return [f"{stem}.png", f"{stem}.pdf"]


def png(figure: Figure) -> bytes:
    """Return a figure as PNG. Its layout is then fixed, or each saving would draw it twice and lay it out anew."""
    FigureCanvasAgg(figure)
    if (dpi := matplotlib.rcParams["savefig.dpi"]) != "figure":
        figure.set_dpi(dpi)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with matplotlib.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    return _encoded(figure, format="png", metadata={"Software": None}, pil_kwargs={"compress_level": 3})


def _encoded(figure: Figure, **options: Any) -> bytes:
    figure.savefig(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


@contextlib.contextmanager
def _quick_fonts() -> Iterator[None]:
    """Embed fonts without their tables for shaping text. No PDF reader uses them, and subsetting them is slow."""
    usual = subset.Options

    def options(**given: Any) -> Any:
        chosen = usual(**given)
        chosen.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "kern"]
        return chosen

    subset.Options = options
    try:
        yield
    finally:
        subset.Options = usual
