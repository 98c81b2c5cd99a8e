#let contents = json(bytes(sys.inputs.contents))

#set document(title: contents.title, date: none)
#set page(paper: "a4", margin: (x: (210mm - 6.3in) / 2, y: 22mm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10pt)
#set par(justify: true)
#set heading(numbering: "1")
#show heading: set block(above: 1.6em, below: 0.9em)

// Raises x^(…) and lowers x_i. Names from a config never pass through this.
#let maths(body) = {
  show regex("\^(\(([^()]|\([^()]*\))*\)|\w)"): it => {
    let power = it.text.slice(1)
    if power.starts-with("(") { power = power.slice(1, -1) }
    sym.wj + box(super(typographic: false, size: 0.75em, power))
  }
  show regex("_i\b"): sub(typographic: false, size: 0.75em, "i")
  body.replace(regex(" ([=<>≥≤≈−]) "), it => "\u{a0}" + it.captures.first() + "\u{a0}")
}

#align(center, par(justify: false, text(15pt, weight: "bold", contents.title)))

= Set-up

#for (topic, body) in contents.setup [
  #strong(topic + ".") #maths(body)

]

#if contents.figures.first().section == "Figures" {
  outline(title: [List of figures], target: figure)
}

#if contents.claims.len() > 0 {
  pagebreak()
  [= The paper's claims]
  contents.tally
  let tints = (
    "supported": rgb("#DDEBF5"),
    "supported after correction": rgb("#FBF0D3"),
    "refuted": rgb("#F7DCCB"),
  )
  set text(8.5pt)
  set par(justify: false, leading: 0.5em)
  set table.cell(breakable: false)
  table(
    columns: (2.6fr, 2.9fr, 1.9fr, 1.25fr, auto),
    inset: (x: 4pt, y: 4.5pt),
    stroke: (x, y) => (bottom: if y == 0 { 0.7pt } else { 0.3pt + luma(170) }),
    table.header(..("Statement", "Criterion", "Measured", "Verdict", "Fig.").map(strong)),
    ..contents.claims.map(row => (
      {
        strong(upper(row.claim.first()) + row.claim.slice(1).replace("-", " ") + ". ")
        maths(row.printed)
        if row.corrected != "" [\ _Corrected:_ #maths(row.corrected)]
      },
      maths(row.criterion),
      maths(row.measured),
      table.cell(fill: tints.at(row.verdict, default: none), text(hyphenate: false, row.verdict)),
      if row.number != "" { link(label("figure:" + row.figure), row.number) },
    )).flatten(),
  )
}

#set figure(numbering: n => "S" + str(n))
#show figure: set block(below: 2em)

#for section in contents.figures.map(entry => entry.section).dedup() {
  if section == "Figures" { pagebreak(weak: true) }
  heading(section)
  for (entry, file) in contents.figures.zip(contents.files) {
    if entry.section == section {
      let built-in = section == "Figures"
      let words = if built-in { maths(entry.caption) } else { entry.caption }
      show figure.caption: it => block(width: 100%, align(left, text(9pt)[
        #strong[Figure #entry.number. #entry.title.] #words #entry.source
        (#raw(entry.name + ".csv"))
      ]))
      // A figure keeps its size, unless it must shrink to fit its page.
      let picture = context {
        let (width, height) = measure(image(file))
        image(file, width: width * calc.min(1, 6.3in / width, 7.5in / height))
      }
      [#figure(picture, kind: image, caption: entry.title, outlined: built-in) #label("figure:" + entry.name)]
    }
  }
}

#if contents.undrawn.len() > 0 {
  heading[Scenarios of the figures]
  set text(9pt)
  for (name, words) in contents.undrawn { par[#strong(name + ".") #words] }
}
