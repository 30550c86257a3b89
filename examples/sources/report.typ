#set page(paper: "us-letter", columns: 2, margin: (x: 58pt, y: 72pt),
  header: text(8.5pt, fill: luma(80))[River Survey #h(1fr) An example report with made-up figures],
  footer: context align(center, text(9pt, counter(page).display())))
#set columns(gutter: 22pt)
#set text(font: "Libertinus Serif", size: 10.5pt)
#set par(justify: true, spacing: 1.15em, leading: 0.56em)
#set heading(numbering: "1")
#set math.equation(numbering: "(1)")
#set list(spacing: 0.8em, indent: 0.6em)
#show heading: set block(above: 1.5em, below: 0.9em)
#show heading: set text(12.5pt)
#show figure.caption: set text(9.5pt)
#show figure: set block(spacing: 1.5em)
#show figure.where(kind: table): set figure.caption(position: top)
#let bars(counts, names) = box(width: 225pt, height: 135pt, {
  for level in range(0, 130, step: 25) {
    place(bottom, dy: -12pt - level * 0.9pt, dx: 18pt, line(length: 207pt, stroke: 0.4pt + luma(190)))
    place(bottom + left, dy: -9pt - level * 0.9pt, text(7.5pt)[#level])
  }
  for (i, count) in counts.enumerate() {
    place(bottom + left, dx: 21pt + i * 17pt, dy: -12pt, rect(width: 12pt, height: count * 0.9pt, fill: rgb("#2b6a99")))
    place(bottom + left, dx: 24pt + i * 17pt, dy: -1pt, text(7.5pt, names.at(i)))
  }
})

#place(top + center, float: true, scope: "parent", clearance: 26pt)[
  #v(8pt)
  #text(22pt, weight: 700)[A Year of Birds on the Lower River]
  #v(2pt)
  Prepared for the towpath volunteers, March 2026
]

= Introduction
This report sums up twelve monthly walks along four kilometres of towpath. It describes how the birds were counted, what the counts show, and what should change in the second year.

A single count says little. Wind keeps small birds low, and one passing boat can clear a whole reach.#footnote[The October walk met a rowing race and was repeated.] The value lies in the run of months, where the accidents cancel and the seasons remain.

= Method
Two people walk the route together but keep separate lists. Every walk follows three rules:

- Start within an hour of sunrise, on a dry morning with little wind.
- Record birds that are heard as well as seen.
- Do not compare lists until the last bridge.

If one walker finds $a$ birds, the other finds $b$, and $m$ are on both lists, the number present is about
$ N = ((a + 1)(b + 1)) / (m + 1) - 1 $
which allows for the birds that both of them missed. The estimate is poor when the lists share fewer than ten birds, as happened twice in winter.

The route was divided at each bridge, giving five reaches of similar length. The reaches differ mostly in their banks: two are lined with reeds, two with hedges, and the last runs between walls through the town.

#colbreak()
= Results
Numbers rise through the spring as the warblers arrive, and peak in June when the young leave the nest. By December little more than a third remain.

#figure(bars((42, 48, 71, 96, 118, 124, 109, 88, 79, 64, 51, 44), "JFMAMJJASOND"),
  caption: [Birds counted in each month.])

Four species were found on every walk. The wren was the most evenly spread, while the heron kept to the shallows below the weir.

#figure(table(columns: (1.7fr, 1fr, 1fr, 1fr), stroke: none, align: (left, right, right, right),
  table.hline(), [*Species*], [*Winter*], [*Spring*], [*Summer*], table.hline(stroke: 0.5pt),
  [Wren], [11], [17], [19], [Moorhen], [8], [9], [21], [Mallard], [22], [18], [35],
  [Grey heron], [2], [3], [4], table.hline()), caption: [Highest counts of the resident species.])

The reed beds held twice as many birds for their length as any other kind of bank, and the walled reach the fewest in every month but January, when gulls gathered by the market steps.

#set page(columns: 1)
= The five reaches
The table below gives the mean count for each reach over the year. The differences are large enough to survive any one bad morning, and they follow the banks more closely than the width or the speed of the water.

#figure(table(columns: (2fr, 1.5fr, 1fr, 1fr, 1fr), stroke: 0.5pt, align: (left, left, right, right, right),
  fill: (_, y) => if y == 0 { rgb("#dce9f2") },
  [*Reach*], [*Bank*], [*Metres*], [*Species*], [*Birds*],
  [Weir to mill], [Reeds], [780], [19], [24.1], [Mill to ford], [Hedge], [840], [14], [12.6],
  [Ford to lock], [Reeds], [760], [21], [23.3], [Lock to farm], [Hedge], [820], [13], [11.9],
  [Farm to market], [Wall], [800], [7], [5.9]), caption: [Mean counts for each reach.])

= Next year
The method worked well enough to keep, and a second year will show whether the autumn decline was usual. Three small changes are proposed, none of which breaks the comparison with this year:

+ Add an evening walk in May and June, when several species sing that are silent by day.
+ Note the height of the river at the weir before each walk.
+ Swap the two walkers' sides every month, so that neither always has the hedge.

The lists from every walk are kept with the notes on the weather, and anyone who would like to join a walk is welcome. No experience is needed beyond a willingness to get up early.
