"""The search for a collision of `dkema` at full size, through its ordinary CPU kernel. It takes a minute or so."""

import time
from pathlib import Path

import cipherassay
from analysis import script
from analysis.dkema.attacks.collision import CollisionSearch, Tagger
from cipherassay.keyed import KeyedMac
from cipherassay.report import records
from cipherassay.support import files
from cipherassay.support.trials import draw

FORMAT = 1
COMMAND = "cipherassay reproduce dkema.security.birthday --set attacks.collision=true"
KERNELS = ["analysis/dkema/attacks/collision.py"]
"""The sources that the record hashes. The MAC is left out, since every run verifies the collision with reference/."""

TRAILS, END_BITS, LIMIT = 256, 12, 2**33


def tagger(mac: KeyedMac) -> Tagger:
    """Wrap a keyed MAC in a function that only tags, so that the attack cannot see the key."""
    return lambda rows: mac.tag_many(rows.view("u1")).view("<u8")


def full_size(collision: Path, seed: int) -> None:
    key, nonce = draw(seed, "dkema collision/key", 32), draw(seed, "dkema collision/nonce", 16)
    started = time.process_time()
    found = CollisionSearch(tagger(cipherassay.scheme("dkema").prepare(key, nonce)), TRAILS, END_BITS).run(LIMIT)
    if found.messages is None:
        raise RuntimeError(f"no two tags agreed in {found.queries:,} queries")
    record = {
        "format": FORMAT,
        "key": key.hex(),
        "nonce": nonce.hex(),
        "messages": [message.tobytes().hex() for message in found.messages],
        "queries": found.queries,
        "cpu_seconds": round(time.process_time() - started, 1),
    }
    files.write_json(collision, record)
    records.stamp(collision, command=f"{COMMAND} --set seed={seed}", kernels=KERNELS, packages=["numpy"])


if __name__ == "__main__":
    script.run(full_size)
