"""Records when, where and with what a result was made."""

import datetime
import os
import platform
import re
from importlib import metadata
from pathlib import Path


def processor() -> str:
    """Name the processor and count its cores. On Arm, Linux gives no model name."""
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


def versions_of(*packages: str) -> dict[str, str]:
    """Return the versions of Python, of cipherassay and of these packages."""
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in ("cipherassay", *packages)}
