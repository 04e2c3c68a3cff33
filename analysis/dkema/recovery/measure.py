"""Recovers the listing's key words under many keys, and tries the same on the controls."""

from collections.abc import Iterator
from pathlib import Path

from analysis import script
from analysis.dkema.attacks import key_recovery
from analysis.shared.games import Challenger, Nonces
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from reference.dkema import DkemaListing
from reference.rc4 import dynamic_key

SUBJECT = "dkema-listing"
COLUMNS = "scheme", "nonce", "key", "queries", "recovered", "forged"
FRESH_SIZES = (1, 100, 2080)
"""The bytes in each message that is tagged with the recovered key. The longest meets every key word and rotation."""

GAMES: tuple[tuple[str, Nonces, int], ...] = (
    (SUBJECT, "fixed", 300),
    (SUBJECT, "fresh", 30),
    ("dkema", "fixed", 30),
    ("hmac-sha256", "fresh", 30),
)
"""The attack and its three controls, each with its greatest number of keys."""


def measure(recoveries: Path, seed: int, keys: int) -> None:
    rows = (row for spec, nonces, most in GAMES for row in _played(spec, nonces, seed, min(keys, most)))
    files.write_rows(recoveries, COLUMNS, rows)


def _played(spec: str, nonces: Nonces, seed: int, keys: int) -> Iterator[tuple[object, ...]]:
    """Give a row for each key. The true key words serve only to mark the answer."""
    mac = Spec(spec).open()
    for trial in range(keys):
        challenger, recovered, forged = Challenger(mac, nonces, seed, trial), False, False
        if found := key_recovery.recover(challenger.tags):
            recovered = found.k == DkemaListing(dynamic_key(challenger.random("key", mac.key_size), challenger.nonce)).k
            fresh = (challenger.random(f"fresh {size}", size) for size in FRESH_SIZES)
            forged = all(challenger.accepts(message, found.tag(message)) for message in fresh)
        yield spec, nonces, trial, challenger.queries, recovered, forged


if __name__ == "__main__":
    script.run(measure)
