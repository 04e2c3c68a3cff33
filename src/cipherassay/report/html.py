"""Self-contained pages from the templates beside this file. All text is escaped."""

import base64
import mimetypes
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from cipherassay.report import latex
from cipherassay.support import files
from cipherassay.support.locations import root
from cipherassay.support.text import printable, shown_p

# A notebook's dark theme colours these elements directly, so they would not inherit our colours.
_IN_NOTEBOOKS = """nav, .files { display: none; }
h1, h2, h3, th, td, code { color: var(--ink) !important; } tr { background: none !important; }"""


def write(page: Path, template: str, **context: Any) -> None:
    files.write(page, render(template, page.parent, **context))


def render(template: str, folder: Path, **context: Any) -> str:
    """Return a page whose links start from `folder`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": embedded, "link": lambda file: _link(file, folder), "p_value": shown_p}
    environment.tests["numeric"] = latex.is_numeric
    return printable(environment.get_template(template).render(context))


def fragment(page: str) -> str:
    """Turn one of our pages into a piece of a notebook, whose styles touch nothing else and which links to no file."""
    styles = re.sub(r"^(:root|body) ", "& ", "\n".join(re.findall("<style>(.*?)</style>", page, re.S)), flags=re.M)
    body = re.sub("<style>.*?</style>", "", page.partition("<body>")[2].rpartition("</body>")[0], flags=re.S)
    scoped = f".cipherassay {{ {styles} {_IN_NOTEBOOKS} }}"
    return f'<style>{scoped}</style><div class="cipherassay tex2jax_ignore mathjax_ignore">{body}</div>'


def embedded(file: str | Path) -> str:
    """Return a file as a data URL."""
    media_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
    return f"data:{media_type};base64,{base64.b64encode(Path(file).read_bytes()).decode()}"


def _link(file: str, folder: Path) -> str:
    """Return a link to a file. A published record lies outside the output folder, so it is embedded in the link."""
    if file.startswith("results/published/"):
        return embedded(root() / file)
    return quote(os.path.relpath(file, folder))
