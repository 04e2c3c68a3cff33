"""Writes tables and figures that are ready for a paper, with a page and a LaTeX file that show them all."""

import contextlib
import functools
import gc
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cipherassay.engine.workers import Job, Workers, packed
from cipherassay.report import exhibits, fitting, html, latex, numbers
from cipherassay.report.folder import PAGE
from cipherassay.report.report import Conclusion, Report
from cipherassay.support import files, terminal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LATEX = "all.tex"

_FLOATS = r"""% Needs \usepackage{booktabs,graphicx}. In another folder, first say \def\exportfolder{PATH/}.
\providecommand{\exportfolder}{}
"""
_QUEUED = 18  # floats that LaTeX is sure to hold until it can place them
_LONGER_QUEUE = r"\extrafloats{%d}\global\advance\maxdeadcycles by %d\relax  %% room for so many floats at once" + "\n"
_BETWEEN_PARTS = "\\par\\medskip\n"
_POINTS = 72.27  # in an inch
_FEWEST_WORKERS = 3  # fewer do not repay loading Matplotlib in each


class Item(NamedTuple):
    """A table or a figure, with its caption."""

    name: str
    """The stem of its files."""
    title: str
    caption: str
    content: "Sequence[Sequence[object]] | Callable[[], Figure]"
    """A table's header and rows, or a function that draws a figure. A worker may call it, so it should carry little."""
    grouped: bool = False
    """Whether a table's first column names groups of rows, and the second the rows."""


class Look(NamedTuple):
    """How figures are drawn: in a user's Matplotlib style, if any, whose colours go to the schemes in this order."""

    style: Path | None = None
    schemes: Sequence[str] = ()


class Saved(NamedTuple):
    """An item on disk, as a page shows it."""

    name: str
    title: str
    caption: str
    files: list[str]
    """A figure's PNG and PDF, or a table's CSV and LaTeX."""
    cells: latex.Cells | None
    floats: str


Sections = Mapping[str, Iterable[Item]]
"""Items under their headings."""


def write(
    report: Report,
    out: Path,
    sections: Sections,
    title: str,
    method: str,
    conclusions: Sequence[Conclusion] = (),
    **more: Any,
) -> None:
    """Save the sections as the report's layout asks, and then a page that shows them below the conclusions.

    The page also has the report's `findings` and, as `notes`, what it left out. Those keywords can give others.
    """
    look = Look(report.layout.style, [subject.name for subject in report.subjects])
    saved = save(out, sections, look, report.layout.workers)
    context = {"findings": report.findings, "notes": report.left_out} | more
    html.write(
        out / PAGE, "export.html", sections=saved, title=title, method=method, conclusions=conclusions, **context
    )


def save(
    out: Path, sections: Sections, look: Look | None = None, workers: Workers | None = None
) -> dict[str, list[Saved]]:
    """Save the sections' items, and the LaTeX file that has them all. Any `workers` share the work, and then end."""
    listed = {heading: list(items) for heading, items in sections.items()}
    slow_first = sorted(
        (item for items in listed.values() for item in items), key=lambda each: not callable(each.content)
    )
    works = [functools.partial(_save, out.absolute(), look or Look(), item) for item in slow_first]
    done: dict[str, Saved] = {}
    with terminal.progress("Drawing") as show:
        for each in _outcomes(works, workers):
            done[each.name] = each
            show(len(done) / len(works))
    saved = {heading: [done[item.name] for item in items] for heading, items in listed.items() if items}
    floats = "\n".join(each.floats for shown in saved.values() for each in shown)
    count = floats.count(r"\caption{")
    queue = _LONGER_QUEUE % (count, 8 * count) if count > _QUEUED else ""
    files.write(out / LATEX, _FLOATS + latex.with_definitions(queue + floats))
    return saved


def _outcomes(works: Sequence[Callable[[None], Saved]], workers: Workers | None) -> Iterator[Saved]:
    if workers is None or workers.cores < _FEWEST_WORKERS:
        yield from (work(None) for work in works)
        return
    with workers:
        jobs = enumerate(Job(packed(type(None)), packed(work)) for work in works)
        yield from (saved for _, saved in workers.run(jobs, lambda _: None))


def _save(out: Path, look: Look, item: Item, _subject: None) -> Saved:
    if callable(item.content):
        with _garbage_collection_paused():
            return _save_figure(out, item, item.content, look)
    return _save_table(out, item, exhibits.as_text(item.content))


@contextlib.contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Save the tenth of its time that Matplotlib would spend on collections that find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _save_figure(out: Path, item: Item, draw: Callable[[], "Figure"], look: Look) -> Saved:
    """Save a figure. LaTeX places it at the size at which it was drawn, so that its text keeps its size."""
    from cipherassay.report import figure_files, style, style_file

    with style_file.for_journals(*look):
        style.plain_ticks(figure := draw())
        paths = figure_files.save(out / "figures" / item.name, figure)
    picture = rf"\includegraphics{{\exportfolder figures/{item.name}.pdf}}"
    lines = [picture, latex.caption(item.caption, f"fig:{item.name}")]
    return Saved(*item[:3], paths, None, _float("figure", figure.get_figwidth() * _POINTS, lines))


def _save_table(out: Path, item: Item, cells: latex.Cells) -> Saved:
    """Save a table as plain numbers and as LaTeX."""
    stem = out / "tables" / item.name
    header, *rows = numbers.table(cells)
    files.write_rows(Path(f"{stem}.csv"), header, rows)
    narrow, wide = (fitting.parts(cells, room, grouped=item.grouped) for room in (fitting.PAGE, fitting.SPREAD))
    files.write(Path(f"{stem}.tex"), latex.with_definitions(_typeset(narrow)))
    floats = _table_floats(item, narrow, in_file=True)
    if len(wide) < len(narrow):  # across two columns, it needs fewer parts
        floats = _by_template(rf"\textwidth>{fitting.SPREAD}pt", _table_floats(item, wide), floats)
    return Saved(
        *item[:3], [f"{stem}.csv", f"{stem}.tex"], _groups_named_once(cells) if item.grouped else cells, floats
    )


def _groups_named_once(cells: latex.Cells) -> latex.Cells:
    header, *rows = cells
    groups = (enumerate(group) for _, group in itertools.groupby(rows, lambda row: row[0]))
    return [header, *(["" if place else row[0], *row[1:]] for group in groups for place, row in group)]


def _table_floats(item: Item, parts: list[latex.Cells], *, in_file: bool = False) -> str:
    """Return a float for each page that the parts fill. If they are `in_file` and fill one, it reads that file."""
    pages, floats = list(fitting.pages(parts, item.caption)), []
    for number, page in enumerate(pages, 1):
        body = rf"\input{{\exportfolder tables/{item.name}.tex}}" if in_file and len(pages) == 1 else _typeset(page)
        text = item.caption if number == 1 else f"{item.title}, continued."
        caption = latex.caption(text, f"tab:{item.name}" + (f"-part-{number}" if number > 1 else ""))
        floats.append(_float("table", max(map(fitting.width, page)), [caption, r"\smallskip" + latex.FONT, body]))
    return "\n".join(floats)


def _typeset(parts: Iterable[latex.Cells]) -> str:
    return _BETWEEN_PARTS.join(map(latex.tabular, parts))


def _float(kind: str, width: float, lines: list[str]) -> str:
    """Wrap lines in a float, which spans both columns of a page if they are wider than one."""
    single, double = (
        "\n".join([rf"\begin{{{name}}}[{places}]", r"\centering", *lines, rf"\end{{{name}}}", ""])
        for name, places in ((kind, "htbp"), (f"{kind}*", "tp"))
    )
    if fitting.COLUMN < width <= fitting.WIDEST_COLUMN:
        return _by_template(rf"\columnwidth>{int(width)}pt", single, double)
    return single if width <= fitting.COLUMN else double


def _by_template(comparison: str, if_so: str, otherwise: str) -> str:
    """Let LaTeX choose between floats, by comparing a length of the template."""
    return f"\\ifdim{comparison}\n{if_so}\\else\n{otherwise}\\fi\n"
