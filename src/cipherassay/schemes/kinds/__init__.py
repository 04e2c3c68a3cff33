"""The kinds of scheme. A new one takes an adapter in this folder, and a line in `KINDS`."""

from cipherassay.errors import BadInput
from cipherassay.interface import Scheme
from cipherassay.schemes.function import Function
from cipherassay.schemes.kinds import aead, block, hash, image, mac, stream
from cipherassay.schemes.loaders.compiled import CompiledAead

KINDS: list[type[Function]] = [
    mac.MacFunction,
    stream.StreamFunction,
    block.BlockFunction,
    aead.AeadFunction,
    hash.HashFunction,
    image.ImageFunction,
]


def adapter(cls: type[Scheme]) -> type[Function]:
    """Return the subclass of `Function` that adapts schemes of this class."""
    if issubclass(cls, CompiledAead):
        return aead.CompiledAeadFunction
    for kind in KINDS:
        if issubclass(cls, kind.base):
            return kind
    raise BadInput(f"{cls.__name__} must be a subclass of one of {', '.join(kind.base.__name__ for kind in KINDS)}")
