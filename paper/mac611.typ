#import "diagrams.typ"
#import "parts.typ": *

#let (finds, row, see, display) = about("mac611")

#section("mac611", [MAC611, a MAC for microcontrollers], () => [
  MAC611 evaluates polynomials modulo the prime $2^61 - 1$, which suits a 32-bit multiplier. It encrypts the hash together with
  a nonce, in a mode called WMAC, so that a short tag stays secure for many messages. We worked from the slides of the
  authors' talk. They abbreviate an article, and a slip in the slides need not be in it. The slides do not fix
  the bytes, so we follow the authors' program @mac611-program.
  #diagram(diagrams.mac611, placement: top)[MAC611, as its authors' program computes it.]

  == Speed
  #passage(
    finds("text.faster", "holds"), m0: row("table.m0.order"), m4: row("table.m4.order"),
    long0: row("table.m0.long@mac611 fast"), long4: row("table.m4.long@mac611 fast"),
    r => [
      We wrote MAC611 and its four rivals for both of the slides' cores, ran them in an emulator, and priced each instruction by
      Arm's manuals. Our cycles are therefore modelled, where the authors measured theirs on boards. The main claim holds:
      MAC611 beats Poly1305 and GMAC at every size, by a factor of at least #r.m0.ours on the Cortex-M0+ and #r.m4.ours on the
      Cortex-M4. On long messages it takes #fixed(r.long0.measured, 1) and #fixed(r.long4.measured, 1) cycles a byte, against the
      slides' #r.long0.paper_value and #r.long4.paper_value#see("cortex_m_speed"). Our Poly1305 is written in assembly too, which
      makes it a harder rival than the slides' was.
      #display("cortex_m_speed")
    ],
  )

  == Security
  #passage(
    wcs: row("text.birthday@WCS", "reproduced"), wmac: row("text.beyond_birthday@WMAC", "consistent"),
    reused: row("text.misuse.difference@WMAC", "consistent"), broken: row("text.misuse.difference@WCS", test: always),
    r => [
      The choice of mode pays. We built the slides' modes with tags so short that the birthday bound is within reach, and
      played forgery games against them#see("forgeries"). Beyond that bound, with fresh nonces, we forge the mode of GMAC and
      Poly1305 (WCS) under #r.wcs.ours keys, and WMAC under #r.wmac.ours. One repeated nonce forges WCS under #r.broken.ours keys, and
      WMAC under #r.reused.ours. These games could have refuted the slides' bounds for WMAC, and did not. We did not check the proofs.
      #display("forgeries")
    ],
  )

  #passage(finds("text.params", "not-refuted"), attempts: row("text.params.attempts"), blocks: row("text.params.blocks"), r => [
    The slides put the security at #r.blocks.paper_value. That counts the blocks that a forger must send. Counted in attempts
    it is #r.attempts.ours, which is what the slides' own bound gives#see("security_by_length").
  ])
  #passage(finds("fig.xpoly", "slip"), finds("text.bounds.ewcdm", "slip"), finds("text.bounds.polynomial", "holds"), _ => [
    We also counted collisions under every key of small fields#see("universality"). The bound for a polynomial holds. The
    bound for their composition overlooks subkeys of zero, which matters only for very long messages, and the printed bound for
    EWCDM, a mode that MAC611 does not use, lacks a term. Neither slip changes a conclusion.
  ])
])
