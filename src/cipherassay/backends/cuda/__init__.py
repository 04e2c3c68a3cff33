"""The GPU backend: kernels from kernels/cuda, compiled by nvcc and launched through PyCUDA. See docs/gpu.md."""

from cipherassay.errors import Unavailable


def require() -> None:
    """Raise `Unavailable`, naming what is missing, unless kernels can run here.

    This does not start CUDA, so the caller may still fork workers.
    """
    from cipherassay.backends.cuda import build, driver

    driver.probe()
    driver.pycuda()
    build.nvcc()


def available() -> bool:
    try:
        require()
    except Unavailable:
        return False
    return True


def describe() -> dict[str, str]:
    """The device and the tools, by name, for `doctor` and for the record of a measurement."""
    from cipherassay.backends.cuda import build, device

    require()
    return device.current().describe() | {"compiler": f"nvcc {build.nvcc_version()}"}
