// The page that `layout models verify` and `layout bench` use. The links record its true boxes.
#import "/models/pagegen/prelude.typ": I, R
#set page(paper: "a4", margin: (x: 72pt, y: 78pt), footer: align(center, I("page_footer")[Field notes | 1]))
#set text(font: "Libertinus Serif", size: 11pt)
#set par(justify: true)
#let heading-line(body) = R("section_header", above: 20pt, below: 11pt, text(14pt, weight: 700, body))
#let paragraph(body) = R("text", above: 13pt, below: 13pt, body)

#heading-line[1 Counting birds along the river]
#paragraph[The survey follows the same four kilometres of towpath on the first dry morning of each month. Two people walk it at a steady pace, one watching the water and the other the hedges, and they write down every bird that they see or hear. Neither compares notes until the end, so that the two lists stay independent.]
#paragraph[Counts of this kind say little about any one morning. Wind keeps small birds low, and a single passing boat can clear a whole reach. Their value lies in the run of months, where the accidents cancel and the seasons remain.]
#align(center, I("picture", box(width: 330pt, height: 150pt, {
  let counts = (42, 48, 71, 96, 118, 124, 109, 88, 79, 64, 51, 44)
  for level in range(0, 140, step: 25) {
    place(bottom, dy: -14pt - level * 1pt, dx: 20pt, line(length: 310pt, stroke: 0.4pt + gray))
    place(bottom, dy: -11pt - level * 1pt, text(8pt)[#level])
  }
  for (month, count) in counts.enumerate() {
    place(bottom, dx: 26pt + month * 25.5pt, dy: -14pt, rect(width: 16pt, height: count * 1pt, fill: rgb("#c8501e")))
    place(bottom, dx: 31pt + month * 25.5pt, dy: -2pt, text(8pt, "JFMAMJJASOND".at(month)))
  }
})))
#R("caption", above: 10pt, align(center, text(9.5pt)[*Figure 1:* Birds counted in each month, on both banks together.]))
#heading-line[2 What the first year showed]
#paragraph[Numbers rise through the spring as the warblers arrive, and peak in June when the young leave the nest. The resident species hardly change. The table gives the four that were found on every walk, with the highest count of each season.]
#R("caption", above: 16pt, below: 9pt, align(center, text(9.5pt)[*Table 1:* Highest counts of the resident species.]))
#R("table", table(columns: (2fr, 1fr, 1fr, 1fr, 1fr), stroke: 0.5pt, align: (left, right, right, right, right),
  [*Species*], [*Winter*], [*Spring*], [*Summer*], [*Autumn*],
  [Wren], [11], [17], [19], [12], [Moorhen], [8], [9], [21], [14],
  [Mallard], [22], [18], [35], [27], [Grey heron], [2], [3], [4], [2]))
#paragraph[The second year will add an evening walk in May and June, when several species sing that are silent by day. All figures on this page are made up, to give a layout detector something ordinary to look at.]
