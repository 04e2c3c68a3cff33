#import "parts.typ": *

#let see = see.with("comparisons")
#let shown = study.exhibits.comparisons
#let speeds(exhibit, column) = table-rows("comparisons", exhibit).map(line => (line.Scheme, line.at(column))).to-dict()

#if shown.len() > 0 [
  = Beside the standard primitives

  DKEMA and ESSENCE exist for their speed. Their papers compare them with a MAC on one CPU core and with AES in ECB mode, but a
  user would ask whether a standard primitive, tuned as carefully, runs as fast on the same card. So we wrote AES, GCM,
  ChaCha20 and Poly1305 for the GPU, and measured in the same run how fast the card can read and copy its memory. No MAC can
  beat the first ceiling, and no cipher the second.

  #passage(that("gpu-speed" in shown), _ => {
    let gpu = speeds("gpu-speed", "Kernel, GB/s").pairs().filter(((_, speed)) => speed != "").to-dict()
    let speed(name) = fixed(gpu.at(name), 0)
    let level(standard, studied) = that(float(gpu.at(standard)) > 0.9 * float(gpu.at(studied)))
    [
      The card reads #speed("read ceiling") GB/s. DKEMA does #speed("dkema"), Poly1305 #speed("poly1305") and GMAC
      #speed("aes-gmac"). The card copies #speed("copy ceiling") GB/s. ESSENCE does #speed("essence"), ChaCha20
      #speed("chacha20"), AES-CTR #speed("aes-ctr") and AES-GCM, which also authenticates, #speed("aes-gcm")#see("ceilings").
      #passage(level("poly1305", "dkema"), level("chacha20", "essence"), _ => [
        On this card, then, Poly1305 keeps up with DKEMA, and ChaCha20 with ESSENCE.
      ])
      Data that has to cross the bus goes no faster than the upload, at #speeds("gpu-speed", "Pinned, GB/s").at("upload alone")
      GB/s#see("gpu-speed").
      #display("comparisons", "ceilings", width: 90%)
    ]
  })

  We also put the schemes through an audit whose probes know nothing of any design#see("audit_schemes"). To learn what its
  tests can see, we planted one flaw in each of a set of otherwise sound schemes#see("audit_flaws").
  #{
    let caught = table-rows("comparisons", "audit_flaws").last()
    [Where they applied, the test of entropy caught #caught.Entropy flaws, that of sensitivity #caught.Sensitivity and TestU01
    #caught.TestU01. The probes caught #caught.at("Probes that catch it").]
  }
  The flaws and the probes were written together, so this shows what the statistics miss, and not how much an audit finds.

  #passage(that("audit_rounds" in shown), _ => {
    let steps = table-rows("comparisons", "audit_rounds_table")
    let rounds(some) = some.map(step => int(step.values().first())).fold(0, calc.max)
    let reach = rounds(steps.filter(step => step.Breaks != "0"))
    [For a fairer measure, we ran the probes on SHA3-256 cut down to its first rounds, from 1 to #rounds(steps). The most
    rounds at which they found a break was #reach, where the standard has
    24#see("audit_rounds").]
    if reach < rounds(steps) [ A clean audit therefore says little about a design's margin of security.]
  })
]
