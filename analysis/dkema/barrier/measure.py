"""Counts the wrong tags of a kernel in the listing's style, without and with the barrier."""

from pathlib import Path

import cipherassay
from analysis import script
from cipherassay.backends import cuda
from cipherassay.report import records
from cipherassay.support import files
from cipherassay.support.trials import Trials, draw

SCHEME = "dkema-listing"
KERNELS = ["kernels/cuda/dkema_plain.cu", "kernels/cuda/dkema.cuh", "kernels/cuda/common.cuh"]
COMMAND = "cipherassay reproduce dkema --backend cuda"
COLUMNS = {
    "barrier": "Barrier",
    "keys": "Keys",
    "wrong_first": "Wrong at first",
    "wrong_repeated": "Wrong when repeated",
}

MESSAGE_SIZE = 4 << 20
"""A size that occupies the whole GPU, so that a launch leaves its S-box in all the shared memory of the next."""


def measure(counts: Path, seed: int, keys: int) -> None:
    """Tag one message twice under each key in turn, and count the tags that differ from the CPU's."""
    from cipherassay.backends.cuda import memory
    from cipherassay.backends.cuda.dkema import PlainListing, RacyListing

    gpu = cuda.describe()
    message = draw(seed, "barrier message", MESSAGE_SIZE)
    dynamic_keys = [row.tobytes() for row in Trials(seed, "barrier", keys).rows("dynamic key", 64)]
    on_cpu, resident = cipherassay.scheme(SCHEME), memory.upload(message)
    right = [on_cpu.prepare_dynamic(key).tag(message) for key in dynamic_keys]
    rows = []
    for barrier, listing in (("missing", RacyListing), ("added", PlainListing)):
        first = repeated = 0
        for mac, tag in zip(map(listing, dynamic_keys), right, strict=True):
            first += mac.tag(resident) != tag
            repeated += mac.tag(resident) != tag
        rows.append((barrier, keys, first, repeated))
    files.write_rows(counts, list(COLUMNS), rows)
    records.stamp(counts, command=COMMAND, kernels=KERNELS, gpu=gpu)


if __name__ == "__main__":
    script.run(measure)
