"""Tests that give a p-value and no relation: the papers' statistics, a battery, and a count of repeated outputs.

Their witness is the test itself, which is run again under fresh keys.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from cipherassay.checks import batteries
from cipherassay.checks.batteries import catalog
from cipherassay.checks.batteries.journal import Journal
from cipherassay.checks.batteries.report import Report
from cipherassay.checks.batteries.runner import Runner
from cipherassay.checks.probes.oracle import AsCipher, AsMac, Oracle, Query
from cipherassay.checks.probes.search import MESSAGE_SIZE, Search
from cipherassay.checks.probes.witness import Confirmation, Severity
from cipherassay.checks.statistics import ciphertexts, tags
from cipherassay.errors import Error
from cipherassay.inputs import images, streams
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution
from cipherassay.support.trials import Trials

SUSPECT = 1e-4
"""A p-value below this is put to fresh keys."""
RERUNS = 3
BATTERY_EFFORT, BATTERY_BYTES = 2, 1 << 16
TAG_TRIALS, IMAGE_TRIALS, BIRTHDAY_TAGS, BIRTHDAY_BYTES = 128, 2, 1 << 13, 1 << 18
"""For each unit of effort."""

LOOKS_FOR = {
    "histogram": "uneven frequencies of byte values",
    "entropy": "unusual entropy, in bits, of a tag or of a tile of an encrypted image",
    "correlation": "correlation between adjacent pixels of an encrypted image",
    "psnr": "an unusual PSNR, in decibels, of an encrypted image",
    "npcr": "an unusual percentage of pixels changed by a fresh nonce",
    "uaci": "an unusual change of intensity, in percent, under a fresh nonce",
    "message-sensitivity": "an unusual percentage of tag bits changed by one message bit",
    "key-sensitivity": "an unusual percentage of output bits changed by one key bit",
    "rabbit": "patterns, by TestU01's Rabbit, in a keystream or the tags of counting messages",
    "alphabit": "patterns, by TestU01's Alphabit, in the tags under counting nonces",
    "birthday": "outputs that repeat too soon, as from a small state",
}


class Measurement(NamedTuple):
    name: str
    value: str
    p: float
    """NaN if the test could not be run, and then `value` says why."""
    severity: Severity = Severity.BREAK
    """Of a failure."""
    test: int = 0
    """The battery's test that gave `p`."""

    @property
    def was_run(self) -> bool:
        return not math.isnan(self.p)


def statistics(search: Search) -> Iterator[Measurement]:
    """The tests by which the papers judge their schemes."""
    return _of_tags(search) if search.oracle.is_mac else _of_images(search)


def _of_tags(search: Search) -> Iterator[Measurement]:
    mac, trials = AsMac(search.oracle), Trials(search.seed, f"audit/{search.label}", TAG_TRIALS * search.effort)

    def measured(name: str, statistic: str, samples: dict[str, Distribution], severity: Severity) -> Measurement:
        sample, law = samples[statistic], tags.law(statistic, mac.tag_size)
        p = significance.p_fit(sample, law)
        return Measurement(name, "the tag is too short" if math.isnan(p) else _beside(sample, law), p, severity)

    alone = tags.tally(tags.random_tags(mac, trials, MESSAGE_SIZE))
    yield measured("histogram", "byte", alone, Severity.BREAK)
    yield measured("entropy", "entropy", alone, Severity.BREAK)
    needs: dict[tags.Change, Severity] = {"message": _under_one_nonce(search.oracle), "key": Severity.WEAKNESS}
    for change, severity in needs.items():
        pairs = tags.tally(tags.sensitivity(mac, trials, MESSAGE_SIZE, change))
        yield measured(f"{change}-sensitivity", "differing_bits", pairs, severity)


def _of_images(search: Search) -> Iterator[Measurement]:
    image = np.ascontiguousarray(images.read("camera")[:, ::4, ::4])
    trials = Trials(search.seed, f"audit/{search.label}", 6 + IMAGE_TRIALS * search.effort)
    experiment = ciphertexts.ImageExperiment(image, 2000, trials)
    rows = list(experiment.run(AsCipher(search.oracle)))
    histogram = np.bincount(image.ravel(), minlength=ideal.LEVELS).astype(float)
    metrics = {"histogram": "chi_square", "entropy": "tile_entropy", "correlation": "horizontal", "psnr": "mse"}
    if search.oracle.nonce_size >= 4:  # two shorter nonces, drawn at random, are too often the same
        metrics |= {"npcr": "npcr_fresh", "uaci": "uaci_fresh"}
    for name, metric in (metrics | {"key-sensitivity": "key_sensitivity"}).items():
        sample = Distribution.of([row[metric] for row in rows])
        law = ciphertexts.law(metric, image.shape, histogram, experiment.neighbours.count)
        assert law is not None
        p = significance.p_moments(sample, law)
        shown = (sample.map(ideal.psnr), law.map(ideal.psnr)) if name == "psnr" else (sample, law)
        yield Measurement(name, _beside(*shown), p, Severity.WEAKNESS if name == "key-sensitivity" else Severity.BREAK)


def battery(search: Search) -> Iterator[Measurement]:
    source = "counter" if search.oracle.is_mac else "keystream"
    yield _battery(search, "rabbit", source, _under_one_nonce(search.oracle))


def battery_over_nonces(search: Search) -> Iterator[Measurement]:
    if search.oracle.is_mac and search.oracle.nonce_size:
        yield _battery(search, "alphabit", "nonces", Severity.BREAK)


def _battery(search: Search, name: str, source: str, severity: Severity) -> Measurement:
    oracle = search.oracle
    if search.effort < BATTERY_EFFORT:
        return Measurement(name, f"it needs an effort of {BATTERY_EFFORT}", math.nan)
    scheme = AsMac(oracle) if oracle.is_mac else AsCipher(oracle)
    stream = streams.by_key(scheme, source=source, seed=int.from_bytes(search.random("battery", 8)))
    chosen = catalog.battery(name, BATTERY_BYTES)
    tests = chosen.selected([search.only_test] if search.only_test else None)
    try:
        runner = Runner(chosen, batteries.program(chosen), Journal())
        # One test at a time, or a stream with a short period would be refused instead of judged.
        report = Report(chosen, [run for test in tests for run in runner.on_streams(stream, [0], [test], 1)])
    except Error as error:
        if oracle.failed:
            raise
        return Measurement(name, str(error), math.nan)
    worst = min(report.statistics, key=lambda statistic: statistic.corrected)
    value = report.headline if report.verdict == "pass" else f"{report.headline}, in {worst.name}"
    return Measurement(name, value, worst.corrected, severity, worst.test)


def birthday(search: Search) -> Iterator[Measurement]:
    """Equal tags of random messages, or equal 64-bit words of keystream, all under one key and nonce."""
    oracle, query, (key,) = search.oracle, search.query(), search.keys(1)
    if oracle.is_mac:
        count, bits = BIRTHDAY_TAGS * search.effort, 8 * oracle.tag_size
        drawn = search.random("messages", 16 * count)
        queries = (Query(query.nonce, drawn[start : start + 16]) for start in range(0, len(drawn), 16))
        distinct = len(set(oracle.ask(key, queries)))
    else:
        words = np.sort(np.frombuffer(oracle.ask(key, [query], BIRTHDAY_BYTES * search.effort)[0], "<u8"))
        count, bits, distinct = words.size, 64, 1 + int(np.count_nonzero(np.diff(words)))
    # Output i repeats an earlier one with probability at most i / 2^bits, so Chernoff's bound for Poisson holds.
    repeats, mean = count - distinct, math.comb(count, 2) * 2.0 ** -min(bits, 512)
    p = math.exp(-special.kl_div(repeats, mean)) if repeats > mean else 1.0
    value = f"{repeats:,} repeats in {count:,} (ideal at most {mean:.2g})"
    yield Measurement("birthday", value, p, _under_one_nonce(oracle))


SURVEYS: dict[str, Callable[[Search], Iterator[Measurement]]] = {
    "statistics": statistics,
    "battery": battery,
    "battery-nonces": battery_over_nonces,
    "birthday": birthday,
}


@dataclass(frozen=True)
class Rerun:
    """The witness of a failed measurement."""

    survey: str
    measurement: str
    effort: int
    test: int = 0

    def runs(self, oracle: Oracle, seed: int, label: str) -> list[Measurement]:
        searches = (Search(oracle, self.effort, seed, f"{label}/{run}", self.test) for run in range(RERUNS))
        return [measurement for each in searches for measurement in SURVEYS[self.survey](each)]

    def judge(self, runs: list[Measurement]) -> Confirmation:
        """Fisher's combination of the fresh runs' p-values."""
        values = [each.p for each in runs if each.name == self.measurement and each.was_run]
        total = -sum(math.log(max(p, 1e-300)) for p in values)
        p = float(special.gammaincc(len(values), total)) if values else 1.0
        shown = ", ".join(f"{each:.1g}" if each >= 1e-300 else "0" for each in values)
        return Confirmation(p, f"Under fresh keys, {len(values)} more runs gave p = {shown}.")


def _under_one_nonce(oracle: Oracle) -> Severity:
    return Severity.MISUSE if oracle.is_mac and oracle.nonce_size else Severity.BREAK


def _beside(sample: Distribution, law: Distribution) -> str:
    digits = max(0, 1 - math.floor(math.log10(law.sd)))
    ours, ideal_one = (f"{each.mean:z.{digits}f} ± {each.sd:.{digits}f}" for each in (sample, law))
    return f"{ours} (ideal {ideal_one})"
