"""The CSV files load as numbers, and their columns are documented. test_wheel.py checks a fresh run likewise."""

from pathlib import Path

import pandas as pd
import pytest
import tables

from analysis import dictionary
from cipherassay.support import files
from cipherassay.support.locations import root

NAME = "figures/paper/dkema/cost.csv"


def test_the_published_files_are_numeric_and_documented():
    assert tables.all_faults(root(), "published") == []


@pytest.mark.parametrize("cell", ["255.0 ± 22.6", "1,202", "95.8%", "12.7 ms", "< 1e-300", "98/100 *", "122.2 (148)"])
def test_a_number_as_text_is_noticed(tmp_path, cell):
    files.write_rows(tmp_path / NAME, ["Step", "Model (ns)"], [["One block", cell]] * 2 + [["Set-up", 1]])
    assert tables.faults(tmp_path, NAME) == [f"{NAME}: Model (ns) has numbers as text, such as {cell}"]


def test_the_dictionary_follows_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files.write_rows(Path(NAME), ["Step", "Model (ns)", "New"], [["One block", 1.5, ""]])
    dictionary.write(tmp_path, [NAME])
    written = pd.read_csv(dictionary.NAME).set_index("column")
    assert list(written.index) == ["Step", "Model (ns)", "New"] and list(written.type[:2]) == ["text", "number"]
    assert "fitted" in written.meaning["Model (ns)"] and written.meaning["New"] == dictionary.UNKNOWN
    assert tables.faults(tmp_path, NAME) == [f"{NAME}: New is not documented"]
