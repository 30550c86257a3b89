"""Makes the font of `layout tag`'s invisible text: python -m models.invisible_font"""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from layoutcli.tagging.text_layer import ASCENT, DESCENT, EM, FONT_NAME, PROGRAM, WIDTH

GLYPHS = (".notdef", "space", "letter")
HEIGHT = 500  # of the one shape, which is never painted: readers pass over text without a box


def main() -> None:
    builder, pen = FontBuilder(EM), TTGlyphPen(None)
    empty = pen.glyph()
    pen.moveTo((0, 0))
    for corner in ((0, HEIGHT), (WIDTH, HEIGHT), (WIDTH, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder.updateHead(created=0, modified=0)  # the same bytes each time
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(GLYPHS))
    builder.setupCharacterMap({ord(" "): "space"})
    builder.setupGlyf(dict(zip(GLYPHS, (empty, empty, pen.glyph()), strict=True)))
    builder.setupHorizontalMetrics({name: (0 if name == "space" else WIDTH, 0) for name in GLYPHS})
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": FONT_NAME, "styleName": "Regular", "psName": FONT_NAME})
    builder.setupPost()
    builder.save(PROGRAM)


if __name__ == "__main__":
    main()
