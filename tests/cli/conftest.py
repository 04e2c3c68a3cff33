from types import SimpleNamespace

import pytest

from cipherassay import cli


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cipherassay.support.terminal._FIRST_SECONDS", 3600)  # or a busy machine would print progress

    def command(*arguments):
        status = cli.main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command
