"""Running the batteries: the short run, one job of the campaign, and the gathering of jobs into a record."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from analysis.shared.batteries.plan import Entry
from cipherassay.checks import batteries
from cipherassay.checks.batteries import catalog, journal, session
from cipherassay.checks.batteries.feeds import Part
from cipherassay.checks.batteries.journal import Journal, Run
from cipherassay.checks.batteries.nist import sequences
from cipherassay.checks.batteries.nist.parameters import NistParameters
from cipherassay.checks.batteries.runner import Runner
from cipherassay.checks.batteries.testu01 import TestU01
from cipherassay.errors import Unavailable
from cipherassay.inputs import streams
from cipherassay.report import records
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.locations import published

COLUMNS = ["scheme", "battery", "size", "test", "attempt", "offset", "bytes", "fingerprint", "statistic", "p", "record"]
_ADDED_SEQUENCES = 10


def short_run(
    statistics: Path,
    missing: Path,
    schemes: list[str],
    added: list[str],
    stand_ins: list[str],
    seed: int,
    prefix: str,
    threads: int,
) -> None:
    """SmallCrush under one key. A scheme that the user added may be slow, so it gets Alphabit, on 1% of the data.

    `prefix` is TestU01's place as the environment gives it, so that a new one runs this again.
    """
    try:
        program, reason = TestU01(), ""
    except Unavailable as error:
        program, reason = None, str(error)
    rows = []
    for spec in schemes:
        battery = catalog.battery("alphabit" if spec in added else "smallcrush")
        runs, origin = _recorded(spec, seed) if spec in stand_ins else ([], "")
        if program and not runs:
            keyed = streams.by_key(Spec(spec).open(), seed=seed)
            runs = Runner(battery, program, Journal()).on_streams(keyed, [0], battery.selected(None), threads)
        for run in runs:
            place = run.battery, run.size, run.test, run.attempt, run.offset, run.bytes, run.fingerprint
            rows += [(spec, *place, name, p, origin) for name, p, _ in run.statistics]
    files.write_rows(statistics, COLUMNS, rows)
    files.write(missing, reason)


def _recorded(spec: str, seed: int) -> tuple[list[Run], str]:
    """The published SmallCrush under the first key, and where it was run; or nothing, if it is of another stream."""
    entry = Entry("smallcrush", spec, spec)
    held = Journal(published() / entry.record if Spec(spec).builtin else None)
    runs = sorted((run for run in held.runs.values() if run.key == 0), key=lambda run: (run.test, run.attempt))
    whole = {run.test for run in runs} == set(entry.sized().selected(None))
    return (runs, made_with(held)) if whole and list(still_valid(runs, _stream(entry, seed))) == runs else ([], "")


def made_with(held: Journal) -> str:
    programs, last = " and ".join(dict.fromkeys(each["program"] for each in held.sessions)), held.sessions[-1]
    return f"Run with {programs}, last on {last['date'][:10]} on {last['cpu']}."


def nist(p_values: Path, schemes: list[str], added: list[str], count: int, seed: int, threads: int) -> None:
    """NIST SP 800-22 under one key. The file has the schemes' names, and then an array of p-values for each."""
    parameters, tests, arrays = NistParameters(), catalog.battery("nist").selected(None), []
    for spec in schemes:
        stream = streams.by_key(Spec(spec).open(), seed=seed)(0)
        bits = sequences.of_streams(
            [stream], parameters.length, min(count, _ADDED_SEQUENCES) if spec in added else count
        )
        arrays.append(sequences.p_values(bits, parameters, tests, threads))
    with files.writing(p_values) as file:
        np.savez(file, np.array(schemes, str), *arrays)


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
