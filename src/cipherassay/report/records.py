"""Results that not every run can measure, because they need a GPU or hours.

A record is a data file with its provenance beside it, in NAME.provenance.json. `cipherassay publish` copies records to
results/published/, where later runs find them.
"""

import datetime
import json
import os
import platform
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from cipherassay.errors import BadInput
from cipherassay.report.ledger import Source
from cipherassay.support import files, sources
from cipherassay.support.locations import published

FORMAT = 1
SUFFIX = ".provenance.json"


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor() or platform.machine()}, {os.cpu_count()} cores"


def provenance_file(data: Path) -> Path:
    return data.with_name(data.stem + SUFFIX)


def stamp(
    data: Path,
    *,
    command: str,
    kernels: Iterable[str] = (),
    hardware: str = "",
    versions: Mapping[str, str] | None = None,
    **details: Any,
) -> None:
    """Make `data` a record. `kernels` are globs of the source files whose change would outdate it."""
    kernels = list(kernels)
    provenance = {
        "format": FORMAT,
        "file": data.name,
        "date": datetime.date.today().isoformat(),
        "command": command,
        "hardware": "; ".join(filter(None, (hardware, processor()))),
        "versions": {"cipherassay": metadata.version("cipherassay"), "python": platform.python_version()}
        | dict(versions or {}),
        "kernels": kernels,
        "kernels_hash": sources.digest(sources.matching(kernels)),
    }
    files.write_json(provenance_file(data), provenance | details)


@dataclass(frozen=True)
class Record:
    path: Path
    provenance: dict[str, Any]

    @classmethod
    def load(cls, data: Path) -> "Record":
        provenance = json.loads(provenance_file(data).read_bytes())
        if provenance["format"] > FORMAT:
            raise BadInput(f"{data} was written by a newer cipherassay, in format {provenance['format']}")
        return cls(data, provenance)

    @property
    def recorded(self) -> bool:
        """Whether it comes from results/published/ and not from this run."""
        return self.path.resolve().is_relative_to(published().resolve())

    @property
    def stale(self) -> bool:
        """Whether the kernels have changed since."""
        return bool(sources.digest(sources.matching(self.provenance["kernels"])) != self.provenance["kernels_hash"])

    def source(self, otherwise: Source = Source.MEASURED) -> Source:
        return Source.RECORDED if self.recorded else otherwise

    def describe(self) -> str:
        """A sentence for a note or a caption, which marks a record that no longer matches."""
        when = f"Recorded on {self.provenance['date']}" if self.recorded else "Run"
        outdated = " OUTDATED: the kernels have changed since." if self.stale else ""
        return f"{when} on {self.provenance['hardware']}.{outdated}"


def find(folder: Path) -> list[Record]:
    """All records below a folder."""
    described = (file.with_name(json.loads(file.read_bytes())["file"]) for file in sorted(folder.rglob(f"*{SUFFIX}")))
    return [Record.load(data) for data in described if data.exists()]
