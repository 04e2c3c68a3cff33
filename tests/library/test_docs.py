"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from cipherassay.support.locations import root

PAGES = [root() / "README.md", *sorted(root().glob("docs/*.md"))]


def test_the_python_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", (root() / "docs/usage.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["digests"].shape == (2, 32)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
