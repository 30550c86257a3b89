"""Spans in Markdown: a parser must find the same words, in the same styles."""

import random
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from layoutcli.outputs.markdown_text import displayed_formula, inline, inline_html, paragraph
from layoutcli.results.spans import Span

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
STYLE_OF = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "struck",
            "del": "struck", "code": "code", "a": "link"}  # fmt: skip


class Shown(HTMLParser):
    """Each character that is no white space, with its styles."""

    def __init__(self, html):
        super().__init__()
        self.open, self.characters = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, _):
        if tag not in ("p", "br"):
            self.open.append(STYLE_OF[tag])

    def handle_endtag(self, tag):
        if tag not in ("p", "br"):
            self.open.remove(STYLE_OF[tag])

    def handle_data(self, data):
        self.characters += [(c, set(self.open)) for c in data if not c.isspace()]


def random_text(dice):
    pieces = [*"ab1  *_~`[]()!<>\\$#-.,|“字\n", "word", "http://a.b", "&amp;"]
    text = "".join(dice.choices(pieces, k=dice.randint(2, 10)))
    edges = sorted(dice.sample(range(len(text) + 1), min(len(text), dice.randint(2, 6))))
    spans = [
        Span(start, end, *(dice.random() < 0.35 for _ in range(4)),
             link="https://example.org/a_(b)" if dice.random() < 0.2 else None)
        for start, end in pairwise(edges)
        if dice.random() < 0.7
    ]  # fmt: skip
    return text, spans


def test_a_parser_finds_the_same_characters_in_the_same_styles():
    dice = random.Random(7)
    for _ in range(600):
        text, spans = random_text(dice)
        styles = [set() for _ in text]
        for span in spans:
            for at in range(span.start, span.end):
                styles[at] = {name for name in STYLE_OF.values() if getattr(span, name)}
        wanted = [pair for pair in zip(text, styles, strict=True) if not pair[0].isspace()]
        written = paragraph(text, spans)
        assert Shown(PARSER.render(written)).characters == wanted, (text, spans, written)
        assert Shown(inline_html(text, spans)).characters == wanted


def test_usual_styles_are_written_in_the_usual_way():
    spans = [Span(0, 4, bold=True), Span(5, 9, bold=True, italic=True), Span(11, 14, struck=True),
             Span(16, 18, code=True), Span(20, 24, link="https://example.org/a b")]  # fmt: skip
    assert inline("Must read: old, ls, here.", spans) == (
        "**Must *read***: ~~old~~, `ls`, [here](https://example.org/a%20b)."
    )


@pytest.mark.parametrize("link", ["javascript:alert(1)", "file:///etc", "#page=3&top=0.2", "a.pdf"])
def test_only_web_and_mail_addresses_are_linked(link):
    spans = [Span(0, 4, link=link)]
    assert inline("here", spans) == inline_html("here", spans) == "here"


def test_a_printed_address_is_written_once():
    assert inline("a@b.org", [Span(0, 7, link="mailto:a@b.org")]) == "<a@b.org>"
    assert inline("https://b.org", [Span(0, 13, link="https://b.org")]) == "<https://b.org>"


def test_a_price_never_becomes_a_formula():
    assert inline("from $5 to $6") == r"from \$5 to \$6"
    assert inline("$5 (US$)") == r"\$5 (US\$)"
    assert inline("$5 for x2", [Span(7, 9, latex="x^{2}")]) == r"\$5 for $x^{2}$"


def test_a_formula_holds_nothing_that_markdown_would_act_on():
    latex = r"\{a<b\}_{i}^{*} $ |c|"
    assert inline("x", [Span(0, 1, latex=latex)], also="|") == (
        r"$\lbrace a< b\rbrace _ {i}^{\ast } \vert{}c\vert{}$"
    )
    assert displayed_formula("- a\n\n$$<script>") == "$$\n{}- a < script>\n$$"
