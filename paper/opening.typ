#import "parts.typ": *

#let papers = study.papers.values()
#let count(name) = papers.map(paper => paper.counts.at(name)).sum()
#let short = passage.with(quiet: true)

#pad(x: 1cm, y: 0.2cm, text(size: 10pt)[
  *Abstract.* We implemented five published designs again and tested what their authors claim: DKEMA and ESSENCE, a MAC
  and a stream cipher for GPUs; batch SHA-3 on GPUs; MAC611, a MAC for microcontrollers; and AES-GCM for FPGAs with the key
  built in.
  #if papers.len() < study.names.len() [This run covers #papers.map(paper => paper.short).join(", ", last: " and ").]
  Of #papers.map(paper => paper.findings.len()).sum() claims, #count("holds") hold and #count("fails") fail. Another
  #count("not-refuted") withstood our attacks, #count("slip") are harmless slips, and the rest are unsettled or untested.
  #short(keeps-up("poly1305", "dkema"), keeps-up("chacha20", "essence"), _ => [
    The most useful result is that the two GPU designs gain no speed over standard primitives. *On the same card, Poly1305
    is as fast as DKEMA, and ChaCha20 as fast as ESSENCE:* their kernels do #kernel-speed("poly1305") GB/s against
    #kernel-speed("dkema"), and #kernel-speed("chacha20") against #kernel-speed("essence").
  ])
  DKEMA and ESSENCE are objects of study, and must not protect data.
])

#heading(numbering: none)[Verdicts]

#{
  set text(size: 10pt)
  set par(justify: false)
  table(
    columns: (auto, 1fr), stroke: none, inset: (left: 0pt, right: 0.8em, y: 0.35em),
    ..study.papers.pairs().map(((name, paper)) => (link(label(name), strong(paper.short)), tidy(paper.verdict))).flatten(),
  )
}

Two words recur. A _listing_ is the GPU code that a paper prints. DKEMA's paper also defines its MAC by _equations_, which
give a different function, so we test both and say which one a result concerns.

#short(row("dkema", "security.forgery.exchange@dkema-listing", "contradicted"), _ => {
  display("dkema", "forged_image", placement: none)
})

#pagebreak(weak: true)
#heading(numbering: none)[Findings in brief]

For each paper we give its main claims in italics, with our reason. The other findings that matter most follow, worst
first. @findings defines the terms, and @claims has every claim.

#papers.map(opening).join()

= Introduction

Papers on fast cryptography make two kinds of promise: that a design is faster than its rivals, and that it is still
secure. The first is usually shown by a table of timings from one machine. The second is sometimes shown by a proof, and
often by statistical tests of the output. A reader can seldom check either, because the code is not published, the hardware
has aged, or the text leaves choices open.

We took five such works. DKEMA @dkema-paper is a message authentication code (MAC) for GPUs, and ESSENCE @essence-paper is
a stream cipher from the same group. Both draw their tables afresh from a dynamic key, and use a single round.
#cite(<keccak-paper>, form: "prose") hash many short messages at once with SHA-3 on a GPU. MAC611 @mac611-slides is a
polynomial MAC for 32-bit microcontrollers, and comes with proofs. #cite(<fpga-paper>, form: "prose") build the key of
AES-GCM into an FPGA's circuit to save area.

We asked three questions of each. Do the paper's experiments give its numbers when someone else writes the code? Do its
comparisons survive newer hardware and rivals that are tuned as carefully? And does its evidence support its conclusions?

#short(row("dkema", "security.forgery.exchange@dkema-listing", "contradicted"), finds("dkema", "fig13", "holds"), _ => [
  The last question is the one that a plain rerun would miss. The two pictures in #pointer("dkema", "forged_image") have
  the same tag under the MAC that DKEMA's paper lists, although that MAC changes half of its tag when one bit of the
  message flips. We made the second picture from the first without knowing the key.
])

== Related work

That statistical tests are weak evidence of security is known. #cite(<preishuber>, form: "prose") built image ciphers that are
plainly insecure, and showed that they pass several of the usual tests. NIST's own suite is
for generators of random numbers @nist-sts, as are TestU01 @testu01 and PractRand @practrand: none of them chooses its
inputs as an attacker would. We add cases in which the tests pass and a reading of the design breaks it.

SUPERCOP has long measured many primitives in one way on many processors @supercop. We follow its example in timing a design
and its rivals alike, and take the comparison to the GPU with ChaCha20 and Poly1305 @rfc8439. CLAASP automates the
analysis of symmetric primitives @claasp; our attacks on the papers' designs were instead written for each one. We did not
survey the literature for earlier attacks on the five designs.
