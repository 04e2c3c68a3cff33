"""The figure of a recovered image: the secret, its ciphertext and the recovery, side by side."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from cipherassay.checks.probes.recovery.check import Recovered
from cipherassay.report import style
from cipherassay.report.export import Item
from cipherassay.report.report import Report
from cipherassay.report.sections.image_figures import picture


def items(report: Report) -> Iterator[Item]:
    for number, subject in enumerate(report.own, 1):
        for result in report.of(subject, "audit"):
            if isinstance(found := result.detail, Recovered):
                (finding,) = result.findings
                caption = f"A chosen-plaintext attack on {subject.name}. {finding.evidence}"
                caption += "" if finding.severity.fails else " Repeating a nonce is misuse, so this is no failure."
                name = "secret-image" + (f"-{number}" if len(report.own) > 1 else "")
                yield Item(name, f"A secret image, recovered from {subject.name}", caption, partial(_figure, found))


def _figure(found: Recovered) -> Figure:
    figure, axes = style.grid(1, 3, height=1.9)
    titles = "secret image", "its ciphertext", f"recovered, {found.queries:,} queries"
    for axis, title, image in zip(axes[0], titles, found[:3], strict=True):
        picture(axis, image)
        axis.set_title(title)
    return figure
