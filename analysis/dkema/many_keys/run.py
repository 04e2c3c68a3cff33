"""Connects measure.py to the workflow. That file is hashed for the record, so this code stays out of it."""

from analysis import script
from analysis.dkema.many_keys.measure import measure

if __name__ == "__main__":
    script.run(measure)
