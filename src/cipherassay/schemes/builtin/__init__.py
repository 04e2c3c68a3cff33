"""The table of built-in schemes."""

from typing import Any

from cipherassay.backends.cpu.aes import CpuCtr, CpuEcb, CpuGcm, CpuGmac
from cipherassay.backends.cpu.chacha20 import CpuChaCha20
from cipherassay.backends.cpu.dkema import LISTING_SEEDS, LISTING_WORDS, CpuDkema, CpuDkemaStream
from cipherassay.backends.cpu.essence import CpuEssence
from cipherassay.backends.cpu.keccak import CpuSponge, CpuTree
from cipherassay.backends.cpu.lcg import CpuLcg
from cipherassay.backends.cpu.mac611 import CpuMac611
from cipherassay.backends.cpu.macs import CpuCmac, CpuHmac, CpuPoly1305
from cipherassay.backends.cuda.aes import CudaCtr, CudaEcb, CudaGcm, CudaGmac
from cipherassay.backends.cuda.chacha20 import CudaChaCha20
from cipherassay.backends.cuda.dkema import CudaDkema, CudaDkemaStream, PlainListing
from cipherassay.backends.cuda.essence import CudaEssence, PlainEssence
from cipherassay.backends.cuda.keccak import CudaSponge, CudaTree
from cipherassay.backends.cuda.mac611 import CudaMac611
from cipherassay.backends.cuda.poly1305 import CudaPoly1305
from cipherassay.schemes.builtin.base import Builtin, BuiltinAead, BuiltinBlocks, BuiltinCipher, BuiltinMac, OneTimeMac
from cipherassay.schemes.builtin.dynamic import DkemaCipher, DkemaMac, DynamicMac, EssenceCipher
from cipherassay.schemes.builtin.keccak import KeccakHash, ParallelHash, Shake

BUILTINS: dict[str, type[Builtin]] = {}


def _add(name: str, about: str, base: type[Builtin], *engines: type, **attributes: Any) -> None:
    """Define a scheme as a subclass of `base`. `about` is its line in `cipherassay list`.

    The engines are for the CPU, for the GPU, and for the GPU in the way of the paper's listing, as far as they exist.
    """
    attributes["engines"] = dict(zip(("cpu", "cuda", "plain"), engines, strict=False))
    BUILTINS[name] = type(name, (base,), {"__doc__": about, "__module__": __name__, **attributes})
    globals()[name] = BUILTINS[name]  # pickle looks a class up by its name in its module


_AES = {"key_size": 16, "key_sizes": (16, 24, 32)}
_CTR = _AES | {"nonce_size": 8, "nonce_sizes": (8, 16)}
_ECB = _AES | {"block_size": 16, "warning": "a bad control that shows which blocks are equal; it must not protect data"}
_GCM = _AES | {"nonce_size": 12, "nonce_sizes": range(1, 2**16 + 1), "tag_size": 16}
_CHACHA = {"key_size": 32, "nonce_size": 8, "nonce_sizes": (8, 12, 16)}
_POLY = {"key_size": 32, "nonce_size": 12, "tag_size": 16}
_HMAC = {"key_size": 32, "key_sizes": range(2**31)}
_LCG = {"key_size": 8, "warning": "a bad control for the batteries; it must not protect data"}
_MAC611 = {"key_size": 16, "nonce_size": 8, "tag_size": 8}
_LISTING = {"tag_size": 8 * LISTING_WORDS, "_settings": (LISTING_WORDS, LISTING_SEEDS, True)}
_SPONGES, _TREES = (CpuSponge, CudaSponge), (CpuTree, CudaTree)

_add("aes-cmac", "AES-CMAC (SP 800-38B).", BuiltinMac, CpuCmac, **_AES, tag_size=16)
_add("aes-ctr", "AES of the nonce and a 64-bit big-endian counter.", BuiltinCipher, CpuCtr, CudaCtr, **_CTR)
_add("aes-ecb", "AES on each block alone.", BuiltinBlocks, CpuEcb, CudaEcb, **_ECB)
_add("aes-gcm", "AES-GCM (SP 800-38D).", BuiltinAead, CpuGcm, CudaGcm, **_GCM)
_add("aes-gmac", "AES-GCM with the message as associated data.", BuiltinMac, CpuGmac, CudaGmac, **_GCM)
_add("chacha20", "ChaCha20, with its block counter starting at 0.", BuiltinCipher, CpuChaCha20, CudaChaCha20, **_CHACHA)
_add("dkema", "DKEMA as its paper's equations define it.", DkemaMac, CpuDkema, CudaDkema)
_add("dkema-listing", "DKEMA by its paper's Algorithm 4.", DynamicMac, CpuDkema, CudaDkema, PlainListing, **_LISTING)
_add("dkema-stream", "DKEMA's compression function on zero blocks.", DkemaCipher, CpuDkemaStream, CudaDkemaStream)
_add("essence", "ESSENCE by its paper's Algorithm 3.", EssenceCipher, CpuEssence, CudaEssence, PlainEssence)
_add("hmac-sha256", "HMAC with SHA-256.", BuiltinMac, CpuHmac, **_HMAC, tag_size=32, _settings=("SHA256",))
_add("hmac-sha3-256", "HMAC with SHA3-256.", BuiltinMac, CpuHmac, **_HMAC, tag_size=32, _settings=("SHA3_256",))
_add("hmac-sha512", "HMAC with SHA-512.", BuiltinMac, CpuHmac, **_HMAC, tag_size=64, _settings=("SHA512",))
_add("keccak-256", "Keccak with its original padding.", KeccakHash, *_SPONGES, _capacity=512, _suffix=0b1)
_add("lcg", "A 64-bit linear congruential generator: the batteries' bad control.", BuiltinCipher, CpuLcg, **_LCG)
_add("mac611", "Polynomials modulo 2^61 - 1, then Noekeon.", BuiltinMac, CpuMac611, CudaMac611, **_MAC611)
_add("parallelhash128", "A tree of SHAKE128, for one large input.", ParallelHash, *_TREES, _capacity=256)
_add("parallelhash256", "A tree of SHAKE256, for one large input.", ParallelHash, *_TREES, _capacity=512)
_add("poly1305", "Poly1305 under a one-time key from ChaCha20.", OneTimeMac, CpuPoly1305, CudaPoly1305, **_POLY)
_add("sha3-224", "SHA3-224.", KeccakHash, *_SPONGES, _capacity=448)
_add("sha3-256", "SHA3-256.", KeccakHash, *_SPONGES, _capacity=512)
_add("sha3-384", "SHA3-384.", KeccakHash, *_SPONGES, _capacity=768)
_add("sha3-512", "SHA3-512.", KeccakHash, *_SPONGES, _capacity=1024)
_add("shake128", "SHAKE128.", Shake, *_SPONGES, _capacity=256)
_add("shake256", "SHAKE256.", Shake, *_SPONGES, _capacity=512)
