"""What the rule files share: folders, the call that a rule makes, the topics, and what a run must produce."""

import functools
import json
import math
import os
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.backends import cuda
from cipherassay.interface import Scheme
from cipherassay.report import claims
from cipherassay.schemes.spec import Spec
from cipherassay.support import sources
from cipherassay.support.locations import published
from cipherassay.workflow.settings import Config

CHOSEN = "chosen"
"""The folder, beside the papers' own, for the ledger of a run of single claims."""

_SECONDS_FOR_EACH_CORE, _LONG = 1.5, 60


@dataclass(frozen=True)
class Topic:
    """What the jobs of analysis/PAPER/TOPIC/ read, and the two files that they write."""

    inputs: dict[str, str | list[str]]
    settings: dict[str, Any]
    depends: list[str]
    part: str
    """Its rows of the ledger."""
    manifest: str
    """The list of its figures and tables."""


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results, self.figures, self.logs = (f"{top}/{config['profile']}" for top in ("results", "figures", "logs"))
        self.claims = [claims.find(claim_id) for claim_id in config.get("claims", ())]
        self.chosen = f"{self.results}/{CHOSEN}"
        self.drawn = f".{CHOSEN}.json" if self.claims else ".json"
        """How the name of a topic's manifest ends."""
        self.configuration = f"{self.chosen if self.claims else self.results}/config.yaml"
        self.report, self.paper = f"{self.figures}/report.html", f"{self.figures}/paper.pdf"
        self.topics: dict[tuple[str, str], Topic] = {}
        self._opened, self._sources = functools.cache(lambda spec: Spec(spec).open()), functools.cache(Spec.sources)

    @functools.cached_property
    def backend(self) -> str:
        """`cuda` if this run uses a GPU, or else `cpu`."""
        if self.config["backend"] == "auto":
            return cuda.default_backend()
        return str(self.config["backend"])  # `cuda` is taken on trust: on a cluster only the jobs' nodes have a GPU

    @property
    def gpu(self) -> int:
        """The `gpu` resource of a rule that runs schemes on `backend`."""
        return int(self.backend == "cuda")

    def threads(self, seconds: float, available: int) -> int:
        """The `threads` of a rule whose work takes one core about so long.

        A short job leaves half of the cores to the others, since jobs side by side use them better than one job's
        workers do. A run of single claims has too few jobs for that.
        """
        share = available if seconds > _LONG or self.claims else available // 2
        return max(1, min(math.ceil(seconds / _SECONDS_FOR_EACH_CORE), share))

    def selected(self, *papers: str) -> bool:
        """Whether this run covers any of these papers."""
        return any(paper in self.config["papers"] for paper in papers)

    def users_schemes(self, *kinds: type[Scheme]) -> list[str]:
        """The schemes of these kinds among those that the user added."""
        return [spec for spec in self.config["schemes"] if self._opened(spec).base in kinds]

    def call(
        self, function: str, /, *, depends: Iterable[str] = (), files: Iterable[str | Path] = (), **settings: Any
    ) -> Callable[[Any], dict[str, Any]]:
        """A rule's `params`: call `module:function` with these settings. One may be a function of the wildcards.

        A module alone stands for its function of the same name, so `a.measure` is `a.measure:measure`.

        The rule runs again when a setting changes, or the contents of: the function's module and its imports; the
        schemes that the settings `scheme` and `schemes` name; the project's files that match the globs in `depends`;
        the user's `files`. Snakemake does not format what a function returns, so braces in users' text are safe.
        """

        def params(wildcards: Any) -> dict[str, Any]:
            values = {name: value(wildcards) if callable(value) else value for name, value in settings.items()}
            paths = sources.of_module(function.partition(":")[0]) | sources.matching(depends) | set(map(Path, files))
            for spec in [*values.get("schemes", ()), *([values["scheme"]] if "scheme" in values else ())]:
                paths |= self._sources(Spec(spec).preferring(values.get("backend", "cpu")))
            return {"function": function, "settings": values, "sources": sources.digest(paths)}

        return params

    def record(self, name: str, *, measure: bool) -> list[str]:
        """The input for a result that not every run can measure: a list of one file, or of none.

        It is this run's `name` if `measure` is set or a run elsewhere left it there, or else the published one.
        """
        if measure:
            return [f"{self.results}/{name}"]
        return [str(own)] if (own := Path(self.results, name)).exists() else self.published(name)

    def published(self, name: str) -> list[str]:
        """The published record of that name, if there is one and the run may use it."""
        return [str(path)] if self.config["recorded"] and (path := published() / name).exists() else []

    def topic(
        self, paper: str, name: str, *, settings: Config | None = None, depends: Iterable[str] = (), **inputs: Any
    ) -> None:
        """Declare analysis/PAPER/NAME/. Its `judge` and `draw` get those `inputs` and `settings` that they name.

        Both run again when the paper's claims file changes, or a file that matches `depends`.
        """
        part, manifest = f"{self.results}/{paper}/ledger/{name}.csv", f"{self.figures}/{paper}/{name}{self.drawn}"
        depends = [f"paper/claims/{paper}.yaml", *depends]
        self.topics[paper, name] = Topic(inputs, settings or {}, depends, part, manifest)

    def topics_of(self, paper: str) -> list[Topic]:
        return [topic for (owner, _), topic in self.topics.items() if owner == paper]

    def chosen_topics(self) -> list[Topic]:
        """The topics that a run of single claims needs."""
        return [self.topics[key] for key in dict.fromkeys((c.paper, name) for c in self.claims for name in c.topics)]

    def inputs(self, wildcards: Any) -> dict[str, str | list[str]]:
        """The `input` of the rules that judge and draw."""
        return self.topics[wildcards.paper, wildcards.topic].inputs

    def step(self, name: str) -> Callable[[Any], dict[str, Any]]:
        """The `params` of the rule that runs every topic's `judge`, or its `draw`."""

        def params(wildcards: Any) -> dict[str, Any]:
            topic = self.topics[wildcards.paper, wildcards.topic]
            module = f"analysis.{wildcards.paper}.{wildcards.topic}.{name}"
            if name == "judge":
                return self.call(module, depends=topic.depends, **topic.settings)(wildcards)
            style, chosen = self.config["style"], [claim.id for claim in self.claims if claim.paper == wildcards.paper]
            look = {"files": [style] if style else [], "style_file": style, "chosen": chosen}
            return self.call(module, depends=topic.depends, **topic.settings, **look)(wildcards)

        return params

    def earlier_results(self) -> list[Path]:
        """The ledgers of papers that an earlier run covered and this one does not. The report keeps them.

        A paper is left out if a run of single claims, or an unfinished one, has since replaced some of its results.
        """
        kept = []
        for paper in (paper for paper in claims.papers() if not self.selected(paper)):
            ledger = Path(self.results, paper, "claims.csv")
            newest = max((part.stat().st_mtime for part in ledger.parent.glob("ledger/*.csv")), default=0)
            if ledger.exists() and newest <= ledger.stat().st_mtime:
                kept.append(ledger)
        return kept

    def targets(self) -> list[str]:
        """The files that this run must produce: for the chosen claims, or for the papers and the comparisons."""
        whole = [topic for paper in (*self.config["papers"], "comparisons") for topic in self.topics_of(paper)]
        topics = self.chosen_topics() if self.claims else whole
        for topic in topics:
            _forget_if_incomplete(Path(topic.manifest))
        if not self.config["measure_only"]:
            last = [f"{self.chosen}/verdicts.csv"] if self.claims else [self.report, self.paper]
            return [self.configuration, *(topic.manifest for topic in topics), *last]
        inputs = [given for topic in topics for given in topic.inputs.values()]
        return [self.configuration, *(file for each in inputs for file in ([each] if isinstance(each, str) else each))]


def make_python_callable() -> None:
    """Snakemake puts `sys.executable` into its shell commands unquoted, so a path with a space has to go by PATH."""
    python = Path(sys.executable)
    if shlex.quote(str(python)) != str(python):
        os.environ["PATH"] = os.pathsep.join((str(python.parent), os.environ.get("PATH", os.defpath)))
        sys.executable = python.name


def _forget_if_incomplete(manifest: Path) -> None:
    """A manifest stands for its figures and tables. If one of them is gone, they are drawn again."""
    if manifest.exists():
        listed = [file for exhibit in json.loads(manifest.read_bytes()) for file in exhibit["files"]]
        if not all(Path(file).exists() for file in listed):
            manifest.unlink()
