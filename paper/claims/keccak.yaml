order: 3
short: GPU Keccak
title: GPU Accelerated Keccak (SHA3) Algorithm
authors: Canhui Wang and Xiaowen Chu

claims:
  table1:
    kind: notation
    label: Table 1
    says: Keccak-p has seven widths b, with lanes of w = b / 25 bits and l = log2 w.
    values:
      b: [25, 50, 100, 200, 400, 800, 1600]
      w: [1, 2, 4, 8, 16, 32, 64]
      l: [0, 1, 2, 3, 4, 5, 6]
  text.equations:
    kind: notation
    label: Section 3
    says: Equations 1 to 18 define SHA-3.
    note: >-
      Three of them are misprinted, so this project follows FIPS 202. Also, the bounds on x, y and z before equation 1
      must be strict, and c = 2d does not hold for SHAKE.
  text.program:
    kind: notation
    label: Sections 4 and 6
    says: The authors' program computes SHA-3.
    values: {file: sha3_ver3.cu, first_padding_byte: 0x01}
    note: The paper does not say which SHA-3 function it times. The program's rate and output are those of SHA3-256.
  table2:
    kind: notation
    label: Table 2
    says: The machine of the benchmark.
    values:
      cpu: Intel Core i5-7200U
      clock_ghz: 2.5
      gpu: GeForce 940MX
      memory: 12 GiB
      system: Ubuntu 16.04 LTS, 64 bits
      cuda: 7.5.17
      gcc: 5.4.0

  text.constants:
    kind: performance
    label: Section 4.2
    says: The round constants go in constant memory; shared memory is another choice.
    note: The paper does not measure the choice.
  table3:
    kind: performance
    label: Table 3
    says: On files of 10-byte messages, one to a thread, the CPU reaches 0.578 MB/s and the GPU 988.7 MB/s.
    values:
      message_bytes: 10
      file_bytes: [1202, 4652, 9302, 18602, 37202, 74402, 148802, 297602, 595202, 1190402]
      seconds:
        cpu: [0.002656, 0.008600, 0.016400, 0.032475, 0.065230, 0.129495, 0.258204, 0.516079, 1.036339, 2.060367]
        gpu: [0.000431, 0.000330, 0.000330, 0.000346, 0.000373, 0.000382, 0.000437, 0.000557, 0.000755, 0.001204]
      bytes_per_second:
        cpu: [452560.24, 540930.23, 567195.12, 572809.85, 570320.40, 574555.00, 576296.26, 576659.77, 574331.37, 577762.12]
        gpu: [2788863.11, 14096969.69, 28187878.78, 53763005.78, 99737265.42, 194769633.41, 340508009.15, 534294434.47,
              788347019.87, 988705980.06]
    note: >-
      No file is a whole number of messages, so we drop the last two bytes of each. The paper does not say whether
      transfers are timed, how often it ran, or with which compiler flags. Its GPU is slower on the smallest file than
      on the next five.
  text.speedup:
    kind: performance
    label: Section 5
    says: Above 1 KB, the GPU is more than 4 times as fast as the CPU.
    values: {factor: 4, from_bytes: 1000}
    note: The paper also says that the GPU does poorly below 1 KB, where it measures nothing.
  text.tree:
    kind: performance
    label: Sections 4 and 6
    says: Tree mode, for one large input, is left as future work.
  text.cited:
    kind: performance
    label: Section 2
    says: The speeds that others report for Keccak trees, AES, sequence alignment, homomorphic hashing and block ciphers.
    values:
      Keccak tree: 3 GB/s
      AES: 60 Gbit/s, 50 times a CPU
      G-BLASTN: 14.8 times a CPU
      homomorphic hashing: 38 times a CPU
      IDEA, Blowfish and Threefish: 90.3, 50.82 and 83.71 Gbit/s
    note: These are quoted from other papers. This one has no experiment behind them.
