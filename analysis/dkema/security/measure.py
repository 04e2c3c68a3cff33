"""Running the attacks on DKEMA, and on the controls."""

import io
from pathlib import Path

import numpy as np
import skimage.data

import cipherassay
from analysis.dkema.attacks import dkema_model, forgery
from analysis.dkema.attacks.games import ATTACKS
from analysis.shared.games import Score, play
from cipherassay.backends.cpu.dkema import CpuDkema
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from cipherassay.support.trials import Trials, draw

EXCHANGE_WIDTHS = (10, 12, 14, 16)
MODEL_WIDTH = 16
COPIES = (2, 8, 32, 256)


def measure(games: Path, sums: Path, model: Path, image: Path, schemes: list[str], seed: int, keys: int) -> None:
    scores = []
    for spec in schemes:
        mac = Spec(spec).open()
        for attack in ATTACKS.values():
            scores.append(play(attack, mac, "fresh", seed, keys))
            if attack.repeats_nonce and mac.nonce_size:
                scores.append(play(attack, mac, "fixed", seed, keys))
    files.write_rows(games, Score._fields, scores)
    files.write_rows(sums, ("key", "distinct_words", "zero"), exchanged_sums(Trials(seed, "exchanged sums", keys)))
    files.write_rows(model, dkema_model.Tally._fields, narrow_model(Trials(seed, "narrow dkema", keys)))
    forged_image(image, seed)


def exchanged_sums(trials: Trials) -> list[tuple[int, int, bool]]:
    """What the listing's forgery does to the Sum of `dkema`, at full width."""
    rows, length = [], forgery.PERIOD + forgery.BLOCK
    for batch in trials.batches(length):
        for key, dk, message in zip(batch.numbers, batch.rows("dk", 64), batch.rows("message", length), strict=True):
            keyed = CpuDkema(dk.tobytes(), words=4, seeds=256)
            forged = b"".join(forgery.exchanged(io.BytesIO(message.tobytes()), length))
            before, after = (np.frombuffer(keyed.partial_sum(data, 0), "<u8") for data in (message, forged))
            rows.append((key, len(set(before ^ after)), not (before ^ after).any()))
    return rows


def narrow_model(trials: Trials) -> list[dkema_model.Tally]:
    return [
        *(dkema_model.exchange(trials, width, 2 ** (width - 6)) for width in EXCHANGE_WIDTHS),
        *(dkema_model.copies(trials, MODEL_WIDTH, blocks, 1024 // blocks) for blocks in COPIES),
        dkema_model.birthday(trials, MODEL_WIDTH, 2 ** (MODEL_WIDTH // 2)),
    ]


def forged_image(path: Path, seed: int) -> None:
    """The `camera` image's pixels with their halves exchanged, and both tags under a key that the forger lacks."""
    original = skimage.data.camera()
    pieces = forgery.exchanged(io.BytesIO(original.tobytes()), original.size, original.size // 2)
    forged = np.frombuffer(b"".join(pieces), np.uint8).reshape(original.shape)
    keyed = cipherassay.scheme("dkema-listing").prepare(draw(seed, "image/key", 32), draw(seed, "image/nonce", 16))
    with files.writing(path) as file:
        np.savez_compressed(
            file, images=[original, forged], tags=[keyed.tag(data).hex() for data in (original, forged)]
        )
