"""What a journal says of how its runs were made."""

import hashlib
from typing import Any

from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.program import Program
from cipherassay.schemes.spec import Spec
from cipherassay.support import provenance, sources


def describe(battery: Battery, program: Program, stream: dict[str, Any], command: str) -> dict[str, Any]:
    return {
        "date": provenance.now(),
        "command": command,
        "cpu": provenance.processor(),
        "cipherassay": provenance.versions_of()["cipherassay"],
        "program": program.version,
        "stream": stream | {"word_order": battery.word_order},
    }


def sources_of(spec: Spec) -> str:
    """A hash of all that decides what the scheme computes: its files and its parameters."""
    facts = sources.digest(spec.sources()), str(spec.source).rpartition(":")[2].rpartition("/")[2], spec.parameters
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
