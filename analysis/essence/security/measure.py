"""Measures ESSENCE's bias, and looks for ways to see it without the key. AES-CTR is the control throughout."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import cipherassay
from analysis import script
from analysis.essence.attacks import essence_bias, essence_model
from analysis.essence.attacks.essence_bias import GROUP
from analysis.essence.distinguisher import attack
from analysis.shared import narrow
from analysis.shared.games import GENERIC_ATTACKS, Score, play
from cipherassay.backends.cpu import essence
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.trials import Trials

PBOXES = {"essence": 16, "essence[pboxes=32]": 32}
CONTROL = "aes-ctr"
SHORT, LONG = 2**15, 2**21  # words of keystream under each key
MODEL_LANES = 8192  # wide steps keep NumPy busy; the lanes' number does not enter the bias
MODEL_Z = 4  # standard deviations that one key should give

Rows = Iterator[tuple[object, ...]]


def measure(
    games: Path, parity: Path, lanes: Path, model: Path, search: Path,
    schemes: list[str], seed: int, keys: int, long_keys: int, widths: list[int],
) -> None:  # fmt: skip
    ciphers = [Spec(spec).open() for spec in schemes]
    scores = [play(game, cipher, "fresh", seed, keys) for game in GENERIC_ATTACKS.values() for cipher in ciphers]
    files.write_rows(games, Score._fields, scores)
    few = Trials(seed, "essence bias/long", long_keys)
    files.write_rows(parity, ("scheme", "key", "words", "even"), parities(Trials(seed, "essence bias", keys)))
    files.write_rows(lanes, ("scheme", "key", "place", "words", "even", "predicted"), parities_by_lane(few))
    files.write_rows(model, ("scheme", "width", "key", "words", "pairs", "predicted_excess"), collisions(few, widths))
    files.write_rows(search, ("method", "key", "words", "z"), searches(few))


def _keystream(spec: str, dk: bytes, size: int) -> bytes:
    cipher = cipherassay.scheme(spec)
    keyed = cipher.prepare_dynamic(dk) if spec in PBOXES else cipher.prepare(dk[:16], dk[16:24])
    return bytes(keyed.keystream(size))


def _keys(trials: Trials) -> Iterator[tuple[int, bytes, essence.Tables]]:
    for key, dk in zip(trials.numbers, trials.rows("dk", 64), strict=True):
        yield key, dk.tobytes(), essence.tables([dk], GROUP)


def parities(trials: Trials) -> Rows:
    mask = essence_bias.parity_mask()
    for key, dk, tables in _keys(trials):
        for spec in (*PBOXES, CONTROL):
            odd = essence_bias.odd_parities(_keystream(spec, dk, 8 * SHORT), tables.sbox[0], mask)
            yield spec, key, SHORT, SHORT - np.count_nonzero(odd)


def parities_by_lane(trials: Trials) -> Rows:
    for key, dk, tables in _keys(trials):
        for spec in ("essence[pboxes=32]", CONTROL):
            odd = essence_bias.odd_parities(_keystream(spec, dk, 8 * LONG), tables.sbox[0], essence_bias.parity_mask())
            even = LONG // GROUP - odd.reshape(-1, GROUP).sum(axis=0, dtype=np.int64)
            predicted = essence_bias.predicted_even(tables.pboxes[0], 32)
            yield from ((spec, key, place, LONG // GROUP, even[place], predicted[place]) for place in range(GROUP))


def collisions(trials: Trials, widths: list[int]) -> Rows:
    for width in widths:
        steps = max(LONG // 2, int(essence_model.words_needed(width, MODEL_Z))) // MODEL_LANES
        count = steps * MODEL_LANES
        for key, dk, tables in _keys(trials):
            for spec, used in PBOXES.items():
                pairs = narrow.colliding_pairs(essence_model.keystream(dk, width, steps, MODEL_LANES, used))
                yield spec, width, key, count, pairs, essence_bias.predicted_excess(tables.pboxes[0], used)
            control = np.frombuffer(_keystream(CONTROL, dk, 4 * count), "<u4") & np.uint32(narrow.mask(width))
            yield CONTROL, width, key, count, narrow.colliding_pairs(control), 0.0


def searches(trials: Trials) -> Rows:
    """Run cheap distinguishers on the real cipher, and yield z-scores. Only the control `climb_hinted` sees the key."""
    for key, dk, tables in _keys(trials):
        words = np.frombuffer(_keystream("essence", dk, 8 * 2 * LONG), "<u8")
        for bits in (8, 16, 32):
            pairs = narrow.colliding_pairs((words & narrow.mask(bits)).astype(np.uint32))
            expected = essence_model.expected_pairs(words.size, bits)
            yield f"collisions_{bits}", key, words.size, (pairs - expected) / np.sqrt(expected * (1 - 2.0**-bits))
        noise = Trials(trials.seed, trials.label, 1, key).rows("signs", 8 * 256).reshape(8, 256)
        hinted = essence_bias.byte_signs(tables.sbox[0]) * np.where(noise < 16, -1, 1)
        training, held_out = attack.columns(words[:LONG]), attack.columns(words[LONG:])
        for method, signs in (("climb", np.where(noise < 128, -1, 1)), ("climb_hinted", hinted)):
            positive = attack.positive(held_out, attack.polish(training, signs.astype(np.int8)))
            yield method, key, words.size, (2 * positive - LONG) / np.sqrt(LONG)


if __name__ == "__main__":
    script.run(measure)
