order: 5
short: FPGA AES-GCM
title: High Speed Authenticated Encryption for Slow Changing Key Applications Using Reconfigurable Devices
authors: K. M. Abdellatif, R. Chotin-Avot and H. Mehrez
venue: IFIP Wireless Days (2013)
claims:
  fig1:
    kind: diagram
    label: Fig. 1
    says: GCM is AES in counter mode, followed by a chain of multiplications in GF(2^128).
  fig2:
    kind: diagram
    label: Fig. 2
    says: GHASH with a Karatsuba multiplier, plain and pipelined.
  fig3:
    kind: diagram
    label: Fig. 3
    says: SubBytes in block RAM, in LUTs, and in a composite field.
  fig4:
    kind: diagram
    label: Fig. 4
    says: Pipelined AES with its round keys built in.
  fig5:
    kind: diagram
    label: Fig. 5
    says: The multiplier for a fixed H.
    note: The text refers to Algorithms 2 and 3, which the paper does not contain.
  fig6:
    kind: diagram
    label: Fig. 6
    says: The whole key-synthesised core.
    note: The depth of the pipeline and the handling of the IV, associated data and lengths are not stated.
  fig8:
    kind: diagram
    label: Fig. 8
    says: Two servers agree on a key, and each sends its FPGA an encrypted bitstream.
  table1:
    kind: notation
    label: Table I
    says: The round keys and H that are built in for one key.
    values:
      key: "000102030405060708090a0b0c0d0e0f"
      round_keys:
        - "000102030405060708090a0b0c0d0e0f"
        - "d6aa74fdd2af72fadaa678f1d6ab76fe"
        - "b692cf0b643dbdf1be9bc5006830b3fe"
        - "b6ff744ed2c2c9bf6c590cbf0469bf41"
        - "47f7f7bc95353e03f96c32bcfd058dfd"
        - "3caaa3e8a99f9deb50f3af57adf622aa"
        - "5e390f7df7a69296a7553dc10aa31f6b"
        - "14f9701ae35fe28c440adf4d4ea9c026"
        - "47438735a41c65b9e016baf4aebf7ad2"
        - "549932d1f08557681093ed9cbe2c974e"
        - "13111d7fe3944a17f307a78b4d2b30c5"
      h: "c6a13b37878f5b826f4f8162a1c8d879"
  text.multiplier:
    kind: notation
    label: Sections II and III
    says: Algorithm 1 takes 128 cycles serially and one in parallel. For a fixed H it is a table of 128 vectors of 128 bits.
    values: {serial: 128, parallel: 1, table: [128, 128]}
    note: Algorithm 1 holds only in GCM's bit order, with bit 0 leftmost and F = E1 followed by zeros.
  text.gcm:
    kind: notation
    label: Section III
    says: The architectures compute AES-GCM.
  table2:
    kind: performance
    label: Table II
    says: Slices, block RAMs, clock rate and throughput of five key-synthesised cores and nine cited ones, from ISE 9.2.
    values:
      columns: [design, family, sbox, slices, block_rams, mhz, gbit_per_s, mbit_per_s_per_slice]
      rows:
        - [own, virtex4, bram, 4652, 80, "216.3", "27.7", "5.95"]
        - [own, virtex4, composite, 10316, 0, "239", "30.6", "2.96"]
        - [own, virtex5, bram, 2478, 40, "242", "30.9", "12.5"]
        - [own, virtex5, composite, 5512, 0, "232", "29.7", "5.38"]
        - [own, virtex5, lut, 3211, 0, "216.3", "27.7", "8.62"]
        - [ref9, virtex4, bram, 7712, 82, "285", "15.4", "1.99"]
        - [ref9, virtex4, composite, 14349, 0, "277", "14.9", "1.04"]
        - [ref9, virtex5, bram, 3533, 41, "314", "16.9", "4.78"]
        - [ref9, virtex5, composite, 6492, 0, "314", "16.9", "2.60"]
        - [ref9, virtex5, lut, 4628, 0, "324", "17.5", "3.77"]
        - [ref8, virtex4, composite, 16378, 0, "161", "20.61", "1.26"]
        - [ref11, virtex4, bram, 13200, 114, "110", "14", "1.07"]
        - [ref11, virtex4, composite, 21600, 0, "90", "11.52", "0.53"]
        - [ref11, virtex4, lut, 27800, 0, "120", "15.4", "0.55"]
    note: >-
      Throughput is computed from the clock rate, not measured, and throughput per slice ignores block RAM. The same
      216.3 MHz stands for Virtex-4 with block RAM and Virtex-5 with LUTs. Area depends on the key, but one figure is given.
  text.area:
    kind: performance
    label: Sections I and III
    says: Building the key into the circuit reduces its area.
  text.twice:
    kind: performance
    label: Section IV
    says: On Virtex-4, the composite-field S-box takes twice the slices of the one in block RAM.
    values: {ratio: "2"}
  fig7:
    kind: performance
    label: Fig. 7
    says: On Virtex-4, the key-synthesised cores outperform the cited ones.
  text.eq1:
    kind: performance
    label: Eq. 1
    says: A pipelined Karatsuba GHASH takes 19 cycles for 8 blocks, so its throughput is f × 128 × 8/19.
    values: {blocks: 8, cycles: 19}
  text.cited:
    kind: performance
    label: Sections I and II
    says: GCM was designed for 10 Gbit/s and more in hardware. Commercial VPN appliances reach 40 to 60 Gbit/s.
    values: {goal: 10, appliances: [40, 60]}
  text.protocol:
    kind: security
    label: Section V
    says: The bitstream depends on the key. Encrypting it lets two FPGAs be reconfigured securely, and then communicate.
    note: The paper names no attacker, and describes neither authentication nor protection against replay.
