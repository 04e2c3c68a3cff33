"""Runs every MAC through the paper's experiments. Samples are saved as tallies, which stay small."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from analysis import script
from analysis.dkema.tags.results import COLUMNS, EXPERIMENTS, GENERATORS, READINGS, SENSITIVITIES, check_of, trials_of
from analysis.shared.spread import Task, spread
from cipherassay import StreamCipher
from cipherassay.checks.metrics import changes, tags
from cipherassay.schemes.function import Function
from cipherassay.schemes.spec import Spec
from cipherassay.stats.ideal import Distribution, Floats, merged
from cipherassay.support import files
from cipherassay.support.trials import Trials
from reference.dkema import splitmix
from reference.words import MASK, to_le_bytes

SHOWN_KEYS, SHOWN_OUTPUTS = 100_000, 1000
"""The most keys and outputs that are saved one by one, for the figures."""


class SplitMix64(StreamCipher):
    """The generator whose mixing function DKEMA uses. The key is its seed."""

    key_size = 8

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> bytes:
        seed, gamma = int.from_bytes(key, "little"), 0x9E3779B97F4A7C15  # 2^64 divided by the golden ratio
        first, skip = divmod(offset, 8)
        words = [splitmix(seed + gamma * index & MASK) for index in range(first, (offset + length + 7) // 8)]
        return to_le_bytes(words)[skip : skip + length]


def measure(
    samples: Path,
    series: Path,
    digits: Path,
    generators: Path,
    schemes: list[str],
    seed: int,
    keys: int,
    long_run: int,
    message_size: int,
    threads: int = 1,
) -> None:
    macs = {spec: Spec(spec).open() for spec in schemes}
    ciphers = dict(zip(GENERATORS, (Spec(SplitMix64).open(), Spec(GENERATORS[1]).open()), strict=True))
    tallies = itertools.chain(
        _mac_samples(macs, seed, {"keys": keys, "long": long_run}, message_size, threads),
        *(_generator_samples(name, cipher, seed, keys, long_run) for name, cipher in ciphers.items()),
    )
    files.write_rows(samples, COLUMNS, tallies)
    files.write_rows(
        series,
        ["scheme", "experiment", "trial", "differing_bits"],
        _series(macs, seed, min(keys, SHOWN_KEYS), message_size, threads),
    )
    files.write_rows(
        digits,
        ["scheme", "place", "before", "after"],
        (row for spec, mac in macs.items() for row in _digits(spec, mac, seed, message_size)),
    )
    files.write_rows(
        generators,
        ["scheme", "output"],
        (
            (name, round(value, 6))
            for name, cipher in ciphers.items()
            for value in _outputs(cipher, seed, SHOWN_OUTPUTS)
        ),
    )


def _rows(head: tuple[object, ...], samples: dict[str, Distribution]) -> Iterator[tuple[object, ...]]:
    for statistic, sample in samples.items():
        for value, count in zip(sample.values.tolist(), sample.weights.tolist(), strict=True):
            yield *head, statistic, value, round(count)


def _mac_samples(
    macs: dict[str, Function], seed: int, runs: dict[str, int], message_size: int, cores: int
) -> Iterator[tuple[object, ...]]:
    tasks: dict[tuple[object, ...], Task] = {}
    for name, mac in macs.items():
        spec = Spec(name)
        for run, (experiment, (change, nonce)) in itertools.product(runs, EXPERIMENTS.items()):
            check = check_of(experiment, message_size)
            if check.applies(mac) and (run == "keys" or not change or (name in READINGS and nonce == "fixed")):
                trials = trials_of(experiment, mac, seed, runs[run])
                tasks[name, mac.tag_size, experiment, nonce, run] = spec, trials, check.tallies
    for head, parts in spread(tasks, cores).items():
        yield from _rows(head, merged(parts))


def _series(
    macs: dict[str, Function], seed: int, count: int, message_size: int, cores: int
) -> Iterator[tuple[object, ...]]:
    tasks: dict[tuple[str, str], Task] = {
        (name, experiment): (
            Spec(name),
            trials_of(experiment, macs[name], seed, count),
            functools.partial(_differing_bits, check_of(experiment, message_size)),
        )
        for name, experiment in itertools.product(READINGS, SENSITIVITIES)
    }
    for head, parts in spread(tasks, cores).items():
        yield from ((*head, *trial) for trial in enumerate(np.concatenate(parts).tolist()))


def _differing_bits(check: tags.TagExperiment, mac: Function, trials: Trials) -> Floats:
    return np.concatenate([batch["differing_bits"] for batch in check.batches(mac, trials)])


def _digits(spec: str, mac: Function, seed: int, message_size: int) -> Iterator[tuple[object, ...]]:
    before, after = tags.tag_pairs(mac, Trials(seed, f"{mac.name}/message", 1), message_size, "message")
    for place, pair in enumerate(zip(tags.hex_digits(before[0]), tags.hex_digits(after[0]), strict=True)):
        yield spec, place, *pair


def _outputs(cipher: Function, seed: int, count: int) -> list[float]:
    """Return a generator's first words under one seed, as fractions of 2^64."""
    stream = cipher(*changes.keys_and_nonces(cipher, Trials(seed, "outputs", 1)), bytes(8 * count))
    return list((stream[0].view("<u8") / 2.0**64).tolist())


def _generator_samples(
    name: str, cipher: Function, seed: int, keys: int, long_run: int
) -> Iterator[tuple[object, ...]]:
    """Tally each output's leading hex digit, those of two outputs in a row, and the first output's avalanche."""
    leading = (16 * np.array(_outputs(cipher, seed, long_run))).astype(int)
    outputs = {"digit": leading, "byte": 16 * leading[:-1:2] + leading[1::2]}
    yield from _rows((name, 8, "outputs", "fixed", "keys"), tags.tally([outputs]))
    batches = (_seed_flips(cipher, batch) for batch in Trials(seed, "seeds", keys).batches(256))
    yield from _rows((name, 8, "seed", "fixed", "keys"), tags.tally(batches))


def _seed_flips(cipher: Function, trials: Trials) -> tags.Batch:
    seeds, nonces = changes.keys_and_nonces(cipher, trials)
    before = cipher(seeds, nonces, bytes(8))
    seeds[:, 0] ^= 1
    return {"differing_bits": changes.differing_bits(before, cipher(seeds, nonces, bytes(8)))}


if __name__ == "__main__":
    script.run(measure)
