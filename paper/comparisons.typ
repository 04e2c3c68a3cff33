#import "parts.typ": *

#let see = see.with("comparisons")
#let shown = study.exhibits.comparisons

#if shown.len() > 0 [
  = Beside the standard primitives

  DKEMA and ESSENCE exist for their speed. Their papers compare them with a MAC on one CPU core and with AES in ECB mode, but a
  user would ask whether a standard primitive, tuned as carefully, runs as fast on the same card. So we wrote AES, GCM,
  ChaCha20 and Poly1305 for the GPU, and measured in the same run how fast the card can read and copy its memory. No MAC can
  beat the first ceiling, and no cipher the second.

  #passage(that("gpu-speed" in shown), _ => [
    The card reads #kernel-speed("read ceiling") GB/s. DKEMA does #kernel-speed("dkema"), Poly1305 #kernel-speed("poly1305") and
    GMAC #kernel-speed("aes-gmac"). The card copies #kernel-speed("copy ceiling") GB/s. ESSENCE does #kernel-speed("essence"),
    ChaCha20 #kernel-speed("chacha20"), AES-CTR #kernel-speed("aes-ctr") and AES-GCM, which also authenticates,
    #kernel-speed("aes-gcm")#see("ceilings").
    #passage(keeps-up("poly1305", "dkema"), keeps-up("chacha20", "essence"), _ => [
      On this card, then, Poly1305 keeps up with DKEMA, and ChaCha20 with ESSENCE.
    ])
    #let whole(scheme) = gpu-cell(scheme, "Ordinary, GB/s")
    From ordinary host memory and with key set-up, the transfers take nearly all the time. DKEMA then does #whole("dkema")
    GB/s and Poly1305 #whole("poly1305"), while ESSENCE does #whole("essence") and ChaCha20 #whole("chacha20")#see("gpu-speed").
    #display("comparisons", "ceilings", placement: none)
  ])
  #place.flush()
]
