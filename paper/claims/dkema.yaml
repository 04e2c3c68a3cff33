# A statistical value is quoted as the paper prints it, because its last digit sets the precision of its test.

order: 1
short: DKEMA
title: "DKEMA: GPU-Based and Dynamic Key-Dependent Efficient Message Authentication Algorithm"
authors: Hassan N. Noura, Raphaël Couturier, Ola Salman and Kamel Mazouzi

claims:
  fig1:
    kind: diagram
    label: Fig. 1
    says: A chained MAC beside one that compresses its blocks in parallel.
  fig2:
    kind: diagram
    label: Fig. 2
    says: How a tag is made and verified.
  fig3:
    kind: diagram
    label: Fig. 3
    says: The layout of a GPU and its levels of memory.
  fig4:
    kind: diagram
    label: Fig. 4
    says: The dynamic key DK comes from the key and the nonce, and the S-boxes and seeds come from DK.
    note: DK has 512 bits in Section 3 and 512 bytes in Section 4.3, and no expansion is given.
  fig5:
    kind: diagram
    label: Fig. 5
    says: What passes between the host and the GPU.
  fig6:
    kind: diagram
    label: Fig. 6
    says: The whole scheme, in which compressed blocks are summed by XOR.
    note: >-
      The paper finishes a tag in three ways: Eq. 1 compresses the sum, Algorithm 1 returns it as it is, and Algorithm 4
      XORs one word into all four. dkema follows Eq. 1, and dkema-listing follows Algorithm 4.
  fig7:
    kind: diagram
    label: Fig. 7
    says: The compression function on a block of four words.
    note: Diffusion is by binary matrices in Section 4.2.1, and by the XOR of one word in Section 4.2.2.
  fig8:
    kind: diagram
    label: Fig. 8
    says: The round function on one word.
    note: >-
      The prose has two S-boxes, N seeds and a rotation by the counter. The listing has one S-box, 64 key words and a
      rotation by an S-box entry. The seed index of Eq. 2 runs past N.
  fig9:
    kind: diagram
    label: Fig. 9
    says: The GPU's threads reduce their blocks to one tag.
  table1:
    kind: notation
    label: Table 1
    says: The symbols.
  table2:
    kind: notation
    label: Table 2
    says: The abbreviations.
  table6:
    kind: notation
    label: Table 6
    says: The two GPUs of the benchmarks.
    values:
      A100: {compute_capability: "8.0", memory_mb: 40000, clock_ghz: 1.41, memory_clock_mhz: 1215, cuda_cores: 6912}
      V100: {compute_capability: "7.0", memory_mb: 16152, clock_ghz: 1.53, memory_clock_mhz: 877, cuda_cores: 5120}
  text.bounds:
    kind: notation
    label: Sections 6.2 and 6.4
    says: There are 2^256 keys and 2^512 dynamic keys, and a birthday search on a tag takes 2^128 trials.
    values: {key_bits: 256, dynamic_key_bits: 512, birthday_bits: 128}
    note: Section 4.2 allows a tag of 128 bits, which Sections 4.1 and 6.2 rule out.

  fig10ab:
    kind: statistical
    label: Fig. 10a, b
    says: From one seed, SplitMix64's outputs are uniform and show no pattern from one to the next.
  fig10c:
    kind: statistical
    label: Fig. 10c
    says: Flipping the lowest bit of SplitMix64's seed changes about half of its output's bits.
    values: {n: 1000}
  fig11:
    kind: statistical
    label: Fig. 11
    says: The tags of two messages that differ in one bit show no pattern from one hex digit to the next.
  fig12a:
    kind: statistical
    label: Fig. 12a
    says: The hex digits of tags are uniform.
    values: {n: 1000}
  fig12b:
    kind: statistical
    label: Fig. 12b
    says: The byte entropy of a 32-byte tag averages 4.88 bits, with a standard deviation of 0.0831.
    values: {n: 1000, mean: "4.88", sd: "0.0831"}
    note: The paper calls 5 bits the ideal and the distribution normal. For 32 random bytes it is lower, and skewed.
  table3:
    kind: statistical
    label: Table 3
    says: In 39.6% of tags, all 32 bytes are different.
    values:
      n: 10000
      n_in_text: 1000
      percent: {32: "39.6", 31: "28.5", 30: "20", 29: "8.6", 28: "2.9", 27: "0.3", 26: "0.09", 23: "0.01"}
    note: The caption counts 10,000 tags and the text 1,000. There are no columns for 25 and 24.
  fig13:
    kind: statistical
    label: Fig. 13
    says: Flipping one bit of the message changes about half of the tag's bits.
    values: {n: 1000, mean: 50}
    note: The text flips the lowest bit of a message byte. The caption, repeated from Fig. 14, flips a bit of the key.
  fig14:
    kind: statistical
    label: Fig. 14
    says: Flipping one bit of the key changes about half of the tag's bits.
    values: {n: 1000, mean: 50}
    note: The text flips a bit of DK and the caption a bit of the secret key, so both are run.
  table4:
    kind: statistical
    label: Table 4
    says: DKEMA's message and key sensitivities (MS, KS) are like HMAC's and CMAC's, with a spread near 3.1%.
    values:
      n: 1000
      ms:
        DKEMA: {min: "39.453", mean: "49.7493", max: "58.2031", sd: "3.122"}
        HMAC: {min: "39.0625", mean: "49.949", max: "63.671", sd: "3.1258"}
        CMAC: {min: "39.453", mean: "50.026", max: "62.109", sd: "3.1331"}
      ks:
        DKEMA: {min: "38.976", mean: "49.638", max: "59.375", sd: "3.0908"}
        HMAC: {min: "38.6719", mean: "50.004", max: "62.891", sd: "3.1602"}
        CMAC: {min: "37.891", mean: "50.026", max: "62.109", sd: "3.0708"}
    note: >-
      CMAC's mean and maximum are the same in both rows. The paper names neither HMAC's hash nor CMAC's cipher; they are
      read as HMAC-SHA256 and AES-CMAC.
  table5:
    kind: statistical
    label: Table 5
    says: After a flipped bit, about 87% of tags keep no byte in its place, and none keeps more than three.
    values:
      n: 1000
      key: {0: "86.9", 1: "12.7", 2: "0.3", 3: "0.1"}
      message: {0: "87", 1: "12.1", 2: "0.9"}
    note: The text flips a random bit and the caption the lowest one. Eq. 5 sums over the tag's bits instead of its bytes.
  fig15:
    kind: statistical
    label: Fig. 15
    says: Replacing one block of the message changes at least 128 of the tag's 256 bits.
    values: {n: 1000, least_percent: 50}
  text.batteries:
    kind: statistical
    label: Section 6.1
    says: DKEMA passes TestU01 and PractRand.
    note: The paper gives no data, and does not say which stream or which of TestU01's batteries was tested.

  security.collisions:
    kind: security
    label: Section 5.3
    says: The scheme is immune to collisions.
  security.forgery:
    kind: security
    label: Section 6.3
    says: An attacker cannot obtain another message with the same tag.
  security.birthday:
    kind: security
    label: Section 6.4
    says: Finding two messages with the same 256-bit tag takes 2^128 trials.
  security.blocks:
    kind: security
    label: Section 6.5
    says: Blocks of a message cannot be replaced without changing its tag.
    note: The paper argues and tests this for one block at a time.
  security.chosen:
    kind: security
    label: Section 6.6
    says: The scheme resists attacks with known or chosen messages, and with related keys.
  text.kernel:
    kind: security
    label: Algorithm 4
    says: The kernel in the appendix computes DKEMA's tag on a GPU.
    note: It reads the S-box from shared memory with no barrier after loading it.

  fig16a:
    kind: performance
    label: Fig. 16a
    says: The kernel's time rises with the size of the message.
  fig16b:
    kind: performance
    label: Fig. 16b
    says: With the message already on the GPU, throughput peaks at 413 GB/s on a V100 and 512 GB/s on an A100.
    values:
      gb_per_s: {V100: 413, A100: 512}
      peak_at_mb: 256
    note: Key set-up is said to happen for each message, but its cost is counted once for a session.
  fig16c:
    kind: performance
    label: Fig. 16c
    says: With the transfer to the GPU, throughput peaks at 8.3 GB/s on a V100 and 17.6 GB/s on an A100.
    values:
      gb_per_s: {V100: 8.3, A100: 17.6}
  fig17a:
    kind: performance
    label: Fig. 17a
    says: The transfer time is about linear in the size, and shorter on the V100 than on the A100 up to 8 MB.
    values: {crossover_mb: 8}
  fig17bc:
    kind: performance
    label: Fig. 17b, c
    says: The A100 is up to 2040 times as fast as DKEMA on a CPU, or 59 times with the transfer.
    values: {without_transfer: 2040, with_transfer: 59}
    note: The two ratios imply CPU speeds of 0.25 and 0.30 GB/s, unless they peak at different sizes.
  fig18a:
    kind: performance
    label: Fig. 18a
    says: OpenSSL's CMAC and HMAC stay under 1 GB/s on a Xeon E5-2698 v4, and level off from 8 KB.
    values: {cpu: Xeon E5-2698 v4, below_gb_per_s: 1, level_from_kb: 8}
  fig18bc:
    kind: performance
    label: Fig. 18b, c
    says: From 8 to 128 KB, the V100's lead over those MACs grows with the size, with or without the transfer.
    values: {from_kb: 8, to_kb: 128}
