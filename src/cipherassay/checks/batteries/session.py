"""What a journal says of how its runs were made."""

import datetime
import importlib.metadata
from typing import Any

from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.program import Program
from cipherassay.report import records


def describe(battery: Battery, program: Program, stream: dict[str, Any], command: str) -> dict[str, Any]:
    return {
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "command": command,
        "cpu": records.processor(),
        "cipherassay": importlib.metadata.version("cipherassay"),
        "program": program.version,
        "stream": stream | {"word_order": battery.word_order},
    }
