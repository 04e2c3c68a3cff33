"""The way to kernels/fpga/, which travels with the workflow and is not an installed package."""

import importlib.util
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from cipherassay.errors import BadInput
from cipherassay.hardware import Variant, require
from cipherassay.workflow import root

KEY_SIZE = 16


def _load() -> ModuleType:
    require("amaranth")
    spec = importlib.util.spec_from_file_location(f"{__package__}._fpga", root() / "kernels" / "fpga" / "__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


if TYPE_CHECKING:
    from kernels import fpga as fpga
else:
    fpga = _load()


def build(variant: Variant, key: bytes | None = None) -> "fpga.Core":
    """A core. The paper's architecture needs its key now; the rivals take none."""
    if not variant.has_key:
        if key is not None:
            raise BadInput(f"the {variant.architecture} architecture loads its key at run time, so give it none")
        return fpga.Core(variant.sbox, pipelined=variant.architecture == "pipelined")
    if key is None or len(key) != KEY_SIZE:
        raise BadInput(f"the key must be {KEY_SIZE} bytes ({2 * KEY_SIZE} hex digits), not {len(key or b'')}")
    return fpga.Core(variant.sbox, fpga.Constants.of_key(key))
