# A statistical value is quoted as the paper prints it, because its last digit sets the precision of its test.

order: 2
short: ESSENCE
title: "ESSENCE: GPU-based and dynamic key-dependent efficient stream cipher for multimedia contents"
authors: Raphaël Couturier, Hassan Noura and Ali Chehab
venue: Multimedia Tools and Applications 79 (2020), 13559–13579

claims:
  fig1:
    kind: diagram
    label: Fig. 1
    says: The dynamic key DK comes from the key and the nonce, and the P-boxes, S-box and seeds come from DK.
    note: The modified key schedule is only cited. The sub-keys' sizes, the nonce's and the byte order are not given.
  fig2:
    kind: diagram
    label: Fig. 2
    says: One thread mixes two generators with two partners' outputs, then substitutes the bytes.
    note: >-
      In Algorithm 3 an addition binds before an AND, so it uses 16 of the 32 P-boxes. Threads are called independent but
      exchange values, so the keystream depends on their number, which is not stated.
  table1:
    kind: notation
    label: Table 1
    says: The symbols.
    note: Kg2 is mislabelled.
  text.gpus:
    kind: notation
    label: Section 7.1
    says: The two GPUs of the benchmarks.
    values:
      Titan X: {compute_capability: "5.2", memory_mb: 12207, clock_ghz: 1.25, memory_clock_mhz: 3505, cuda_cores: 3072}
      V100: {compute_capability: "7.0", memory_mb: 16152, clock_ghz: 1.53, memory_clock_mhz: 877, cuda_cores: 5120}
    note: What the paper at times calls a Titan V100 is a Tesla V100.
  text.bounds:
    kind: notation
    label: Sections 5.2 and 6.4
    says: A thread's generator has period 2^128 − 1. Keys have 128, 192 or 256 bits, and DK has 512.
    values: {period_bits: 128, key_bits: [128, 192, 256], dynamic_key_bits: 512}

  fig3:
    kind: statistical
    label: Fig. 3
    says: The bytes of an encrypted image are uniform.
    values: {probability: "0.0039"}
    note: The text prints the probability as both 0.039 and 0.0039. The first is a misprint of 1/256.
  fig4:
    kind: statistical
    label: Fig. 4
    says: The 16 × 16 tiles of encrypted Lena have a mean entropy of 7.175 bits.
    values: {n: 1000, mean: "7.175"}
    note: The paper's target of 8 bits is out of reach for 256 random bytes. Eq. 1 has the wrong sign.
  fig5:
    kind: statistical
    label: Fig. 5
    says: In all three directions, adjacent pixels have a correlation near 1 in Lena and near 0 in its ciphertext.
    values: {pairs: 2000}
  fig6:
    kind: statistical
    label: Fig. 6
    says: Over many keys, the correlation of adjacent encrypted pixels stays near 0.
    values: {n: 1000}
  fig7a:
    kind: statistical
    label: Fig. 7a
    says: An image and its ciphertext differ in at least 50% of their bits.
    values: {n: 1000, least_percent: 50}
  fig7b:
    kind: statistical
    label: Fig. 7b
    says: Flipping one bit of DK changes 49.9970% of the ciphertext's bits.
    values: {n: 1000, mean: "49.9970"}
    note: The paper gives neither Lena's size nor its colour. It is read as 512 × 512 and grey.
  text.differential:
    kind: statistical
    label: Section 6.2.2
    says: Since every image gets a new dynamic key, encrypting it again gives an unrelated ciphertext.
    note: The paper measures nothing here. NPCR and UACI are the usual tests.
  fig8a:
    kind: statistical
    label: Fig. 8a
    says: The PSNR between Lena and its ciphertext is 9.23 dB.
    values: {n: 1000, decibels: "9.23"}
  fig8b:
    kind: statistical
    label: Fig. 8b
    says: The SSIM between Lena and its ciphertext is near 0.
    values: {n: 1000}
    note: The paper places SSIM between 0 and 1, but it can be negative.
  text.bigcrush:
    kind: statistical
    label: Section 6.5
    says: Encryptions of a repeated 512 × 512 message of zeros pass all of TestU01's tests, for over 100 seeds.
    values: {seeds: 100}
    note: The paper gives no threshold for passing, although an ideal generator raises some flags in 100 runs.

  security.related:
    kind: security
    label: Section 6.4, keys
    says: The cipher resists attacks with related keys.
  security.bias:
    kind: security
    label: Section 6.4, linearity
    says: Linear attacks are ineffective.
    note: A linear bias is measured here. No way is known to turn it into the recovery of a key or a plaintext.
  security.distinguisher:
    kind: security
    label: Section 6.4, statistics
    says: The cipher resists statistical attacks.

  table2:
    kind: performance
    label: Table 2
    says: On a Titan X, ESSENCE encrypts colour images at up to 115.7 GB/s, and AES-ECB at up to 70.2.
    values:
      gpu: Titan X
      sides: [512, 1024, 2048, 4096, 8192, 16384]  # an image has side × side × 3 bytes
      gb_per_s:
        essence: [35.1, 71.5, 105.7, 115.7, 108.6, 110.6]
        aes-ecb: [20.3, 36.6, 52.1, 58.3, 65.8, 70.2]
    note: '"Over 115 GB/s" holds at one size. The paper does not say whether transfers and key set-up are timed.'
  table3:
    kind: performance
    label: Table 3
    says: On a V100, ESSENCE encrypts colour images at up to 372.8 GB/s, and AES-ECB at up to 146.1.
    values:
      gpu: V100
      sides: [512, 1024, 2048, 4096, 8192, 16384]
      gb_per_s:
        essence: [53.5, 150.5, 261.1, 354.4, 358.8, 372.8]
        aes-ecb: [22.9, 54.1, 91.0, 120.0, 136.9, 146.1]
  fig9:
    kind: performance
    label: Fig. 9
    says: ESSENCE is 1.4 to 2 times as fast as AES-ECB on the Titan X, and 2.4 to 2.9 times on the V100.
    values:
      Titan X: ["1.4", "2"]
      V100: ["2.4", "2.9"]
    note: Tables 2 and 3 give 1.58 to 2.03, and 2.34 to 2.95.
  text.phast:
    kind: performance
    label: Section 7.1
    says: The cited PHAST implementation of AES reaches 570.72 Gbit/s, which is 71.3 GB/s.
    values: {gbit_per_s: "570.72", gb_per_s: "71.3"}
    note: PHAST is called 10% slower than the AES of Table 2 here, and 10% faster in the DKEMA paper.
