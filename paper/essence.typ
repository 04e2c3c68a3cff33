#import "diagrams.typ"
#import "parts.typ": *

#let at(id, ..scheme) = row("essence." + id, ..scheme)
#let see = see.with("essence")

#section("essence", [ESSENCE, a stream cipher for GPUs], diagrams.essence, [One step of one lane of ESSENCE.])[
  We follow the paper's listing. By a slip of operator precedence it uses half of the P-boxes that the prose describes; the
  prose's reading is `essence[pboxes=32]`.

  == Statistics
  #given(at("fig4", "essence"), at("fig8a", "essence"), (entropy, psnr) => [
    The entropy of an encrypted tile is #rounded(entropy.measured, 4) bits, against the paper's #entropy.paper_value and an ideal
    #rounded(entropy.ideal, 4)#see("fig4"). Histograms, correlations and SSIM are drawn beside those of AES-CTR, which they cannot
    tell from ESSENCE. The paper's PSNR of #psnr.paper_value dB describes its image and not its cipher: for ours, a closed form
    gives #rounded(psnr.ideal, 3) dB for any random bytes, and we measure #rounded(psnr.measured, 3) dB#see("fig8a").
  ])
  #given(at("fig7b", "essence"), at("fig7b.secret_key", "essence"), (dynamic, secret) => [
    The paper flips one bit of the dynamic key, and reports that #dynamic.paper_value% of the bits change. That is
    #verdict(dynamic.verdict): we measure #rounded(dynamic.measured, 2)%, because new P-boxes leave a word unchanged whenever
    its partners cancel#see("fig7b"). A flip in the secret key, which is hashed first, gives #rounded(secret.measured, 3)%.
  ])
  The table of batteries states how much of the paper's BigCrush campaign was repeated#see("batteries").

  == Attacks
  #given(at("security.bias.parity", "essence"), at("security.distinguisher.narrow", "essence"), (parity, narrow) => [
    When the low bits of $x$ and $y$ agree, the two partners are one lane and cancel, and exactly then $r$ is even. With the S-box
    undone, one parity of the keystream is even in #rounded(100 * float(parity.measured), 2)% of #grouped(parity.n) words#see("bias").
    The S-box hides that parity but changes no equality, so equal words are too frequent. On a model with narrower words
    they exceed the ideal number by #rounded(100 * float(narrow.measured), 2)%#see("narrow_model"). Cheaper distinguishers were
    tried on the real cipher#see("search"). We know no way from the bias to a key or a plaintext.
  ])
  #given(at("security.related.related_key", "essence"), related => [
    As in DKEMA, flipping the same bit in key and nonce keeps the keystream (#related.measured).
  ])

  == Speed
  #given(at("table3", "essence"), at("fig9", "essence"), (speed, gain) => [
    The paper's peak is #speed.paper_value, and ours #speed.measured#see("table3"). It finds ESSENCE faster than AES-ECB by a factor
    of #gain.paper_value. With both tuned for our card, it runs from #gain.measured over the same images.
  ])
  #given(at("table3.setup", "essence"), setup => [
    The paper does not time the key set-up, which every image needs. At our default number of lanes it takes #setup.measured.
  ])
]
