"""A text and its spans as Markdown: escaped where a CommonMark or GFM parser would act, and no more.

The text is escaped while a placeholder stands for each piece of our own markup, so that nothing
that a document says can act as markup, alone or together with ours.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from layoutcli.results.spans import Span
from layoutcli.text.styled import Styled, printable

_HELD = "\ufdd1"  # a noncharacter: it keeps the place of markup while the rest is escaped
_ALWAYS = (
    rf"\\(?=[!-/:-@\[-`{{-~{_HELD}\n]|$)",  # an escape
    rf"<(?=[A-Za-z/!?{_HELD}]|[^\s<>]+@)",  # a tag or an autolink
    r"&(?=#?\w+;)",  # an entity
    r"(?<=\])\(",  # a link's address
    rf"\[(?=\^)|(?<={_HELD})\^",  # a footnote
    rf"!(?={_HELD})",  # a picture
    r"(?i:(?<=http)|(?<=https)|(?<=ftp)):(?=//)|(?<=\bwww)(?<!/www)\.|(?<=[\w.+-])@(?=[\w-]+\.\w)",  # GFM links these
)
# A mark that can open emphasis or a formula, and one that can close it. Inside a word, `_` does
# neither. GitHub would leave "$5 to $6" alone, but notebooks pair any two dollar signs.
_PAIRS = {
    "*": (re.compile(r"\*(?=[^\s*])"), re.compile(r"(?<=[^\s*])\*")),
    "~": (re.compile(r"~(?=[^\s~])"), re.compile(r"(?<=[^\s~])~")),
    "_": (re.compile(r"(?<!\w)_++(?=\S)"), re.compile(r"(?<=[^\s_])_++(?!\w)")),
    "$": (re.compile(r"\$"), re.compile(r"\$")),
}
_BLOCK_START = re.compile(
    r"`{3,}|~{3,}|[-*_](?=[-*_ ]*$)|[-+*](?= |$)|#(?=#{0,5}(?: |$))|[>|]|\[(?=.*\]:|[ xX]\](?: |$))"
)
_UNDERLINE = re.compile(r"[-=:|][-=:| ]*")  # it would make a heading or a table of the line above
_LIST_NUMBER = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")
_ALLOWED_LINK = re.compile(r"(?i:https?://|mailto:)\S.*|#[\w-]+")  # the last is a heading's anchor
# Outermost first: the span's field, its delimiter, and its element where no delimiter would work.
_EMPHASES = (("struck", "~~", "del"), ("bold", "**", "b"), ("italic", "*", "i"))
# GitHub reads Markdown before formulas. These say the same as what it would take for its own.
_TEX_NAMES = {
    r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\|": r"\Vert ", r"\,": r"\thinspace ",
    r"\;": r"\thickspace ", "\\\\": r"\cr ", "*": r"\ast ", "~": r"\nobreakspace ",
}  # fmt: skip
_TEX_TOKEN = re.compile(r"\\(?:text[a-z]*|tag\*?)\{(?:\\.|[^{}\\])*\}|\\.|[*~]")

Run = tuple[str, Span]  # some characters, and their style
_PLAIN = Span(0, 0)


def _tidied(text: str, spans: Sequence[Span], keeps_lines: bool = False) -> Styled:
    """With single spaces, and without what a terminal would act on."""
    styled = Styled(text.replace(_HELD, "\ufffd"), tuple(spans))
    held_elsewhere = ((span.start, span.end, "") for span in spans if span.latex == "")
    styled = styled.edited(held_elsewhere).printable().strip()
    gaps = re.finditer(r"\s{2,}|[^\S ]", styled.text)
    edits = [(*gap.span(), "\n" if keeps_lines and "\n" in gap[0] else " ") for gap in gaps]
    return styled.edited(edits)


def _shared(a: Span, b: Span) -> Span:
    """The styles that can enclose both, from the outermost to the first in which they differ."""
    if _address(a) != _address(b):
        return _PLAIN
    struck = a.struck and b.struck
    bold = a.struck == b.struck and a.bold and b.bold
    italic = (a.struck, a.bold) == (b.struck, b.bold) and a.italic and b.italic
    return Span(0, 0, bold=bold, italic=italic, struck=struck, link=_address(a))


def _runs(styled: Styled) -> Iterator[Run]:
    """All its characters. White space between two spans has the style that they share."""
    at, before = 0, _PLAIN
    for span in styled.spans:
        start, end = max(at, span.start), min(span.end, len(styled))
        words = styled.text[start:end]
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if start >= end:
            continue
        if between := styled.text[at:start]:
            yield between, _shared(before, span) if between.isspace() else _PLAIN
        yield styled.text[start:end], span
        at, before = end, span
    if at < len(styled):
        yield styled.text[at:], _PLAIN


def _address(span: Span) -> str | None:
    if span.link and _ALLOWED_LINK.fullmatch(span.link):
        return span.link if span.link[0] == "#" else quote(span.link, safe="%/:?#@!&'+,;=~")
    return None


def _harmless(latex: str) -> str:
    """The same formula on one line, in which no parser finds a tag, a link or its end."""
    latex = " ".join(printable(latex).split()).replace("`", "'")
    latex = re.sub(r"\\.|\$|\\$", lambda found: found[0] if len(found[0]) > 1 else "", latex)
    return re.sub(r"<(?=[^\s=])|\](?=[(\[])|\[(?=\^)", r"\g<0> ", latex).strip()


def inline_formula(latex: str) -> str:
    latex = _TEX_TOKEN.sub(lambda found: _TEX_NAMES.get(found[0], found[0]), _harmless(latex))
    return "$" + re.sub(r"(?<![\w\\])_(?=\S)", "_ ", " ".join(latex.split())) + "$"


def displayed_formula(latex: str) -> str:
    latex = _harmless(latex)
    return f"$$\n{'{}' if _BLOCK_START.match(latex) else ''}{latex}\n$$"


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    room = " " if "`" in text else ""
    return fence + room + text.replace("\n", " ") + room + fence


class _Writer:
    """Collects a text with placeholders, and the markup that each stands for."""

    def __init__(self, also: str) -> None:
        self.text, self.markup, self.active = "", list[str](), set(also)
        self._is_in_table = "|" in also

    def _hold(self, markup: str, active: str = "") -> None:
        self.text += _HELD
        self.markup.append(markup)
        self.active.update(active)

    def _last(self) -> str:
        return self.markup[-1][-1] if self.text.endswith(_HELD) else self.text[-1:]

    def _leaf(self, text: str, span: Span) -> None:
        if span.latex:
            formula = inline_formula(span.latex)
            formula = formula.replace("|", r"\vert{}") if self._is_in_table else formula
            self._hold(" " * (self._last() == "$") + formula, "$")
        elif span.code:
            code = _code(text.replace("|", r"\|") if self._is_in_table else text)
            self._hold(" " * (self._last() == "`") + code, "`")
        else:
            self.text += text

    def _emphasised(self, runs: Sequence[Run], depth: int, following: str) -> None:
        """`following` is the character after these runs, or none if it is markup."""
        if depth == len(_EMPHASES):
            for text, span in runs:
                self._leaf(text, span)
            return
        name, delimiter, tag = _EMPHASES[depth]
        groups = [list(group) for _, group in groupby(runs, lambda run: getattr(run[1], name))]
        for group, later in zip(groups, [*groups[1:], None], strict=False):
            after = following if later is None else _first_shown(later[0])
            if not getattr(group[0][1], name):
                self._emphasised(group, depth + 1, after)
                continue
            opener, closer = delimiter, delimiter
            if not self._can_delimit(group, after, delimiter):
                opener, closer = f"<{tag}>", f"</{tag}>"
            self._hold(opener, delimiter)
            self._emphasised(group, depth + 1, "")
            self._hold(closer)

    def _can_delimit(self, group: Sequence[Run], after: str, delimiter: str) -> bool:
        """A delimiter inside a word, or beside another, is not always read as it is meant."""
        before = self._last()
        if delimiter == "*" and self.markup.count("**") % 2:  # italics within bold
            opens_with_it = self.text.endswith(_HELD) and self.markup[-1] == "**"
            if not (opens_with_it or before.isspace()):
                return False
        elif before == delimiter[0]:
            return False
        if not any(c.isalnum() or not (c.isascii() or c.isspace()) for c in before + after):
            return True
        text, span = group[0]
        is_simple = len(group) == 1 and sum(getattr(span, name) for name, *_ in _EMPHASES) == 1
        is_bare = not (span.code or span.latex) and (text[0] + text[-1]).isalnum()
        return is_simple and is_bare

    def write(self, styled: Styled) -> None:
        groups = [list(g) for _, g in groupby(_runs(styled), lambda run: _address(run[1]))]
        for group in groups:
            address = _address(group[0][1])
            words = "".join(text for text, _ in group)
            is_struck = any(span.struck for _, span in group)
            if address is None:
                self._emphasised(group, 0, "")
            elif address in (words, f"mailto:{words}") and not is_struck and address[0] != "#":
                self._hold(f"<{words}>")
            else:
                self._hold("[", "[]")
                self._emphasised(group, 0, "")
                self._hold(f"]({address})")

    def escaped(self) -> str:
        """The text with its marks escaped, and still with its placeholders."""
        marks = set(self.active)
        for mark, (opener, closer) in _PAIRS.items():  # a lone one does nothing
            if (opened := opener.search(self.text)) and closer.search(self.text, opened.end()):
                marks.add(mark)
        if any(count > 1 for count in Counter(re.findall("`+", self.text)).values()):
            marks.add("`")
        return re.sub("|".join([*_ALWAYS, *map(re.escape, sorted(marks))]), r"\\\g<0>", self.text)

    def filled(self, escaped: str) -> str:
        markup = iter(self.markup)
        return re.sub(_HELD, lambda _: next(markup), escaped)


def _first_shown(run: Run) -> str:
    text, span = run
    return "" if span.code or span.latex else text[0]


def inline(text: str, spans: Sequence[Span] = (), *, also: str = "") -> str:
    """One line, for use after other markup. `also` names characters to escape wherever they are.

    In a pipe table's cell, that is "|".
    """
    writer = _Writer(also)
    writer.write(_tidied(text, spans))
    return writer.filled(writer.escaped())


def _begun_as_text(line: str, is_first: bool) -> str:
    """An escaped line, with whatever would make a heading, a list or a rule of it escaped too."""
    if _BLOCK_START.match(line) or (not is_first and _UNDERLINE.fullmatch(line)):
        return "\\" + line
    return _LIST_NUMBER.sub(r"\g<0>\\", line, 1) if _LIST_NUMBER.match(line) else line


def paragraph(text: str, spans: Sequence[Span] = (), *, indent: str = "") -> str:
    """What begins a paragraph or a list item. Its lines stay apart, the later ones indented."""
    writer = _Writer("")
    writer.write(_tidied(text, spans, keeps_lines=True))
    for line in writer.text.split("\n"):
        if line[:1] in "`~*_" and _BLOCK_START.match(line):
            writer.active.add(line[0])  # what is left of the run could pair with another
    lines = writer.escaped().split("\n")
    return writer.filled(
        f"  \n{indent}".join(_begun_as_text(line, at == 0) for at, line in enumerate(lines))
    )


def heading(text: str, level: int, spans: Sequence[Span] = ()) -> str:
    return "#" * min(level, 6) + " " + _CLOSING_HASHES.sub(r"\\", inline(text, spans))


def fenced(text: str) -> str:
    text = printable(text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def inline_html(text: str, spans: Sequence[Span] = ()) -> str:
    """One line of HTML, for a cell of a table that Markdown cannot hold."""
    pieces = []
    for words, span in _runs(_tidied(text, spans)):
        piece = html.escape(f"${_harmless(span.latex)}$" if span.latex else words, quote=False)
        tags = ["code"] * span.code + [tag for name, _, tag in _EMPHASES if getattr(span, name)]
        for tag in tags:
            piece = f"<{tag}>{piece}</{tag}>"
        address = _address(span)
        pieces.append(f'<a href="{html.escape(address)}">{piece}</a>' if address else piece)
    return "".join(pieces)
