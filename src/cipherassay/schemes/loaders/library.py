"""Schemes in shared libraries, behind the interfaces of SUPERCOP and NaCl.

Their sizes are macros, which a compiled library no longer has, so they are given as parameters.
"""

from pathlib import Path

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Scheme
from cipherassay.schemes.loaders import compiled, symbols


def load(file: Path, symbol: str) -> type[Scheme]:
    """The class for one function of a library. Without a `symbol`, the library must offer just one."""
    if not file.is_file():
        raise BadInput(f"{file}: no such file")
    if not (entries := symbols.entries(file)):
        raise BadInput(f'{file} exports neither {" nor ".join(_KINDS)}; from C++, declare it extern "C"')
    chosen = symbol.removesuffix("_encrypt") if symbol not in entries else symbol
    if symbol and chosen not in entries:
        raise unknown(f"function in {file}:", symbol, entries)
    chosen = chosen or _only(file, list(entries))
    name, operation = f"{file.name}:{symbol}" if symbol else file.name, symbols.operation(chosen)
    return compiled.bind(name, _KINDS[operation], operation, file.resolve(), entries[chosen])


def _only(file: Path, names: list[str]) -> str:
    """A MAC or a stream cipher goes before anything beside it, such as the hash that it is built on."""
    foremost = [name for name in names if symbols.operation(name) in ("crypto_auth", "crypto_stream")]
    first, *others = symbols.outermost(foremost or names)
    if others:
        raise BadInput(f"{file} exports {', '.join([first, *others])}; name one, as in {file}:{first}")
    return first


class _Given(compiled.Compiled):
    def _set_sizes(self, **given: int | None) -> None:
        for parameter, value in given.items():
            size = self.sizes[parameter]
            if value is None:
                raise BadInput(f"{self.name} needs -p {parameter}=N, where N is the {size.macro} of its api.h")
            setattr(self, parameter, size.checked(value, f"{self.name}: {parameter}"))


class _Mac(_Given, compiled.CompiledMac):
    def __init__(self, key_size: int | None = None, tag_size: int | None = None, nonce_size: int = 0) -> None:
        self._set_sizes(key_size=key_size, tag_size=tag_size)
        if nonce_size:
            raise BadInput(f"{self.name}: {self.operation} takes no nonce")


class _Stream(_Given, compiled.CompiledStream):
    def __init__(self, key_size: int | None = None, nonce_size: int | None = None) -> None:
        self._set_sizes(key_size=key_size, nonce_size=nonce_size)


class _Aead(_Given, compiled.CompiledAead):
    def __init__(self, key_size: int | None = None, nonce_size: int | None = None, tag_size: int | None = None) -> None:
        self._set_sizes(key_size=key_size, nonce_size=nonce_size, tag_size=tag_size)
        super().__init__()


class _Hash(_Given, compiled.CompiledHash):
    def __init__(self, digest_size: int | None = None) -> None:
        self._set_sizes(digest_size=digest_size)


_KINDS: dict[str, type[compiled.Compiled]] = {
    "crypto_auth": _Mac,
    "crypto_stream": _Stream,
    "crypto_onetimeauth": _Mac,
    "crypto_aead": _Aead,
    "crypto_hash": _Hash,
}
