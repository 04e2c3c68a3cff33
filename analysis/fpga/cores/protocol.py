"""The reconfiguration protocol of section V, from key agreement to traffic, in its own form and three others.

No open tool writes a Virtex bitstream. An *image* stands for one: the round keys and the table T, which are all of the
design that depends on the key. A device loads an image by building the core from it, and then simulates that core.
"""

import functools
from dataclasses import dataclass
from typing import Protocol

from cryptography import exceptions
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from analysis.fpga.hardware.designs import KEY_SIZE, fpga
from analysis.fpga.hardware.simulation import Bench
from analysis.fpga.hardware.traffic import BLOCK, Answer, Message, answers, beats
from cipherassay.support.trials import draw

ROUND_KEYS = 11


class Transfer(Protocol):
    """A way for an image to travel from a server to its FPGA, with which it shares `device_key`."""

    def pack(self, device_key: bytes, image: bytes, version: int, random: bytes) -> bytes: ...

    def unpack(self, device_key: bytes, packet: bytes, loaded_version: int) -> tuple[bytes, int] | None:
        """Return the image and its version from a packet, or None if the device refuses it."""


class Clear:
    def pack(self, device_key: bytes, image: bytes, version: int, random: bytes) -> bytes:
        return image

    def unpack(self, device_key: bytes, packet: bytes, loaded_version: int) -> tuple[bytes, int] | None:
        return packet, loaded_version


class Encrypted:
    """The paper's transfer: the image is encrypted with CBC for the FPGA's own AES engine, and nothing more."""

    def pack(self, device_key: bytes, image: bytes, version: int, random: bytes) -> bytes:
        return random + Cipher(algorithms.AES(device_key), modes.CBC(random)).encryptor().update(image)

    def unpack(self, device_key: bytes, packet: bytes, loaded_version: int) -> tuple[bytes, int] | None:
        cipher = Cipher(algorithms.AES(device_key), modes.CBC(packet[:BLOCK]))
        return cipher.decryptor().update(packet[BLOCK:]), loaded_version


@dataclass(frozen=True)
class Authenticated:
    """A transfer by AES-GCM, with the version as its nonce. A device that `counts` takes only a later version."""

    counts: bool

    def pack(self, device_key: bytes, image: bytes, version: int, random: bytes) -> bytes:
        nonce = version.to_bytes(12)
        return AESGCM(device_key).encrypt(nonce, image, None) + nonce

    def unpack(self, device_key: bytes, packet: bytes, loaded_version: int) -> tuple[bytes, int] | None:
        sealed, nonce = packet[:-12], packet[-12:]
        if self.counts and int.from_bytes(nonce) <= loaded_version:
            return None
        try:
            return AESGCM(device_key).decrypt(nonce, sealed, None), int.from_bytes(nonce)
        except exceptions.InvalidTag:
            return None


TRANSFERS: dict[str, Transfer] = {
    "clear": Clear(),
    "encrypted": Encrypted(),
    "authenticated": Authenticated(counts=False),
    "versioned": Authenticated(counts=True),
}


def image_of(key: bytes) -> bytes:
    constants = fpga.Constants.of_key(key)
    return b"".join(block.to_bytes(BLOCK) for block in (*constants.round_keys, *constants.table))


def numbers_in(image: bytes) -> list[int]:
    return [int.from_bytes(image[start : start + BLOCK]) for start in range(0, len(image), BLOCK)]


@functools.cache
def _configured(image: bytes) -> Bench:
    numbers = numbers_in(image)
    return Bench(fpga.Core("bram", fpga.Constants(numbers[:ROUND_KEYS], numbers[ROUND_KEYS:])))


@functools.cache
def _process(image: bytes, message: Message) -> Answer:
    (answer,) = answers(_configured(image).run(beats([message])).outputs)
    return answer


@dataclass
class Fpga:
    """An FPGA. Its IVs are its number, then a count of the messages that it has sent since it was configured."""

    number: int
    device_key: bytes
    transfer: Transfer
    image: bytes = b""
    version: int = 0
    sent: int = 0

    def load(self, packet: bytes) -> bool:
        """Load a packet, as in steps 4 and 5, and tell whether it was accepted. A refused one changes nothing."""
        if unpacked := self.transfer.unpack(self.device_key, packet, self.version):
            (self.image, self.version), self.sent = unpacked, 0
        return bool(unpacked)

    def send(self, plaintext: bytes) -> Message:
        """Encrypt a message for the wire, as in step 6."""
        self.sent += 1
        iv = bytes([self.number]) + self.sent.to_bytes(11)
        answer = _process(self.image, Message(iv, b"", plaintext))
        return Message(iv, b"", answer.text, answer.tag)

    def receive(self, message: Message) -> bytes | None:
        answer = _process(self.image, message)
        return answer.text if answer.authentic else None


class Link:
    """Two sites, each a server and its FPGA. The servers' own channel is taken to be authentic."""

    def __init__(self, transfer: Transfer, seed: int) -> None:
        self._transfer, self._seed, self._version = transfer, seed, 0
        self.devices = [Fpga(site, self._random("device key", 32, site), transfer) for site in range(2)]

    def prepare(self) -> tuple[bytes, list[bytes]]:
        """Run steps 1 to 3. Return a new key, and the packet that each server sends to its FPGA."""
        self._version += 1
        secrets = [X25519PrivateKey.from_private_bytes(self._random("X25519", 32, site)) for site in range(2)]
        packets = []
        for device, own, other in zip(self.devices, secrets, reversed(secrets), strict=True):
            key = HKDF(hashes.SHA256(), KEY_SIZE, None, b"k1").derive(own.exchange(other.public_key()))
            random = self._random("transfer", BLOCK, device.number)
            packets.append(self._transfer.pack(device.device_key, image_of(key), self._version, random))
        return key, packets

    def rekey(self) -> tuple[bytes, list[bytes]]:
        """Run steps 1 to 5 undisturbed, and return the key and the packets."""
        key, packets = self.prepare()
        for device, packet in zip(self.devices, packets, strict=True):
            device.load(packet)
        return key, packets

    def _random(self, what: str, size: int, site: int) -> bytes:
        return draw(self._seed, f"fpga/protocol/{what}/{site}", size, self._version)
