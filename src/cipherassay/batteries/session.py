"""What a journal says of how its runs were made."""

import datetime
import importlib.metadata
from typing import Any

from cipherassay import records
from cipherassay.batteries.catalog import Battery
from cipherassay.batteries.program import Program


def describe(battery: Battery, program: Program, stream: dict[str, Any], command: str) -> dict[str, Any]:
    return {
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "command": command,
        "cpu": records.processor(),
        "cipherassay": importlib.metadata.version("cipherassay"),
        "program": program.version,
        "stream": stream | {"word_order": battery.word_order},
    }
