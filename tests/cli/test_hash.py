import hashlib
import io
import itertools
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from strategies import noise

from cipherassay import scheme
from cipherassay.cli import hashing
from cipherassay.support import files
from reference import keccak

COMMAND = [sys.executable, "-m", "cipherassay", "hash", "sha3-256"]


def printed(*messages):
    return "".join(f"{hashlib.sha3_256(message).hexdigest()}\n" for message in messages)


@pytest.fixture
def hashed(run):
    def command(content, *arguments, name="sha3-256"):
        Path("input").write_bytes(content)
        return run("hash", name, "input", *arguments)

    return command


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(files, "PIECE", 100)
    monkeypatch.setattr(hashing, "LINES_PIECE", 2)


@pytest.mark.parametrize("length", [0, 100, 1234])
def test_a_whole_file(hashed, small_pieces, length):
    result = hashed(noise(length))
    assert (result.status, result.out, result.err) == (0, printed(noise(length)), "")


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize(("count", "size"), [(0, 10), (25, 1), (25, 7), (3, 100), (3, 101), (2, 300)])
def test_records(hashed, small_pieces, backend, count, size):
    data = noise(count * size)
    result = hashed(data, "--record-size", size, "--backend", backend)
    assert (result.status, result.out) == (0, printed(*(data[at : at + size] for at in range(0, len(data), size))))


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (b"", []),
        (b"\n", [b""]),
        (b"one\r\n\ntwo \xff\n", [b"one", b"", b"two \xff"]),
        (b"a\rb\r\r\nno ending\r", [b"a\rb\r", b"no ending\r"]),
    ],
)
def test_lines(hashed, content, lines):
    assert hashed(content, "--lines").out == printed(*lines)


def test_line_endings_wherever_a_piece_ends(small_pieces):
    function = scheme("sha3-256")
    for content in map(bytes, itertools.product(b"a\r\n", repeat=7)):
        *lines, last = re.split(b"\r?\n", content)
        found = b"".join(map(bytes, hashing.of_lines(function, io.BytesIO(content))))
        assert found == function.digest_many(lines + [last] * bool(last)).tobytes(), content


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sha3-256", []),
        ("sha3-256", ["--lines"]),
        ("sha3-256", ["--record-size", "8MiB"]),
        ("parallelhash128", ["-p", "block_size=2^30"]),
    ],
)
def test_memory_is_bounded(run, monkeypatch, name, arguments):
    monkeypatch.setattr(files, "PIECE", 1 << 16)
    monkeypatch.setattr(hashing, "LINES_PIECE", 1 << 16)
    Path("large").write_bytes(bytes(8 << 20))
    Path("empty").touch()
    run("hash", name, "empty", *arguments)  # imports are no part of it
    tracemalloc.start()
    result = run("hash", name, "large", *arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (result.status, len(result.out)) == (0, 65)
    assert peak < 2 << 20


@pytest.mark.parametrize("text", ["007", " é, [x]=1 "])
def test_a_customization_stays_as_typed(hashed, text):
    parameters = ["-p", "block_size=4", "-p", "digest_size=5", "-p", f"customization={text}"]
    result = hashed(b"some input", *parameters, name="parallelhash256")
    assert result.out == keccak.parallel_hash(256, b"some input", 4, 40, text.encode()).hex() + "\n"


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("sha3-256", ["--record-size", 10], "1202 bytes are not a whole number of 10-byte records: 2 left over"),
        ("sha3-256", ["--record-size", "1TiB"], "not a whole number"),
        ("sha3-256", ["--record-size", 0], "at least 1 byte"),
        ("sha3-256", ["--record-size", "ten"], "not a size"),
        ("sha3-256", ["--record-size", 2, "--lines"], "not both"),
        ("dkema", [], "needs: hash"),
    ],
)
def test_bad_input_gets_one_line_and_no_digest(hashed, small_pieces, name, arguments, cause):
    result = hashed(bytes(1202), *arguments, name=name)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_ragged_pipe_is_refused_at_its_end():
    result = subprocess.run([*COMMAND, "--record-size", "2"], input="abcde", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, printed(b"ab", b"cd"))
    assert "1 left over" in result.stderr


def test_a_reader_may_stop_early():
    command = [*COMMAND, "/dev/zero", "--record-size", "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == printed(bytes(3))
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_a_closed_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    result = run("hash", "sha3-256")
    assert (result.status, result.err) == (2, "cipherassay: standard input is closed\n")
