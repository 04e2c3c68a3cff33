import hashlib
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import cipherassay
from cipherassay.backends import cuda
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.support import files

KEY, NONCE = bytes(range(32)), bytes(range(12))
SECRETS = ("--key", KEY.hex(), "--nonce", NONCE.hex())
DATA = hashlib.shake_128(b"file").digest(10_000)


@pytest.fixture(autouse=True)
def message_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE", 4096)
    (tmp_path / "in").write_bytes(DATA)


def test_the_version_is_the_package_s(run):
    result = run("--version")
    assert (result.status, result.out) == (0, f"cipherassay {metadata.version('cipherassay')}\n")


def test_mac_prints_and_verifies(run):
    tag = cipherassay.scheme("dkema", words=8).tag(KEY, NONCE, DATA).hex()
    result = run("mac", "dkema", "in", *SECRETS, "-p", "words=8")
    assert (result.status, result.out) == (0, tag + "\n")
    assert "must not protect data" in result.err
    assert run("mac", "dkema", "in", *SECRETS, "-p", "words=8", "--verify", tag.upper()).status == 0
    wrong = run("mac", "dkema", "in", *SECRETS, "--verify", tag)
    assert (wrong.status, wrong.out) == (1, "")


def test_a_key_file_from_notepad(run):
    Path("key.txt").write_bytes(f"0x{KEY.hex().upper()}\r\n".encode("utf-8-sig"))
    tag = cipherassay.scheme("hmac-sha256").tag(KEY, b"", DATA)
    assert run("mac", "hmac-sha256", "in", "--key-file", "key.txt").out.strip() == tag.hex()


@pytest.mark.parametrize("name", ["essence", "dkema-stream", "chacha20", "aes-gcm", "aes-ecb"])
def test_encrypting_a_file_onto_itself_loses_nothing(run, name):
    nonce = b"" if name == "aes-ecb" else NONCE
    arguments = (name, "in", "in", "--key", KEY.hex(), "--nonce", nonce.hex())
    assert run("encrypt", *arguments).status == 0
    assert Path("in").read_bytes() == bytes(cipherassay.scheme(name).encrypt(KEY, nonce, DATA))
    assert run("decrypt", *arguments).status == 0
    assert Path("in").read_bytes() == DATA


def test_a_forged_ciphertext_releases_nothing(run):
    for target in ("out", "-"):
        result = run("decrypt", "aes-gcm", "in", target, *SECRETS)
        assert (result.status, result.out) == (1, "")
    assert os.listdir() == ["in"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("mac", "dkema", "in", "--key", "00", "--nonce", "00"), "key of 16 to 64 bytes"),
        (("mac", "dkema", "in", "--key", "xy"), "not hex"),
        (("mac", "dkema", "in"), "--key"),
        (("mac", "dkeema", "in", *SECRETS), "did you mean 'dkema'"),
        (("mac", "essence", "in", *SECRETS), "needs: MAC"),
        (("mac", "dkema", "absent", *SECRETS), "absent: No such file"),
        (("mac", "dkema", ".", *SECRETS), "Is a directory"),
        (("mac", "dkema", "in", *SECRETS, "-p", "words"), "NAME=VALUE"),
        (("mac", "dkema", "in", "--kye", "00"), "--kye"),
        (("mac", "absent.py:Mine", "in", *SECRETS), "absent.py: no such file"),
        (("encrypt", "essence", "in", "absent/out", *SECRETS), "absent/out: No such file"),
        (("encrypt", "essence", "in", "/dev/full", *SECRETS), "No space left"),
        (("reproduce", "dkemma"), "did you mean 'dkema'"),
        (("reproduce", "sha3"), "the papers are dkema, essence, keccak"),
        (("reproduce", "--profile", "quik"), "did you mean 'quick'"),
        (("reproduce", "--set", "sead=1"), "did you mean 'seed'"),
        (("reproduce", "--set", "seed=many"), "setting seed"),
        (("reproduce", "--image", "absent.png"), "absent.png"),
        (("reproduce", "--scheme", "esence"), "did you mean 'essence'"),
        (("publish",), "no records"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, arguments, cause):
    result = run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err and result.err.count("\n") == 1
    assert os.listdir() == ["in"]  # noqa: PTH208


@pytest.mark.skipif(cuda.available(), reason="this machine has a GPU")
@pytest.mark.parametrize("arguments", [("mac", "dkema", "in", *SECRETS), ("reproduce",)])
def test_asking_for_a_gpu_that_is_not_there(run, arguments):
    result = run(*arguments, "--backend", "cuda")
    assert result.status == 2
    assert "cuda" in result.err.lower() and result.err.count("\n") == 1


def test_list_doctor_and_help(run):
    listed = run("list").out
    assert all(name in listed for name in BUILTINS)
    assert "must not protect data" in listed and "must not protect data" in run("--help").out
    report = run("doctor")
    assert report.status == 0 and "portable" in report.out and "GPU" in report.out


def test_starting_up_imports_nothing_heavy():
    code = "import sys; from cipherassay import cli; cli.main(sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, "mac", "dkema", "-", *SECRETS], input=b"").split()
    assert not {b"scipy", b"pandas", b"matplotlib", b"snakemake", b"pycuda", b"skimage"} & set(modules)


@pytest.mark.parametrize("command", [("mac", "dkema"), ("encrypt", "essence"), ("encrypt", "aes-gcm")])
def test_a_large_file_streams_in_little_memory(tmp_path, command):
    with (large := tmp_path / "large").open("wb") as file:
        file.truncate(400 << 20)
    # VmHWM starts afresh with each program, whereas getrusage would carry pytest's own peak over.
    code = "import sys; from cipherassay import cli; assert not cli.main(); print(open('/proc/self/status').read())"
    arguments = [*command, large, *([os.devnull] if command[0] == "encrypt" else []), *SECRETS]
    status = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)
    assert int(status.partition("VmHWM:")[2].split()[0]) < 200_000
