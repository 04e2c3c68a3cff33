"""Algorithm 4 reads its S-box from shared memory with no barrier after loading it. Does that give wrong tags?"""

from collections.abc import Hashable
from pathlib import Path

import cipherassay
from cipherassay.backends import cuda
from cipherassay.report import ledger, records
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import Row, Verdict
from cipherassay.support import files
from cipherassay.support.trials import Trials, draw

CLAIM, SCHEME, EXHIBIT = "dkema.text.kernel", "dkema-listing", "barrier"
KERNELS = ["kernels/cuda/dkema_plain.cu", "kernels/cuda/dkema.cuh", "kernels/cuda/common.cuh"]
COMMAND = "cipherassay reproduce dkema --backend cuda"
COLUMNS = {
    "barrier": "Barrier",
    "keys": "Keys",
    "wrong_first": "Wrong at first",
    "wrong_repeated": "Wrong when repeated",
}

MESSAGE_SIZE = 4 << 20
"""Enough to occupy the whole GPU, so that a launch leaves its S-box in all the shared memory that the next one gets."""


def measure(counts: Path, seed: int, keys: int) -> None:
    """Under each key in turn, tag one message twice, and count the tags that differ from the CPU's."""
    from cipherassay.backends.cuda import memory
    from cipherassay.backends.cuda.dkema import PlainListing, RacyListing

    tools = cuda.describe()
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
    versions = {name: tools[name] for name in ("driver", "compiler", "pycuda")}
    records.stamp(counts, command=COMMAND, kernels=KERNELS, hardware=tools["device"], versions=versions)


def judge_and_draw(counts: list[Path], part: Path, manifest: Path) -> None:
    with Exhibits(manifest) as exhibits:
        if not counts:
            note = f"It needs a GPU: {COMMAND}"
            ledger.write(part, [Row(id=CLAIM, scheme=SCHEME, verdict=Verdict.NOT_RUN, note=note)])
            return
        record, frame = records.Record.load(counts[0]), files.read_frame(counts[0])
        ledger.write(part, [_row(frame.set_index("barrier").to_dict("index"), record)])
        exhibits.table(
            EXHIBIT,
            frame.rename(columns=COLUMNS),
            label="The missing barrier",
            caption="Wrong tags from our kernel in the style of Algorithm 4, without and with a barrier after the "
            "S-box is loaded. Each key is used for two launches; the second is like a benchmark that keeps its key. "
            + record.describe(),
            data=counts,
            source=record.source(),
        )


def _row(tally: dict[Hashable, dict[Hashable, int]], record: records.Record) -> Row:
    """A race that does not show is still there, so a run without wrong tags does not confirm the claim."""
    racy, control = tally["missing"], tally["added"]
    wrong_anyway = control["wrong_first"] + control["wrong_repeated"]
    shown = racy["wrong_first"] > 0 and not wrong_anyway
    return Row(
        id=CLAIM,
        scheme=SCHEME,
        paper_value="no wrong tag",
        measured=f"{racy['wrong_first']} wrong",
        n=racy["keys"],
        verdict=Verdict.CONTRADICTED if shown else Verdict.DIFFERENT_SETUP,
        source=record.source(),
        artifact=EXHIBIT,
        note=f"First launches under a new key, of our kernel with the listing's race. Of second launches "
        f"{racy['wrong_repeated']} are wrong, and with a barrier {wrong_anyway} of either. {record.describe()}",
    )
