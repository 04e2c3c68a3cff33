#import "diagrams.typ"
#import "parts.typ": *

#let at(id, ..scheme) = row("dkema." + id, ..scheme)
#let see = see.with("dkema")

#section("dkema", [DKEMA, a MAC for GPUs], diagrams.dkema, [DKEMA by its equations. Orange parts depend on the key.])[
  The paper describes two algorithms. We call its equations `dkema`, and settle every open choice in their favour. We call
  its listing, which the authors' program follows, `dkema-listing`.

  == Statistics
  #given(at("fig12b", "dkema"), at("table3", "dkema"), (entropy, distinct) => [
    A tag's entropy is #rounded(entropy.measured, 3) bits a byte, against the paper's #entropy.paper_value and an ideal
    #rounded(entropy.ideal, 3)#see("fig12b"). The paper's table of distinct bytes is #verdict(distinct.verdict). It has
    #distinct.paper_value% of tags without a repeated byte, where any sound MAC has #rounded(distinct.ideal, 1)% and we count
    #rounded(distinct.measured, 1)%#see("table3").
  ])
  #given(at("table4.ms_sd", "dkema"), at("table4.ms_sd", "dkema-listing"), (equations, listing) => [
    Over #grouped(equations.n) keys, both readings change half of the tag when one bit of the message flips, but they differ in
    spread#see("fig13"). The paper's standard deviation of #equations.paper_value% is #verdict(equations.verdict) by the
    equations, at #rounded(equations.measured, 2)%, and #verdict(listing.verdict) by the listing, at #rounded(listing.measured, 2)%.
  ])
  #given(at("table4.ms_sd", "aes-cmac"), cmac => [
    Its #cmac.paper_value% for CMAC is #verdict(cmac.verdict): a tag of AES-CMAC's length gives #rounded(cmac.ideal, 2)%#see("table4").
  ])
  #given(at("text.batteries.practrand", "dkema-listing"), listing => [
    With the nonce fixed, as in the paper's tests, PractRand on the listing's tags #listing.measured#see("batteries").
  ])

  == Attacks
  #given(at("security.forgery.exchange", "dkema-listing"), at("security.collisions.padding", "dkema"), (exchange, padding) => [
    In the listing, a word's position enters only by XOR and through tables that repeat. A block can therefore move by a whole
    period if its words are XORed with their old and new indices. This needs one known message and no key, and it kept the tag for
    #exchange.measured#see("forged_image"). In both readings, a message and its padded form share a tag (#padding.measured), and
    so do pairs of key and nonce with the same XOR.
  ])
  #given(at("security.chosen.splice", "dkema-listing"), at("security.chosen.linearity", "dkema-listing"), (splice, linear) => [
    The paper lets one dynamic key serve several messages. Then the listing's tags of two short messages can be spliced
    (#splice.measured), and those of long ones predicted by linearity (#linear.measured). HMAC, CMAC, and GMAC with fresh nonces
    meet the same attacks as controls#see("attacks").
  ])

  #given(at("security.forgery.narrow_exchange", "dkema"), narrow => [
    The equations resist the exchange, but only through the single word $t$. On a model with narrower words, the exchange
    succeeds at the rate of a one-word tag, and a chosen message with many copies of one block raises that rate
    further#see("narrow_model"). We count #narrow.note
  ])
  #given(at("text.kernel"), race => [
    The listed kernel also lacks a barrier after it loads its S-box. Of #grouped(race.n) first launches under a new key, our
    kernel with the same race gave #race.measured#see("barrier").
  ])

  == Speed
  #given(at("fig16b", "dkema-listing"), at("fig16c", "dkema-listing"), (kernel, transfer) => [
    On resident data the paper reports #kernel.paper_value, and we measure #kernel.measured. With transfers the figures are
    #transfer.paper_value and #transfer.measured. The cards differ, so neither is a test of the other; the plain kernel in the
    figures shows how much of the gain is the card's.
  ])
  #given(at("fig18a", "hmac-sha256"), hmac => [
    The paper's rival is HMAC on one CPU core, which here does #hmac.measured.
  ])
]
