"""Wrong keys, signals, closed pipes and protected files."""

import functools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

import cipherassay
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.support import files

COMMAND = [sys.executable, "-m", "cipherassay"]
KEY, NONCE = bytes(range(32)), bytes(range(8))
SECRETS = ("--key", KEY.hex(), "--nonce", NONCE.hex())


@pytest.fixture(autouse=True)
def message_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_bytes(b"attack at dawn")


def test_associated_data(run):
    assert run("encrypt", "aes-gcm", "in", "out", *SECRETS, "--aad", "c0ffee").status == 0
    assert Path("out").read_bytes() == AESGCM(KEY).encrypt(NONCE, b"attack at dawn", b"\xc0\xff\xee")
    assert run("decrypt", "aes-gcm", "out", "-", *SECRETS, "--aad", "c0ffee").out == "attack at dawn"
    assert run("decrypt", "aes-gcm", "out", "-", *SECRETS).status == 1
    assert "no associated data" in run("encrypt", "aes-ctr", "in", "-", *SECRETS, "--aad", "00").err


def test_an_empty_key_gets_a_warning_and_a_binary_one_advice(run):
    Path("empty").touch(), Path("binary").write_bytes(b"\x9f" + KEY)
    for given in (("--key", ""), ("--key-file", "empty")):
        done = run("mac", "hmac-sha256", "in", *given)
        assert done.status == 0 and "the key is empty" in done.err
    done = run("mac", "hmac-sha256", "in", "--key-file", "binary")
    assert done.status == 2 and "in hex" in done.err


def test_a_short_tag_names_both_lengths(run):
    tag = run("mac", "hmac-sha256", "in", "--key", "00").out
    done = run("mac", "hmac-sha256", "in", "--key", "00", "--verify", tag[:32])
    assert done.status == 1 and "16 bytes" in done.err and "have 32" in done.err


def test_a_read_only_file_is_not_replaced(run):
    Path("in").chmod(0o444)
    done = run("encrypt", "aes-ctr", "in", "in", *SECRETS)
    assert (done.status, Path("in").read_bytes()) == (2, b"attack at dawn") and "read-only" in done.err


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_decryption_leaves_nothing_for_others(tmp_path, ending):
    command = [*COMMAND, "decrypt", "aes-ctr", "-", "out", *SECRETS]
    heed_hangups = functools.partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=heed_hangups) as process:
        process.stdin.write(bytes(files.PIECE + (1 << 20)))
        while process.poll() is None and not any(file.stat().st_size for file in tmp_path.glob(".*")):
            time.sleep(0.01)
        process.send_signal(ending)
    assert process.returncode
    left = [file.stat().st_mode & 0o777 for file in tmp_path.iterdir() if file.name != "in"]
    assert left == ([0o600] if ending == signal.SIGKILL else [])


@pytest.mark.parametrize(
    "arguments", [["list"], ["hash", "sha3-256", "in"], ["encrypt", "aes-ctr", "/dev/zero", "-", *SECRETS]]
)
def test_a_reader_that_leaves_is_no_error(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("name", BUILTINS)
def test_numpy_values_and_a_second_finalize(name):
    scheme = cipherassay.scheme(name)
    key, nonce = bytes(scheme.key_size), bytes(scheme.nonce_size)
    keyed = scheme if isinstance(scheme, cipherassay.Hash) else scheme.prepare(key, nonce)
    with pytest.raises(cipherassay.BadInput, match="Python objects"):
        first = next(getattr(keyed, method) for method in ("tag", "digest", "encrypt") if hasattr(keyed, method))
        first(np.array([b"a", b"b"], object))
    if hasattr(keyed, "start"):
        (state := keyed.start()).update(b"abc")
        assert state.finalize() == state.finalize()
    if hasattr(keyed, "keystream"):
        assert bytes(keyed.keystream(np.uint8(200), np.uint8(100))) == bytes(keyed.keystream(200, 100))
        for offset in (np.uint64(2**64 - 1), np.int64(-1), 1.5):
            with pytest.raises(cipherassay.BadInput):
                keyed.keystream(np.uint64(9), offset)
