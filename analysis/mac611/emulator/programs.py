"""The programs that can be built, and their source files.

Every program has two functions: NAME_setup(state, key), and NAME_tag(tag, state, message, length, nonce).
"""

from dataclasses import dataclass
from enum import StrEnum

SLOW_MULTIPLY = 32
"""The cycles of the M0+'s optional slow multiplier. The timing model assumes the other, which takes one."""


class Cortex(StrEnum):
    M0 = "m0"  # the Cortex-M0+
    M4 = "m4"

    @property
    def label(self) -> str:
        return "M0+" if self is Cortex.M0 else "M4"


@dataclass(frozen=True)
class Algorithm:
    prefix: str
    key_size: int
    nonce_size: int
    tag_size: int
    variants: tuple[str, ...] = ("small", "fast")
    defines: tuple[str, ...] = ()
    granule: int = 1
    """If more than 1, a message is a multiple of this many bytes, and all buffers are aligned."""


def _binary_field(size: int) -> Algorithm:
    return Algorithm("binary_field", size, 0, size, ("1-bit", "4-bit", "8-bit"), (f"BITS={8 * size}",), granule=size)


MACS = {
    "mac611": Algorithm("mac611", key_size=16, nonce_size=8, tag_size=8, variants=("small", "fast", "tables")),
    "poly1305": Algorithm("poly1305", key_size=32, nonce_size=16, tag_size=16),
    "gmac": Algorithm("gmac", key_size=16, nonce_size=12, tag_size=16),
    "chaskey-12": Algorithm("chaskey", key_size=16, nonce_size=0, tag_size=16),
    "cbc-mac": Algorithm("cbc_mac", key_size=16, nonce_size=0, tag_size=16),
}
FIELDS = {"gf128": _binary_field(16), "gf64": _binary_field(8)}
ALGORITHMS = MACS | FIELDS

_VARIANT_FLAGS = {
    "small": ("-Os", "-DFAST=0"),
    "fast": ("-O3", "-DFAST=1"),
    "tables": ("-O3", "-DFAST=1", "-DTABLES"),
} | {f"{chunk}-bit": ("-O3", "-DFAST=1", f"-DCHUNK={chunk}") for chunk in (1, 4, 8)}
# With a memory hook, Unicorn 2.1 takes wrong turns after a load or store in an IT block. So those stay behind branches.
_NO_IFS = ("-mllvm", "-ifcvt-limit=0")
_CORE_FLAGS = {
    Cortex.M0: ("--target=thumbv6m-none-eabi", "-mcpu=cortex-m0plus"),
    Cortex.M4: ("--target=thumbv7em-none-eabi", "-mcpu=cortex-m4", "-mfloat-abi=soft", "-munaligned-access", *_NO_IFS),
}


@dataclass(frozen=True)
class Firmware:
    core: Cortex
    name: str
    variant: str

    def __str__(self) -> str:
        return f"{self.core}-{self.name}-{self.variant}"

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.name]

    @property
    def sources(self) -> list[str]:
        """The program's source files, relative to kernels/cortex_m/."""
        match self.name:
            case "mac611" if self.variant == "tables":
                return ["mac611/mac611.c", "mac611/horner_tables.S", "noekeon.c"]
            case "mac611":
                return ["mac611/mac611.c", "mac611/prepare.c", f"mac611/horner_{self.core}.S", "noekeon.c"]
            case "poly1305":
                return ["rivals/poly1305.c", f"rivals/poly1305_{self.core}.S", "noekeon.c"]
            case "chaskey-12":
                return ["rivals/chaskey.c", *(["rivals/chaskey_m0.S"] if self.core is Cortex.M0 else [])]
            case "gmac" | "cbc-mac":
                return [f"rivals/{self.algorithm.prefix}.c", "noekeon.c"]
            case _:
                return ["binary_field/tables.c", "binary_field/hash.S"]

    @property
    def flags(self) -> list[str]:
        defines = (f"-D{define}" for define in self.algorithm.defines)
        return [*_CORE_FLAGS[self.core], *_VARIANT_FLAGS[self.variant], *defines]


PROGRAMS = [
    Firmware(core, name, variant)
    for core in Cortex
    for name, algorithm in ALGORITHMS.items()
    for variant in algorithm.variants
]
