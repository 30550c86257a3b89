// Every region is wrapped in an invisible link, so the PDF itself records where the
// typesetter put it, with one rectangle for each column or page that it reaches.
#let R(label, body, ..args) = block(width: 100%, ..args,
  link("region:" + label, block(width: 100%, body)))
#let I(label, body) = link("region:" + label, box(body))

// Stacks the items that fit into a cell of a designed page.
#let fit(width, height, items, place-at: top) = context {
  let kept = []
  for item in items {
    if measure(block(width: width, kept + item)).height <= height { kept += item }
  }
  block(width: width, height: height, align(place-at, kept))
}

#let tick(size, on, ink, round, mark) = box(width: size, height: size, baseline: 12%,
  stroke: 0.6pt + ink, radius: if round { 50% } else { 0% },
  if on { align(center + horizon, text(font: "DejaVu Sans", size: size * 0.95, mark)) })

#set block(spacing: 0pt)
#set par(spacing: 0pt)
#show math.equation: set block(spacing: 0pt)
