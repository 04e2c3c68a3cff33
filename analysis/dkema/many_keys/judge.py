"""The ledger's rows for departures that only very many keys would show."""

from pathlib import Path

from analysis.dkema.tags.results import READINGS
from analysis.shared.many_keys import findings
from cipherassay.report.ledger import Row

CHANGES = {"message": "a message bit", "key": "a key bit", "dynamic-key": "a bit of DK", "block": "a block"}
NAMES = {
    ("tags", "byte"): "Byte values",
    ("tags", "digit"): "Hex digits",
    ("tags", "distinct_bytes"): "Distinct bytes",
    ("tags", "entropy"): "Entropy (bits)",
} | {
    (experiment, statistic): name.format(change)
    for experiment, change in CHANGES.items()
    for statistic, name in (("differing_bits", "Bits changed by {} (%)"), ("equal_bytes", "Bytes left by {}"))
}


def judge(lines: list[Path]) -> list[Row]:
    return findings.rows("dkema", lines, READINGS, NAMES, keys=1_000_000)
