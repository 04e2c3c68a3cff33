"""Runs the attacks on DKEMA, and on the controls."""

import io
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import skimage.data

import cipherassay
from analysis import script
from analysis.dkema.attacks import dkema_model, forgery
from analysis.dkema.attacks.forgery import BLOCK
from analysis.dkema.attacks.games import ATTACKS, READINGS
from analysis.shared.games import Score, play
from cipherassay.backends.cpu.dkema import CpuDkema
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.trials import Trials, draw

EXCHANGE_WIDTHS = (10, 12, 14, 16)
MODEL_WIDTH = 16
COPIES = (2, 8, 32, 256)
SEEDS = (256, 6912)  # our default, and one for each core of an A100: the paper has a seed for each thread
FEW_KEYS = 100  # for the controls in the game of linearity, whose 69 queries cost more than all other games together


def measure(games: Path, sums: Path, model: Path, image: Path, schemes: list[str], seed: int, keys: int) -> None:
    scores = []
    for spec in schemes:
        mac = Spec(spec).open()
        for name, attack in ATTACKS.items():
            count = min(keys, FEW_KEYS) if name == "linearity" and spec not in READINGS else keys
            scores.append(play(attack, mac, "fresh", seed, count))
            if attack.repeats_nonce and mac.nonce_size:
                scores.append(play(attack, mac, "fixed", seed, count))
    files.write_rows(games, Score._fields, scores)
    exchanges = (row for seeds in SEEDS for row in exchanged_sums(Trials(seed, "exchanged sums", keys), seeds))
    files.write_rows(sums, ("seeds", "key", "distinct_words", "zero"), exchanges)
    files.write_rows(model, dkema_model.Tally._fields, narrow_model(Trials(seed, "narrow dkema", keys)))
    forged_image(image, seed)


def exchanged_sums(trials: Trials, seeds: int) -> Iterator[tuple[int, int, int, bool]]:
    """Measure what exchanging two blocks a period apart, as in the listing's forgery, does to the Sum of `dkema`."""
    period = forgery.WORD * math.lcm(64, seeds)
    for batch in trials.batches(256):
        for key, dk, pair in zip(batch.numbers, batch.rows("dk", 64), batch.rows("blocks", 2 * BLOCK), strict=True):
            keyed = CpuDkema(dk.tobytes(), words=4, seeds=seeds)
            early, late = pair[:BLOCK].tobytes(), pair[BLOCK:].tobytes()
            places = (
                (early, 0),
                (late, period),
                (forgery.moved(late, period, 0), 0),
                (forgery.moved(early, 0, period), period),
            )
            sums = [np.frombuffer(keyed.partial_sum(block, offset // BLOCK), "<u8") for block, offset in places]
            change = np.bitwise_xor.reduce(sums)
            yield seeds, key, len(set(change)), not change.any()


def narrow_model(trials: Trials) -> list[dkema_model.Tally]:
    return [
        *(dkema_model.exchange(trials, width, 2 ** (width - 6)) for width in EXCHANGE_WIDTHS),
        *(dkema_model.copies(trials, MODEL_WIDTH, blocks, 1024 // blocks) for blocks in COPIES),
    ]


def forged_image(path: Path, seed: int) -> None:
    """Save the `camera` image, a forgery with its halves exchanged, and both tags under a key unknown to the forger."""
    original = skimage.data.camera()
    pieces = forgery.exchanged(io.BytesIO(original.tobytes()), original.size, original.size // 2)
    forged = np.frombuffer(b"".join(pieces), np.uint8).reshape(original.shape)
    keyed = cipherassay.scheme("dkema-listing").prepare(draw(seed, "image/key", 32), draw(seed, "image/nonce", 16))
    with files.writing(path) as file:
        np.savez_compressed(
            file, images=[original, forged], tags=[keyed.tag(data).hex() for data in (original, forged)]
        )


if __name__ == "__main__":
    script.run(measure)
