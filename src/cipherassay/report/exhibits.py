"""Figures and tables on disk, with the manifest from which the report is put together."""

import csv
import dataclasses
import json
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, cast

from cipherassay.report import latex
from cipherassay.report.latex import Cited
from cipherassay.report.ledger import Source
from cipherassay.report.records import Measurement
from cipherassay.support import files
from cipherassay.support.locations import published
from cipherassay.support.text import printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Content: TypeAlias = "Figure | pd.DataFrame"


@dataclass(frozen=True)
class Exhibit:
    name: str
    label: str
    """Its number in the paper, such as 'Fig. 12', or a short title for one of our own."""
    caption: str
    source: str
    files: list[str]
    """A figure's PNG and PDF, or a table's CSV and LaTeX, relative to the output folder."""
    data: list[str]
    origin: str = ""
    """Where and when it was measured, if that matters."""
    topic: str = ""
    """The folder of analysis/PAPER/ whose code drew it."""

    @property
    def is_figure(self) -> bool:
        return self.files[0].endswith(".png")

    def under(self, out: Path) -> Self:
        """Return a copy whose files can be opened from anywhere, given the output folder."""
        return dataclasses.replace(self, files=[str(out / file) for file in self.files])

    def cells(self) -> list[list[str]]:
        """A table's header and rows."""
        with Path(self.files[0]).open(encoding="utf-8", newline="") as file:
            return [[files.plain(cell) for cell in row] for row in csv.reader(file)]


class Exhibits:
    """Saves figures and tables beside `manifest`, and on leaving the `with` block, the manifest itself.

    Given `only`, it saves just the exhibits of those names.
    """

    def __init__(self, manifest: Path, only: Container[str] | None = None) -> None:
        self._manifest, self._only = manifest, only
        self._saved: list[Exhibit] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            write(self._manifest, self._saved)

    def wants(self, name: str) -> bool:
        """Tell whether an exhibit would be saved, so that a costly one need not be made."""
        return self._only is None or name in self._only

    def add(
        self,
        name: str,
        content: Content,
        label: str,
        caption: str,
        data: Iterable[Path] = (),
        source: Source = Source.MEASURED,
        origin: str = "",
    ) -> None:
        """Save a figure, or a table. Cells appear as they are, and a float keeps five figures.

        A column of numbers must hold nothing else, so that its CSV file loads as numbers: units go in the heading.
        """
        if not self.wants(name):
            return
        stem = self._manifest.with_name(name)
        if hasattr(content, "savefig"):
            from cipherassay.report import figure_files

            paths = figure_files.save(stem, cast("Figure", content))
        else:
            paths = _save_table(stem, cast("pd.DataFrame", content))
        topic = self._manifest.name.partition(".")[0]
        self._saved.append(Exhibit(name, label, caption, source, paths, list(map(_portable, data)), origin, topic))

    def add_from(self, origin: Measurement, name: str, content: Content, label: str, caption: str, *more: Path) -> None:
        """Save an exhibit that says where its numbers come from. `more` are further files of data."""
        self.add(name, content, label, caption, [origin.file, *more], origin.source, origin.remark)


def write(manifest: Path, exhibits: Iterable[Exhibit]) -> None:
    files.write_json(manifest, [dataclasses.asdict(exhibit) for exhibit in exhibits])


def read(manifest: Path) -> list[Exhibit]:
    return [Exhibit(**fields) for fields in json.loads(manifest.read_bytes())]


def number(value: float | None) -> str:
    """Write a number to three significant figures, with no thousands separator, so that CSV readers parse it."""
    return "" if value is None else f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def as_text(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    """Return the cells of a table as text. A float keeps five figures, and a missing value is empty."""
    return [[_text(cell) for cell in row] for row in rows]


def _save_table(stem: Path, frame: "pd.DataFrame") -> list[str]:
    header, *rows = cells = as_text([frame.columns, *frame.itertuples(index=False)])
    files.write_rows(Path(f"{stem}.csv"), header, rows)
    files.write(Path(f"{stem}.tex"), latex.with_definitions(latex.tabular(cells)))
    return [f"{stem}.csv", f"{stem}.tex"]


def _text(cell: object) -> str:
    if cell is None or str(cell) in ("nan", "<NA>"):
        return ""
    if isinstance(cell, float):
        return f"{cell:.5g}" if abs(cell) < 1e5 else f"{cell:.0f}"
    return cell if isinstance(cell, Cited) else printable(str(cell))


def _portable(path: Path) -> str:
    """Return a path as text. A published file is named as in a checkout, wherever the project is installed."""
    return f"results/published/{path.relative_to(published())}" if path.is_relative_to(published()) else str(path)
