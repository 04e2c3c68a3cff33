"""Reproduce cryptography papers and put your own MACs and stream ciphers through the same tests.

The names exported here are the public interface. Everything in the submodules is internal.

DKEMA and ESSENCE are objects of study. They must not protect data.
"""

from cipherassay.errors import BadInput, Error, InvalidTag, Unavailable
from cipherassay.interface import Aead, BlockCipher, Hash, Mac, StreamCipher
from cipherassay.schemes.registry import scheme

__all__ = [
    "Aead",
    "BadInput",
    "BlockCipher",
    "Error",
    "Hash",
    "InvalidTag",
    "Mac",
    "StreamCipher",
    "Unavailable",
    "scheme",
]
