"""Finding, configuring and running the Snakemake workflow."""

import functools
from pathlib import Path

FAILURE = "Job failed:"
"""Starts the line in which a job tells the command why it failed."""


@functools.cache
def root() -> Path:
    """The folder that holds the Snakefile and the kernels' sources: inside the wheel, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "_workflow"
    return packaged if (packaged / "Snakefile").exists() else package.parents[1]


def published() -> Path:
    """The records that ship with the project."""
    return root() / "results" / "published"
