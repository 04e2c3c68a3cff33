"""Tables 3 to 5, with the paper's rows and the ideal ones beside ours."""

from collections.abc import Mapping

import pandas as pd

from analysis.dkema.tags.judge import PAPER, PAPERS_TAG_BYTES
from analysis.dkema.tags.results import IN_TABLE_4, ROW_OF_TABLE_4, ROW_OF_TABLE_5, SENSITIVITIES, Samples
from analysis.shared.panels import short
from cipherassay.report.exhibits import Exhibits
from cipherassay.report.ledger import shown_p
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution

CHANGED = {
    "message": "Message bit",
    "message-and-nonce": "Message bit",
    "key": "Key bit",
    "dynamic-key": "DK bit",
    "block": "Block",
}


def write(exhibits: Exhibits, found: Samples) -> None:
    tags = found.sample("dkema", "tags", "distinct_bytes", "long").count
    keys = found.sample("dkema", "key", "equal_bytes").count
    caption = (
        f"The percentage of {tags:,} tags by their number of distinct bytes, out of n. Each tag has its own key, "
        "nonce and message. p (ideal) tests the row against a random function."
    )
    exhibits.add("table3", _distinct_bytes(found), "Table 3", caption, [found.path])
    caption = (
        f"The percentage of a tag's bits that change with its input, over {keys:,} keys. The paper's tests keep "
        "the nonce fixed. Its minimum, mean, maximum and standard deviation are in the last column."
    )
    exhibits.add("table4", _sensitivity(found), "Table 4", caption, [found.path])
    caption = (
        f"The percentage of {keys:,} keys by how many of the tag's bytes stay the same when one bit is flipped, "
        "under a fixed nonce."
    )
    exhibits.add("table5", _equal_bytes(found), "Table 5", caption, [found.path])


def _shares(distribution: Distribution, last: int) -> list[str]:
    """The percentages of 0, 1 and so on, and of `last` or more."""
    return [f"{100 * share:.2f}" for share in distribution.binned([*range(last + 1), float("inf")])]


def _printed_shares(percentages: Mapping[int, str], last: int) -> list[str]:
    rest = sum(float(text) for value, text in percentages.items() if value >= last)
    return [*(percentages.get(value, "0") for value in range(last)), f"{rest:g}"]


def _repeats(distinct: Distribution, size: int) -> Distribution:
    return distinct.map(lambda count: size - count)


def _distinct_bytes(found: Samples) -> pd.DataFrame:
    last, sizes = 7, found.sizes("tags")
    printed = {PAPERS_TAG_BYTES - distinct: text for distinct, text in PAPER["table3"].values["percent"].items()}
    rows = [["The paper", PAPERS_TAG_BYTES, *_printed_shares(printed, last), ""]]
    for size in dict.fromkeys(sizes.values()):
        law = ideal.distinct_bytes(size)
        rows.append(["Ideal", size, *_shares(_repeats(law, size), last), ""])
        for scheme in (scheme for scheme in sizes if sizes[scheme] == size):
            sample = found.sample(scheme, "tags", "distinct_bytes", "long")
            p = shown_p(significance.p_fit(sample, law))
            rows.append([short(scheme), size, *_shares(_repeats(sample, size), last), p])
    counts = ["All", *(f"n − {repeats}" for repeats in range(1, last)), "Fewer"]
    return pd.DataFrame(rows, columns=["Scheme", "n", *counts, "p (ideal)"])


def _sensitivity(found: Samples) -> pd.DataFrame:
    rows = []
    for experiment, (_, nonce) in SENSITIVITIES.items():
        for scheme, size in found.sizes(experiment).items():
            sample, law = found.sample(scheme, experiment, "differing_bits"), ideal.differing_bits(8 * size)
            printed = PAPER["table4"].values.get(ROW_OF_TABLE_4.get(experiment), {}).get(IN_TABLE_4.get(scheme), {})
            ours = [f"{getattr(sample, statistic):.2f}" for statistic in significance.STATISTICS]
            p = shown_p(significance.p_moments(sample, law))
            head = [CHANGED[experiment], nonce, short(scheme), 8 * size]
            rows.append([*head, *ours, f"{law.sd:.2f}", p, ", ".join(printed.values())])
    statistics = ["Min", "Mean", "Max", "SD", "Ideal SD", "p (ideal)"]
    return pd.DataFrame(rows, columns=["Changed", "Nonce", "Scheme", "Bits", *statistics, "The paper"])


def _equal_bytes(found: Samples) -> pd.DataFrame:
    last, rows = 4, []
    for experiment, line in ROW_OF_TABLE_5.items():
        changed, sizes = CHANGED[experiment], found.sizes(experiment)
        rows.append([changed, "The paper", PAPERS_TAG_BYTES, *_printed_shares(PAPER["table5"].values[line], last), ""])
        for size in dict.fromkeys(sizes.values()):
            law = ideal.equal_bytes(size)
            rows.append([changed, "Ideal", size, *_shares(law, last), ""])
            for scheme in (scheme for scheme in sizes if sizes[scheme] == size):
                sample = found.sample(scheme, experiment, "equal_bytes")
                p = shown_p(significance.p_fit(sample, law))
                rows.append([changed, short(scheme), size, *_shares(sample, last), p])
    counts = [*map(str, range(last)), "More"]
    return pd.DataFrame(rows, columns=["Changed", "Scheme", "Tag bytes", *counts, "p (ideal)"])
