"""The forgeries, checked with the reference DKEMA."""

import hashlib
import io
import subprocess
import sys

import pytest

import cipherassay
from analysis.dkema.attacks import forgery, games
from analysis.shared.games import Challenger, play
from cipherassay import BadInput, cli
from cipherassay.schemes.spec import Spec
from cipherassay.support import files
from reference.dkema import Dkema, DkemaListing

DK = hashlib.sha512(b"a key that the forger never sees").digest()


def noise(length):
    return hashlib.shake_128(b"message").digest(length)


def forged(method, message, *arguments):
    return b"".join(method(io.BytesIO(message), len(message), *arguments))


@pytest.mark.parametrize(("length", "span"), [(2080, 32), (2111, 32), (4096, 2048), (9001, 2080), (9001, 4096)])
def test_exchanging_keeps_the_length_and_the_listings_tag(monkeypatch, length, span):
    monkeypatch.setattr(files, "PIECE", 1024)
    message = noise(length)
    other = forged(forgery.exchanged, message, span)
    assert other != message and len(other) == length
    assert DkemaListing(DK).tag(other) == DkemaListing(DK).tag(message)
    assert Dkema(DK).tag(other) != Dkema(DK).tag(message)


def test_exchanging_changes_a_message_whose_blocks_already_cancel():
    message = noise(2048) + forgery.moved(noise(32), 0, 2048)
    other = forged(forgery.exchanged, message)
    assert other != message and DkemaListing(DK).tag(other) == DkemaListing(DK).tag(message)


@pytest.mark.parametrize(("length", "span"), [(2079, 32), (4096, 4096), (4096, 33), (4096, 0)])
def test_an_impossible_exchange_is_refused(length, span):
    with pytest.raises(BadInput):
        forged(forgery.exchanged, noise(length), span)


@pytest.mark.parametrize(("length", "text"), [(0, b""), (5, b"pay me"), (64, b"x" * 2048), (33, b"y" * 2049)])
def test_appending_keeps_the_listings_tag(length, text):
    message = noise(length)
    other = forged(forgery.appended, message, text)
    assert other.startswith(message) and text in other[length:] and len(other) > length
    assert DkemaListing(DK).tag(other) == DkemaListing(DK).tag(message)


@pytest.mark.parametrize("words", [2, 16])
@pytest.mark.parametrize("message", [b"a", noise(129), noise(127) + b"\0"])
def test_repadding_keeps_the_equations_tag(words, message):
    other = forged(forgery.repadded, message, 8 * words)
    assert other != message and Dkema(DK, words).tag(other) == Dkema(DK, words).tag(message)


@pytest.mark.parametrize(
    ("name", "nonces", "broken_by"),
    [
        ("dkema-listing", "fixed", set(games.ATTACKS) - {"plain_exchange", "one_block"}),
        ("dkema-listing", "fresh", {"exchange", "append", "padding", "related_key", "longer_nonce"}),
        ("dkema", "fixed", {"padding", "related_key", "longer_nonce"}),
        ("aes-gmac", "fixed", {"linearity"}),
        ("aes-gmac", "fresh", set()),
        ("hmac-sha256", "fixed", set()),
        ("aes-cmac", "fixed", set()),
    ],
)
def test_which_attack_wins_against_which_mac(name, nonces, broken_by):
    wins = {title: play(attack, Spec(name).open(), nonces, 1, 5).successes for title, attack in games.ATTACKS.items()}
    assert wins == {attack: 5 * (attack in broken_by) for attack in games.ATTACKS}


def test_a_replayed_message_is_no_forgery():
    oracle = Challenger(Spec("dkema").open(), "fixed", 1, 0)
    assert not oracle.accepts(b"asked", oracle.tag(b"asked"))


@pytest.mark.parametrize(
    ("name", "length", "options"),
    [
        ("dkema-listing", 5000, []),
        ("dkema-listing", 10, []),
        ("dkema-listing", 5000, ["--append", "é"]),
        ("dkema", 10, []),
    ],
)
def test_the_command_forges_a_file_in_place(tmp_path, name, length, options):
    (file := tmp_path / "file").write_bytes(noise(length))
    assert cli.main(["forge", name, str(file), str(file), *options]) == 0
    keyed = cipherassay.scheme(name).prepare_dynamic(DK)
    assert file.read_bytes() != noise(length) and keyed.tag(file.read_bytes()) == keyed.tag(noise(length))


def test_the_command_reads_a_pipe():
    command = [sys.executable, "-m", "cipherassay", "forge", "dkema-listing", "-", "-"]
    assert subprocess.check_output(command, input=noise(3000)) == forged(forgery.exchanged, noise(3000))


@pytest.mark.parametrize(("name", "cause"), [("dkema", "does not apply"), ("hmac-sha256", "no forgery")])
def test_the_command_says_why_it_cannot_forge(tmp_path, capsys, name, cause):
    (file := tmp_path / "file").write_bytes(b"x" * 64)
    assert cli.main(["forge", name, str(file), str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err and list(tmp_path.iterdir()) == [file]
