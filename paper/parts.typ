// The study's tables and figures, and the frame of a paper's section.

#import "evidence.typ": *

#let ruled(header, rows, size: 8pt, above: (), ..options) = {
  set text(size: size, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  table(
    columns: header.len(), stroke: none, inset: (x: 0.45em, y: 0.3em), ..options,
    table.header(..above, table.hline(stroke: 0.7pt), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..rows.flatten().map(cell => if type(cell) == str { table.cell(breakable: false, cell) } else { cell }), table.hline(stroke: 0.7pt),
  )
}

#let drawn(name, exhibit) = {
  assert(exhibit in study.exhibits.at(name), message: "the run has drawn no " + name + "/" + exhibit)
  study.exhibits.at(name).at(exhibit)
}
#let pointer(name, exhibit) = {
  let _ = drawn(name, exhibit)
  ref(label(name + ":" + exhibit))
}
#let see(name, ..exhibits) = [ (#exhibits.pos().map(pointer.with(name)).join(", "))]

#let papers-own = regex("^(Figs?\.|Tables?|Eq\.|Section) ")

// The top of a table's header. It names the table on each page after that of its caption.
#let continued(name, exhibit, columns) = table.cell(colspan: columns, inset: 0pt, align: left, context {
  if here().page() > locate(label(name + ":" + exhibit)).page() {
    block(inset: (bottom: 0.6em), text(size: 8.5pt)[#pointer(name, exhibit), continued])
  }
})

// A figure is drawn 7 inches wide. It reaches a little into the margins, so that its text keeps its size.
#let captioned(name, exhibit, placement: none) = {
  let each = drawn(name, exhibit)
  let body = if "image" in each { pad(x: -0.7cm, image(each.image, width: 100%)) } else {
    let columns = if each.widths == none { each.header.len() } else { each.widths.map(width => width * 1fr) }
    let align = each.numeric.map(it => if it { right + top } else { left + top })
    let above = (continued(name, exhibit, each.header.len()),)
    ruled(each.header, each.rows, size: each.size * 1pt, above: above, columns: columns, align: align)
  }
  let title = each.label.replace(papers-own, found => "After the paper's " + found.text)
  let source = if each.source != "measured" [ (#emph(each.source))]
  let most-rows = if each.at("widths", default: none) == none { 30 } else { 12 } // that surely fit on a page, as cells may wrap
  show figure: set block(breakable: placement == none and each.at("rows", default: ()).len() > most-rows)
  [#figure(body, placement: placement, caption: [#strong(tidy(title))#source. #tidy(each.caption)]) #label(name + ":" + exhibit)]
}

// An exhibit among the prose. The appendix has all the others.
#let display(name, exhibit, placement: auto) = {
  [#metadata(name + ":" + exhibit) <displayed>]
  captioned(name, exhibit, placement: placement)
}

#let appendix-of(name) = context {
  let displayed = query(<displayed>).map(it => it.value)
  let above = displayed.filter(it => it.starts-with(name + ":")).map(it => it.split(":").last())
  if above != () { block(sticky: true)[The text has shown #above.map(pointer.with(name)).join(", ", last: " and ").] }
  for exhibit in study.exhibits.at(name).keys().filter(exhibit => exhibit not in above) { captioned(name, exhibit) }
}

// The functions that take a paper's name, with that name filled in.
#let about(name) = (finds: finds, row: row, see: see, display: display).pairs().map(((key, it)) => (key, it.with(name))).to-dict()

// A paper's section, if the run covers it.
#let section(name, title, prose) = if name in study.papers [
  #heading(title) #label(name)
  #prose()
  #place.flush()
]

#let diagram(drawing, caption, ..options) = figure(drawing, caption: caption, ..options)

// A paper's main claims, and the other findings that matter most.
#let opening(paper) = block(above: 1.1em, breakable: false, {
  set text(size: 9pt)
  set par(justify: false, leading: 0.48em)
  let cells(key) = {
    let found = paper.findings.at(key)
    let reason = [#if key in paper.main [*#found.subject.* ]#emph(tidy(found.says)) #tidy(found.because)]
    (finding(found.finding), reason).map(table.cell.with(breakable: false))
  }
  table(
    columns: (1.9cm, 1fr), stroke: none, inset: (x: 0pt, y: 0.33em),
    table.header(
      table.cell(colspan: 2)[#text(size: 10pt, strong(paper.short)) #h(1fr) #text(size: 8pt, fill: luma(35%), if not paper.has_usual_settings { paper.origin })],
      table.hline(stroke: 0.5pt),
    ),
    ..(paper.main + paper.opening).map(cells).flatten(),
  )
})

#let all-findings(paper) = ruled(
  ([Claim], [The paper says], [Finding], [Because]),
  paper.findings.pairs().map(((key, found)) => {
    let aside(words) = text(size: 7pt, fill: luma(30%), words)
    let cells = (
      [#found.label\ #aside(key.replace(".", ".\u{200b}"))], tidy(found.says),
      [#finding(found.finding)\ #aside(found.weight)], tidy(found.because),
    )
    (..cells.map(table.cell.with(breakable: false)), table.hline(stroke: 0.2pt + luma(70%)))
  }),
  size: 7.5pt, columns: (2.6cm, 1fr, 1.65cm, 1.35fr),
)
