#import "parts.typ": *

#let papers = study.papers.values()
#let count(name) = papers.map(paper => paper.counts.at(name)).sum()
#let short = passage.with(quiet: true)

#pad(x: 1cm, y: 0.3cm, text(size: 10pt)[
  *Abstract.* We implemented five published designs again and tested what their authors claim: a MAC and a stream cipher
  for GPUs, batch SHA-3 on GPUs, a MAC for microcontrollers, and AES-GCM for FPGAs with the key built in.
  #if papers.len() < study.names.len() [This run covers #papers.map(paper => paper.short).join(", ", last: " and ").]
  Of #papers.map(paper => paper.findings.len()).sum() claims, #count("holds") hold and #count("fails") fail. Another
  #count("not-refuted") withstood our attacks, #count("slip") are harmless slips, and the rest are unsettled or untested.
  #short(
    finds("dkema", "text.faster", "holds"), finds("essence", "text.faster", "holds"), finds("keccak", "text.batches", "holds"),
    finds("mac611", "text.faster", "holds"), finds("fpga", "text.per_area", "holds"),
    _ => [Each paper's central comparison of speed or efficiency holds, on our hardware or in our model of theirs.],
  )
  #short(finds("dkema", "fig13", "holds"), forgery: row("dkema", "security.forgery.exchange@dkema-listing", "contradicted"), r => [
    DKEMA has the avalanche effect that its paper reports, yet one known message lets us forge the tag of its GPU listing,
    for #r.forgery.ours.
  ])
  #short(
    row("essence", "text.bigcrush@essence", test: clean), sbox: row("essence", "security.distinguisher.sbox", "contradicted"),
    r => [ESSENCE passes BigCrush, yet #last(r.sbox.measured) PB of keystream under one key and nonce gave away its secret
    S-box, up to one constant.],
  )
  #short(finds("keccak", "text.program", "fails"), _ => [The published SHA-3 benchmark does not compute SHA-3.])
  #short(that("mac611" in study.papers and study.papers.mac611.counts.fails == 0), _ => [No claim about MAC611 fails.])
  One command regenerates every table, figure and number of this study. DKEMA and ESSENCE are objects of study, and must
  not protect data.
])

#heading(numbering: none)[Findings in brief]

For each paper we give its main claim, then the findings that matter most, worst first, and then what else holds. @findings
defines the terms, and @claims has every claim.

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
  #display("dkema", "forged_image", width: 85%)
])
