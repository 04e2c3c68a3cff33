"""Statistics are the same for a given seed, and the files that release 1 wrote still open."""

import csv
import json
import shutil
import uuid
from pathlib import Path

import pytest
from release1.observe import STORED, missing_fields, stored

PUBLISHED = Path(__file__).parents[2] / "results" / "published"
BATTERY = "battery alphabit essence --bytes 64KiB --seed 7 --json"


def same_p(p):
    """Equal, but for the last digits, which depend on the machine's mathematical library."""
    return pytest.approx(p, rel=1e-9, abs=0)


def battery(run, line):
    result = run(line)
    if result.status == 2 and "TestU01" in result.err and "CIPHERASSAY_TESTU01" in result.err:
        pytest.skip(result.err)
    assert result.out, result.err
    return result.status, json.loads(result.out)


@pytest.mark.parametrize(("name", "status"), [("dkema-listing", 1), ("chacha20", 0), ("aes-gcm", 0)])
def test_an_audit_keeps_its_fields_statistics_and_findings(run, name, status):
    result = run(f"audit {name} --effort 1 --json")
    assert result.status == status, result.err
    old, new = stored(f"audit-{name}.json"), json.loads(result.out)
    assert missing_fields(old | {"checks": [], "findings": []}, new) == []
    for field in ("scheme", "parameters", "name", "kind", "key_size", "nonce_size", "tag_size", "seed", "effort"):
        assert new[field] == old[field], field
    checks = {check["probe"]: check for check in new["checks"]}
    for check in old["checks"]:
        now = checks[check["probe"]]
        assert missing_fields(check, now) == [] and now["result"] == check["result"], check["probe"]
        if check.get("p") is not None:
            assert (now["measured"], now["p"]) == (check["measured"], same_p(check["p"])), check["probe"]
    findings = {(finding["probe"], finding["severity"]): finding for finding in new["findings"]}
    for finding in old["findings"]:
        assert missing_fields(finding, findings[finding["probe"], finding["severity"]]) == []


def test_a_saved_audit_replays(run):
    witnesses = [finding["witness"] for finding in stored("audit-dkema-listing.json")["findings"]]
    assert any("survey" in each for each in witnesses) and any("queries" in each for each in witnesses)
    result = run("audit dkema-listing --replay audit-dkema-listing.json --json")
    assert result.status == 1, result.err
    old, new = stored("replay.json"), json.loads(result.out)
    assert missing_fields(old, new) == []
    for field in ("probe", "severity", "holds"):
        assert [each[field] for each in new["witnesses"]] == [each[field] for each in old["witnesses"]]


def test_a_battery_keeps_its_fields_and_p_values(run):
    old = stored("battery.json")
    status, new = battery(run, BATTERY)
    assert (status, missing_fields(old, new)) == (0, [])
    assert all(new[field] == old[field] for field in ("verdict", "bytes", "whole"))
    assert [(each["name"], each["test"], each["p"]) for each in new["statistics"]] == [
        (each["name"], each["test"], same_p(each["p"])) for each in old["statistics"]
    ]


def test_a_failed_battery_is_status_1(run):
    status, report = battery(run, "battery alphabit lcg --bytes 64KiB --view low --json")
    assert (status, report["verdict"]) == (1, "fail")


def test_a_journal_is_reused(run):
    """A test that ran again would add a line."""
    status, report = battery(run, f"{BATTERY} --journal journal.jsonl")
    assert status == 0
    assert [each["p"] for each in report["statistics"]] == [each["p"] for each in stored("battery.json")["statistics"]]
    assert Path("journal.jsonl").read_bytes() == (STORED / "journal.jsonl").read_bytes()


@pytest.mark.parametrize("name", ["config.yaml", "user-config.yaml"])
def test_a_configuration_plans_a_run(run, name):
    result = run(f"reproduce --config {name} --out planned --dry-run")
    assert result.status == 0, result.err
    assert not list(Path("planned").rglob("claims.csv"))


def test_a_record_is_published(run):
    """`publish` can only write into the checkout, so the record gets a folder of its own there, which is removed."""
    names = ("barrier.csv", "barrier.provenance.json")
    folder = Path("old/results/paper") / uuid.uuid4().hex
    folder.mkdir(parents=True)
    for name in names:
        shutil.copy(name, folder)
    target = PUBLISHED / folder.name
    try:
        result = run("publish --out old")
        assert result.status == 0, result.err
        assert (target / names[0]).read_bytes() == (STORED / names[0]).read_bytes()
        assert json.loads((target / names[1]).read_bytes()).items() >= stored(names[1]).items()
    finally:
        shutil.rmtree(target, ignore_errors=True)


def test_the_published_ledger_keeps_its_columns_and_ids():
    old, new = (
        list(csv.reader((folder / "claims.csv").read_text("utf-8").splitlines())) for folder in (STORED, PUBLISHED)
    )
    assert new[0][: len(old[0])] == old[0]
    assert {row[0] for row in old} <= {row[0] for row in new}
