results/keccak/instructions.csv figures/keccak/store_instructions.csv:
  about: The machine instructions for each message.
  columns:
    kernel: Our kernel, with or without the line that stores its digest.
    Code: The code, or the limit.
    instructions: The number of instructions.
    Instructions: The number of instructions.
figures/keccak/table1.csv:
  about: The widths of Keccak-p.
  columns:
    b: "The quantity: w, the bits in a lane, or l, its logarithm."
    "*": Its value for a state of this many bits.
figures/keccak/table2.csv:
  about: The paper's machine and ours.
  columns:
    Part: The part of the machine.
    Paper: The paper's.
    This machine: That of the machine which made this run.
    The GPU's host: That of the machine which made the GPU's timings.
figures/keccak/table3.csv figures/keccak/table3_throughput.csv:
  about: Hashing a file of 10-byte messages. Times are in microseconds in table3.csv, and speeds in MB/s in the other.
  columns:
    File bytes: The size of the file.
    Messages: The number of messages in it.
    "Paper: ratio": The paper's CPU time over its GPU time.
    "Paper: *": The paper's time or speed on this processor.
    hashlib loop: A Python loop over hashlib, on one core.
    OpenSSL: OpenSSL on one long message with as many permutations, on one core.
    Our *: Our vector code, on one core.
    GPU kernel: Our GPU kernel alone.
    GPU, *: Our GPU code, with transfers from and to this kind of memory.
figures/keccak/baseline.csv:
  about: The paper's CPU program beside others.
  columns:
    Processor: The processor.
    Code, on one core: The implementation.
    ns a hash: Nanoseconds for one message.
    Times the paper's CPU: Its speed over that of the paper's CPU program.
    The paper's GPU over it: The speed of the paper's GPU, as printed, over its speed.
figures/keccak/constants.csv:
  about: The kernel's speed, by where it keeps the round constants.
  columns:
    Round constants: Where they are kept.
    Rounds: Whether the rounds are looped or unrolled.
    "* messages": Billions of hashes a second, on this many messages.
    Spread, %: The distance between the quartiles of the timings on the most messages.
figures/keccak/long_inputs.csv:
  about: Batches of long messages, and tree mode.
  columns:
    Work: What was hashed.
    Run by: The processor and the code.
    Input, MiB: The size of the input.
    GB/s: The throughput.
