"""Tables 3 to 5, with the paper's rows and the ideal ones beside ours, and one table of all MACs."""

from collections.abc import Mapping

import pandas as pd

from analysis.dkema.tags.judge import PAPER, PAPERS_TAG_BYTES
from analysis.dkema.tags.results import IN_TABLE_4, ROW_OF_TABLE_4, ROW_OF_TABLE_5, SENSITIVITIES, Samples
from analysis.shared.panels import short
from cipherassay.report.exhibits import Exhibits
from cipherassay.stats import ideal, significance
from cipherassay.stats.ideal import Distribution

CHANGED = {
    "message": "Message bit",
    "message-and-nonce": "Message bit",
    "key": "Key bit",
    "dynamic-key": "DK bit",
    "block": "Block",
}
_P = "The last column tests a row against a random function; 0 stands for a value below 1e-308."


def write(exhibits: Exhibits, found: Samples, everything: Samples) -> None:
    tags = found.sample("dkema", "tags", "distinct_bytes", "long").count
    keys = found.sample("dkema", "key", "equal_bytes").count
    caption = (
        f"The percentage of {tags:,} tags by their number of distinct bytes, out of n. Each tag has its own key, "
        f"nonce and message. {_P}"
    )
    exhibits.add("table3", _distinct_bytes(found), "Table 3", caption, [found.path])
    caption = (
        f"The percentage of a tag's bits that change with its input, over {keys:,} keys. Each of the paper's "
        f"rows stands above ours. {_P}"
    )
    exhibits.add("table4", _sensitivity(found), "Table 4", caption, [found.path])
    caption = (
        f"The percentage of {keys:,} keys by how many of the tag's bytes stay the same when one bit is flipped, "
        "under a fixed nonce."
    )
    exhibits.add("table5", _equal_bytes(found), "Table 5", caption, [found.path])
    caption = (
        f"Every MAC of the run, over {keys:,} keys: the mean entropy of a tag's bytes, and the mean and standard "
        "deviation of the percentage of its bits that change with one bit of the message or of the key."
    )
    exhibits.add("all_macs", _all_macs(everything), "All MACs", caption, [found.path])


def _shares(distribution: Distribution, last: int) -> list[str]:
    """Format the percentages of the values 0, 1 and so on. The last one covers `last` or more."""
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
            p = f"{significance.p_fit(sample, law):.2g}"
            rows.append([short(scheme), size, *_shares(_repeats(sample, size), last), p])
    counts = ["All", *(f"n − {repeats}" for repeats in range(1, last)), "Fewer"]
    return pd.DataFrame(rows, columns=["Scheme", "n", *counts, "p (ideal)"])


def _sensitivity(found: Samples) -> pd.DataFrame:
    rows = []
    for experiment, (_, nonce) in SENSITIVITIES.items():
        stated = PAPER["table4"].values.get(ROW_OF_TABLE_4.get(experiment), {}) if experiment != "dynamic-key" else {}
        for scheme, size in found.sizes(experiment).items():
            if scheme != "dkema-listing" and (printed := stated.get(IN_TABLE_4.get(scheme))):
                rows.append([CHANGED[experiment], "", f"The paper: {IN_TABLE_4[scheme]}", "", *printed.values()])
            sample, law = found.sample(scheme, experiment, "differing_bits"), ideal.differing_bits(8 * size)
            ours = [f"{getattr(sample, statistic):.2f}" for statistic in significance.STATISTICS]
            p = f"{significance.p_moments(sample, law):.2g}"
            rows.append([CHANGED[experiment], nonce, short(scheme), 8 * size, *ours, f"{law.sd:.2f}", p])
    statistics = ["Min", "Mean", "Max", "SD", "Ideal SD", "p (ideal)"]
    return pd.DataFrame(rows, columns=["Changed", "Nonce", "Scheme", "Bits", *statistics])


def _all_macs(found: Samples) -> pd.DataFrame:
    rows = []
    for scheme, size in found.sizes("tags").items():
        row = {
            "Scheme": short(scheme),
            "Bits": str(8 * size),
            "Entropy": f"{found.sample(scheme, 'tags', 'entropy').mean:.3f}",
            "Ideal entropy": f"{found.ideal(scheme, 'tags', 'entropy').mean:.3f}",
        }
        for experiment in (each for each in ("message", "key") if scheme in found.sizes(each)):
            sample, name = found.sample(scheme, experiment, "differing_bits"), experiment.capitalize()
            row |= {f"{name}: mean": f"{sample.mean:.2f}", f"{name}: SD": f"{sample.sd:.2f}"}
        rows.append(row | {"Ideal SD": f"{ideal.differing_bits(8 * size).sd:.2f}"})
    return pd.DataFrame(rows)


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
                p = f"{significance.p_fit(sample, law):.2g}"
                rows.append([changed, short(scheme), size, *_shares(sample, last), p])
    counts = [*map(str, range(last)), "More"]
    return pd.DataFrame(rows, columns=["Changed", "Scheme", "Tag bytes", *counts, "p (ideal)"])
