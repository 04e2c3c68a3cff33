"""The ledger says how much of a battery was run, and never takes a part for the whole."""

import dataclasses

import pytest

from analysis.essence.batteries.judge import judge
from analysis.shared.batteries import draw, measure, plan, results
from analysis.shared.batteries.nist import nist as measure_nist
from analysis.shared.batteries.plan import Entry
from cipherassay.checks.batteries import catalog, testu01_build
from cipherassay.checks.batteries import runs as kept
from cipherassay.checks.batteries.feeds import Part
from cipherassay.checks.batteries.runs import Run, Statistic
from cipherassay.engine.journal import Journal
from cipherassay.inputs import streams
from cipherassay.report import records
from cipherassay.report.exhibits import Exhibits
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.locations import published
from cipherassay.workflow import settings

BIGCRUSH = catalog.battery("bigcrush")


def record(folder, scheme, tests, p=0.5, seed=0):
    """A record that claims to be of seed 0."""
    stream = streams.by_key(Spec(scheme).open(), seed=seed)(0)
    runs = [
        Run("bigcrush", 0, test, 0, 0, offset, 4, Part(stream, offset).identify(), 1, 0, (Statistic("Gap", p),))
        for test in tests
        for offset in [BIGCRUSH.offset(test, 0)]
    ]
    described = {"scheme": scheme, "source": "keystream", "view": "all", "seed": 0}
    path = folder / f"bigcrush-{scheme}.jsonl"
    kept.save(path, [{"program": "TestU01", "date": "2026-01-01", "cpu": "a CPU", "stream": described}], runs)
    records.stamp(path, command="")
    return path


def rows(folder, *journals, short=()):
    statistics, missing = folder / "short.csv", folder / "missing"
    if not missing.exists():
        files.write_rows(statistics, measure.COLUMNS, [])
        missing.touch()
    campaign = [dataclasses.asdict(Entry("bigcrush", name, name)) for name in ("essence", "aes-ctr", "lcg")]
    return list(judge(statistics, missing, [*journals], campaign, [*short]))


@pytest.mark.parametrize(
    ("tests", "p", "verdict", "note"),
    [
        (41, 0.5, "different-setup", "41 of 106 tests, 1 key. The paper claims all 106 tests on over 100 keys."),
        (106, 0.5, "different-setup", "106 of 106 tests, 1 key"),
        (2, 0.0, "contradicted", "2 of 106 tests"),
    ],
)
def test_bigcrush_on_one_key(tmp_path, tests, p, verdict, note):
    [row] = rows(tmp_path, record(tmp_path, "essence", range(1, tests + 1), p))
    assert (row.id, row.verdict) == ("essence.text.bigcrush", verdict) and note in row.note


def test_no_record(tmp_path):
    [row] = rows(tmp_path)
    assert row.verdict == "not-run" and "--set batteries.run=bigcrush" in row.note


def test_a_record_of_another_stream_is_marked(tmp_path):
    [row] = rows(tmp_path, record(tmp_path, "essence", [1], seed=1))
    assert row.verdict == "not-run" and "OUTDATED" in row.note


@pytest.mark.parametrize(("good", "bad", "void"), [(0.5, 0.0, False), (0.0, 0.0, True), (0.5, 0.5, True)])
def test_a_wrong_control_voids_the_battery(tmp_path, good, bad, void):
    journals = (record(tmp_path, name, [1], p) for name, p in (("essence", 0.5), ("aes-ctr", good), ("lcg", bad)))
    assert [row.verdict for row in rows(tmp_path, *journals)] == [
        "not-run" if void else "different-setup",
        "baseline",
        "baseline",
    ]


def test_without_testu01_the_row_gives_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv(testu01_build.VARIABLE, str(tmp_path / "nowhere"))
    measure.short_run(tmp_path / "short.csv", tmp_path / "missing", ["essence"], [], [], 0, "", 1)
    row = rows(tmp_path, short=["essence"])[-1]
    assert (row.id, row.verdict) == ("essence.text.bigcrush.smallcrush", "not-run")
    assert testu01_build.VARIABLE in row.note


def test_a_record_stands_in_only_for_the_stream_that_it_was_made_of(tmp_path, monkeypatch):
    monkeypatch.setenv(testu01_build.VARIABLE, str(tmp_path / "nowhere"))
    outcomes = []
    for seed in (settings.resolve({})["seed"], 1):
        measure.short_run(tmp_path / "short.csv", tmp_path / "missing", ["essence"], [], ["essence"], seed, "", 1)
        outcomes.append(rows(tmp_path, short=["essence"])[-1])
    assert [(row.verdict, row.source) for row in outcomes] == [("reproduced", "recorded"), ("not-run", None)]


def test_nist_is_no_claim_of_the_paper(tmp_path):
    measure_nist(tmp_path / "nist.npz", ["essence", "aes-ctr", "lcg"], [], 2, 0, 1)
    found = [row for row in rows(tmp_path, tmp_path / "nist.npz") if row.id == "essence.text.bigcrush.nist"]
    assert [(row.verdict, row.measured.split()[0]) for row in found] == [
        *(("consistent", "clean"), ("baseline", "clean"), ("baseline", "fails"))
    ]


def test_nists_table_has_a_column_for_each_scheme(tmp_path):
    measure_nist(tmp_path / "nist.npz", ["essence", "lcg"], [], 2, 0, 1)
    rows(tmp_path)
    summary, p_values, nist = (tmp_path / name for name in ("summary", "p_values", "nist"))
    results.summarise(
        summary, p_values, nist, tmp_path / "short.csv", tmp_path / "missing", [tmp_path / "nist.npz"], [], []
    )
    draw.draw(Exhibits(tmp_path / "manifest"), "essence", summary, p_values, nist)
    table = files.read_frame(tmp_path / "nist.csv").set_index("Test")
    assert len(table) == 15 and list(table.loc["FFT"]) == [100, 0, "lcg", "lcg"]
    files.write_frame(nist, files.read_frame(nist).replace({"verdict": {"fail": "starred"}}))
    draw.draw(Exhibits(tmp_path / "manifest"), "essence", summary, p_values, nist)
    assert files.read_frame(tmp_path / "nist.csv").set_index("Test").isna().loc["FFT", "Suspect or failed"]


def test_the_full_profile_is_the_papers_campaign(tmp_path):
    config = settings.resolve({"profile": "full"})
    [entry] = [each for each in plan.entries(config["batteries"], ["essence"]) if each.name == "bigcrush-essence"]
    assert "10600 of 10600 jobs to do" in plan.estimate([entry], str(tmp_path), recorded=False)


@pytest.mark.parametrize("path", sorted(published().glob("batteries/*.jsonl")), ids=lambda path: path.stem)
def test_published_records_match_todays_streams(path):
    held = Journal(path)
    assert list(measure.still_valid(kept.read(held), held.sessions[-1]["stream"])) == list(kept.read(held))
