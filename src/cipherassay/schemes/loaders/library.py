"""Loads a scheme from a shared library with the interface of SUPERCOP or NaCl.

Their sizes are macros, which a compiled library no longer has, so they are given as parameters.
"""

from pathlib import Path

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Scheme
from cipherassay.schemes.loaders import compiled, symbols


def load(file: Path, symbol: str) -> type[Scheme]:
    """Make the class for one function of a library. Without a `symbol`, the library must offer just one."""
    if not file.is_file():
        raise BadInput(f"{file}: no such file")
    if not (entries := symbols.entries(file)):
        raise BadInput(f'{file} exports neither {" nor ".join(compiled.KINDS)}; from C++, declare it extern "C"')
    chosen = symbol.removesuffix("_encrypt") if symbol not in entries else symbol
    if symbol and chosen not in entries:
        raise unknown(f"function in {file}:", symbol, entries)
    chosen = chosen or _only(file, list(entries))
    name, operation = f"{file.name}:{symbol}" if symbol else file.name, symbols.operation(chosen)
    base = type(name, (_SizesAsParameters, compiled.KINDS[operation]), {})
    return compiled.bind(name, base, operation, file.resolve(), entries[chosen])


def _only(file: Path, names: list[str]) -> str:
    """Choose a library's only scheme. A MAC or a stream cipher wins over others, such as the hash inside it."""
    foremost = [name for name in names if symbols.operation(name) in ("crypto_auth", "crypto_stream")]
    first, *others = symbols.outermost(foremost or names)
    if others:
        raise BadInput(f"{file} exports {', '.join([first, *others])}; name one, as in {file}:{first}")
    return first


class _SizesAsParameters(compiled.Compiled):
    """A compiled scheme whose sizes are its parameters."""

    def __init__(self, **given: int) -> None:
        if "nonce_size" not in self.sizes and given.pop("nonce_size", 0):
            raise BadInput(f"{self.name}: {self.operation} takes no nonce")
        if wrong := given.keys() - self.sizes.keys():
            raise unknown(f"parameter of {self.name}:", min(wrong), self.sizes)
        for parameter, size in self.sizes.items():
            if parameter not in given:
                raise BadInput(f"{self.name} needs -p {parameter}=N, where N is the {size.macro} of its api.h")
            setattr(self, parameter, size.checked(given[parameter], f"{self.name}: {parameter}"))
        super().__init__()
