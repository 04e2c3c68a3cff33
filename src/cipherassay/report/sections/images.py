"""The tables of encrypted images. To fit a journal's column, each scheme has rows, and no table has many columns."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cipherassay.checks.metrics import given_key, tables
from cipherassay.checks.metrics.experiment import CHANNELS
from cipherassay.checks.metrics.image_metrics import ALPHA, BY_NAME, NPCR, UACI, VARIANCE, WINDOWS, Table, critical
from cipherassay.checks.metrics.key_space import SmallestChange
from cipherassay.checks.metrics.tables import TABLES
from cipherassay.engine.result import Result
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.inputs.images import size
from cipherassay.report import numbers
from cipherassay.report.export import Item
from cipherassay.report.latex import INDENT, Cited
from cipherassay.report.quotes import Comparison
from cipherassay.report.report import Report
from cipherassay.report.sections import cells
from cipherassay.report.sections.image_figures import SHOWN_IMAGES
from cipherassay.support.buffers import ByteArray
from cipherassay.support.text import counted, listed, shown_p

_GIVEN_KEY = f"{INDENT}Given key"
_MARKS = {"suspect": "*", "fail": "**"}
_LEGEND = {
    "**": "** marks a failure.",
    "*": "* marks a suspect value.",
    "†": "† marks a fresh nonce, which changes the whole ciphertext whatever the design.",
    numbers.P: cells.CORRECTED,
    _GIVEN_KEY: "The rows of the given key are of one ciphertext.",
    "(quoted)": "Quoted rows are as their papers print them.",
    "≈": f"≈ marks a value as near the first scheme's as two ideal ciphers are to each other, at α = {ALPHA}.",
}
_AFTER_A_PIXEL = ("message-sensitivity", "baci", "npcr-passed")
_OF_KEY_BITS = ("key-sensitivity", "wrong-key")
_ANEW = "In a key of numbers, a changed bit draws every number anew; the table of the key space has small changes."

Line = tuple[str, Mapping[str, str]]
"""A row's label, and its cells by their headings."""


class ListedScheme(NamedTuple):
    """A scheme as one table shows it."""

    label: str
    baseline: bool


def items(report: Report, images: Mapping[str, ByteArray], window: str, quoted: Sequence[Comparison]) -> Iterator[Item]:
    if images:
        sizes = [[label, size(image), len(image)] for label, image in images.items()]
        caption = "The test images, at the sizes at which they were measured."
        yield Item("images", "Sizes", caption, [["Image", "Pixels", "Channels"], *sizes])
    rows = list(tables.as_tabled(report.results))
    for table, headings in TABLES.items():
        chosen = [each for each in rows if each.check.removesuffix(given_key.SUFFIX) in headings]
        cited = [each for each in quoted if each.quoted.check in headings]
        if chosen or cited:
            lines = _table(table, chosen, cited, _schemes(report, rows, table))
            of_numbers = set(_OF_KEY_BITS) & set(headings) and any(each.check == "key-space" for each in rows)
            caption = cells.caption(
                f"{table.caption.format(window=WINDOWS[window])}.",
                _conditions(report, chosen),
                _ANEW if of_numbers else "",
                *_legend(cell for line in lines[1:] for cell in line[1:]),
                cells.left_out(each for each in report.results if each.input and each.check in headings),
            )
            yield Item(table.name, table.title, caption, lines, grouped=True)
    yield from _under_given_key(report)
    yield from _key_space(report)


def _legend(shown: Iterable[str]) -> Iterator[str]:
    """Explain the marks that stand at the start or the end of these cells."""
    texts = list(shown)
    for mark, sentence in _LEGEND.items():
        if any(text.startswith(mark) or (text.endswith(mark) and not text.endswith(f"*{mark}")) for text in texts):
            yield sentence


def _conditions(report: Report, rows: Sequence[Result]) -> str:
    """Return the sentences of a caption that say under which keys and nonces, and in which mode, rows were measured."""
    drawn = [each for each in rows if not each.check.endswith(given_key.SUFFIX)]
    names = {each.scheme for each in drawn}
    schemes = [each for each in report.subjects if isinstance(each, SchemeSubject) and each.name in names]
    with_nonce = listed(each.name for each in schemes if each.nonce_size or each.in_blocks)
    return cells.caption(
        f"Means over {cells.keys(drawn)}." if any(each.n > 1 for each in drawn) else "",
        "One ciphertext each." if drawn and all(each.n <= 1 for each in drawn) else "",
        f"The nonces of {with_nonce} are random." if with_nonce else "",
        "Block ciphers run in counter mode." if any(each.in_blocks for each in schemes) else "",
    )


def _schemes(report: Report, rows: Sequence[Result], table: Table) -> dict[str, ListedScheme]:
    """Return the schemes by name. Where a table has values under fresh nonces, their labels have a dagger."""
    fresh = {each.scheme for each in rows if each.check == NPCR.name}
    marked = fresh if set(_AFTER_A_PIXEL) & set(TABLES[table]) else set()
    return {
        each.name: ListedScheme(each.name + ("†" if each.name in marked else ""), each.baseline)
        for each in report.subjects
    }


def _table(
    table: Table, rows: Sequence[Result], quoted: Sequence[Comparison], schemes: Mapping[str, ListedScheme]
) -> list[list[str]]:
    """Lay one check out with a column for each channel, or several with a group of rows for each channel."""
    headings = TABLES[table]

    def place(check: str, image: str, channel: str) -> tuple[str, str]:
        """Return the group of rows and the column in which a value stands."""
        if len(headings) == 1:
            return image, channel.capitalize()
        return image if channel == "all" else f"{image} ({channel[0].upper()})", headings[check]

    groups: dict[str, dict[tuple[str, bool], dict[str, Result]]] = defaultdict(lambda: defaultdict(dict))
    for each in sorted(rows, key=lambda each: CHANNELS.index(each.channel)):
        check = each.check.removesuffix(given_key.SUFFIX)
        group, heading = place(check, each.input, each.channel)
        if group == each.input or not schemes[each.scheme].baseline:  # a baseline's channels would only add rows
            groups[group][each.scheme, each.check.endswith(given_key.SUFFIX)][heading] = each
    cited: dict[str, dict[Cited, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for comparison in quoted:
        group, heading = place((value := comparison.quoted).check, value.input, value.channel)
        text = ("≈" if comparison.only_chance else "") + value.text.replace("-", "−")
        cited[group][Cited.of(value.scheme, value.cite, "(quoted)")][heading] = text
    images = list(dict.fromkeys([*(each.input for each in rows), *(each.quoted.input for each in quoted)]))
    order = dict.fromkeys(place(next(iter(headings)), image, channel)[0] for image in images for channel in CHANNELS)
    columns = [each.capitalize() for each in CHANNELS] if len(headings) == 1 else list(headings.values())
    lines = [
        [group, label, *(found.get(heading, "") for heading in columns)]
        for group in order
        for label, found in _lines(table, groups[group], schemes, list(cited[group].items()))
        if any(found.values())
    ]
    header, *lines = cells.without_empty_columns([["Image", "Scheme", *columns], *lines])
    return [[*header[:2], table.title] if header[2:] == ["All"] else header, *lines]


def _lines(
    table: Table,
    group: Mapping[tuple[str, bool], Mapping[str, Result]],
    schemes: Mapping[str, ListedScheme],
    quoted: list[Line],
) -> Iterator[Line]:
    """Yield one group's rows, from its results by scheme, by whether they are under the given key, and by column.

    Plain, ideal and critical values are those of the first scheme in each column.
    """
    first = {heading: each for found in reversed(list(group.values())) for heading, each in found.items()}
    if table.shows_plain:
        yield "Plain", {heading: cells.fixed(each.detail.plain, table.digits) for heading, each in first.items()}
    for name, (label, baseline) in schemes.items():
        found = group.get((name, False), {})
        yield label, {heading: _marked(each, table.digits) for heading, each in found.items()}
        if not baseline:
            if table.digits or table is VARIANCE:
                yield numbers.SD, {heading: cells.fixed(each.sd, table.digits) for heading, each in found.items()}
            yield numbers.P, {heading: shown_p(each.p) for heading, each in found.items()}
        given = group.get((name, True), {})
        yield _GIVEN_KEY, {heading: _marked(each, table.digits) for heading, each in given.items()}
    yield from quoted
    yield "Ideal", {heading: cells.fixed(each.ideal, table.digits) for heading, each in first.items()}
    if table in (NPCR, UACI):
        limits = {heading: critical(table.name, each.detail.size) for heading, each in first.items()}
        yield "At least", {heading: f"{low:.4f}" for heading, (low, _) in limits.items()}
        if table is UACI:
            yield "At most", {heading: f"{high:.4f}" for heading, (_, high) in limits.items()}


def _marked(result: Result, digits: int) -> str:
    return cells.fixed(result.value, digits) + _MARKS.get(result.verdict, "")


def _under_given_key(report: Report) -> Iterator[Item]:
    """Yield a table for each of the first images, in which the given key has a column beside the mean of all keys."""
    found = {(each.scheme, each.input, each.check): each for each in report.results if each.channel == "all"}
    given = [each for each in found.values() if each.check.endswith(given_key.SUFFIX)]
    for number, label in enumerate(list(dict.fromkeys(each.input for each in given))[:SHOWN_IMAGES], 1):
        lines = []
        for each in (each for each in given if each.input == label):
            if (metric := BY_NAME.get(name := each.check.removesuffix(given_key.SUFFIX))) and metric.table:
                mean, digits = found.get((each.scheme, label, name), Result(name)), metric.table.digits
                lines.append(
                    [each.scheme, name, _marked(each, digits), _marked(mean, digits), cells.fixed(each.ideal, digits)]
                )
        if lines:
            whose = listed(line[0] for line in lines)
            caption = f"The image {label} encrypted by {whose}, under the given key and as a mean over random keys."
            caption = cells.caption(caption, *_legend(cell for line in lines for cell in line[2:]))
            header = ["Check", "Given key", "All keys", "Ideal"]
            yield Item(f"given-key-{number}", f"{label} under the given key", caption, *_by_scheme(header, lines))


def _key_space(report: Report) -> Iterator[Item]:
    rows = [each for each in report.results if each.check == "key-space" and not each.left_out]
    lines = [
        [scheme, each.input or "Total", *_smallest_change(each.detail), f"{each.value:.1f}"]
        for scheme, own in itertools.groupby(rows, lambda each: each.scheme)
        for each in sorted(own, key=lambda each: not each.input)
    ]
    if lines:
        caption = (
            f"The key space of {listed(line[0] for line in lines)}. "
            "The smallest change of each secret that alters the ciphertext, the percentage of its pixels that then "
            f"change, and the bits that this leaves of the secret's range: the median of {counted(rows[0].n, 'key')}. "
            "The total is an upper bound, since distant keys may act alike."
        )
        yield Item("key-space", "Key space", caption, *_by_scheme(["Secret", "Smallest change", "NPCR", "Bits"], lines))


def _smallest_change(change: SmallestChange | None) -> tuple[str, str]:
    """Return the cells of a secret's smallest change and of its NPCR. The total has neither."""
    if change is None:
        return "", ""
    return ("none", "") if math.isnan(change.changed) else (f"{change.width:.2g}", cells.fixed(change.changed, 2))


def _by_scheme(header: list[str], lines: list[list[str]]) -> tuple[list[list[str]], bool]:
    """Return a table whose lines start with their scheme, and whether it is grouped. A lone scheme gets no column."""
    if len({line[0] for line in lines}) > 1:
        return [["Scheme", *header], *lines], True
    return [header, *(line[1:] for line in lines)], False
