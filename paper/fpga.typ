#import "diagrams.typ"
#import "parts.typ": *

#let at(id, ..scheme) = row("fpga." + id, ..scheme)
#let see = see.with("fpga")

#section("fpga", [AES-GCM with the key built in], diagrams.fpga, [The core while it encrypts. Orange parts are made anew for each key.])[
  We built the paper's core as synthesisable hardware, with each of its three S-boxes. For comparison we built the same core
  with a run-time key schedule and a Karatsuba multiplier.
  #given(at("text.gcm", "built-in/bram"), at("table2.blocks_per_cycle", "built-in/bram"), (checked, rate) => [
    In simulation, #checked.measured of #checked.ideal messages match NIST's vectors or OpenSSL#see("simulation"). Within a message
    the core takes #rate.measured block a cycle, as the paper assumes; the IV and the lengths cost cycles that it leaves out#see("rate").
  ])

  #given(at("text.area.virtex5", "built-in/bram"), at("text.area.keys"), (saving, keys) => [
    The paper claims that building the key in saves area. That is #verdict(saving.verdict): on Virtex-5 with block RAMs,
    Yosys needs #saving.measured fewer LUTs than for the smaller rival, where the paper saves #saving.paper_value of the
    slices#see("area"). The area depends on the key, and over #keys.n keys it runs from #keys.measured LUTs.
  ])
  Open tools give no slices and no clock rate for Virtex devices, so we route for an ECP5, which is another device#see("clock").

  #given(at("text.protocol.needed"), at("text.protocol.replay"), at("text.protocol.tamper"), at("text.protocol.authenticated"),
    (reading, replay, tamper, repaired) => [
    The design contains its key: reading the key back out of it #reading.measured. So the paper encrypts the design on its way
    to the FPGA. In our model of that protocol, replaying an old design #replay.measured, and tampering with a new one
    #tamper.measured. With authentication and a version number, #repaired.measured#see("protocol").
  ])
]
