"""Every topic has the same shape, and no paper's code reaches into another's."""

import re

import pytest

from cipherassay.report import claims
from cipherassay.support.locations import root

ANALYSIS = root() / "analysis"


@pytest.mark.parametrize("paper", claims.papers())
def test_each_topic_is_declared_and_has_its_three_files(paper):
    rules = "".join(file.read_text() for file in (ANALYSIS / paper).rglob("rules.smk"))
    declared = re.findall(rf'plan\.topic\(\s*"{paper}",\s*"(\w+)"', rules)
    assert set(declared) == {file.parent.name for file in (ANALYSIS / paper).glob("*/judge.py")}
    assert all((ANALYSIS / paper / topic / f"{step}.py").exists() for topic in declared for step in ("measure", "draw"))


def test_only_a_paper_imports_its_own_code():
    for file in ANALYSIS.rglob("*.py"):
        imported = set(re.findall(r"(?:from|import) analysis\.(\w+)", file.read_text())) & set(claims.papers())
        assert imported <= {file.relative_to(ANALYSIS).parts[0]}, file
