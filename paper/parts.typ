// How the study reads the results. `analysis/paper.py` passes them in; the prose types no number of its own.

#let study = json(bytes(sys.inputs.study))
#let config = study.config

// The ledger's row with this id, and for this scheme if one is named. None if the run did not judge it.
#let row(id, ..scheme) = study.rows.find(row => (
  row.id == id and row.verdict != "not-run" and scheme.pos().all(name => name == row.scheme)
))

// Prose that appears only if the run has all the rows that it quotes: `given(row(..), row(..), (a, b) => [..])`.
#let given(..arguments) = {
  let (..rows, prose) = arguments.pos()
  if none not in rows { prose(..rows) }
}

#let grouped(count) = str(count).rev().clusters().chunks(3).map(array.join).join(",").rev()
#let rounded(value, digits) = if type(value) == str and not value.contains(regex("^-?[\d.]+(e.\d+)?$")) { value } else {
  str(calc.round(float(value), digits: digits))
}
#let p-value(p) = if p == none [] else if p < 1e-300 [< 1e−300] else if p >= 0.001 {
  rounded(p, 1 - calc.floor(calc.log(p)))
} else {
  let exponent = calc.floor(calc.log(p))
  [#rounded(p / calc.pow(10.0, exponent), 1)e#str(exponent)]
}

#let colours = (
  reproduced: rgb("#065f46"), doubtful: rgb("#8a6500"), contradicted: rgb("#9a2a00"), different-setup: rgb("#0a4a85"),
)
#let verdict(name) = text(fill: colours.at(name, default: luma(35%)), hyphenate: false, name)

#let ruled(header, rows, size: 8pt, ..options) = {
  set text(size: size, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  table(
    columns: header.len(), stroke: none, inset: (x: 0.45em, y: 0.3em), ..options,
    table.hline(stroke: 0.7pt), table.header(..header.map(strong), table.hline(stroke: 0.4pt)),
    ..rows.flatten(), table.hline(stroke: 0.7pt),
  )
}

#let exhibits-of(name) = if name == "comparisons" { study.comparisons } else {
  study.papers.at(name, default: (exhibits: ())).exhibits
}

// The first figure in a row of one of the comparisons' tables, without its spread. None if the run has no such row.
#let compared(table, scheme) = {
  let rows = study.comparisons.filter(each => each.name == table).map(each => each.rows).sum(default: ())
  rows.filter(row => row.first() == scheme).map(row => row.at(1).split(" ").first()).at(0, default: none)
}

// A pointer to an exhibit, if the run has drawn it.
#let see(name, exhibit) = if exhibits-of(name).any(each => each.name == exhibit) [ (#ref(label(name + ":" + exhibit)))]

#let exhibits(name) = for each in exhibits-of(name) {
  let body = if "image" in each { image(each.image, width: 82%) } else {
    let alignment = each.numeric.map(numeric => if numeric { right } else { left })
    ruled(each.header, each.rows, size: if each.header.len() > 8 { 6.5pt } else { 8pt }, align: alignment)
  }
  let title = each.label.replace(regex("^(Figs?\.|Tables?|Eq\.|Section) "), found => "The paper's " + found.text)
  let source = if each.source != "measured" [ _(#each.source)_]
  show figure: set block(breakable: each.at("rows", default: ()).len() > 24)
  [#figure(body, caption: [*#title.*#source #each.caption]) #label(name + ":" + each.name)]
}

// A paper's section, if the run covers it.
#let section(name, title, diagram, caption, prose) = if name in study.papers [
  #pagebreak(weak: true)
  = #title
  #let paper = study.papers.at(name)
  #paper.authors, _#(paper.title)_#if paper.venue != "" [, #paper.venue].

  #figure(diagram, caption: caption)
  #prose
  #exhibits(name)
]

// Long names and hex strings may break where a narrow column needs it.
#let breakable(cell) = if cell != none {
  cell.replace(regex("[a-z0-9]\.[a-z]|[_\[]|\d,[a-z]|[0-9a-f]{16}"), found => {
    if found.text.len() == 3 { found.text.slice(0, 2) + "\u{200b}" + found.text.last() } else { found.text + "\u{200b}" }
  })
}

#let ledger(paper) = {
  let lines = for claim in paper.claims {
    let title = table.cell(colspan: 8, fill: luma(95%))[*#claim.label.* #claim.says #emph(claim.note)]
    (title,)
    let said = (claim.note, "")
    for row in claim.rows.filter(row => row.verdict not in ("baseline", "illustration")) {
      let source = if row.source not in (none, "measured") [, #row.source]
      (row.id.split(".").slice(1).join("."), row.scheme, row.paper_value, row.measured, row.ideal).map(breakable)
      (p-value(row.p), p-value(row.p_ideal))
      ([#verdict(row.verdict)#source],)
      if row.note not in said {
        said.push(row.note)
        (none, table.cell(colspan: 7, text(fill: luma(30%), row.note)))
      }
    }
  }
  let header = ([Id], [Scheme], [Paper], [Ours], [Ideal], [_p_], [_p_ ideal], [Verdict])
  ruled(header, lines, size: 6.5pt, columns: (2fr, 1.5fr, 1.7fr, 1.9fr, 1.2fr, 0.95fr, 0.95fr, 1.6fr))
}
