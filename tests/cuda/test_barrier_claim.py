"""The experiment on the race in DKEMA's listing, and its verdict."""

import pytest

from analysis.dkema.barrier import measure as barrier
from analysis.dkema.barrier.draw import draw
from analysis.dkema.barrier.judge import judge
from cipherassay.report import exhibits, records
from cipherassay.support import files


def judged(folder, *counts):
    with exhibits.Exhibits(folder / "exhibits.json") as saved:
        draw(saved, [*counts])
    [row] = judge([*counts])
    return row, exhibits.read(folder / "exhibits.json")


@pytest.mark.parametrize(
    ("without", "with_barrier", "verdict"),
    [(7, 0, "contradicted"), (0, 0, "different-setup"), (7, 1, "different-setup")],
)
def test_only_wrong_tags_that_the_barrier_cures_contradict(tmp_path, without, with_barrier, verdict):
    counts = tmp_path / "counts.csv"
    files.write_rows(counts, barrier.COLUMNS, [("missing", 10, without, 0), ("added", 10, with_barrier, 0)])
    records.stamp(counts, command=barrier.COMMAND)
    row, [table] = judged(tmp_path, counts)
    assert (row.verdict, row.n, row.artifact) == (verdict, 10, table.name)
    assert table.cells()[1] == ["missing", "10", str(without), "0"]


def test_without_a_record_the_row_gives_the_command(tmp_path):
    row, tables = judged(tmp_path)
    assert row.verdict == "not-run" and barrier.COMMAND in row.note and not tables


@pytest.mark.gpu
def test_the_barrier_leaves_no_wrong_tag(tmp_path, monkeypatch):
    monkeypatch.setattr(barrier, "MESSAGE_SIZE", 1 << 16)
    barrier.measure(tmp_path / "counts.csv", seed=1, keys=3)
    assert (tmp_path / "counts.csv").read_text().splitlines()[2] == "added,3,0,0"
