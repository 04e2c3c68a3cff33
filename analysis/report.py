"""Puts the report together from the papers' ledgers and exhibits."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from analysis import dictionary, script
from cipherassay.report import claims, exhibits, html, ledger, verdicts
from cipherassay.report.ledger import Row
from cipherassay.support.locations import root
from cipherassay.workflow import settings
from cipherassay.workflow.origin import Origin

FEATURED = ("forged_image", "decrypted_image")
"""The exhibits with which the report opens."""


def report_page(
    ledgers: list[Path],
    comparisons: list[Path],
    merged: Path,
    page: Path,
    profile: str,
    seed: int,
    earlier: Sequence[str] = (),
) -> None:
    """Write the report on this run's papers, and on those whose ledger an earlier run left."""
    present = {path.parent.name: path for path in (*map(Path, earlier), *ledgers)}
    rows = [row for paper in claims.papers() if paper in present for row in ledger.read(present[paper])]
    ledger.write(merged, rows)
    shown, compared = sections(rows, page.parent), [each for path in comparisons for each in exhibits.read(path)]
    verdicts.write(merged.with_name("verdicts.csv"), (each for section in shown for each in section.opening.judgements))
    drawn = {section.paper.name: section.shown for section in shown} | {"comparisons": compared}
    every = [each for some in drawn.values() for each in some]
    html.write(
        page,
        "report.html",
        rerun=f"cipherassay reproduce --config {merged.with_name('config.yaml')}",
        run=f"profile {profile}, seed {seed}",
        sections=shown,
        drawn=drawn,
        featured=FEATURED,
        grouped=verdicts.grouped,
        findings=verdicts.MEANINGS,
        meanings=ledger.MEANINGS,
        chance=ledger.doubtful_by_chance(rows),
        results=merged.parent,
        origins=origins(drawn),
        records=_records(every),
        dictionary=_dictionary(every, merged.parent, page.parent),
        code_of=_code_of,
        cells_of=lambda table: [list(map(verdicts.grouped, row)) for row in table.cells()],
        code={
            file: (root() / file).read_text(encoding="utf-8")
            for paper, some in drawn.items()
            for each in some
            for file in _code_of(paper, each)
        },
    )


def origins(drawn: Mapping[str, list[exhibits.Exhibit]]) -> dict[str, list[tuple[str, exhibits.Exhibit]]]:
    """Group the exhibits, with their papers, by the statement of where and when they were measured."""
    covered: dict[str, list[tuple[str, exhibits.Exhibit]]] = {}
    for paper, shown in drawn.items():
        for exhibit in (each for each in shown if each.origin):
            covered.setdefault(exhibit.origin, []).append((paper, exhibit))
    return covered


def _code_of(paper: str, exhibit: exhibits.Exhibit) -> list[str]:
    """List the source files that drew an exhibit."""
    names = (f"{paper}/%s/draw.py", "shared/%s/draw.py", *([] if exhibit.is_figure else [f"{paper}/%s/tables.py"]))
    return [file for file in (f"analysis/{name % exhibit.topic}" for name in names) if (root() / file).is_file()]


def _records(shown: list[exhibits.Exhibit]) -> list[str]:
    return sorted({file for each in shown for file in each.data if file.startswith("results/published/")})


def _dictionary(shown: list[exhibits.Exhibit], results: Path, figures: Path) -> list[dictionary.FileKind]:
    """Write the dictionaries of both folders. That of the results includes the published records that were used."""
    tables = [each.files[0] for each in shown if not each.is_figure]
    own = (str(path) for path in results.rglob("*.csv") if path.name != dictionary.NAME)
    data = [*sorted(own), *(file for file in _records(shown) if file.endswith(".csv"))]
    dictionary.write(figures, tables)
    dictionary.write(results, data)
    return dictionary.describe([*data, *tables])


@dataclasses.dataclass(frozen=True)
class Section:
    """A paper's section of the report: its claims, rows, findings and exhibits."""

    paper: claims.Paper
    rows: list[Row]
    shown: list[exhibits.Exhibit]
    origin: Origin
    """The settings that made it. As text, it names the profile, the seed and whatever was changed."""

    @functools.cached_property
    def opening(self) -> verdicts.Opening:
        return verdicts.opening(self.paper, self.rows)

    def evidence(self, claim: claims.Claim) -> list[Row]:
        """The claim's own rows, and those that its finding rests on."""
        return [row for row in self.rows if verdicts.bears_on(self.paper, claim, row)]

    def judged_by(self, exhibit: exhibits.Exhibit) -> list[verdicts.Judgement]:
        """The findings that an exhibit supports. Running one of their claims draws it."""
        artifact = exhibit.files[0]
        owners = {self.paper[row.id].id for row in self.rows if row.artifact == artifact}
        found = (each for each in self.opening.judgements if exhibit.topic in each.claim.topics)
        supported = [each for each in found if each.artifact == artifact or each.claim.id in owners]
        return sorted(supported, key=lambda each: each.claim.label != exhibit.label)

    def exhibit_of(self, judgement: verdicts.Judgement) -> exhibits.Exhibit | None:
        """Find the figure or table that shows a finding's evidence."""
        return next((each for each in self.shown if each.files[0] == judgement.artifact), None)

    def command(self, target: str) -> str:
        """Return the command that reproduces a claim's results, or a paper's, with this run's settings."""
        return f"cipherassay reproduce {target}{self._options}"

    @functools.cached_property
    def _options(self) -> str:
        profile = self.origin.config.get("profile", "paper")
        if self.origin.config and str(self.origin) != str(Origin(settings.resolve({"profile": profile}))):
            return f" --config results/{profile}/{self.paper.name}/config.yaml"
        return "" if profile == "paper" else f" --profile {profile}"


def sections(rows: list[Row], figures: Path) -> list[Section]:
    return [
        Section(
            claims.load(paper),
            [row for row in rows if row.paper == paper],
            exhibits.read(index) if (index := figures / paper / "index.json").exists() else [],
            Origin.load(Path("results", *figures.parts[1:], paper)),
        )
        for paper in dict.fromkeys(row.paper for row in rows)
    ]


if __name__ == "__main__":
    script.run(report_page)
