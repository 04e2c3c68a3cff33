"""What a journal says of how its runs were made."""

from typing import Any

from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.program import Program
from cipherassay.support import provenance


def describe(battery: Battery, program: Program, stream: dict[str, Any], command: str) -> dict[str, Any]:
    return {
        "date": provenance.now(),
        "command": command,
        "cpu": provenance.processor(),
        "cipherassay": provenance.versions_of()["cipherassay"],
        "program": program.version,
        "stream": stream | {"word_order": battery.word_order},
    }
