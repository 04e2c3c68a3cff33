"""A user's schemes, written as release 1 asked. None of them may protect data."""

import hashlib
import hmac

import cipherassay
from cipherassay.keyed import KeyedAead, KeyedBlockCipher, KeyedCipher, KeyedMac


def xor(left, right):
    return bytes(a ^ b for a, b in zip(bytes(left), bytes(right), strict=True))


def delivered(result, out):
    if out is None:
        return result
    out[:] = result
    return out


class Mac(cipherassay.Mac):
    key_size, nonce_size, tag_size = 32, 0, 16

    def __init__(self, rounds=1):
        self.rounds = rounds

    def tag(self, key, nonce, message):
        for _ in range(self.rounds):
            message = hashlib.blake2b(message, key=key, digest_size=16).digest()
        return message


class Cipher(cipherassay.StreamCipher):
    key_size, nonce_size = 16, 8

    def keystream(self, key, nonce, length, offset=0):
        return hashlib.shake_128(key + nonce).digest(offset + length)[offset:]


class Digest(cipherassay.Hash):
    digest_size = 32

    def digest(self, data):
        return hashlib.sha256(data).digest()


class _State:
    def __init__(self, key):
        self.key, self.message = key, b""

    def update(self, data):
        self.message += bytes(data)

    def finalize(self):
        return Mac().tag(self.key, b"", self.message)


class _KeyedMac(KeyedMac):
    tag_size = 16

    def __init__(self, key):
        self.key = key

    def start(self):
        return _State(self.key)


class PreparedMac(Mac):
    def prepare(self, key, nonce):
        return _KeyedMac(bytes(key))


class _KeyedCipher(KeyedCipher):
    def __init__(self, key, nonce):
        self.key, self.nonce = key, nonce

    def _apply(self, source, target, offset):
        stream = Cipher().keystream(self.key, self.nonce, target.size, offset)
        target[:] = list(stream if source is None else xor(stream, source))


class PreparedCipher(Cipher):
    def prepare(self, key, nonce):
        return _KeyedCipher(bytes(key), bytes(nonce))


class _KeyedBlocks(KeyedBlockCipher):
    def __init__(self, key):
        self.key = key

    def encrypt(self, data, *, out=None):
        return delivered(bytes((byte + self.key[i % 16]) % 256 for i, byte in enumerate(bytes(data))), out)

    def decrypt(self, data, *, out=None):
        return delivered(bytes((byte - self.key[i % 16]) % 256 for i, byte in enumerate(bytes(data))), out)


class Blocks(cipherassay.BlockCipher):
    key_size, block_size = 16, 16

    def prepare(self, key, nonce=b""):
        return _KeyedBlocks(bytes(key))


class _KeyedAead(KeyedAead):
    def __init__(self, secret):
        self.secret = secret

    def masked(self, data):
        return xor(data, hashlib.shake_128(self.secret).digest(len(data)))

    def tag(self, body, associated):
        return hmac.digest(self.secret, len(body).to_bytes(8) + body + bytes(associated), "sha256")[:16]

    def encrypt(self, data, associated=b"", *, out=None):
        body = self.masked(bytes(data))
        return delivered(body + self.tag(body, associated), out)

    def decrypt(self, data, associated=b"", *, out=None):
        body, tag = bytes(data)[:-16], bytes(data)[-16:]
        if tag != self.tag(body, associated):
            raise cipherassay.InvalidTag("the tag does not match")
        return delivered(self.masked(body), out)


class Sealed(cipherassay.Aead):
    key_size, nonce_size, tag_size = 16, 12, 16

    def prepare(self, key, nonce):
        return _KeyedAead(bytes(key) + bytes(nonce))
