"""Finding, configuring and running the Snakemake workflow."""

import functools
from pathlib import Path


@functools.cache
def root() -> Path:
    """The folder that holds the Snakefile and the kernels' sources: inside the wheel, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "_workflow"
    return packaged if (packaged / "Snakefile").exists() else package.parents[1]


def papers() -> list[str]:
    """The papers that have a claims file."""
    return sorted(file.stem for file in (root() / "paper" / "claims").glob("*.yaml"))
