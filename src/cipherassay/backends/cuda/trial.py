"""The child process of `try_out`. It prints, as JSON, the GPU's description or the reason that it cannot be used."""

import json

from cipherassay.backends.cuda import ceilings, describe, memory
from cipherassay.errors import Error, Unavailable


def run() -> dict[str, str]:
    if bytes(ceilings.read(memory.upload(b"ABCD    "))) != b"abcd":
        raise Unavailable("the GPU gives a wrong answer to a simple kernel")
    return describe()


if __name__ == "__main__":
    try:
        print(json.dumps(run()))
    except Error as error:
        print(json.dumps(str(error)))
