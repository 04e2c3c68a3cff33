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
