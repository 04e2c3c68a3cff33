"""Wang and Chu's ledger and exhibits, with and without the GPU's record."""

import dataclasses

import pytest

from analysis.keccak.definitions import draw as definitions_draw
from analysis.keccak.definitions import judge as definitions
from analysis.keccak.speed import draw, judge, measure
from analysis.keccak.speed.paper import PAPER, SIZES
from cipherassay import Unavailable
from cipherassay.checks.speed import timings
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.timings import Effort
from cipherassay.report import exhibits, records
from cipherassay.report.ledger import Source, Verdict
from cipherassay.support.locations import published

RECORD = published() / "keccak" / "timings-cuda.json"
LEAST = {"cpu_messages": 500, "gpu_messages": [], "cpu_input": 8192, "gpu_input": 8192, "samples": 3, "seconds": 0}


@pytest.fixture(scope="module")
def on_cpu(tmp_path_factory):
    measure.on_cpu(rows := tmp_path_factory.mktemp("keccak") / "timings-cpu.json", LEAST)
    return rows


@pytest.mark.parametrize("record", [[], [RECORD]], ids=["no record", "record"])
def test_every_claim_has_a_row_and_every_row_its_exhibit(on_cpu, tmp_path, record):
    with exhibits.Exhibits(tmp_path / "all.json") as saved:
        definitions_draw.draw(saved)
        draw.draw(saved, on_cpu, record)
    rows = {row.id: row for row in (*definitions.judge(), *judge.judge(on_cpu, record))}
    assert {PAPER[claim_id].says for claim_id in rows} == {claim.says for claim in PAPER.claims.values()}
    assert {row.artifact for row in rows.values()} - {""} <= {
        each.name for each in exhibits.read(tmp_path / "all.json")
    }
    assert rows["keccak.table3.cpu"].source is Source.MEASURED
    assert rows["keccak.table3.arithmetic"].verdict is Verdict.REPRODUCED
    if record:
        assert rows["keccak.table3"].source is Source.RECORDED
        assert all(row.verdict is not Verdict.NOT_RUN for row in rows.values())
    else:
        assert rows["keccak.table3"].verdict is Verdict.NOT_RUN
        assert "--backend cuda" in rows["keccak.table3"].note


def test_only_the_misprints_and_the_programs_padding_are_contradicted():
    verdicts = {row.id.rpartition(".")[2]: row.verdict for row in definitions.judge()}
    assert verdicts == dict.fromkeys(["table1", "corrected"], Verdict.REPRODUCED) | dict.fromkeys(
        ["rho", "iota", "padding", "program"], Verdict.CONTRADICTED
    )


def test_the_speed_up_is_said_to_hold_only_from_where_it_stays(tmp_path):
    def timed(row):
        slow = row.backend == "cpu" and row.bytes != SIZES[3]
        return dataclasses.replace(row, samples=[5.0 if slow else 1.0] * 3)

    (changed := tmp_path / RECORD.name).write_text(timings.to_json(map(timed, timings.load(RECORD))))
    records.stamp(changed, command="")
    rows = {row.id: row for row in judge.judge(RECORD, [changed])}
    assert rows["keccak.text.speedup"].measured == "1.00 to 5.00"
    assert f"from {SIZES[4]:,} bytes" in rows["keccak.text.speedup"].note


def test_a_baseline_that_computes_another_hash_is_not_timed(monkeypatch):
    monkeypatch.setattr(measure.hashlib, "sha3_256", measure.hashlib.sha256)
    with pytest.raises(Unavailable, match="not timed"):
        CpuBench(Effort(3, 0)).measure([measure._Loop.called(measure.LOOP, measure.SHORT)], 100)
