"""The batteries: which program runs each, its tests, and where in a stream each test reads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cipherassay.errors import BadInput, unknown
from cipherassay.support.parsing import format_size

ATTEMPTS = 3
"""A test is run once, and repeated on fresh data at most twice."""
MOST_KEYS = 100_000


@dataclass(frozen=True)
class Battery:
    name: str
    title: str
    program: str
    tests: int
    part: int = 0
    """The bytes set aside for one run of one test: a power of two well above what the hungriest one reads."""
    size: int = 0
    """Where the user chooses it, the bytes that each test reads."""
    least: int = 0
    most: int = 0

    @property
    def word_order(self) -> str:
        if self.program == "nist":
            return "each byte's highest bit first"
        if self.program == "practrand":
            return "64-bit little-endian words"
        return "32-bit little-endian words: of a 64-bit word, the low half comes first"

    def sized(self, size: int | None) -> "Battery":
        if not self.size:
            if size is not None:
                raise BadInput(f"{self.name} reads a fixed amount; nist, rabbit, alphabit and practrand take a size")
            return self
        size = self.size if size is None else size
        if size < self.least:
            raise BadInput(f"{self.name} needs at least {format_size(self.least)}, not {format_size(size)}")
        if size > self.most:
            raise BadInput(f"{self.name} takes at most {format_size(self.most)}, not {format_size(size)}")
        size -= size % {"practrand": 1024, "testu01": 4}.get(self.program, 1)  # whole blocks, or whole words
        return replace(self, size=size, part=2 << (size - 1).bit_length())

    def selected(self, tests: Iterable[int] | None) -> list[int]:
        chosen = list(dict.fromkeys(tests or range(1, self.tests + 1)))
        if wrong := [test for test in chosen if not 1 <= test <= self.tests]:
            raise BadInput(f"{self.name} has no test {wrong[0]}; its tests are numbered 1 to {self.tests}")
        return chosen

    def offset(self, test: int, attempt: int) -> int:
        """Every run has a part of the stream to itself. All first attempts lie before any repeat."""
        return (attempt * self.tests + test - 1) * self.part


BATTERIES = {
    battery.name: battery
    for battery in (
        Battery("nist", "NIST SP 800-22", "nist", 15, size=12_500_000, least=13, most=1 << 40),
        Battery("smallcrush", "SmallCrush", "testu01", 10, part=1 << 28),
        Battery("crush", "Crush", "testu01", 96, part=1 << 33),
        Battery("bigcrush", "BigCrush", "testu01", 106, part=1 << 37),
        Battery("rabbit", "Rabbit", "testu01", 26, size=1 << 20, least=1 << 16, most=1 << 36),
        Battery("alphabit", "Alphabit", "testu01", 9, size=1 << 20, least=1 << 16, most=1 << 36),
        Battery("practrand", "PractRand", "practrand", 1, size=1 << 30, least=1 << 10, most=1 << 50),
        Battery("dieharder", "dieharder", "dieharder", 76, part=1 << 35),
    )
}


def battery(name: str, size: int | None = None) -> Battery:
    if name.lower() not in BATTERIES:
        raise unknown("battery", name, BATTERIES)
    return BATTERIES[name.lower()].sized(size)
