"""The model of section V."""

import pytest

pytest.importorskip("amaranth", reason="needs the fpga extra")

from analysis.fpga.cores.attacks import GREETING, SCENARIOS, find_key
from analysis.fpga.cores.protocol import TRANSFERS, Link, image_of, numbers_in

SUCCEEDING = {
    "clear": {"works", "eavesdrop", "replay", "tamper"},
    "encrypted": {"works", "replay", "tamper"},
    "authenticated": {"works", "replay"},
    "versioned": {"works"},
}


@pytest.mark.parametrize("name", TRANSFERS)
def test_each_defence_stops_one_attack(name):
    secret = bytes(range(len(GREETING)))
    assert {title for title, run in SCENARIOS.items() if run(Link(TRANSFERS[name], 1), secret)} == SUCCEEDING[name]


def test_a_version_cannot_be_raised_or_used_twice():
    link = Link(TRANSFERS["versioned"], 1)
    _, (old, _) = link.rekey()
    key, (new, for_the_peer) = link.rekey()
    for packet in (old, old[:-1] + b"\x09", new, for_the_peer, b""):
        assert not link.devices[0].load(packet)
    assert link.devices[0].image == image_of(key)


@pytest.mark.parametrize("key", [bytes(16), b"\xff" * 16])
def test_the_key_is_found_in_any_order(key):
    assert find_key(sorted(numbers_in(image_of(key)))) == key
