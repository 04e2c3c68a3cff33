"""NIST SP 800-22 and SmallCrush, on the stream that a scheme gives under one key."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from cipherassay.assay.evaluate.plan import SEQUENCE_BYTES, TITLES, Allowance, smallcrush_seconds
from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.subjects import Participant, Step, battery_source
from cipherassay.checks.batteries import BatteryCheck, catalog
from cipherassay.schemes.function import Function
from cipherassay.stats.significance import p_any

_STREAMS = {
    "keystream": "the keystream",
    "counter": "the outputs for the inputs 0, 1, 2 and so on",
    "nonces": "the outputs for zeros under successive nonces",
}
CAPTIONS = {
    "nist": "NIST SP 800-22 on {sequences} sequences of a million bits: how many pass, and the p-value of their "
    "uniformity. A test with several lines shows its worst. NIST's program would star those marked *, as it does "
    "some of its 188 lines on good data too.",
    "smallcrush": "The p-values of TestU01's SmallCrush. One too near 1 is as bad as one too near 0.",
}


def steps(subject: Participant, allowance: Allowance, seed: int) -> Iterator[Step]:
    """Each of SmallCrush's tests is a step of its own."""
    measure = functools.partial(_measure, seed, runs_up := subject.costs.get("runs_up", False))
    if size := allowance.sequences * SEQUENCE_BYTES:
        task = functools.partial(measure, "nist", size, ())
        yield Step(subject, ("nist", size, seed), task, size * subject.costs["byte"] + allowance.sequences / 30)
    tests = catalog.battery("smallcrush").tests
    for test in range(1, tests + 1) if allowance.smallcrush else ():
        task = functools.partial(measure, "smallcrush", None, (test,))
        yield Step(subject, ("smallcrush", test, seed, runs_up), task, smallcrush_seconds(subject) / tests)


def entries(subject: Participant, battery: str, outcomes: Sequence[dict[str, Any]]) -> Iterator[ResultRow]:
    """One row, whose value is the number of the battery's statistics that do not pass."""
    if ran := [outcome for outcome in outcomes if "statistics" in outcome]:
        statistics = [each for outcome in ran for each in outcome["statistics"]]
        value = float(sum(each["verdict"] in ("suspect", "fail") for each in statistics))
        p, excused = p_any(outcome["p"] for outcome in ran), ran[0]["excused"]
        yield ResultRow(subject.name, battery, value=value, n=len(statistics), ideal=0.0, p=p, excused=excused)


def notes(subject: Participant, battery: str, outcomes: Sequence[dict[str, Any]]) -> Iterator[str]:
    if missed := [outcome["not_run"] for outcome in outcomes if "not_run" in outcome]:
        part = "" if len(missed) == len(outcomes) else f"{len(missed)} tests of "
        yield f"{subject.name}: left out {part}{TITLES[battery]}: {subject.without_path(missed[0])}."


def _measure(
    seed: int, runs_up: bool, name: str, size: int | None, tests: tuple[int, ...], function: Function
) -> dict[str, Any]:
    source = battery_source(function)
    (result,) = BatteryCheck(name, source, size, tests).run(
        function.from_start() if runs_up else function, seed, 1, "evaluate"
    )
    if result.p is None or math.isnan(result.p):
        return {"not_run": result.summary}
    found = {"p": result.p, "source": source, "excused": not result.severity.fails}
    return found | {"statistics": [each | {"p_values": None} for each in result.detail.as_json()["statistics"]]}


def stream(name: str, outcomes: Sequence[dict[str, Any]]) -> str:
    source = next(outcome["source"] for outcome in outcomes if "source" in outcome)
    return f"For {name} it read {_STREAMS[source]}."


def columns(name: str, battery: str, outcomes: Sequence[dict[str, Any]]) -> dict[str, dict[str, str]]:
    """A scheme's columns in the battery's table, each with a cell for each test."""
    statistics = [each for outcome in outcomes for each in outcome.get("statistics", [])]
    if battery != "nist":
        return {name: {each["name"]: f"{each['p']:.4f}" for each in statistics}}
    cells = {}
    for _, group in itertools.groupby(statistics, lambda each: each["test"]):
        if lines := [each for each in group if each["verdict"]]:
            line = min(lines, key=lambda each: (each["proportion"], each["p"]))
            uniformity = "" if line["uniformity"] is None else f" ({line['uniformity']:.3f})"
            cell = f"{line['passed']}/{line['sequences']}{uniformity}{' *' if line['stars'] else ''}"
            cells[line["name"].split()[0].strip(",")] = cell
    return {name: cells}
