"""AES in NIST's modes, as baselines."""

from cipherassay.interface import Aead, BlockCipher
from cipherassay.keyed import KeyedAead, KeyedBlockCipher, KeyedCipher, KeyedMac
from cipherassay.schemes.builtin.base import Builtin, BuiltinCipher, BuiltinMac
from cipherassay.support.buffers import Data


class _Aes(Builtin):
    family, key_size, key_sizes = "aes", 16, (16, 24, 32)


class AesEcb(_Aes, BlockCipher):
    """AES on each block alone."""

    name, block_size = "aes-ecb", 16
    warning = "a bad control that shows which blocks are equal; it must not protect data"

    def prepare(self, key: Data, nonce: Data = b"") -> KeyedBlockCipher:
        key, _ = self._checked(key, nonce)
        keyed: KeyedBlockCipher = self._engine.Ecb(key)
        return keyed


class AesCtr(_Aes, BuiltinCipher):
    """AES of the nonce and a 64-bit big-endian counter."""

    name, nonce_size = "aes-ctr", 8

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        keyed: KeyedCipher = self._engine.Ctr(*self._checked(key, nonce))
        return keyed


class AesGcm(_Aes, Aead):
    """AES-GCM (SP 800-38D)."""

    name, nonce_size, tag_size = "aes-gcm", 12, 16

    def prepare(self, key: Data, nonce: Data) -> KeyedAead:
        keyed: KeyedAead = self._engine.Gcm(*self._checked(key, nonce))
        return keyed


class AesGmac(_Aes, BuiltinMac):
    """AES-GCM with the message as associated data."""

    name, nonce_size, tag_size = "aes-gmac", 12, 16

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        keyed: KeyedMac = self._engine.Gmac(*self._checked(key, nonce))
        return keyed


class AesCmac(_Aes, BuiltinMac):
    """AES-CMAC (SP 800-38B)."""

    name, family, tag_size = "aes-cmac", "cmac", 16

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        key, _ = self._checked(key, nonce)
        keyed: KeyedMac = self._engine.Cmac(key)
        return keyed
