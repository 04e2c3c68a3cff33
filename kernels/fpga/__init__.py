"""AES-128-GCM in Amaranth, after Abdellatif, Chotin-Avot and Mehrez. reference/gcm.py is its counterpart.

A block is a 128-bit number whose top byte comes first, so it reads as in the standards. Imports here are relative,
because the library loads this package under a name of its own.
"""

from .beats import Kind
from .constants import Constants
from .core import Core

__all__ = ["Constants", "Core", "Kind"]
