#import "diagrams.typ"
#import "parts.typ": *

#let at(id, ..scheme) = row("mac611." + id, ..scheme)
#let see = see.with("mac611")

#section("mac611", [MAC611, a MAC for microcontrollers], diagrams.mac611, [MAC611, as its authors' program computes it.])[
  We worked from the slides of the authors' talk, which abbreviate their article; a slip in the slides need not be in it.

  == Bounds
  #given(at("text.params.attempts"), at("text.params.blocks"), (attempts, blocks) => [
    The slides name a security of #blocks.paper_value. Counted in the blocks that a forger must send, it is #blocks.measured.
    Counted in attempts it is #attempts.measured, and two messages of one chunk attain that#see("security_by_length").
  ])
  #given(at("fig.sum.addition"), at("fig.xpoly.any_keys"), (addition, xpoly) => [
    We counted collisions under every key of small fields#see("universality"). The bound for the sum of polynomials is
    #verdict(addition.verdict) with addition. The
    composition reaches #xpoly.measured where the slides allow #xpoly.paper_value, because a subkey of zero erases the chunks
    before it.
  ])
  #given(at("text.bounds.ewcdm"), ewcdm => [
    The printed bound for EWCDM allows #ewcdm.paper_value, where a collision of the hash forges with #ewcdm.measured#see("modes").
  ])

  == Microcontrollers
  We wrote MAC611 and its four rivals for both cores, ran them in an emulator, and priced each instruction by Arm's manuals.
  The cycles are therefore modelled, and the code sizes come from the linked programs.
  #given(at("table.m4.long", "mac611 fast"), at("table.m0.long", "mac611 fast"), (m4, m0) => [
    On long messages MAC611 takes #rounded(m4.measured, 2) cycles a byte on the M4, against the slides' #m4.paper_value#see("table_m4"), and
    #rounded(m0.measured, 1) on the M0+, against #m0.paper_value#see("table_m0").
  ])
]
