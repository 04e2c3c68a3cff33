from pathlib import Path
from typing import Annotated

import typer

from cipherassay.cli import options
from cipherassay.support import files
from cipherassay.support.locations import make_papers_importable

app = typer.Typer()

_HEADER = """\
// AES-128-GCM ({variant}), written by `cipherassay rtl`. The top module is aes_gcm.
// {secrecy}
//
// A beat moves on a rising edge of clk at which its stream's valid and ready are both high. Once in_valid is high, hold
// it and the beat until then. All stages stall together, so in_ready depends on out_ready in the same cycle.
// rst is synchronous and active high, and drops what is in flight.
//
// A block's first byte is in bits 127:120. in_empty and out_empty count the unused bytes at the end of the last block
// of associated data or of text, and are otherwise 0. Those bytes are ignored in in_data, and zero in out_data.
//
//   in_kind  beat                  in_data                      output beat
//   0 or 1   encrypt or decrypt    the IV in bits 127:32        none
//   2        associated data       a block                      none
//   3        text                  a block                      the block, encrypted or decrypted
//   4        end                   the tag, if decrypting       out_tag, with the tag or, if decrypting, out_authentic
//   5        key                   the key                      none; a core with its key built in ignores the beat
//
// A message is a start, any beats of associated data, any beats of text, and an end. The core counts the lengths, and
// does not check GCM's limit of 2^36 - 32 bytes. The next message may follow at once, and a start abandons an
// unfinished one. A key goes between messages, and is held up until earlier ones have drained and it is expanded.
//
// Decrypted text leaves before its tag is checked. Discard it unless out_authentic is high.

"""
_BUILT_IN = "SECRET: the key can be read from this file, and from any netlist or bitstream made from it."
_RUN_TIME = "Load the key before the first message, in a beat of kind 5."


@app.command()
def rtl(
    target: Annotated[Path, typer.Argument(metavar="OUT.v", help="- is standard output.")],
    key: options.Key = None,
    key_file: options.KeyFile = None,
    sbox: Annotated[str, typer.Option(metavar="bram|lut|composite", help="How SubBytes is built.")] = "bram",
    architecture: Annotated[
        str,
        typer.Option(metavar="built-in|karatsuba|pipelined", help="The last two load their key at run time."),
    ] = "built-in",
) -> None:
    """Write an AES-128-GCM core in Verilog, with the key built in.

    It takes a 128-bit block in every cycle. The file holds the key, so only its owner may read it.
    """
    make_papers_importable()
    from analysis.fpga import hardware

    variant = hardware.Variant(architecture, sbox)
    keyed = variant.has_key or key is not None or key_file is not None
    secret = options.read_key(key, key_file) if keyed else None

    from analysis.fpga.hardware import designs, emit

    header = _HEADER.format(variant=variant, secrecy=_BUILT_IN if variant.has_key else _RUN_TIME)
    with files.writing(target, mode=0o600 if variant.has_key else None) as file:
        file.write((header + emit.verilog(designs.build(variant, secret))).encode())
