"""How much data each test reads, so that a short file can be given the tests that fit."""

from collections.abc import Iterable

from cipherassay.checks.batteries.catalog import Battery

# For each test, in millions of bytes, rounded up from the published records. Some read a little more or less each time.
_MEGABYTES = {
    "smallcrush": "40 40 208 103 99 48 205 29 120 20",
    "crush": """
        2000 1200 400 400 400 400 400 400 400 400 800 1200 1600 1680 1680 1920 1920 160 240 280 128 128 2560 2560
        2560 2560 1335 1335 1977 1977 3204 3204 5128 5125 2000 2000 2000 2000 2600 2600 2000 2000 800 1200 400 1200
        800 2000 820 880 2048 2048 2048 2048 1656 480 1440 600 1800 384 1152 2400 801 321 600 360 680 400 668 400 1
        1 45 110 328 1335 1202 1200 1200 1335 1200 2000 2000 1600 2400 2400 2400 2400 3200 960 534 1602 1335 2003
        1335 2003
    """,
    "bigcrush": """
        4000 4000 2400 2400 2400 2400 2400 2400 2400 2400 2400 2400 8000 4800 9600 11200 11200 19200 19200 38400
        38400 2160 1600 1080 640 12800 12800 12800 12800 17396 17398 17398 17397 32035 38437 51248 41004 20000 40000
        12000 20000 14000 20000 22400 22400 12800 19200 19200 25600 12800 12800 19200 2400 2400 8000 8000 20200
        20200 20480 20480 20480 20480 20480 20480 41375 7200 7200 5000 5000 535 268 12000 4005 4000 4000 4000 4000
        2668 2668 2 2 180 359 2185 2185 13347 13347 20000 20000 13347 13347 12000 12000 48000 24000 24000 18000
        18000 19200 19200 10678 10678 13347 13347 13347 13347
    """,
}
# Its tests are not listed, so a short file is tried on each. The longest reads 33 words for each of 10^8 samples.
_DIEHARDER_LONGEST, _DIEHARDER_TOTAL = 13_300 * 10**6, 232 << 30

SKIPPED_BELOW = {("rabbit", 22): 50 * 320**2 // 8, ("rabbit", 23): 50 * 1024**2 // 8}
"""TestU01 skips a test of rank unless it has 50 matrices."""


def of_test(battery: Battery, test: int) -> int | None:
    """None if it is not known."""
    if battery.size:
        return battery.size
    return int(_MEGABYTES[battery.name].split()[test - 1]) * 10**6 if battery.name in _MEGABYTES else None


def in_turn(battery: Battery, tests: Iterable[int]) -> int:
    """What the tests read if each gets data of its own."""
    return sum(of_test(battery, test) or _DIEHARDER_TOTAL // battery.tests for test in tests)


def shared(battery: Battery) -> int:
    """The least that lets every test run, if all may read the same data."""
    return battery.least or max(of_test(battery, test) or _DIEHARDER_LONGEST for test in battery.selected(None))
