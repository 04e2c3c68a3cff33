// Our own drawings of the five schemes. Coordinates are in centimetres, from the top left.

#let secret = rgb("#FBE3D0") // what depends on the key
#let public = rgb("#EAF1F8")

#let node(x, y, body, width: 2.2, height: 0.7, fill: public) = (
  x: x, y: y, width: width, height: height,
  drawn: rect(width: width * 1cm, height: height * 1cm, radius: 2pt, inset: 1pt, fill: fill,
    stroke: if fill == none { none } else { 0.5pt }, align(center + horizon, body)),
)
#let word(x, y, body, width: 1.3) = node(x, y, body, width: width, height: 0.45, fill: none)
#let xor(x, y) = (x: x, y: y, width: 0.34, height: 0.34, drawn: box(width: 0.34cm, height: 0.34cm, {
  place(circle(radius: 0.17cm, stroke: 0.5pt, fill: white))
  place(line(start: (0cm, 0.17cm), end: (0.34cm, 0.17cm), stroke: 0.5pt))
  place(line(start: (0.17cm, 0cm), end: (0.17cm, 0.34cm), stroke: 0.5pt))
}))

// Where the way from a node's centre to a point leaves the node.
#let border(node, (x, y)) = {
  let (dx, dy) = (x - node.x, y - node.y)
  let steps = 2 * calc.max(calc.abs(dx) / node.width, calc.abs(dy) / node.height)
  (node.x + dx / steps, node.y + dy / steps)
}

#let arrow(from, bends, to) = {
  let inner = ((from.x, from.y), ..bends, (to.x, to.y))
  let points = (border(from, inner.at(1)), ..bends, border(to, inner.at(-2))).map(((x, y)) => (x * 1cm, y * 1cm))
  place(curve(stroke: 0.5pt, curve.move(points.first()), ..points.slice(1).map(curve.line)))
  let ((x0, y0), (x, y)) = points.slice(-2)
  let angle = calc.atan2((x - x0) / 1cm, (y - y0) / 1cm)
  let barb(side) = (x - 4.5pt * calc.cos(angle + side), y - 4.5pt * calc.sin(angle + side))
  place(polygon(fill: black, (x, y), barb(20deg), barb(-20deg)))
}

// A path is a list of nodes' names, with points between them where an arrow bends.
#let diagram(width, height, nodes, ..paths) = box(width: width * 1cm, height: height * 1cm, {
  set align(left)
  set text(size: 8pt)
  set par(justify: false, leading: 0.35em)
  for node in nodes.values() {
    place(dx: (node.x - node.width / 2) * 1cm, dy: (node.y - node.height / 2) * 1cm, node.drawn)
  }
  for path in paths.pos() {
    let (from, bends) = (path.first(), ())
    for step in path.slice(1) {
      if type(step) == array { bends.push(step) } else {
        arrow(nodes.at(from), bends, nodes.at(step))
        (from, bends) = (step, ())
      }
    }
  }
})

#let dkema = diagram(16, 5.3, (
    key: word(0.6, 0.4, [key]), nonce: word(2, 1.25, [nonce]), mixed: xor(2, 0.4),
    hash: node(3.9, 0.4, [SHA-512]), dk: node(6.4, 0.4, [DK], width: 1.2, fill: secret),
    rc4: node(8.4, 0.4, [RC4], width: 1.2),
    tables: node(12.3, 0.4, [S-boxes and seeds, which every RF uses], width: 5, fill: secret),
    ..for (j, y) in (("0", 2.2), ("3", 3.6)) {(
      "m" + j: word(0.6, y, $m_(4b+#j)$), "rf" + j: node(2.6, y, [RF], width: 1.2, fill: secret),
      "fork" + j: node(4.2, y, $w_#j$, width: 0.7, height: 0.45, fill: none), "out" + j: xor(8.2, y),
      "in" + j: word(10.6, y, none, width: 2.2),
    )},
    dots: word(2.6, 2.9, $dots.v$), fold: xor(5.2, 2.9), t: node(6.6, 2.9, [RF], width: 1.2, fill: secret),
    word: word(8.2, 2.9, $t$, width: 0.5),
    sum: node(10.6, 2.9, [XOR over\ all blocks $b$], height: 2), last: node(13.3, 2.9, [CF once\ more], width: 1.5, height: 2, fill: secret),
    tag: word(15.2, 2.9, [tag], width: 0.8),
    legend: node(8, 4.8, width: 16, fill: none)[CF is everything before the sum. RF XORs a word with a seed and its index, rotates it,
      substitutes its bytes and applies SplitMix64.\ In the listing, $t$ takes no index, and the last step only forms $t$ and XORs it in.],
  ),
  ("key", "mixed", "hash", "dk", "rc4", "tables"), ("nonce", "mixed"),
  ("m0", "rf0", "fork0", "out0", "in0"), ("m3", "rf3", "fork3", "out3", "in3"),
  ("fork0", "fold"), ("fork3", "fold", "t", "word", "out0"), ("word", "out3"), ("sum", "last", "tag"),
)

#let essence = diagram(16, 3.9, (
    state: node(1.3, 1.7, [xoroshiro128\ state $x, y$], height: 0.9, fill: secret),
    r: node(4.2, 1.7, $r = x + y$, width: 1.7), shift: node(6.7, 0.5, [xorshift], width: 1.7), first: xor(8.6, 1.7),
    boxes: node(4.2, 3.2, [two P-boxes, by\ $x, y mod 16$], width: 2.4, height: 0.9, fill: secret),
    partners: node(7.6, 3.2, [$r_a plus.o r_b$, from the\ group's 32 lanes], width: 2.8, height: 0.9),
    second: xor(9.9, 1.7), sbox: node(11.6, 1.7, [S-box on\ each byte], width: 1.7, height: 0.9, fill: secret),
    third: xor(13.4, 1.7), plain: word(13.4, 0.5, [plaintext], width: 1.6), cipher: word(15.1, 1.7, [ciphertext], width: 1.6),
  ),
  ("state", "r", "first", "second", "sbox", "third", "cipher"), ("r", (4.2, 0.5), "shift", (8.6, 0.5), "first"),
  ("state", (1.3, 3.2), "boxes", "partners", (9.9, 3.2), "second"), ("plain", "third"),
)

#let keccak = diagram(16, 2.9, (
    ..for (i, y) in (("1", 0.5), ("n", 2.3)) {(
      "message" + i: word(1, y, [message #emph(i)], width: 1.8), "pad" + i: node(3.3, y, [pad], width: 1.2),
      "absorb" + i: xor(5.2, y), "permute" + i: node(7.7, y, [Keccak-$f$, 24 rounds], width: 3.2),
      "cut" + i: node(11.6, y, [first $d$ bits], width: 1.9), "digest" + i: word(14.4, y, [digest #emph(i)], width: 1.6),
    )},
    dots: word(1, 1.4, $dots.v$), again: word(6.5, 1.5, [once for each block], width: 4.4),
  ),
  ..for i in ("1", "n") { (("message", "pad", "absorb", "permute", "cut", "digest").map(name => name + i),) },
  ("permute1", (7.7, 1.25), (5.2, 1.25), "absorb1"),
)

#let mac611 = diagram(16, 3.4, (
    blocks: word(2.4, 0.4, [7-byte blocks, then the length], width: 4.4),
    add: node(2.4, 1.6, $+$, width: 0.7), times: node(5.3, 1.6, $times k_j mod 2^61 - 1$, width: 2.8, fill: secret),
    subkeys: node(7.9, 0.4, [$k_j = E(j)$, a new one every 1024 blocks], width: 5.2, height: 0.55, fill: secret),
    h: word(7.9, 1.6, $h$, width: 0.5), join: node(10, 1.6, $h || N$, width: 1.4), nonce: word(10, 2.9, [nonce $N$], width: 1.6),
    cipher: node(12.5, 1.6, [Noekeon $E$], fill: secret), tag: word(15.1, 1.6, [64-bit tag], width: 1.7),
  ),
  ("blocks", "add", "times", "h", "join", "cipher", "tag"), ("subkeys", (7.9, 0.95), (5.3, 0.95), "times"), ("nonce", "join"),
  ("h", (7.9, 2.7), (2.4, 2.7), "add"),
)

#let fpga = diagram(16, 3.7, (
    counter: node(1.2, 0.6, [IV, counter]),
    aes: node(5.4, 0.6, [ten pipelined AES rounds,\ round keys as constants], width: 4.2, height: 0.9, fill: secret),
    mask: xor(10, 0.6), plain: word(11.8, 0.6, [plaintext], width: 1.6), cipher: word(10, 1.6, [ciphertext], width: 1.6),
    add: xor(10, 2.5), times: node(7, 2.5, [$times H$, as a fixed\ network of XORs], width: 2.8, height: 0.9, fill: secret),
    register: node(4.2, 2.5, [register], width: 1.4), final: xor(2.6, 2.5), tag: word(1, 2.5, [tag], width: 0.8),
    other: word(13, 2.5, [associated data, lengths], width: 3.6),
  ),
  ("counter", "aes", "mask", "cipher", "add", "times", "register", "final", "tag"), ("plain", "mask"), ("other", "add"),
  ("register", (4.2, 3.4), (10, 3.4), "add"), ("aes", (5.4, 1.5), (2.6, 1.5), "final"),
)
