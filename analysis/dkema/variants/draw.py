"""The table of the variants."""

from pathlib import Path

import pandas as pd

from analysis.dkema.variants.measure import BLOCKS, VARIANTS
from analysis.dkema.variants.results import VariantSamples
from cipherassay.report.exhibits import Exhibits


def draw(exhibits: Exhibits, samples: Path) -> None:
    found, rows = VariantSamples(samples), []
    for scheme, variant in VARIANTS.items():
        bit, block = (found.sensitivity(scheme, experiment) for experiment in ("message", "block"))
        predicted, keys = found.predicted(scheme)
        rows.append(
            {
                "Scheme": scheme,
                "Tag bits": 64 * variant.words,
                "Bit: mean": round(bit.sample.mean, 2),
                "Bit: sd": round(bit.sample.sd, 2),
                "Block: mean": round(block.sample.mean, 2),
                "Block: sd": round(block.sample.sd, 2),
                "Ideal sd": round(bit.ideal.sd, 2),
                "Tags predicted": predicted,
            }
        )
    caption = (
        f"The percentage of a tag's bits that change when one bit or one block of a message of {BLOCKS} blocks does, "
        f"under each of {keys:,} dynamic keys. The last column counts the keys under which the tag for both changes "
        "is the XOR of the three other tags."
    )
    exhibits.add("variants", pd.DataFrame(rows), "Algorithm 1 and longer tags", caption, [samples])
