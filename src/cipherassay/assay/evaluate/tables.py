"""An evaluation's tables. A row is a check, and a column a scheme."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cipherassay.assay.evaluate import batteries, images, pictures, plan
from cipherassay.assay.evaluate.result import Outcomes
from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.subjects import MESSAGE_BYTES, Participant
from cipherassay.checks.statistics import channels, pixels, recovery
from cipherassay.report.export import Item

_TAG_TABLES = {
    "tags": (
        "Single outputs",
        "Statistics of single outputs, each from random inputs",
        {
            "histogram": "Byte value",
            "hex-digits": "Hex digit",
            "distinct-bytes": "Distinct bytes",
            "entropy": "Entropy (bits)",
            "tag-entropy": "Entropy (bits)",
        },
    ),
    "sensitivity": (
        "Sensitivity",
        "The percentage of output bits that change with one bit of the message or key, or with 32 bytes of the message",
        {
            "message-sensitivity": "Message bit",
            "message-sensitivity-fresh-nonce": "Message bit, fresh nonce",
            "key-sensitivity": "Key bit",
            "block-sensitivity": "Message block",
        },
    ),
    "equal-bytes": (
        "Unchanged bytes",
        "The number of output bytes that stay in their place when the message or the key changes",
        {
            "message-equal-bytes": "Message bit",
            "message-equal-bytes-fresh-nonce": "Message bit, fresh nonce",
            "key-equal-bytes": "Key bit",
            "block-equal-bytes": "Message block",
        },
    ),
}
_COUNTED = {
    "distinct-bytes": "Repeated in an output",
    "message-equal-bytes": "Unchanged by a message bit",
    "key-equal-bytes": "Unchanged by a key bit",
}
_COUNTS = 4
_CHANGED = "after the lowest bit of one pixel is flipped"
_DIFFERENTIAL = (
    f"in percent, {_CHANGED}, with a fresh nonce if the scheme takes one. "
    f"The critical values are for one key, at α = {images.ALPHA}"
)
_IMAGE_TABLES = {
    "chi-square": ("Histogram", "Pearson's χ² of the ciphertext's histogram", ["chi-square"]),
    "entropy": ("Entropy", "Entropy of the ciphertext, in bits", ["entropy"]),
    "tile-entropy": ("Tile entropy", "Mean entropy of the ciphertext's 16 × 16 tiles, in bits", ["tile-entropy"]),
    "correlation": (
        "Correlation",
        f"Correlation of adjacent pixels, in up to {channels.PAIRS:,} random pairs of each channel",
        [f"correlation-{direction}" for direction in pixels.DIRECTIONS],
    ),
    "npcr": ("NPCR", f"NPCR {_DIFFERENTIAL}", ["npcr"]),
    "uaci": ("UACI", f"UACI {_DIFFERENTIAL}", ["uaci"]),
    "passed": (
        "Keys within the critical values",
        "The percentage of keys whose NPCR and UACI lie within the critical values",
        ["npcr-passed", "uaci-passed"],
    ),
    "fixed-nonce": (
        "With the nonce repeated",
        f"NPCR and UACI {_CHANGED}, under the same nonce. A keystream changes only that pixel, so they are not judged",
        ["npcr-fixed-nonce", "uaci-fixed-nonce"],
    ),
    "image-sensitivity": (
        "Sensitivity of images",
        "The percentage of ciphertext bits that change with one bit of the key, or with one of the image as for NPCR",
        ["key-sensitivity", "message-sensitivity"],
    ),
    "psnr": ("PSNR", "PSNR of the ciphertext against the image, in decibels", ["psnr"]),
    "ssim": ("SSIM", "SSIM of the ciphertext against the image, with {window} windows", ["ssim"]),
    "decryption": (
        "Decryption",
        "The percentage of bytes that the right key restores, and that a key with one wrong bit gets wrong",
        ["round-trip", "wrong-key"],
    ),
    "recovery": (
        "Noise and cropping",
        "PSNR in decibels of the image that is decrypted after salt-and-pepper noise, or the loss of a corner",
        [*recovery.NOISE, *recovery.CROPPING],
    ),
    "refused": (
        "Refused decryptions",
        "The percentage of decryptions that are refused, under a wrong key or after damage",
        [f"{case}-refused" for case in recovery.CASES[1:]],
    ),
}
_WINDOWS = {"uniform": "uniform 7 × 7", "gaussian": "Gaussian 11 × 11"}
_PLAIN = ("chi-square", "entropy", "tile-entropy", "correlation")
_MARKS = {"fail": " (fail)", "suspect": " (suspect)"}


def overview(result: Outcomes) -> Iterator[Item]:
    lines = []
    for subject in result.subjects:
        verdicts = [entry.verdict for entry in result.of(subject)]
        counts = [verdicts.count(word) for word in ("pass", "suspect", "fail")]
        lines.append([subject.name, subject.kind, subject.sizes, *counts])
    frame = pd.DataFrame(lines, columns=["Scheme", "Kind", "Sizes", "Pass", "Suspect", "Fail"])
    yield Item("schemes", "Schemes", "The schemes, and how many of their checks have each verdict.", frame)


def of_tags(result: Outcomes) -> Iterator[Item]:
    """Ideals depend on a tag's length, so here each scheme has a row of its own."""
    inputs = {
        f"Messages have {MESSAGE_BYTES} bytes.": any(each.tag_size for each in result.subjects),
        "An AEAD takes them as associated data.": any(each.tag_size and each.encrypts for each in result.subjects),
        "A block cipher encrypts one block.": any(each.in_blocks for each in result.subjects),
    }
    how = " ".join(sentence for sentence, applies in inputs.items() if applies)
    for name, (title, caption, checks) in _TAG_TABLES.items():
        chosen = [entry for check in checks for entry in result.entries if entry.check == check and not entry.input]
        lines = []
        for each in chosen:
            tally = _sample(result, each)["tally"][0]
            numbers = [_value(each, 3), f"{tally[0]:.4g}", f"{tally[-1]:.4g}", _fixed(each.ideal, 3), _p(each.p)]
            lines.append([checks[each.check], each.scheme, *numbers, each.verdict])
        if lines:
            frame = pd.DataFrame(lines, columns=["Check", "Scheme", "Mean ± sd", "Min", "Max", "Ideal", "p", "Verdict"])
            yield Item(name, title, f"{caption}. {how} {_trials(chosen)}", _without_repeats(frame, 1))
    if lines := list(_byte_counts(result)):
        caption = "The percentage of trials with so many repeated or unchanged bytes, and in brackets the ideal."
        frame = pd.DataFrame(lines, columns=["Bytes", "Scheme", *map(str, range(_COUNTS)), f"≥ {_COUNTS}"])
        yield Item("byte-counts", "Repeated and unchanged bytes", caption, _without_repeats(frame, 1))


def _sample(result: Outcomes, entry: ResultRow) -> dict[str, Any]:
    """Its `tally` and its `law` are each a row of values and a row of their shares."""
    found: list[dict[str, Any]] = [each for outcome in result.measured["tags", entry.scheme] for each in outcome]
    return next(each for each in found if each["row"]["check"] == entry.check.removeprefix("tag-"))


def _byte_counts(result: Outcomes) -> Iterator[list[str]]:
    sizes = {each.name: each.tag_size or each.block_size for each in result.subjects}
    for check, label in _COUNTED.items():
        for entry in (entry for entry in result.entries if entry.check == check):
            shares = []
            for values, weights in (_sample(result, entry)[name] for name in ("tally", "law")):
                counts = sizes[entry.scheme] - values if check == "distinct-bytes" else values
                shares.append(100 * np.bincount(counts.clip(max=_COUNTS).astype(int), weights, _COUNTS + 1))
            yield [label, entry.scheme, *(f"{ours:.2f} ({ideal:.2f})" for ours, ideal in zip(*shares, strict=True))]


def of_images(result: Outcomes) -> Iterator[Item]:
    if not result.images:
        return
    lines = [[label, pictures.size(image), len(image)] for label, image in result.images.items()]
    mode = " Block ciphers encrypt them in counter mode." if any(each.in_blocks for each in result.subjects) else ""
    frame = pd.DataFrame(lines, columns=["Image", "Pixels", "Channels"])
    yield Item("images", "Sizes", f"The test images.{mode}", frame)
    for name, (title, caption, checks) in _IMAGE_TABLES.items():
        if chosen := [entry for entry in result.entries if entry.check in checks and entry.input]:
            text = f"{caption.format(window=_WINDOWS[result.settings.ssim])}. {_trials(chosen)}"
            yield Item(name, title, text, _image_table(result, name, checks, chosen))


def of_batteries(result: Outcomes) -> Iterator[Item]:
    own = {subject.name for subject in result.own}
    for battery, title in plan.TITLES.items():
        ran = [entry for entry in result.entries if entry.check == battery]
        if not ran:
            continue
        columns: dict[str, dict[str, str]] = {}
        for entry in ran:
            columns |= batteries.columns(entry.scheme, battery, result.measured[battery, entry.scheme])
        names = list(dict.fromkeys(name for column in columns.values() for name in column))
        lines = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
        verdicts = "; ".join(f"{entry.scheme}: {entry.verdict or 'none'}, p = {_p(entry.p)}" for entry in ran)
        counts = sorted({result.allowances[entry.scheme].sequences for entry in ran})
        caption = batteries.CAPTIONS[battery].format(sequences=" or ".join(map(str, counts)))
        read = [batteries.stream(name, result.measured[battery, name]) for name in columns if name in own]
        text = " ".join([caption, *read, f"Verdicts: {verdicts}."])
        yield Item(battery, title, text, pd.DataFrame(lines, columns=["Test", *columns]))


def of_audits(result: Outcomes) -> Iterator[Item]:
    audits = {each.name: audit for each in result.own for audit in result.measured.get(("audit", each.name), [])}
    if not audits:
        return
    outcomes = [{check: outcome for check, _, outcome in audit["checks"]} for audit in audits.values()]
    checks = {check: looks_for for audit in audits.values() for check, looks_for, _ in audit["checks"]}
    lines = [[check, looks_for, *(each.get(check, "") for each in outcomes)] for check, looks_for in checks.items()]
    caption = "Generic attacks on the scheme as a black box. A finding counts only once fresh keys have confirmed it."
    yield Item("audit", "Attacks", caption, pd.DataFrame(lines, columns=["Attack", "It looks for", *audits]))


def _image_table(result: Outcomes, name: str, checks: Sequence[str], chosen: Sequence[ResultRow]) -> pd.DataFrame:
    cells = {(entry.input, entry.channel, entry.check, entry.scheme): entry for entry in chosen}
    subjects = [each for each in result.subjects if any(entry.scheme == each.name for entry in chosen)]
    digits = {"chi-square": 1, "entropy": 5, "passed": 0, "decryption": 2, "recovery": 2, "refused": 0}.get(name, 4)
    labels = _short_names(checks)
    lines = []
    for label, image in result.images.items():
        for index, (channel, part) in enumerate(channels.channels(image).items()):
            for check in checks:
                row = [cells.get((label, channel, check, each.name)) for each in subjects]
                if not (first := next(filter(None, row), None)):
                    continue
                line = [("Image", label), ("Channel", channel)]
                if len(checks) > 1:
                    line.append(("Check", labels[check]))
                if name in _PLAIN:
                    line.append(("Plain", _fixed(result.measured["plain", label][0]["plain"][check][index], digits)))
                for subject, entry in zip(subjects, row, strict=True):
                    line += _cells(subject, entry or ResultRow(subject.name, check), digits)
                line.append(("Ideal", _fixed(first.ideal, digits)))
                if name in ("npcr", "uaci"):
                    low, high = images.critical(name, image[part].size)
                    line.append(("Critical", f"≥ {low:.4f}" if name == "npcr" else f"{low:.4f} to {high:.4f}"))
                lines.append(line)
    frame = pd.DataFrame([[cell for _, cell in line] for line in lines], columns=[title for title, _ in lines[0]])
    return _without_repeats(frame.loc[:, (frame != "").any().to_numpy()], 2)


def _cells(subject: Participant, entry: ResultRow, digits: int) -> list[tuple[str, str]]:
    """With their columns' titles. To keep a table narrow, a baseline has only its mean."""
    mark = _MARKS.get(entry.verdict, "")
    if subject.baseline:
        return [(subject.name, _fixed(entry.value, digits) + mark)]
    return [(subject.name, _value(entry, digits) + mark), ("p", _p(entry.p))]


def _short_names(checks: Sequence[str]) -> Mapping[str, str]:
    """Without what the table's title says."""
    shared = set.intersection(*(set(check.split("-")) for check in checks))
    words = {check: [word for word in check.split("-") if word not in shared] for check in checks}
    return {check: " ".join(w.upper() if w in ("npcr", "uaci") else w for w in words[check]) for check in checks}


def _without_repeats(frame: pd.DataFrame, columns: int) -> pd.DataFrame:
    """In the first columns, a label stands only where its group of rows begins."""
    frame = frame.copy()
    for column in reversed(range(columns)):
        frame.iloc[frame.iloc[:, : column + 1].duplicated().to_numpy(), column] = ""
    return frame


def _trials(entries: Sequence[ResultRow]) -> str:
    counts = {entry.scheme: entry.n for entry in entries}
    if len(set(counts.values())) == 1:
        over = f"{(n := min(counts.values())):,} trial{'s' * (n != 1)}"
    else:
        over = ", ".join(f"{n:,} trials for {name}" for name, n in counts.items())
    tested = any(not math.isnan(entry.p) for entry in entries)
    correction = "; p is corrected for the number of checks" if tested else ""
    return f"Mean ± standard deviation over {over}{correction}."


def _value(entry: ResultRow, digits: int) -> str:
    return _fixed(entry.value, digits) + (f" ± {entry.sd:.{digits}f}" if digits and not math.isnan(entry.sd) else "")


def _fixed(value: float, digits: int) -> str:
    return "" if math.isnan(value) else "no error" if math.isinf(value) else f"{value:z.{digits}f}".replace("-", "−")


def _p(p: float) -> str:
    return "" if math.isnan(p) else "< 1e-12" if p < 1e-12 else f"{p:.2f}" if p >= 0.01 else f"{p:.0e}"
