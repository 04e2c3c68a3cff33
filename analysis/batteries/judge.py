"""The ledger's rows on the batteries. Each says how much was run, and rests on the controls of its battery."""

import csv
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis.batteries.measure import still_valid
from analysis.batteries.plan import BAD_CONTROL, GOOD_CONTROL, PAPERS, Entry, papers_of
from cipherassay.checks.batteries.journal import Journal, Run, Statistic
from cipherassay.checks.batteries.report import Report
from cipherassay.inputs import streams
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source, Verdict
from cipherassay.report.records import Record
from cipherassay.schemes import registry
from cipherassay.support import files
from cipherassay.support.parsing import format_size

CLAIMS = {"dkema": "dkema.text.batteries", "essence": "essence.text.bigcrush"}
SUMMARY = ["paper", "scheme", "stream", "battery", "run", "statistics", "flagged", "chance", "result", "source"]

_LEAST_DRAWN = 10
_VERDICTS = {"pass": Verdict.REPRODUCED, "suspect": Verdict.DOUBTFUL, "fail": Verdict.CONTRADICTED}
_STREAMS = {
    "keystream": "keystream",
    "counter": "tags of counter messages, nonce fixed",
    "low-weight": "tags of low-weight messages, nonce fixed",
    "one-bit-apart": "tags of messages one bit apart, nonce fixed",
    "nonces": "tags of one message, nonce fresh",
}


@dataclass(frozen=True)
class Result:
    entry: Entry
    in_campaign: bool
    report: Report | None = None
    source: Source | None = None
    remark: str = ""
    """Where the result comes from, or why there is none."""

    @property
    def group(self) -> tuple[str, bool]:
        """Results in one group share their controls."""
        return self.entry.battery, self.in_campaign

    @property
    def stream(self) -> str:
        source = self.entry.source or streams.sources(registry.from_spec(self.entry.scheme))[0]
        return _STREAMS.get(source, source)

    @property
    def extent(self) -> str:
        """'41 of 106 tests, 1 key'."""
        assert self.report is not None
        report, battery = self.report, self.report.battery
        planned = max(self.entry.keys, report.keys)
        keys = f"{report.keys}{f' of {planned}' * (planned > report.keys)} key{'s' * (planned > 1)}"
        if report.graded:
            return f"{format_size(report.bytes)} of {format_size(battery.size)}, {keys}"
        return f"{report.tests} of {battery.tests * planned} tests, {keys}"

    @property
    def outcome(self) -> str:
        assert self.report is not None
        report = self.report
        if report.verdict != "pass" or report.graded:
            return report.headline
        return report.headline if report.whole else f"no failure in {self.extent.partition(',')[0]}"


def verdicts(
    statistics: Path,
    missing: Path,
    journals: list[Path],
    ledgers: list[Path],
    summary: Path,
    p_values: Path,
    campaign: list[dict[str, Any]],
    short: list[str],
    schemes: list[str],
) -> None:
    """`schemes` names every scheme here, so that a change in one has the records checked again."""
    by_name = {path.stem: path for path in journals}
    results = [*_short_run(statistics, short, missing.read_text())]
    results += [_from_record(entry, by_name.get(entry.name)) for entry in (Entry(**each) for each in campaign)]
    listed = {paper: [result for result in results if paper in papers_of(result.entry.scheme)] for paper in PAPERS}
    for path in ledgers:
        paper = path.parents[1].name
        ledger.write(path, _rows(paper, _relevant(listed[paper])))
    shown = [(paper, result) for paper in PAPERS for result in _relevant(listed[paper])]
    files.write_rows(summary, SUMMARY, (_summary(*each) for each in shown))
    files.write_rows(p_values, ["paper", "battery", "scheme", "p"], _p_values(shown))


def _short_run(statistics: Path, schemes: list[str], reason: str) -> Iterator[Result]:
    with statistics.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for scheme in schemes:
        own = (row for row in rows if files.plain(row["scheme"]) == scheme)
        runs = [_run(list(group)) for _, group in itertools.groupby(own, lambda row: (row["test"], row["attempt"]))]
        entry = Entry(runs[0].battery if runs else "smallcrush", scheme, scheme)
        if runs:
            yield Result(entry, False, Report(entry.sized(), runs), Source.MEASURED)
        else:
            yield Result(entry, False, remark=f"{reason}, then run this again.")


def _run(rows: list[dict[str, str]]) -> Run:
    first = rows[0]
    numbers = {column: int(first[column]) for column in ("size", "test", "attempt", "offset", "bytes")}
    statistics = tuple(Statistic(row["statistic"], float(row["p"] or "nan")) for row in rows)
    return Run(
        first["battery"],
        key=0,
        fingerprint=first["fingerprint"],
        seconds=0,
        stream_seconds=0,
        statistics=statistics,
        **numbers,
    )


def _from_record(entry: Entry, path: Path | None) -> Result:
    journal = Journal(path)
    if path is None or not journal.runs:
        needs = " It needs PractRand's RNG_test on PATH." if entry.battery == "practrand" else ""
        return Result(entry, True, remark=f"There is no record. Run: {entry.command}.{needs}")
    runs = list(journal.runs.values())
    if len(list(still_valid(runs, journal.sessions[-1]["stream"]))) < len(runs):
        return Result(entry, True, remark=f"OUTDATED: the stream has changed since its record. Run: {entry.command}")
    record = Record.load(path)
    source = Source.RECORDED if record.provenance.get("carried_over") else record.source()
    last = journal.sessions[-1]
    programs = " and ".join(dict.fromkeys(session["program"] for session in journal.sessions))
    remark = f"Run with {programs}, last on {last['date'][:10]} on {last['cpu']}."
    return Result(entry, True, Report(entry.sized(), runs), source, remark)


def _relevant(results: list[Result]) -> list[Result]:
    """A control stands in a paper's table only beside something that it controls."""
    controls = (GOOD_CONTROL, BAD_CONTROL)
    used = {result.group for result in results if result.entry.scheme not in controls}
    return [result for result in results if result.group in used]


def _rows(paper: str, results: list[Result]) -> Iterator[Row]:
    rows = [
        _row(paper, result, [other for other in results if other.group == result.group])
        for result in results
        if result.report or result.entry.scheme.startswith(paper)
    ]
    if not any(row.id == CLAIMS[paper] and row.scheme.startswith(paper) for row in rows):
        note = "This configuration leaves it out. Run: cipherassay reproduce --profile paper"
        yield Row(id=CLAIMS[paper], scheme=paper, verdict=Verdict.NOT_RUN, note=note)
    yield from sorted(rows, key=lambda row: row.id != CLAIMS[paper])


def _row(paper: str, result: Result, group: list[Result]) -> Row:
    entry, report, claim_id = result.entry, result.report, _claim_id(paper, result)
    claimed = entry.scheme.startswith(paper)
    outcomes = {other.entry.scheme: other.report.verdict for other in group if other.report}
    if report is None:
        return Row(id=claim_id, scheme=entry.scheme, verdict=Verdict.NOT_RUN, note=result.remark)
    if claimed and (outcomes.get(GOOD_CONTROL) == "fail" or outcomes.get(BAD_CONTROL, "fail") != "fail"):
        note = f"{report.battery.title} got a control wrong, so its results are void. Run: cipherassay doctor"
        return Row(id=claim_id, scheme=entry.scheme, verdict=Verdict.NOT_RUN, artifact="batteries", note=note)

    notes = [f"{report.battery.title}, {result.stream}: {result.extent}."]
    keys, command = entry.keys, entry.command
    if claimed and claim_id == CLAIMS["essence"]:
        keys, command = claims.load("essence")[claim_id].values["seeds"], "cipherassay reproduce essence --profile full"
        notes.append(f"The paper claims all {report.battery.tests} tests on over {keys} keys.")
    if not report.graded:
        flagged = f"{len(report.flagged)} of {len(report.statistics)} statistics flagged"
        notes.append(f"{flagged}, where chance gives {report.flags_by_chance:.2g}.")
    if claimed and not {GOOD_CONTROL, BAD_CONTROL} <= outcomes.keys():
        notes.append("The controls were not run beside it.")
    if claimed and report.verdict == "fail" and "nonce fixed" in result.stream:
        notes.append("The paper's tests fix the nonce too. This is no forgery: GMAC is linear under a fixed nonce.")
    verdict = _VERDICTS[report.verdict] if claimed else Verdict.BASELINE
    if verdict is Verdict.REPRODUCED and not (report.whole and report.keys >= keys):
        verdict = Verdict.DIFFERENT_SETUP
        notes.append(f"To go on: {command}.")
    return Row(
        id=claim_id,
        scheme=entry.scheme,
        paper_value="passes" if claimed else None,
        measured=result.outcome,
        n=len(report.statistics),
        p_ideal=report.p,
        verdict=verdict,
        source=result.source,
        artifact="batteries",
        note=" ".join(filter(None, (*notes, result.remark))),
    )


def _claim_id(paper: str, result: Result) -> str:
    """The bare id goes to ESSENCE's BigCrush. DKEMA's paper names no battery, so there it goes to the short run."""
    entry = result.entry
    if (paper, entry.battery, result.in_campaign) in (("essence", "bigcrush", True), ("dkema", "smallcrush", False)):
        return CLAIMS[paper]
    many_keys = result.in_campaign and entry.battery == "smallcrush"
    return f"{CLAIMS[paper]}.{'_'.join(filter(None, (entry.battery, 'keys' * many_keys, entry.source)))}"


def _summary(paper: str, result: Result) -> list[object]:
    start: list[object] = [paper, result.entry.scheme, result.stream, result.entry.sized().title]
    if (report := result.report) is None:
        return [*start, None, None, None, None, "not run", None]
    chance = None if report.graded else f"{report.flags_by_chance:.2g}"
    return [*start, result.extent, len(report.statistics), len(report.flagged), chance, result.outcome, result.source]


def _p_values(shown: list[tuple[str, Result]]) -> Iterator[tuple[str, str, str, float]]:
    """TestU01's first attempts, where they are enough to draw. Of two runs of one battery, those of the campaign's."""
    longest = {
        (paper, report.battery.title, result.entry.scheme): report
        for paper, result in shown
        if (report := result.report) and not report.graded and len(report.statistics) >= _LEAST_DRAWN
    }
    return ((*names, each.p) for names, report in longest.items() for each in report.statistics)
