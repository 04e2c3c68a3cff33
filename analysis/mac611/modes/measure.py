"""Plays every forger against every mode. The games are small, so every profile runs the same."""

from pathlib import Path
from typing import NamedTuple

from analysis import script
from analysis.mac611.modes.attacks import FORGERS, play
from analysis.mac611.modes.schemes import MODES
from cipherassay.support import files
from cipherassay.support.trials import Trials

QUERIES = [4, 8, 16, 32, 64, 128, 256]
"""The numbers of queries: from well below the birthday bound of 10-bit tags, 32, to a quarter of all nonces."""


class Game(NamedTuple):
    forger: str
    nonces: str
    queries: list[int]
    keys: int


GAMES = [
    Game("missing_difference", "fresh", QUERIES, 1000),
    Game("collision", "fresh", QUERIES, 1000),
    Game("substitute", "fresh", [1], 10_000),
    Game("collision", "repeated", QUERIES, 1000),
    Game("difference", "repeated", [2], 1000),
]


def measure(scores: Path, seed: int) -> None:
    rows = []
    for game in GAMES:
        forger, trials = FORGERS[game.forger], Trials(seed, "mac611/modes", game.keys)
        blocks = len(forger.ask(trials, 1))
        for mode in MODES:
            forged = play(forger, mode, game.nonces == "fresh", trials, game.queries)
            for queries, count in zip(game.queries, forged, strict=True):
                rows.append((mode, game.nonces, game.forger, blocks, queries, game.keys, count))
    files.write_rows(scores, ["mode", "nonces", "forger", "blocks", "queries", "keys", "forged"], rows)


if __name__ == "__main__":
    script.run(measure)
