"""The manual's examples run, and its links lead somewhere.

A page's blocks run in order, in a folder that has only a copy of examples/. A block that follows "save ... as `NAME`:"
becomes that file. In a `console` block, the output must be what is shown, and "..." stands for anything.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cipherassay.support.locations import root

PAGES = [root() / "README.md", *sorted(root().glob("docs/*.md"))]
BLOCK = re.compile(r"(?:(?i:save)[^:]* as\s`([\w./]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
MAKE = (
    'make() { command make --dry-run --no-print-directory -C "$CHECKOUT" "$@" > /dev/null; }\n'  # it runs these tests
)


def shell(commands, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "CHECKOUT": str(root()), "MAKEFLAGS": ""}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    command = ["bash", "-eo", "pipefail", "-c", MAKE + commands]
    return subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, **output)


def check_session(text, folder):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = shell(command, folder)
        assert done.returncode in ((0, 1) if shown else (0,)) and "Traceback" not in done.stdout, done.stdout
        rest = " ".join(done.stdout.split())
        for part in filter(None, (" ".join(part.split()) for part in re.split(r"\.\.\.|\n", shown))):
            assert part in rest, f"{command} printed:\n{done.stdout}"
            rest = rest.partition(part)[2]


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in page.read_text()], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(root() / "examples", tmp_path / "examples")
    program = ""
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            (tmp_path / name).write_text(text)
        elif language == "console":
            check_session(text, tmp_path)
        elif language == "python":
            program += text
        elif language == "sh":
            assert (done := shell(text, tmp_path)).returncode == 0, done.stdout
        elif language == "json":
            json.loads(text)
        else:
            assert language == "text", f"a block of {language!r} is neither run nor saved as a file"
    (tmp_path / "page.py").write_text(program)
    assert (done := shell("python page.py", tmp_path)).returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
