"""The ledger's rows for departures that only very many keys would show."""

from pathlib import Path

from analysis.shared.many_keys import findings
from cipherassay.report.ledger import Row

NAMES = {
    (metric, metric): name
    for metric, name in {
        "chi_square": "χ² of the histogram",
        "tile_entropy": "Tile entropy (bits)",
        "horizontal": "Horizontal correlation",
        "vertical": "Vertical correlation",
        "diagonal": "Diagonal correlation",
        "plain_difference": "Bits changed from the image (%)",
        "mse": "Mean squared error",
        "ssim": "SSIM",
        "key_sensitivity": "Bits changed by a key bit (%)",
        "dynamic_key_sensitivity": "Bits changed by a bit of DK (%)",
        "npcr_fresh": "NPCR, fresh nonce (%)",
        "uaci_fresh": "UACI, fresh nonce (%)",
    }.items()
}


def judge(lines: list[Path]) -> list[Row]:
    return findings.rows("essence", lines, ["essence"], NAMES, keys=100_000)
