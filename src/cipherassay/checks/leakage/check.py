"""Lines of C at which the key decides a branch or an address. They are notes, since no leak is shown."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cipherassay.checks.leakage.memcheck import Memcheck, Site, Watched
from cipherassay.engine.check import Check, Demand
from cipherassay.engine.result import Result
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import Unavailable
from cipherassay.schemes.function import Function
from cipherassay.support.trials import Trials

MOST_LINES = 8  # of one file in a note. `detail` has them all
_SLOWDOWN = 100  # under Valgrind
_PLURALS = {"branch": "branches", "address": "addresses"}
_SIGNATURES = {
    "crypto_auth": ("auth", "verify"),
    "crypto_onetimeauth": ("auth", "verify"),
    "crypto_stream": ("stream", "xor"),
    "crypto_aead": ("encrypt", "decrypt"),
}


class Leakage(Check):
    """Runs compiled code under Valgrind. The result's `value` counts the lines, and `detail` lists them as `Site`s."""

    name, part, for_baselines = "key-dependence", "audit", False
    looks_for = "branches and addresses that depend on the key"

    def applies(self, subject: SchemeSubject) -> bool:
        return subject.compiled

    def demand(self, subject: SchemeSubject) -> Demand:
        return Demand(1 + _SLOWDOWN * subject.cost.seconds(2000))

    def run(self, function: Function, trials: Trials) -> list[Result]:
        if function.scheme.operation not in _SIGNATURES:
            return []
        scheme, lengths = function.scheme, function.trial_sizes
        sizes = function.key_size, function.nonce_size, function.tag_size
        signatures = _SIGNATURES[scheme.operation][: len(scheme.symbols)]
        entries = [Watched(scheme.library, signature, scheme.symbols, *sizes) for signature in signatures]
        try:
            with Memcheck() as memcheck:
                forward, *inverse = (set(memcheck.sites(entry, lengths, trials.seed)) for entry in entries)
                sites = sorted(forward.union(*inverse))
                only_inverse = set(sites) - forward if function.tag_size else set()
                early = _stopping_early(memcheck, entries[-1], only_inverse, lengths[:1], trials.seed)
        except Unavailable as reason:
            return [Result(self.name, looks_for=self.looks_for, left_out=str(reason))]
        notes = _notes(set(sites) - only_inverse, only_inverse - early, early, function.encrypts)
        lines = count_lines(sites)
        summary, calls = f"lines that depend on the key: {lines}", len(entries) * len(lengths)
        return [
            Result(self.name, lines, 0, calls, looks_for=self.looks_for, summary=summary, notes=notes, detail=sites)
        ]


def _stopping_early(
    memcheck: Memcheck, entry: Watched, sites: set[Site], lengths: Sequence[int], seed: int
) -> set[Site]:
    """Find the branches among `sites` whose count depends on whether the tag's first or last byte is wrong."""
    if not (branches := {site for site in sites if site.kind == "branch"}):
        return set()
    first, last = (memcheck.counts(replace(entry, wrong_byte=place), lengths, seed) for place in (entry.tag_size, 1))
    return {site for site in branches if first[site] != last[site]}


def _notes(forward: set[Site], only_inverse: set[Site], early: set[Site], encrypts: bool) -> tuple[str, ...]:
    notes = [f"Valgrind saw the key decide {describe(forward)}."] if forward else []
    if early:
        notes.append(
            f"The comparison of tags stops early, by {describe(early)}. That is a leak: its time tells a forger how "
            "much of a tag is right."
        )
    if only_inverse:
        harmless = "" if early else " One branch, to accept or reject, is harmless."
        where = "decryption" if encrypts else "verification"
        notes.append(f"In {where} alone, Valgrind saw the key decide {describe(only_inverse)}.{harmless}")
    return tuple(notes or ["Valgrind saw no branch or address that depends on the key."])


def count_lines(sites: Iterable[Site]) -> int:
    return len({(site.file, site.line or site.function) for site in sites})


def describe(sites: Iterable[Site]) -> str:
    """List the sites in words, such as 'addresses at aes.c:40, 41 and key.c:7; branches at aes.c:90'."""
    kinds = itertools.groupby(sorted(sites), lambda site: site.kind)
    return "; ".join(f"{_PLURALS[kind]} at {' and '.join(_by_file(same))}" for kind, same in kinds)


def _by_file(sites: Iterable[Site]) -> Iterable[str]:
    for file, same in itertools.groupby(sites, lambda site: site.file):
        places = list(dict.fromkeys(str(site.line or site.function or "?") for site in same))
        more = f" (+{len(places) - MOST_LINES} more)" if len(places) > MOST_LINES else ""
        yield f"{file}:{', '.join(places[:MOST_LINES])}{more}"
