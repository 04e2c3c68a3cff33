import hashlib
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import noise, value_or_one_line

import cipherassay
from analysis.comparisons.audits import draw, rounds
from cipherassay.api import audit as sweep
from cipherassay.engine.runner import Runner
from cipherassay.report.exhibits import Exhibits
from cipherassay.schemes.spec import Spec
from cipherassay.support import files

DESIGNS = Path(__file__).parents[1] / "audit" / "designs.py"
HALF_KEY = """
import hashlib, cipherassay
class Mine(cipherassay.Mac):
    key_size, tag_size = 16, 16
    def __init__(self, rounds: int = 4):
        self.rounds = rounds
    def tag(self, key, nonce, message):
        return hashlib.blake2b(message, key=key[:15], digest_size=16).digest()
"""
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
numbers = st.integers(0, 300) | st.integers(-5, 10**12)


@given(numbers, numbers, numbers, st.sampled_from(["", " "]))
def test_a_span_is_its_range_or_is_refused(first, last, step, space):
    span = value_or_one_line(lambda: sweep.Span.parse(space.join(map(str, ["R", "=", first, "..", last, ":", step]))))
    valid = 0 <= first <= last < 10**9 and 0 < step < 10**9 and (last - first) // step < sweep.MOST_VALUES
    assert span == (("R", range(first, last + 1, step)) if valid else None)


@given(st.text() | st.text("R=.:019 -\n٣"))
def test_any_text_gives_a_bounded_span_or_one_line(text):
    span = value_or_one_line(lambda: sweep.Span.parse(text))
    assert span is None or 1 <= len(span.values) <= sweep.MOST_VALUES


def test_from_the_command_to_the_plot_and_back(run):
    result = run("audit", f"{DESIGNS}:FeistelBlocks", "--sweep", "rounds=2..8:6", "--effort", 1)
    assert result.status == 1 and "FeistelBlocks: distinguished up to 2 of 8 rounds" in result.out
    saved = json.loads((path := Path("results/audit/designs.py-FeistelBlocks-sweep-rounds.json")).read_text())
    assert (saved["reach"], [(step["value"], bool(step["findings"])) for step in saved["steps"]]) == (
        2,
        [(2, True), (8, False)],
    )
    shown = Path("figures/audit", path.name)
    assert shown.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert files.read_frame(shown.with_suffix(".csv"))["Strongest bias"][0] == 1
    assert files.read_frame(shown.with_suffix(".csv"))["Queries"].dtype == int
    assert saved["headline"] in (path.parent / saved["folder"] / "all.tex").read_text()
    again = json.loads(run("audit", f"{DESIGNS}:FeistelBlocks", "--replay", path, "--json").out)["witnesses"]
    assert again and all(each["holds"] and each["probe"].endswith("at rounds=2") for each in again)


def test_a_sweep_shows_a_weakness_and_claims_only_what_it_tried(run):
    Path("my.py").write_text(HALF_KEY)
    result = run("audit", "my.py:Mine", "--sweep", "rounds=1..4:4", "--effort", 1)
    assert result.status == 1 and "weakness  ignored-bits" in result.out
    assert "not distinguished at rounds=1, the only value tried" in result.out


def test_the_full_effort_goes_above_the_highest_break():
    class Lapses(cipherassay.Mac):
        """It ignores a message's end: always at 1 and 3, and at 4 only where more than the least effort reaches."""

        key_size, tag_size = 16, 16

        def __init__(self, level):
            self.kept = {1: 8, 3: 8, 4: 8192}.get(level)

        def tag(self, key, nonce, message):
            return hashlib.blake2b(message[: self.kept], key=key, digest_size=16).digest()

    with Runner(cores=1) as runner:
        result = sweep.sweep(runner, Spec(Lapses), sweep.Span.parse("level=1..7"), 2, ["ignored-bits"])
    assert result.as_json()["headline"] == "distinguished up to level=4, of 7"
    assert [step["effort"] for step in result.as_json()["steps"]] == [1, 1, 1, 2, 2, 2, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep", "rounds=1-8"], "write it like ROUNDS=1..32"),
        (["--sweep", "round=1..8"], "did you mean 'rounds'"),
        (["--sweep", "rounds=1..8", "-p", "rounds=3"], "cannot be given as a parameter too"),
        (["--sweep", "rounds=1..8", "--replay", "x.json"], "exclude each other"),
    ],
)
def test_a_bad_sweep_gets_one_line(run, arguments, message):
    result = run("audit", f"{DESIGNS}:FeistelBlocks", *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1) and message in result.err


@needs_cc
def test_our_keccak_is_sha3_at_24_rounds():
    hasher = cipherassay.scheme(str(rounds.REDUCED_KECCAK))
    assert all(hasher.digest(noise(size)) == hashlib.sha3_256(noise(size)).digest() for size in (0, 135, 136, 300))


@needs_cc
def test_the_workflows_sweep(tmp_path):
    rounds.keccak(swept := tmp_path / "swept.json", rounds=2, effort=1, seed=0, threads=1)
    with Exhibits(tmp_path / "audit.json") as saved:
        draw.keccak(saved, swept, "")
    assert list(files.read_frame(tmp_path / "audit_rounds_table.csv")["Strongest bias"]) == [1, 1]
