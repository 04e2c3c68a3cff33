"""What every scheme promises, whoever wrote it."""

import hashlib
import pickle

import numpy as np
import pytest

import cipherassay
from cipherassay import BadInput, InvalidTag, Mac, StreamCipher
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.spec import Spec

MESSAGE = hashlib.shake_128(b"message").digest(1000)
USERS_FILE = """
import hashlib
import cipherassay

class Mine(cipherassay.Mac):
    key_size, nonce_size, tag_size = 32, 0, 16
    def __init__(self, person=0):
        self.person = bytes([person])
    def tag(self, key, nonce, message):
        assert type(key) is type(nonce) is type(message) is bytes
        return hashlib.blake2b(message, key=key, digest_size=16, person=self.person).digest()

class Stream(cipherassay.StreamCipher):
    key_size, nonce_size = 16, 4
    def keystream(self, key, nonce, length, offset=0):
        return hashlib.shake_128(key + nonce).digest(offset + length)[offset:]

class Short(Mine):
    tag_size = 20

class Unfinished(cipherassay.Mac):
    key_size = tag_size = 16

class Sizeless(cipherassay.Mac):
    key_size = 16
    def tag(self, key, nonce, message): ...

class Stranger: ...
"""


@pytest.fixture
def users_file(tmp_path):
    (file := tmp_path / "my schemes.py").write_text(USERS_FILE)
    return file


def of_kind(kind, users_class):
    """A fixture of every built-in scheme of a kind, and of one by a user."""

    @pytest.fixture(params=[*(name for name, cls in BUILTINS.items() if issubclass(cls, kind)), users_class])
    def fixture(request, users_file):
        chosen = cipherassay.scheme(f"{users_file}:{users_class}" if request.param == users_class else request.param)
        return chosen, bytes(range(1, chosen.key_size + 1)), bytes(range(chosen.nonce_size))

    return fixture


any_mac = of_kind(Mac, "Mine")
any_cipher = of_kind(StreamCipher, "Stream")


def test_all_ways_to_a_tag_agree(any_mac):
    mac, key, nonce = any_mac
    tag = mac.tag(key, nonce, MESSAGE)
    assert type(tag) is bytes and len(tag) == mac.tag_size
    keyed = mac.prepare(key, nonce)
    state = keyed.start()
    for piece in (MESSAGE[:1], b"", bytearray(MESSAGE[1:333]), memoryview(MESSAGE)[333:]):
        state.update(piece)
    assert state.finalize() == tag
    assert keyed.tag(np.frombuffer(MESSAGE, np.uint64).reshape(5, 25)) == tag
    assert keyed.tag(np.frombuffer(MESSAGE, np.uint8).repeat(2)[::2]) == tag
    expected = tag + mac.tag(key, nonce, b"")
    assert keyed.tag_many([MESSAGE, b""]).tobytes() == expected
    assert mac.tag_many([key, key], [nonce, nonce], [MESSAGE, b""]).tobytes() == expected


def test_verify_raises_for_any_other_tag(any_mac):
    mac, key, nonce = any_mac
    tag = mac.tag(key, nonce, MESSAGE)
    assert mac.verify(key, nonce, MESSAGE, tag) is None
    for wrong in (b"", tag[:-1], tag + b"\0", bytes([tag[0] ^ 1]) + tag[1:]):
        with pytest.raises(InvalidTag):
            mac.verify(key, nonce, MESSAGE, wrong)


def test_encryption_is_xor_with_the_keystream(any_cipher):
    cipher, key, nonce = any_cipher
    stream = bytes(cipher.keystream(key, nonce, 1077))
    assert bytes(cipher.keystream(key, nonce, 1000, 77)) == stream[77:]
    assert cipher.keystream_many([key], [nonce], 1077).tobytes() == stream
    expected = bytes(a ^ b for a, b in zip(MESSAGE, stream[77:], strict=True))
    assert bytes(cipher.encrypt(key, nonce, MESSAGE, 77)) == expected
    assert bytes(cipher.decrypt(key, nonce, expected, 77)) == MESSAGE
    assert bytes(cipher.encrypt(key, nonce, b"")) == b""
    for shift in (0, 3):
        memory = memoryview(bytearray(MESSAGE + bytes(shift)))
        cipher.encrypt(key, nonce, memory[:1000], 77, out=memory[shift:])
        assert memory[shift:] == expected


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: cipherassay.scheme("dkemma"), "did you mean 'dkema'"),
        (lambda: cipherassay.scheme("dkema", word=4), "did you mean 'words'"),
        (lambda: cipherassay.scheme("dkema", words=3), "2, 4, 8 or 16"),
        (lambda: cipherassay.scheme("essence", lanes=33), "multiple of 32"),
        (lambda: cipherassay.scheme("dkema", backend="gpu"), "unknown backend"),
        (lambda: cipherassay.scheme("hmac-sha256", backend="cuda"), "cpu backend only"),
        (lambda: cipherassay.scheme("hmac-sha256").tag(b"k", b"n", b""), "takes no nonce"),
        (lambda: cipherassay.scheme("aes-cmac").tag(bytes(17), b"", b""), "16, 24 or 32 bytes, but this one has 17"),
        (lambda: cipherassay.scheme("dkema").tag(bytes(32), b"", b""), "nonce of 1 to 64"),
        (lambda: cipherassay.scheme("dkema").tag(bytes(32), b"n", "text"), "not str"),
        (lambda: cipherassay.scheme("dkema").tag_many([bytes(32)], [], []), "equally long"),
        (lambda: cipherassay.scheme("essence").keystream(bytes(32), b"n", -1), "negative"),
        (lambda: cipherassay.scheme("essence").keystream(bytes(32), b"n", 8, out=bytes(8)), "writable"),
        (lambda: cipherassay.scheme("essence").keystream(bytes(32), b"n", 8, out=bytearray(9)), "out holds 9"),
        (lambda: cipherassay.scheme("aes-ecb").encrypt(bytes(16), b"", bytes(17)), "whole blocks"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(BadInput, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Min", "did you mean 'Mine'"),
        ("Short", "16 bytes instead of 20"),
        ("Unfinished", "must define tag"),
        ("Sizeless", "must set tag_size"),
        ("Stranger", "must be a subclass"),
    ],
)
def test_a_faulty_class_is_named(users_file, name, cause):
    with pytest.raises(BadInput, match=cause):
        cipherassay.scheme(f"{users_file}:{name}").prepare(bytes(32), b"").tag(b"")


@pytest.mark.parametrize("name", BUILTINS)
def test_a_built_in_scheme_can_be_pickled(name):
    scheme = cipherassay.scheme(name)
    copy = pickle.loads(pickle.dumps(scheme))
    assert type(copy) is type(scheme) and vars(copy) == vars(scheme)


def test_a_specification_carries_parameters(users_file):
    assert Spec("essence[lanes=2^6, pboxes=32]").open().scheme.lanes == 64
    assert Spec(f"{users_file}:Mine[person=7]").preferring("cuda").open().scheme.person == b"\x07"
