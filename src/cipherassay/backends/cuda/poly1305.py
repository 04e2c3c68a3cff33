"""Poly1305 on the GPU. The host clamps r, reduces the last sum and adds s (RFC 8439, section 2.5)."""

import functools
import struct

from cipherassay.backends.cpu.macs import CpuPoly1305
from cipherassay.backends.cuda.kernel import WARP, Kernel
from cipherassay.backends.cuda.polynomial import THREADS, PolynomialMac

_PRIME = 2**130 - 5
_CLAMP = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
_LIMBS, _LIMB_BITS = struct.Struct("<5I"), 26


class CudaPoly1305(PolynomialMac):
    state_size = _LIMBS.size

    _set_up = Kernel("poly1305", "poly1305_set_up", "16sP", THREADS)
    _horner = Kernel("poly1305", "poly1305_absorb", "PPPQ", THREADS, shared=THREADS // WARP * state_size)

    def __init__(self, one_time_key: bytes) -> None:
        r, self._s = int.from_bytes(one_time_key[:16], "little"), int.from_bytes(one_time_key[16:], "little")
        super().__init__((r & _CLAMP).to_bytes(16, "little"))
        self._cpu_twin = functools.partial(CpuPoly1305, one_time_key)

    def _finish(self, state: bytes, length: int) -> bytes:
        total: int = sum(limb << _LIMB_BITS * i for i, limb in enumerate(_LIMBS.unpack(state)))
        return ((total % _PRIME + self._s) % (1 << 128)).to_bytes(16, "little")
