"""NIST's and the RFCs' known answers, from the cryptography_vectors package."""

import cryptography_vectors


def cases(path):
    """A dictionary for each paragraph of `NAME = VALUE` lines, with lower-case names. A bare word maps to ''."""
    with cryptography_vectors.open_vector_file(path, "r") as file:
        lines = [line.strip() for line in file if not line.startswith(("#", "["))]
    paragraphs = filter(str.strip, "\n".join(lines).split("\n\n"))
    pairs = ([line.partition("=") for line in paragraph.splitlines() if line] for paragraph in paragraphs)
    found = [{name.strip().lower(): value.strip() for name, _, value in paragraph} for paragraph in pairs]
    assert found, path
    return found


def fields(case, *names):
    return [bytes.fromhex(case[name]) for name in names]
