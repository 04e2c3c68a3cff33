"""What each paper says, from paper/claims/PAPER.yaml."""

import functools
from dataclasses import dataclass, field
from typing import Any

import yaml

from cipherassay.support.locations import root

ILLUSTRATIONS = ("diagram", "notation")
KINDS = ("statistical", "performance", "security", *ILLUSTRATIONS)


@dataclass(frozen=True)
class Claim:
    kind: str
    label: str
    says: str
    values: Any = field(default_factory=dict)
    note: str = ""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"{self.label}: the kind must be one of {KINDS}, not {self.kind!r}")


@dataclass(frozen=True)
class Paper:
    name: str
    order: int
    short: str
    title: str
    authors: str
    claims: dict[str, Claim]
    venue: str = ""

    def __getitem__(self, claim_id: str) -> Claim:
        """The claim behind a ledger id such as `dkema.table4.ms_sd`, which may have any suffix."""
        parts = claim_id.removeprefix(f"{self.name}.").split(".")
        for count in range(len(parts), 0, -1):
            if claim := self.claims.get(".".join(parts[:count])):
                return claim
        raise KeyError(f"{claim_id} is not a claim in {self.name}.yaml")


def parse_yaml(text: str) -> Any:
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@functools.cache
def load(name: str) -> Paper:
    fields = parse_yaml((root() / "paper" / "claims" / f"{name}.yaml").read_text(encoding="utf-8"))
    return Paper(name=name, **fields | {"claims": {key: Claim(**claim) for key, claim in fields["claims"].items()}})


def papers() -> list[str]:
    """The names of all papers, in the order of the report."""
    names = (file.stem for file in (root() / "paper" / "claims").glob("*.yaml"))
    return sorted(names, key=lambda name: load(name).order)
