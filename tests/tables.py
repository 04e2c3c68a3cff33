"""What every CSV file of the workflow must satisfy."""

import re

import pandas as pd

from analysis import dictionary

QUANTITY = re.compile(
    r"[<>≥≤≈ ]*[-+−]?\d[\d,.]*(e-?\d+)?\s*(%|k|\*|[/±] ?[\d.]+%?|[nµm]?s|[KMGT]i?B(/s)?|\(.*\))?( \*)?"
)


def faults(folder, name):
    """The columns of a file that have no meaning in the dictionary, or that hold quantities as text."""
    frame, found = pd.read_csv(folder / name), []
    is_ledger = list(frame.columns[:3]) == ["id", "scheme", "paper_value"]
    for column, cells in frame.items():
        if dictionary.meaning(name, column) == dictionary.UNKNOWN:
            found.append(f"{name}: {column} is not documented")
        if not (is_ledger or pd.api.types.is_numeric_dtype(cells)):
            quantities = [cell for cell in cells.dropna() if QUANTITY.fullmatch(str(cell))]
            if 2 * len(quantities) > cells.count():
                found.append(f"{name}: {column} has numbers as text, such as {quantities[0]}")
    return found


def all_faults(folder, profile, tops=("results", "figures")):
    files = [file for top in tops for file in sorted((folder / top / profile).rglob("*.csv"))]
    assert files
    names = (file.relative_to(folder).as_posix() for file in files if file.name != dictionary.NAME)
    return [fault for name in names for fault in faults(folder, name)]
