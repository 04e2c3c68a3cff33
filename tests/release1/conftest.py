import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from release1.observe import STORED, sample

from cipherassay import cli


@pytest.fixture
def run(capfdbinary, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds a copy of stored/, and `message.bin`. Output is bytes."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("message.bin").write_bytes(sample("message", 4096))

    def command(line):
        status = cli.main(line.split())
        out, err = capfdbinary.readouterr()
        return SimpleNamespace(status=status, out=out, err=err.decode())

    return command
