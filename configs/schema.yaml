# JSON Schema of the configuration. Unknown settings are refused at every level.
# An integer may also be written like 10k, 1GiB, 2^30 or 1e9. A bare k is 1,000, or 1,024 where the format is `bytes`.
# Every number has a minimum and a maximum, and a list has at most 256 entries unless it says otherwise.

type: object
properties:
  profile:
    enum: [quick, paper, full]
  papers:
    description: The papers to reproduce. By default, all.
    type: array
    items: {type: string}
  claims:
    description: Ids such as dkema.fig13. If there are any, only they are judged, and no report is made.
    type: array
    items: {type: string}
  style:
    description: A Matplotlib style file for the figures.
    type: string
  seed:
    description: With a trial's number, the source of all randomness.
    type: integer
    minimum: 0
    maximum: 18446744073709551615
  backend:
    description: Where schemes run. `auto` takes the GPU if there is one.
    enum: [auto, cpu, cuda]
  recorded:
    description: Whether results/published/ may stand in for what this run cannot measure.
    type: boolean
  measure_only:
    description: Stop after measuring, to judge and draw on another machine.
    type: boolean
  schemes:
    description: Further schemes for the tables and figures, each NAME or FILE.py:CLASS, then optionally [NAME=VALUE,...].
    type: array
    items: {type: string}
  images:
    description: Further image files for the image experiments.
    maxItems: 32
    type: array
    items: {type: string}
  batteries:
    type: object
    properties:
      smallcrush:
        description: The schemes that go through SmallCrush and NIST SP 800-22, under one key, in every run.
        type: array
        items: {type: string}
      stand_ins:
        description: Those of them whose published run of SmallCrush is used, if it is of this seed's stream.
        type: array
        items: {type: string}
      nist_sequences:
        description: Sequences of a million bits for each of them. A scheme from --scheme gets at most 10.
        type: integer
        minimum: 0
        maximum: 10000
      run:
        description: The campaign's batteries that this run works on. Records stand in for the others.
        type: array
        items: &battery {enum: [smallcrush, crush, bigcrush, rabbit, alphabit, practrand, dieharder]}
      rng_test:
        description: The absolute path of PractRand's RNG_test. By default, CIPHERASSAY_PRACTRAND or else PATH.
        type: string
      campaign:
        description: For each battery, its runs by name. The name is also the scheme, unless `scheme` is given.
        type: object
        propertyNames: *battery
        additionalProperties:
          type: object
          propertyNames: {pattern: "^[a-z0-9][a-z0-9-]*$"}
          additionalProperties:
            type: object
            properties:
              scheme: {type: string}
              source: {description: "As for `cipherassay battery --source`.", type: string}
              keys: {description: 0 leaves the run out., type: integer, minimum: 0, maximum: 10000}
              bytes: {description: "As for `cipherassay battery --bytes`.", type: integer, format: bytes, minimum: 1, maximum: 1152921504606846976}
              tests: {description: Empty for all., type: array, items: {type: integer, minimum: 1, maximum: 1000}}
  dkema:
    type: object
    properties:
      keys:
        description: Trials of each experiment on tags, each with its own key.
        type: integer
        minimum: 50
        maximum: 10000000
      tags:
        description: Tags for Table 3, and trials of the long runs that check DKEMA against the ideal.
        type: integer
        minimum: 1000
        maximum: 10000000
      many_keys:
        description: Keys for the search for small departures from the ideal, at least 2,000. With 0, the record serves.
        type: integer
        minimum: 0
        maximum: 10000000
        anyOf: [{const: 0}, {minimum: 2000}]
      message_size:
        description: The length of each random message, which the paper does not state.
        type: integer
        minimum: 32
        maximum: 67108864
        format: bytes
      baselines:
        description: The MACs beside the two readings of DKEMA.
        type: array
        items: {enum: [hmac-sha256, hmac-sha512, hmac-sha3-256, aes-cmac, aes-gmac, poly1305, mac611]}
  essence:
    type: object
    properties:
      keys:
        description: Encryptions of each image by each cipher, each with its own key.
        type: integer
        minimum: 20
        maximum: 100000
      many_keys:
        description: Keys for the search for small departures from the ideal, at least 2,000. With 0, the record serves.
        type: integer
        minimum: 0
        maximum: 1000000
        anyOf: [{const: 0}, {minimum: 2000}]
      long_run:
        description: Trials of the flip in DK, where ESSENCE departs from the ideal.
        type: integer
        minimum: 500
        maximum: 1000000
      baselines:
        description: The ciphers beside ESSENCE.
        type: array
        items: {enum: [aes-ctr, chacha20, aes-ecb, dkema-stream]}
  bench:
    type: object
    properties:
      sizes:
        description: The message sizes of the curves, as far as they lie below `largest` or `cpu_largest`.
        type: array
        items: {type: integer, format: bytes, minimum: 16, maximum: 17179869184, multipleOf: 16}
      largest:
        description: Where the GPU's curves end and all its schemes are compared. The host needs four times as much memory.
        type: integer
        minimum: 1048576
        maximum: 17179869184
        format: bytes
        multipleOf: 1024
      variants:
        description: GPU kernels to compare beside the built-in MACs and ciphers, each NAME[PARAMETER=VALUE,...].
        type: array
        items: {type: string}
      cpu_size:
        description: Where all schemes are compared on one core.
        type: integer
        minimum: 16
        maximum: 2147483648
        format: bytes
        multipleOf: 16
      cpu_largest:
        description: Where the CPU's curves end.
        type: integer
        minimum: 8192
        maximum: 4294967296
        format: bytes
        multipleOf: 16
      samples:
        description: Samples for each timing.
        type: integer
        minimum: 3
        maximum: 10000
      seconds:
        description: A timing that has taken this long makes do with fewer samples, down to three.
        type: number
        minimum: 0
        maximum: 3600
  attacks:
    type: object
    properties:
      keys:
        description: Keys under which each attack is tried.
        type: integer
        minimum: 10
        maximum: 1000000
      long_keys:
        description: Keys for the measurements of ESSENCE that take megabytes of keystream each.
        type: integer
        minimum: 1
        maximum: 10000
      essence_widths:
        description: Bits in a word of the narrow model of ESSENCE.
        type: array
        minItems: 1
        items: {enum: [16, 24, 32]}
      leakage:
        description: Whether to compile the CPU kernels and run them under Valgrind, given Valgrind. If not, the record serves.
        type: boolean
      one_generator:
        description: Whether to run SmallCrush on ESSENCE without its second generator. If not, the record serves.
        type: boolean
      controls:
        description: MACs that meet the same attacks as DKEMA.
        type: array
        items: {type: string}
  distinguisher:
    type: object
    properties:
      widths:
        description: Bits in a word of the narrow models on which the CPU runs the attack on ESSENCE's S-box.
        type: array
        minItems: 1
        items: {enum: [24, 32]}
      run:
        description: Whether to attack the real cipher, given a GPU. If not, the record serves.
        type: boolean
      words:
        description: Words of keystream to look up in the store. Half the store needs twice the words.
        type: integer
        minimum: 2097152
        maximum: 72057594037927936
      store:
        description: Bytes of the GPU's memory for stored words, a power of two from 1GiB to 64GiB.
        type: integer
        format: bytes
        enum: [1073741824, 2147483648, 4294967296, 8589934592, 17179869184, 34359738368, 68719476736]
        minimum: 1073741824
        maximum: 68719476736
      seconds:
        description: Stop looking words up after so long, and go on with the pairs found. 0 sets no limit.
        type: integer
        minimum: 0
        maximum: 86400
  mac611:
    type: object
    properties:
      emulate:
        description: Whether to build and run the Cortex-M programs, given the `embedded` extra. If not, the record serves.
        type: boolean
  fpga:
    type: object
    properties:
      simulate:
        description: The cores to simulate, each ARCHITECTURE/SBOX. The record serves for the others.
        type: array
        minItems: 1
        uniqueItems: true
        items: &fpga_core {type: string, pattern: "^(built-in|karatsuba|pipelined)/(bram|lut|composite)$"}
      messages:
        description: Random messages for each core. Each is encrypted, decrypted, and decrypted with a wrong tag.
        type: integer
        minimum: 1
        maximum: 10000
      long_blocks:
        description: Blocks in the longest message whose cycles are counted.
        type: integer
        minimum: 16
        maximum: 1048576
      read_verilog:
        description: Whether to search the emitted Verilog for the key, which is slow. If not, the record serves.
        type: boolean
      synthesise:
        description: Whether to run Yosys and nextpnr. Otherwise their results come from the records.
        type: boolean
      further_keys:
        description: Random keys beside the paper's, for the spread of area on Virtex-5 with block RAM.
        type: integer
        minimum: 0
        maximum: 100
      route:
        description: The cores to place and route on the ECP5, each ARCHITECTURE/SBOX.
        type: array
        uniqueItems: true
        items: *fpga_core
  audit:
    type: object
    properties:
      effort:
        description: As `cipherassay audit --effort`. At 1, no battery runs and messages reach only 4 KiB.
        type: integer
        minimum: 1
        maximum: 256
      keccak_rounds:
        description: The sweep audits our reduced Keccak with 1 to this many rounds.
        type: integer
        minimum: 1
        maximum: 24
      schemes:
        description: The schemes to audit, besides the user's own.
        type: array
        minItems: 1
        items: {type: string}
      flaws:
        description: Classes in analysis/comparisons/audits/flawed.py. An empty list means all.
        type: array
        items: {type: string}
  keccak:
    type: object
    properties:
      compile:
        description: Whether to compile the kernel with and without its store, given nvcc. If not, the record serves.
        type: boolean
      cpu_messages:
        description: The CPU is timed on those of the paper's files that hold at most so many messages.
        type: integer
        minimum: 120
        maximum: 67108864
      gpu_messages:
        description: The GPU is timed on the paper's files, and on so many of its short messages.
        type: array
        items: {type: integer, minimum: 1, maximum: 268435456}
      cpu_input:
        description: The bytes of a batch of 8 KiB messages, and of a tree's input, on one core.
        type: integer
        minimum: 8192
        maximum: 4294967296
        format: bytes
      gpu_input:
        description: The same on the GPU.
        type: integer
        minimum: 8192
        maximum: 17179869184
        format: bytes
      samples:
        description: As in `bench`.
        type: integer
        minimum: 3
        maximum: 10000
      seconds:
        description: As in `bench`.
        type: number
        minimum: 0
        maximum: 3600
