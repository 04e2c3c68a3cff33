"""Compares other papers' numbers with those that were measured, and says whether they differ by more than chance."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scipy import special

from cipherassay.checks.metrics import tables
from cipherassay.checks.metrics.image_metrics import ALPHA
from cipherassay.engine.result import Result
from cipherassay.inputs import images
from cipherassay.inputs.quoted import Quoted
from cipherassay.report.report import Report
from cipherassay.support.text import listed


class Comparison(NamedTuple):
    quoted: Quoted
    """The quoted value, with its image and its check renamed as our tables name them."""
    beside: Result | None
    """The same figure of the first evaluated scheme that has one."""

    @property
    def only_chance(self) -> bool | None:
        """Whether ideal ciphers differ as much, if the quoted value is of one ciphertext. None if we cannot tell."""
        if self.beside is None:
            return None
        margin = -special.ndtri(ALPHA / 2) * self.beside.detail.spread * math.sqrt(1 + 1 / self.beside.n)
        return bool(abs(self.quoted.value - self.beside.value) <= margin + self.quoted.rounding)

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self.quoted, name) for name in ("cite", "scheme", "check", "input", "channel", "value")}
        return fields | {"check": self.quoted.check.removesuffix(tables.FIXED), "only_chance": self.only_chance}


def compared(report: Report, quoted: Sequence[Quoted]) -> list[Comparison]:
    """Match each value by its image's name. One that names no image belongs to the only one, if there is only one."""
    rows = list(tables.as_tabled(each for subject in report.own for each in report.of(subject)))
    found = {(each.check, each.input, each.channel): each for each in reversed(rows)}
    labels = list(dict.fromkeys(each.input for each in rows if each.check == "entropy"))
    by_name = {images.stem(label): label for label in reversed(labels)} | {"": labels[0] if len(labels) == 1 else ""}
    comparisons = []
    for each in quoted:
        label = each.input if each.input in labels else by_name.get(images.stem(each.input), each.input)
        check = each.check + tables.FIXED if each.check in ("npcr", "uaci") else each.check
        beside = found.get((check, label, each.channel))
        comparisons.append(Comparison(each._replace(input=label or "unnamed", check=check), beside))
    return comparisons


def notes(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """Say which quoted values differ from ours by more than chance, and which could not be compared."""

    def named(outcome: bool | None) -> str:
        chosen = (each.as_json() for each in comparisons if each.only_chance is outcome)
        return listed(f"{each['check']} of {each['input']} in {each['cite']}" for each in chosen)

    if tested := [each.only_chance for each in comparisons if each.beside]:
        others = f" More than chance: {named(False)}." if not all(tested) else ""
        count = f"{sum(map(bool, tested))} of {len(tested)}"
        yield f"Quoted values that differ from ours only by chance: {count}.{others}"
    if unmatched := named(None):
        yield f"Quoted but not compared, since that image and channel have no such measurement here: {unmatched}."
