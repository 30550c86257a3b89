"""The LaTeX and the spans of a page's regions and cells."""

from collections.abc import Sequence

from layoutcli.content.formulas.finding import Formulas, formulas_of
from layoutcli.content.inline import InlineStyle
from layoutcli.content.passages import CELL, Passage
from layoutcli.geometry import union
from layoutcli.results.spans import Span
from layoutcli.text.lines import Line
from layoutcli.text.page_content import Content
from layoutcli.text.styled import Styled

NONE = Formulas()


class PageSpans:
    def __init__(self, content: Content, regions: Sequence[Passage]) -> None:
        self._regions, self._bars, self._style = regions, content.bars, InlineStyle(content)
        self._formulas = (
            formulas_of(regions, content.bars) if content.text_layer == "native" else {}
        )

    def latex(self, region: int) -> str | None:
        return self._formulas.get(region, NONE).latex

    def spans(self, region: int) -> tuple[Span, ...]:
        """A table's spans are with its cells, and a displayed formula needs none."""
        passage, formulas = self._regions[region], self._formulas.get(region, NONE)
        if formulas.latex is not None or passage.label == "table":
            return ()
        return self._style.spans(passage, formulas.spans)

    def cell(self, lines: Sequence[Line], right_to_left: bool) -> Styled:
        """The text of a cell with these lines."""
        text = "\n".join([line.text(right_to_left) for line in lines])
        words = [word for line in lines for word in line.words]
        if self._style.is_plain(words, text):
            return Styled(text)
        passage = Passage(CELL, union([word.box for word in words]), text, words)
        formulas = formulas_of([passage], self._bars).get(0, NONE)
        return Styled(text, self._style.spans(passage, formulas.spans))
