"""The kernels that search ESSENCE's keystream agree with NumPy, and the search resumes."""

import numpy as np
import pytest

from analysis.essence.distinguisher import full_size, results, scanner
from cipherassay.backends.cuda import memory

pytestmark = pytest.mark.gpu


@pytest.fixture
def scan():
    return scanner.Scanner(results.dynamic_key(1))


@pytest.mark.parametrize(("start", "zeros"), [(0, 1), (2**47 + 1024, 1), (2**33, 2)])
def test_the_words_are_the_librarys(scan, start, zeros):
    stretch = range(start, start + 2 * scanner.GRAIN)
    words = scan.keystream(stretch)
    assert np.array_equal(scan.listed(stretch, zeros), np.sort(words[words % 256**zeros == 0]))


def test_the_store_finds_the_pairs_that_sorting_does(scan):
    stretch, store = range(2**33), memory.zeros(4 << 30)  # so large that no bucket overflows
    scan.store(stretch, store)
    tables, words = scan.count(stretch, store), scan.listed(stretch, 1)
    for place, table in zip(scanner.PLACES, tables, strict=True):
        rotated = np.sort(words >> 8 * place | words << 64 - 8 * place)
        first = np.flatnonzero(rotated[1:] >> 8 == rotated[:-1] >> 8)
        values = (rotated & 255).astype(np.int64)
        expected = np.diag(np.bincount(values, minlength=256))  # each word meets itself
        np.add.at(expected, (values[first], values[first + 1]), 2)
        assert np.array_equal(table, expected + expected.T)
    assert np.triu(tables, 1).any()


def test_a_run_that_was_stopped_resumes_to_the_same_counts(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(full_size, "STRETCH", 2**36)
    monkeypatch.setattr(full_size, "SAMPLE", scanner.GRAIN)

    def pairs(folder, words):
        full_size.full_size(tmp_path / folder / "pairs.csv", tmp_path / folder / "run.json", 1, words, 1 << 30, 0)
        return (tmp_path / folder / "pairs.csv").read_text()

    half, whole = pairs("stopped", 2**36), pairs("whole", 2**37)
    capsys.readouterr()
    assert half != whole == pairs("stopped", 2**37)
    assert len(capsys.readouterr().out.splitlines()) == 1  # a line for each stretch that was searched
