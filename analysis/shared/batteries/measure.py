"""Running the batteries: the short run, one job of the campaign, and the gathering of jobs into a record."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from analysis.shared.batteries.plan import Entry
from cipherassay.checks import batteries
from cipherassay.checks.batteries import catalog, journal, session
from cipherassay.checks.batteries.feeds import Part
from cipherassay.checks.batteries.journal import Journal, Run
from cipherassay.checks.batteries.runner import Runner
from cipherassay.checks.batteries.testu01 import TestU01
from cipherassay.errors import Unavailable
from cipherassay.inputs import streams
from cipherassay.report import records
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.locations import published

COLUMNS = ["scheme", "battery", "size", "test", "attempt", "offset", "bytes", "fingerprint", "statistic", "p"]


def short_run(
    statistics: Path, missing: Path, schemes: list[str], added: list[str], seed: int, prefix: str, threads: int
) -> None:
    """SmallCrush under one key. A scheme that the user added may be slow, so it gets Alphabit, on 1% of the data.

    `prefix` is TestU01's place as the environment gives it, so that a new one runs this again.
    """
    try:
        program, reason = TestU01(), ""
    except Unavailable as error:
        schemes, reason = [], str(error)
    rows = []
    for spec in schemes:
        battery = catalog.battery("alphabit" if spec in added else "smallcrush")
        keyed = streams.by_key(Spec(spec).open(), seed=seed)
        runs = Runner(battery, program, Journal()).on_streams(keyed, [0], battery.selected(None), threads)
        rows += [
            (spec, run.battery, run.size, run.test, run.attempt, run.offset, run.bytes, run.fingerprint, name, p)
            for run in runs
            for name, p, _ in run.statistics
        ]
    files.write_rows(statistics, COLUMNS, rows)
    files.write(missing, reason)


def campaign_job(
    part: Path, entry: dict[str, Any], scheme: str, key: str, test: str, seed: int, rng_test: str, recorded: bool
) -> None:
    """One test, or one short battery, under one key. What the published record holds is not run again."""
    planned = Entry(**entry)
    battery = planned.sized()
    program = batteries.program(battery, rng_test)
    keyed = streams.by_key(Spec(scheme).open(), source=planned.source, seed=seed)
    stream = _stream(planned, seed)
    known = Journal(None, functools.partial(session.describe, battery, program, stream, planned.command))
    if recorded and (earlier := published() / planned.record).exists():
        known.include(earlier)
    sessions, runs = len(known.sessions), set(known.runs.values())
    tests = battery.selected([int(test)] if int(test) else planned.tests)
    sources = "" if Spec(scheme).builtin else session.sources_of(Spec(scheme))  # a record outlives a kernel's tuning
    done = Runner(battery, program, known, sources=sources).on_streams(keyed, [int(key)], tests, 1)
    journal.save(part, known.sessions[sessions:], (run for run in done if run not in runs))


def gather(parts: list[Path], record: Path, entry: dict[str, Any], scheme: str, seed: int, recorded: bool) -> None:
    """The finished jobs and the published record as one, less whatever no longer matches the stream."""
    planned = Entry(**entry)
    merged = Journal(published() / planned.record if recorded else None)
    earlier = set(merged.runs)
    for part in parts:
        merged.include(part)
    stream = _stream(planned, seed)
    runs = sorted(still_valid(merged.runs.values(), stream), key=lambda run: (run.key, run.test, run.attempt, run.size))
    # Thousands of jobs differ only in their dates.
    own = (each for each in merged.sessions if stream.items() <= each["stream"].items())
    sessions = {repr(each | {"date": ""}): each for each in own}
    journal.save(record, sessions.values(), runs)
    records.stamp(
        record,
        command="; ".join(dict.fromkeys(each["command"] for each in sessions.values())),
        versions={"battery": "; ".join(dict.fromkeys(each["program"] for each in sessions.values()))},
        carried_over=sum(run.identity in earlier for run in runs),
    )


def still_valid(runs: Iterable[Run], stream: dict[str, Any]) -> Iterator[Run]:
    """The runs whose data the scheme makes today as it did then."""
    scheme = Spec(stream["scheme"]).open()
    keyed = functools.cache(streams.by_key(scheme, source=stream["source"], view=stream["view"], seed=stream["seed"]))
    return (run for run in runs if not run.bytes or Part(keyed(run.key or 0), run.offset).identify() == run.fingerprint)


def _stream(entry: Entry, seed: int) -> dict[str, Any]:
    source = entry.source or streams.sources(Spec(entry.scheme).open())[0]
    return {"scheme": entry.scheme, "source": source, "view": "all", "seed": seed}
