"""Linking the driver with a TestU01 that the user installed. Three tiny libraries stand in for its three."""

import subprocess

import pytest

import cipherassay
from cipherassay.checks.batteries import testu01_build

LIBRARIES = {
    "mylib": ('const char* origin() { return "TestU01 (stand-in)"; }', []),
    "probdist": ("const char* origin(); const char* relay() { return origin(); }", ["-lmylib"]),
    "testu01": ("const char* relay(); const char* version() { return relay(); }", ["-lprobdist"]),
}
DRIVER = "#include <cstdio>\nconst char* version(); int main() { std::puts(version()); }"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The folder of the libraries. Each needs the one before, and does not know where it is."""
    folder = tmp_path / "a prefix" / "lib"
    folder.mkdir(parents=True)
    for name, (source, needs) in LIBRARIES.items():
        command = ["c++", "-shared", "-fPIC", "-xc++", "-", "-o", f"lib{name}.so", "-L.", *needs]
        subprocess.run(command, input=source, text=True, cwd=folder, check=True)
    (tmp_path / "driver.cpp").write_text(DRIVER)
    monkeypatch.setattr(testu01_build, "_source", lambda: tmp_path / "driver.cpp")
    monkeypatch.setenv(testu01_build.VARIABLE, str(folder.parent))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return folder


def test_shared_libraries_under_a_prefix(installed):
    path, version = testu01_build.driver()
    assert version == "TestU01 (stand-in)"
    built = path.stat().st_ino
    assert testu01_build.driver()[0].stat().st_ino == built


def test_a_driver_that_no_longer_starts_is_built_again(installed):
    path, version = testu01_build.driver()
    path.write_text("#!/bin/sh\nexit 127\n")
    assert testu01_build.driver() == (path, version)
    (installed / "libtestu01.so").unlink()
    with pytest.raises(cipherassay.Unavailable, match=testu01_build.VARIABLE):
        testu01_build.driver()


def test_a_program_that_the_user_names_is_never_replaced(tmp_path, monkeypatch):
    (own := tmp_path / "own").write_text("#!/bin/sh\necho other\n")
    own.chmod(0o755)
    monkeypatch.setenv(testu01_build.VARIABLE, str(own))
    with pytest.raises(cipherassay.Unavailable, match="is not the TestU01 driver"):
        testu01_build.driver()
    assert "other" in own.read_text()


@pytest.mark.parametrize("place", ["nowhere", "."])
def test_a_missing_testu01_names_the_remedy(tmp_path, monkeypatch, place):
    monkeypatch.setenv(testu01_build.VARIABLE, str(tmp_path / place))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CXX", "false")
    with pytest.raises(cipherassay.Unavailable, match=testu01_build.VARIABLE):
        testu01_build.driver()
