"""The ledger's rows for Algorithm 1 and for longer tags."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from analysis.dkema.tags.judge import listing_law
from analysis.dkema.variants.measure import ALGORITHM_1, VARIANTS
from analysis.dkema.variants.results import VariantSamples
from cipherassay.report import claims, ledger
from cipherassay.report.ledger import Row, Source
from cipherassay.stats import significance

PAPER = claims.load("dkema")


def judge(samples: Path) -> Iterator[Row]:
    found = VariantSamples(samples)
    yield from _algorithm_1(found)
    for scheme, variant in VARIANTS.items():
        if variant.words in PAPER["text.long_tags"].values["words"]:
            yield from _avalanche(found, "dkema.text.long_tags", scheme)
        if variant.words == PAPER["text.long_blocks"].values["words"]:
            yield from _avalanche(found, "dkema.text.long_blocks", scheme)


def _algorithm_1(found: VariantSamples) -> Iterator[Row]:
    stated, evidence = PAPER["table4"].values, found.sensitivity(ALGORITHM_1, "message")
    model = listing_law("differing_bits"), "Three of the sum's four words change by the same value."
    printed = stated["ms"]["DKEMA"]["sd"]
    yield evidence.claimed(evidence.sample, model).number("dkema.text.algorithm1.sd", "sd", printed, stated["n"])
    wins, keys = found.predicted(ALGORITHM_1)
    note = "Under one DK, the tag of a message with two changed blocks is predicted as the XOR of three other tags."
    cells = {"scheme": ALGORITHM_1, "n": keys, "source": Source.MEASURED, "artifact": "variants"}
    yield ledger.checked(
        "dkema.text.algorithm1.linear", "no success", f"{wins} of {keys} keys", not wins, note, **cells
    )


def _avalanche(found: VariantSamples, claim_id: str, scheme: str) -> Iterator[Row]:
    for experiment, change in (("block", "a replaced block"), ("message", "a flipped bit")):
        evidence = found.sensitivity(scheme, experiment)
        note = f"The percentage of the tag's bits that {change} changes. The test covers the whole distribution."
        row = evidence.average(f"{claim_id}.{experiment}", "about 50", note)
        p = significance.p_any([row.p_ideal or 0, significance.p_fit(evidence.sample, evidence.ideal)])
        yield replace(row, p_ideal=p, verdict=ledger.Verdict.from_p(p))
