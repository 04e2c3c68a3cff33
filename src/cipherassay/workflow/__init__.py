"""Configuring and running the Snakemake workflow."""

FAILURE = "Job failed:"
"""Starts the line in which a job tells the command why it failed."""
