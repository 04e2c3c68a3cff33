"""Verdicts on the bounds. A bound is contradicted by one pair of messages that exceeds it."""

import json
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.mac611.bounds import formulas
from analysis.mac611.bounds.formulas import FEWEST_QUERIES, LAMBDA, MODES, PAPER, PARAMS, P, power
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Source
from cipherassay.support import files
from reference.mac611 import BLOCK

CLAIMS = {"polynomial": "text.bounds.polynomial", "sum": "fig.sum", "xpoly": "fig.xpoly"}
FACTORS = {
    "polynomial": PAPER["text.bounds"].values["polynomial_factor"],
    "sum": PAPER["fig.sum"].values["factor"],
    "xpoly": PAPER["fig.xpoly"].values["factor"],
}
ARITHMETIC = {
    "binary": "In binary fields.",
    "addition": "In prime fields, with addition in place of XOR.",
    "xor": "In prime fields with XOR, where a message and its negative break it. MAC611 does not rely on it.",
}


def judge(cases: Path, witnesses: Path) -> Iterator[Row]:
    return rows(files.read_frame(cases), json.loads(witnesses.read_bytes()))


def rows(cases: pd.DataFrame, witnesses: dict[str, int]) -> Iterator[Row]:
    for family in ("polynomial", "sum"):
        for arithmetic, note in ARITHMETIC.items():
            if (family, arithmetic) == ("sum", "xor"):
                note += (
                    f" Modulo 2^61 − 1, such sums collide under {witnesses['negated_collisions']} of "
                    f"{witnesses['negated_keys']} random keys."
                )
            yield _universality(cases[cases.arithmetic == arithmetic], family, arithmetic, note)
    yield _universality(cases[~cases.zero_key], "xpoly", "nonzero_keys", "With keys that are never zero.")
    gibibyte = formulas.worst_epsilon(2**30 / BLOCK)
    yield _universality(
        cases[cases.zero_key],
        "xpoly",
        "any_keys",
        "With keys from the whole field, as in the slides and in MAC611. A zero key erases all chunks before it, so "
        f"each further chunk adds about ε. For MAC611 at 1 GiB that makes {power(gibibyte)}.",
    )
    yield from (_mode(mode, witnesses["colliding_subkeys"] / P) for mode in MODES)
    yield from _security(witnesses["colliding_subkeys"])


def _universality(cases: pd.DataFrame, family: str, variant: str, note: str) -> Row:
    cases = cases[cases.family == family]
    worst = float((cases.epsilons / cases.length).max())
    unit = "lε" if family == "polynomial" else "λε"
    searched = int((cases.pairs == "every").sum())
    pairs = f"every pair of messages in {searched} of them and one in the rest" if searched else "one pair in each"
    note += f" The worst of {len(cases)} small cases, with every key tried, and {pairs}."
    stated, found = f"at most {FACTORS[family]} × {unit}", f"{worst:.3g} × {unit}"
    cells = {"n": len(cases), "source": Source.MEASURED, "artifact": "universality"}
    return ledger.exact(f"mac611.{CLAIMS[family]}.{variant}", stated, found, worst <= FACTORS[family], note, **cells)


def _mode(mode: str, collision: float) -> Row:
    """In all four modes, a tag is valid for any message with the same hash."""
    stated = float(formulas.bound(mode, FEWEST_QUERIES, formulas.stated_epsilon(LAMBDA)))
    claim_id = f"mac611.text.bounds.{mode.lower().replace('-', '_')}"
    note = f"{mode}: one tag is presented with a second message of λ blocks, and is valid if the hashes collide. "
    if holds := collision <= stated:
        note += "That forgery stays within the bound; the proof and the terms in q are not tested."
    else:
        note += "That happens with probability ε, a term which the printed bound lacks."
    return ledger.exact(claim_id, f"at most {power(stated)}", power(collision), holds, note, artifact="modes")


def _security(colliding_subkeys: int) -> Iterator[Row]:
    """The slides do not say what their figure counts, so each reading gets a row."""
    stated = PARAMS["security_bits"]
    lengths = 2.0 ** np.arange(PARAMS["field_bits"])
    work = (lengths / formulas.bound("WMAC", FEWEST_QUERIES, formulas.worst_epsilon(lengths))).min()
    readings = {
        "attempts": (
            P / colliding_subkeys,
            Source.MEASURED,
            f"Counting forgery attempts. Two messages of {BLOCK * LAMBDA} bytes were hashed under the solutions of "
            f"k^λ = k, and collide under {colliding_subkeys} subkeys. Longer messages fare worse.",
        ),
        "blocks": (
            float(work),
            Source.DERIVED,
            "Counting the blocks that a forger sends: a message's length over WMAC's bound, at the best length.",
        ),
    }
    for reading, (cost, source, note) in readings.items():
        holds = round(math.log2(cost)) >= stated
        cells = {"scheme": "mac611", "source": source, "artifact": "security_by_length"}
        yield ledger.exact(f"mac611.text.params.{reading}", f"2^{stated}", power(cost), holds, note, **cells)
