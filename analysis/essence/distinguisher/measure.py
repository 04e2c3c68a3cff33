"""Runs what a CPU can do of the attack: all of it on narrow words, and its last step on the real cipher."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cipherassay
from analysis import script
from analysis.essence.attacks import essence_bias, essence_model
from analysis.essence.distinguisher import attack, sbox
from analysis.essence.distinguisher.results import Attacked, dynamic_key, signs_right, true_sbox
from analysis.shared import narrow
from cipherassay.keyed import KeyedCipher
from cipherassay.support import files

CONTROL = "aes-ctr"
LANES = 8192  # of the narrow model. Wide steps keep NumPy busy; the lanes' number does not enter the bias
SAMPLE = 2**22  # words for each step of the attack on it
PIECE, PIECES = 2**20, 64  # of the real keystream, in words, to tell the S-box's twins apart

NARROW_COLUMNS = "scheme", "width", "place", "eigenvalue", "guessed_right", "signs_right", "read", "tested", "positive"
FINISH_COLUMNS = "scheme", "read", "tested", "positive", "entries_right"

Steps = Iterator[NDArray[np.unsignedinteger]]


def measure(model: Path, finish: Path, recorded: list[Path], seed: int, widths: list[int]) -> None:
    files.write_rows(model, NARROW_COLUMNS, (row for width in widths for row in on_narrow_words(seed, width)))
    files.write_rows(finish, FINISH_COLUMNS, finished(Attacked.read(recorded[0])) if recorded else ())


class Sieve:
    """Picks the words that the attack asks for out of a stream, and counts how many it has read."""

    def __init__(self, steps: Steps, places: int) -> None:
        self._steps, self._places, self.read = steps, places, 0

    def __call__(self, zeros: int) -> attack.Columns:
        self.read += (count := SAMPLE << 8 * zeros)
        mask = int(narrow.mask(8 * zeros))
        kept = [words[words & mask == 0] for words in itertools.islice(self._steps, count // LANES)]
        return attack.columns(np.concatenate(kept), self._places)


def on_narrow_words(seed: int, width: int) -> Iterator[tuple[object, ...]]:
    """Attack the narrow model, and yield a row for each scheme and place. The true signs only mark the answer."""
    dk, truth = dynamic_key(seed), essence_bias.byte_signs(true_sbox(seed), width)
    control = (np.frombuffer(piece, "<u4") for piece in keystream_pieces(control_cipher(dk), 0, 4 * LANES))
    for scheme, steps in (("essence", essence_model.outputs(dk, width, LANES, 16)), (CONTROL, control)):
        sieve = Sieve(steps, width // 8)
        found = attack.recover(sieve, width // 8, {})
        marks = zip(found.eigenvalues, signs_right(found.guessed, truth), signs_right(found.signs, truth), strict=True)
        for place, (eigenvalue, *right) in enumerate(marks):
            yield scheme, width, place, round(eigenvalue, 6), *right, sieve.read, found.words, found.positive


def finished(run: Attacked) -> Iterator[tuple[object, ...]]:
    """Test a run's signs on the keystream that follows what it saw, and complete the S-box from them."""
    dk, signs = dynamic_key(run.seed), run.outcome.signs
    real = cipherassay.scheme("essence").prepare_dynamic(dk)
    for scheme, cipher, count in (("essence", real, PIECES), (CONTROL, control_cipher(dk), 0)):
        pieces = keystream_pieces(cipher, 8 * run.words, 8 * PIECE)
        positive = attack.positive(attack.columns(np.frombuffer(next(pieces), "<u8")), signs)
        right = None
        if count:
            found = sbox.inverse(signs, itertools.islice(pieces, count))
            right = sbox.entries_right(found, true_sbox(run.seed))
        yield scheme, (1 + count) * PIECE, PIECE, positive, right


def control_cipher(dk: bytes) -> KeyedCipher:
    keyed: KeyedCipher = cipherassay.scheme(CONTROL).prepare(dk[:16], dk[16:24])
    return keyed


def keystream_pieces(cipher: KeyedCipher, start: int, size: int) -> Iterator[bytes]:
    return (bytes(cipher.keystream(size, offset=offset)) for offset in itertools.count(start, size))


if __name__ == "__main__":
    script.run(measure)
