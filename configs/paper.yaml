# The papers' own sample sizes. The other profiles state only where they differ from this one.
# `cipherassay reproduce --set KEY=VALUE` overrides any setting; schema.yaml describes each.

seed: 2026
backend: auto
recorded: true
measure_only: false
schemes: []
images: []
claims: []
style: ""

batteries:
  smallcrush: [essence, dkema-stream, dkema, dkema-listing, mac611, aes-ctr, lcg]
  stand_ins: [essence, dkema-stream, mac611, aes-ctr]
  nist_sequences: 100
  run: []
  rng_test: ""
  campaign:
    smallcrush:
      essence: {keys: 100}
      aes-ctr: {keys: 30}
      lcg: {}
    crush:
      essence: {}
      dkema: {}
      aes-ctr: {tests: [24, 28, 32]}
      lcg: {tests: [24, 28, 32]}
    bigcrush:
      essence: {}
      aes-ctr: {tests: [27]}
      lcg: {tests: [27]}
    practrand:
      essence: {bytes: 64GiB}
      dkema-stream: {bytes: 16GiB}
      dkema: {bytes: 16GiB}
      dkema-listing: {bytes: 16GiB}
      dkema-listing-nonces: {scheme: dkema-listing, source: nonces, bytes: 64MiB}
      aes-gmac: {bytes: 16GiB}
      aes-ctr: {bytes: 4GiB}
      lcg: {}

dkema:
  keys: 1000
  tags: 10000
  many_keys: 0
  message_size: 1024
  baselines: [hmac-sha256, hmac-sha512, hmac-sha3-256, aes-cmac, aes-gmac, poly1305, mac611]

essence:
  keys: 1000
  long_run: 10000
  many_keys: 0
  baselines: [aes-ctr, chacha20, aes-ecb]

bench:
  sizes: [8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 512KiB, 2MiB, 8MiB, 32MiB, 128MiB, 256MiB]
  largest: 2GiB
  variants: ["aes-ecb[key_size=32]", "aes-ctr[key_size=32]", "sha3-256[record_size=8192]"]
  cpu_size: 1MiB
  cpu_largest: 32MiB
  samples: 15
  seconds: 0.15

attacks:
  keys: 1000
  long_keys: 4
  essence_widths: [16, 24]
  controls: [hmac-sha256, aes-cmac, aes-gmac, poly1305, mac611]
  leakage: false
  one_generator: false

distinguisher:
  widths: [24]
  run: false
  words: 2^47
  store: 64GiB
  seconds: 0

mac611:
  emulate: true

fpga:
  simulate: [built-in/bram, pipelined/bram]
  messages: 8
  long_blocks: 256
  read_verilog: false
  synthesise: false
  further_keys: 4
  route: [built-in/bram, karatsuba/bram, pipelined/bram]

audit:
  effort: 2
  keccak_rounds: 6
  schemes: [dkema, dkema-listing, dkema-stream, essence, mac611, hmac-sha256, aes-cmac, aes-gmac, aes-ctr, chacha20]
  flaws: []

keccak:
  compile: false
  cpu_messages: 2^17
  gpu_messages: [2^18, 2^20, 2^22, 2^24]
  cpu_input: 4MiB
  gpu_input: 2GiB
  samples: 15
  seconds: 0.15
