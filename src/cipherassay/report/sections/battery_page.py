"""The tables and the plot of one battery that was run by itself."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cipherassay.checks.batteries.assessment import Assessment
from cipherassay.checks.batteries.nist.table import BINS, NistTable, mark
from cipherassay.checks.batteries.runs import tail
from cipherassay.engine.result import VERDICTS, Result
from cipherassay.report import fitting, latex, style
from cipherassay.report.export import Item
from cipherassay.report.sections import battery_text, cells
from cipherassay.support import files
from cipherassay.support.text import shown_p

_ROWS_ON_A_PAGE, _MOST_DRAWN = 44, 2000
_NEEDS = r"% Needs \usepackage{booktabs,longtable}, and two runs of LaTeX."
_SEVERAL = "A test with several lines shows the least P-value and the least proportion among them."
_BOUNDS = {"quick": "Many of these are bounds or discrete, and lean towards 1 on good data; only small ones count."}
_STARS = "A star marks a value outside NIST's criteria. Good data earns a few, which the verdict allows for."


def write_all_statistics(out: Path, assessments: Sequence[Assessment]) -> None:
    """Write results.tex, and NIST's p-values with a row for each sequence."""
    tables = (latex.tabular(part, "longtable") for each in assessments for part in fitting.parts(_every(each)))
    files.write(out / "results.tex", "\n".join([_NEEDS, "{" + latex.FONT, *tables, "}\n"]))
    for table in assessments:
        if isinstance(table, NistTable):
            rows = ([number, *row.tolist()] for number, row in enumerate(table.by_sequence, 1))
            files.write_rows(out / "nist-p-values.csv", ["sequence", *(line.check for line in table.statistics)], rows)


def items(result: Result, origin: Mapping[str, Any]) -> Iterator[Item]:
    assessment, name = result.detail, result.check
    tested, outcome = _tested(assessment, origin), f"Result: {battery_text.summary(result)}."
    about = cells.caption(f"{tested}: {battery_text.extent(assessment)}.", outcome, *result.notes)
    if isinstance(assessment, NistTable):
        about += f" {_STARS}"
        yield Item(name, "The tests", f"{about} {_SEVERAL}", _nist_summary(assessment))
    caption = f"The p-values of {tested}. The black lines are those of uniform p-values. {_BOUNDS.get(name, '')}"
    yield Item(f"{name}-p-values", "p-values", caption.strip(), partial(_plot, np.nan_to_num(assessment.p_values)))
    header, *rows = _every(assessment)
    count = math.ceil(len(rows) / _ROWS_ON_A_PAGE)
    for number in range(1, count + 1):
        title = "Every statistic" + (f", part {number} of {count}" if count > 1 else "")
        some = rows[(number - 1) * len(rows) // count : number * len(rows) // count]
        yield Item(f"{name}-statistics-{number}", title, f"{about} {title}.", [header, *some])


def _tested(assessment: Assessment, origin: Mapping[str, Any]) -> str:
    """Name a battery and its data for a caption, which has no place for a file's folder."""
    if "file" in origin:
        data = Path(origin["file"]).name
    else:
        keys = "the given key" if origin["seed"] is None else f"seed {origin['seed']}"
        data = f"{battery_text.tested(origin)}, with {keys}"
    data += f", under {assessment.keys} keys" if assessment.keys > 1 else ""
    return f"{assessment.battery.title} on {data}" + ("" if origin["view"] == "all" else f", view {origin['view']}")


def _nist_summary(table: NistTable) -> latex.Cells:
    rows = [["Test", "Lines", "P-value", "Proportion", "Starred", "Verdict"]]
    for name, lines in table.by_test.items():
        least_p = battery_text.nist_cells(min(lines, key=lambda line: line.p), table.sequences)[-2]
        fewest = battery_text.nist_cells(min(lines, key=lambda line: line.detail.tally.passed), table.sequences)[-1]
        starred = sum(bool(line.detail.tally.stars) for line in lines)
        verdict = mark(max(lines, key=_gravity)) or "not judged"
        rows.append([name, str(len(lines)), least_p, fewest, str(starred), verdict])
    return rows


def _gravity(line: Result) -> tuple[int, bool]:
    """Order NIST's lines by their verdict, and then by whether they have a star."""
    return ("", *VERDICTS).index(line.verdict), bool(line.detail.tally.stars)


def _every(assessment: Assessment) -> latex.Cells:
    return _nist_lines(assessment) if isinstance(assessment, NistTable) else _statistics(assessment)


def _nist_lines(table: NistTable) -> latex.Cells:
    header = ["Test", *(f"C{number + 1}" for number in range(BINS)), "P-value", "Proportion", "Verdict"]
    rows = [
        [line.check, *battery_text.nist_cells(line, table.sequences), mark(line) or "not judged"]
        for line in table.statistics
    ]
    return [header, *rows]


def _statistics(assessment: Assessment) -> latex.Cells:
    """Tabulate each statistic's p-value, or under many keys its most extreme one. results.csv has them all."""
    extreme: dict[tuple[int, int, str], tuple[tuple[int, float], Result]] = {}
    for (_, test), group in itertools.groupby(assessment.statistics, lambda each: (each.detail.key, each.detail.test)):
        for place, each in enumerate(group):
            rank = -VERDICTS.index(each.verdict), tail(each.p)
            if (key := (test, 0 if assessment.graded else place, each.check)) not in extreme or rank < extreme[key][0]:
                extreme[key] = rank, each
    rows = [(each, each.check) for _, each in extreme.values()]
    rows += [(each, f"{each.check}, uniformity") for each in assessment.uniformity]
    column = "Most extreme p-value" if assessment.keys > 1 else "p-value"
    lines = ([str(each.detail.test), name, shown_p(each.p, 4), each.verdict] for each, name in rows)
    return [["Test", "Statistic", column, "Verdict"], *lines]


def _plot(p_values: Any) -> Figure:
    """Draw a histogram of the p-values, and the sorted values against those that uniform ones would give."""
    figure, ((whole, low),) = style.grid(1, 2, height=2.1)
    count, colour = p_values.size, style.colour("aes-ctr")
    bins = 2 * BINS if count > 1000 else BINS
    whole.hist(p_values, bins, range=(0, 1), color=colour, edgecolor="white")
    whole.axhline(count / bins, **style.IDEAL)
    whole.locator_params("y", integer=True)
    whole.set(xlabel="p-value", ylabel="count", xlim=(0, 1), title=f"All {count:,} p-values")

    ranks = np.unique(np.geomspace(1, count, _MOST_DRAWN).round().astype(int))
    expected, floor = ranks / (count + 1), 1e-4 / count
    observed = np.sort(p_values)[ranks - 1]
    low.loglog(expected, expected, **style.IDEAL)
    low.loglog(expected, np.where(observed < floor, np.nan, observed), "o", color=colour, markersize=2.5)
    if (beyond := observed < floor).any():
        low.loglog(expected[beyond], np.full(beyond.sum(), floor), "v", color="#CC3311", label="smaller still")
        low.legend(frameon=True)
    low.set(xlabel="expected p-value", ylabel="observed p-value", title="The smallest, in order")
    return figure
