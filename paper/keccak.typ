#import "diagrams.typ"
#import "parts.typ": *

#let at(id, ..scheme) = row("keccak." + id, ..scheme)
#let see = see.with("keccak")

#section("keccak", [Batch SHA-3 on a GPU], diagrams.keccak, [Batch mode: each message has a thread, or a vector lane, to itself.])[
  #given(at("text.equations.rho"), at("text.equations.corrected"), at("text.program"), (printed, corrected, program) => [
    We ran the paper's equations as they are printed. That they define SHA-3 is #verdict(printed.verdict). With the rotation,
    the round constants and the padding taken from FIPS 202, it is #verdict(corrected.verdict). The authors' benchmark
    absorbs each message twice and pads without SHA-3's suffix, so that it computes SHA-3 is #verdict(program.verdict). Its GPU
    kernel stores no digest#see("store_instructions").
  ])

  #given(at("table3.cpu"), at("text.speedup.baseline"), (cpu, baseline) => [
    The ratio of #baseline.paper_value in the paper's table owes much to its baseline. Its CPU takes #cpu.paper_value for a hash, and one
    core here takes #cpu.measured with our vector code. Against OpenSSL on this newer processor, the paper's own GPU would lead
    by #baseline.measured#see("speedup").
  ])
  #given(at("table3"), at("table3.transfers"), at("text.speedup"), (kernel, transfers, speedup) => [
    On the paper's largest file it reports #kernel.paper_value. Our kernel does #kernel.measured, and #transfers.measured with
    transfers#see("table3_throughput"). With transfers, the GPU's lead over one vector core runs from #speedup.measured at the
    paper's sizes.
  ])

  #given(at("text.constants"), at("text.tree"), (constants, tree) => [
    The paper leaves two things open. Where the round constants lie makes a difference of #constants.measured#see("constants").
    For tree mode we use the standard ParallelHash, which takes one large input at #tree.measured#see("long_inputs").
  ])
]
