order: 4
short: MAC611
title: Lightweight MACs from Universal Hash Functions
authors: S. Duval and G. Leurent
venue: Slides of a talk (13 November 2019)
claims:
  text.bounds:
    kind: security
    label: Bounds
    says: >-
      A polynomial of l blocks is lε-AXU. Beyond the advantage against their cipher, Wegman-Carter, WCS, WMAC and
      EWCDM are forged no more often than the bounds given for them.
    values:
      polynomial_factor: 1
      # Each term is q^queries × ε^epsilon / 2^(n × bits), and a bound is the sum of its terms.
      modes:
        Wegman-Carter: [{epsilon: 1}, {bits: 1}]
        WCS: [{queries: 2, bits: 1}, {epsilon: 1}, {bits: 1}]
        WMAC: [{queries: 1, bits: 1.5}, {epsilon: 1}, {bits: 1}]
        EWCDM: [{queries: 1, bits: 1}, {queries: 2, epsilon: 1, bits: 1}, {bits: 1}]
    note: >-
      The bound for EWCDM names F where it means E. In the hashes' bounds ε is not defined; we read it as one over
      the number of keys.
  fig.sum:
    kind: security
    label: Sum
    says: The XOR of polynomials of λ blocks, each under its own key, is 2λε-AXU.
    values: {factor: 2}
  fig.xpoly:
    kind: security
    label: XPoly
    says: The composition of polynomials of λ blocks, each under its own key, is λε-AU however long the message.
    values: {factor: 1}
  text.params:
    kind: security
    label: Parameters
    says: XPoly modulo 2^61 − 1 with λ = 1024, a 64-bit nonce and Noekeon give roughly 64-bit security, namely 2^61.
    values: {field_bits: 61, chunk_length: 1024, nonce_bits: 64, security_bits: 61}
    note: >-
      λ stands for both the length of a chunk and the number of blocks in a message. The slides give no block size,
      subkeys, padding, tag size or test vectors.
  text.cpus:
    kind: notation
    label: Processors
    says: The Cortex-M4 has a fast multiplier and ample RAM. The Cortex-M0+ has little RAM and may multiply slowly.
  table.field:
    kind: performance
    label: Fields
    says: The cost of a multiplication by the key in each field, and of making its tables, on both cores.
    values:
      # Field, implementation, memory; then cycles a byte and cycles to make the tables, on the M0+ and on the M4.
      - ["GF(2^128)", 1-bit chunks, 4KB, "148", "3984", "128", "2756"]
      - ["GF(2^128)", 4-bit chunks, 8KB, "48", "16992", "35", "10918"]
      - ["GF(2^128)", 8-bit chunks, 64KB, "-", "-", "19", "104922"]
      - ["GF(2^64)", 1-bit chunks, 1KB, "91", "1440", "85", "1131"]
      - ["GF(2^64)", 4-bit chunks, 2KB, "21", "6144", "19", "3769"]
      - ["GF(2^64)", 8-bit chunks, 16KB, "12", "53184", "11", "40142"]
      - ["GF(2^128)", GMAC, 256B, "95", "?", "53", "?"]
      - ["GF(2^61 − 1)", MAC611, "-", "19", "-", "3.7", "-"]
      - ["GF(2^130 − 5)", Poly1305-AES, "-", "94", "-", "5", "-"]
  table.m0:
    kind: performance
    label: Benchmarks (M0+)
    says: Code size and cycles on a Cortex-M0+, where MAC611 is faster than Poly1305 and GMAC.
    values:
      # Algorithm, implementation; bytes of code for the MAC, Noekeon and both; cycles at each size; cycles a byte.
      sizes: &sizes [56, 896, 7168]
      rows:
        - [MAC611, Small, 542, 636, 1178, 7.7k, 42.6k, 307k, "42"]
        - [MAC611, Fast, 1948, 736, 2682, 5.0k, 20.8k, 142k, "19"]
        - [MAC611, Tables (16MB), 1507, 692, 1923, 4.4k, 22.2k, 228k, "27"]
        - [Poly1305, OpenSSL (-Os), 1478, 636, 2114, 12.3k, 93.8k, 709k, "99"]
        - [Poly1305, OpenSSL (-O3), 3356, 692, 4048, 9.7k, 87.6k, 676k, "94"]
        - [GMAC, OpenSSL (-Os), 2212, 636, 2848, 14.9k, 110k, 827k, "115"]
        - [GMAC, OpenSSL (-O3), 3440, 692, 4132, 11.5k, 89.8k, 681k, "95"]
        - [Chaskey-12, B. Haase, 916, 0, 916, 1.6k, 12.6k, 97k, "14"]
        - [CBC-MAC, OpenSSL (-Os), 388, 636, 1024, 24.4k, 27.2k, 211k, "293"]
        - [CBC-MAC, OpenSSL (-O3), 820, 692, 1512, 14.1k, 154k, 118k, "165"]
    note: >-
      Two totals are not the sums of their parts. CBC-MAC has lost a digit three times: 27.2k, 211k and 118k would fit
      as 272k, 2110k and 1180k. "16MB" stands for 16 KB, and "-0s" and "-03" for -Os and -O3. Poly1305, GMAC and
      CBC-MAC run over Noekeon, not AES.
  table.m4:
    kind: performance
    label: Benchmarks (M4)
    says: Code size and cycles on a Cortex-M4, where MAC611 is faster than Poly1305 and GMAC.
    values:
      sizes: *sizes
      rows:
        - [MAC611, Small, 842, 348, 1190, "1247", "4247", 27k, "3.7"]
        - [MAC611, Fast, 1168, 3724, 4892, "1029", "4029", 27k, "3.7"]
        - [Poly1305, OpenSSL, 918, 348, 1266, "1761", "5501", 35k, "5.0"]
        - [GMAC, OpenSSL, 2168, 348, 2516, "5824", "49684", 382k, "53"]
        - [Chaskey-12, C Ref (-Os), 1058, 0, 1058, "905", "8305", 65k, "9.1"]
        - [Chaskey-12, C Ref (-O3), 1436, 0, 1436, "823", "7468", 58k, "8.2"]
        - [CBC-MAC, OpenSSL (-Os), 380, 348, 728, "4863", "52398", 392k, "54"]
        - [CBC-MAC, OpenSSL (-O3), 828, 3724, 4552, "3996", "42881", 319k, "44"]
    note: >-
      "-03" stands for -O3. MAC611's fast variant has four times the code of the small one, and saves the same 218
      cycles at 56 and at 896 bytes.
