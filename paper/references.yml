dkema-paper:
  type: misc
  genre: The authors' manuscript
  title: "DKEMA: GPU-based and dynamic key-dependent efficient message authentication algorithm"
  author: ["Noura, Hassan N.", "Couturier, Raphaël", "Salman, Ola", "Mazouzi, Kamel"]
dkema-program:
  type: repository
  title: GPU-DKEMA, the authors' program
  author: "Couturier, Raphaël"
  url: https://github.com/rcouturier/GPU-DKEMA
essence-paper:
  type: article
  title: "ESSENCE: GPU-based and dynamic key-dependent efficient stream cipher for multimedia contents"
  author: ["Couturier, Raphaël", "Noura, Hassan N.", "Chehab, Ali"]
  date: 2020
  page-range: 13559-13579
  url: https://hal.science/hal-02993832
  parent: {type: periodical, title: Multimedia Tools and Applications, volume: 79, issue: 19–20}
keccak-paper:
  type: misc
  genre: The authors' manuscript
  title: GPU accelerated Keccak (SHA3) algorithm
  author: ["Wang, Canhui", "Chu, Xiaowen"]
keccak-program:
  type: repository
  title: SHA3-ON-GPU, the paper's programs and inputs, at commit 100f4fb
  author: "Wang, Canhui"
  url: https://github.com/Canhui/SHA3-ON-GPU
mac611-slides:
  type: misc
  title: Lightweight MACs from universal hash functions
  genre: Slides of a talk
  author: ["Duval, Sébastien", "Leurent, Gaëtan"]
  date: 2019-11-13
mac611-program:
  type: repository
  title: MAC611, the authors' reference program
  author: Cryptosaurus
  url: https://github.com/Cryptosaurus/MAC611
fpga-paper:
  type: article
  title: High speed authenticated encryption for slow changing key applications using reconfigurable devices
  author: ["Abdellatif, Karim M.", "Chotin-Avot, Roselyne", "Mehrez, Habib"]
  date: 2013
  page-range: 1-6
  url: https://hal.sorbonne-universite.fr/hal-01017858v1
  parent: {type: proceedings, title: IFIP Wireless Days}
testu01:
  type: repository
  title: TestU01, a library for the empirical testing of random number generators
  author: ["L'Ecuyer, Pierre", "Simard, Richard"]
  date: 2009
  url: https://github.com/umontreal-simul/TestU01-2009
practrand:
  type: repository
  title: PractRand, a suite of tests for random number generators
  author: "Doty-Humphrey, Chris"
  url: https://sourceforge.net/projects/pracrand/
nist-sts:
  type: repository
  title: The statistical test suite of SP 800-22, in a copy of NIST's program
  author: NIST
  url: https://github.com/terrillmoore/NIST-Statistical-Test-Suite
