"""LaTeX from pages that TeX and Typst have set, and from no page of prose."""

import json
import random
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import pytest
import typst

from layoutcli.content.formulas import symbols
from layoutcli.content.formulas.finding import formulas_of
from layoutcli.content.passages import Passage
from layoutcli.content.spans import PageSpans
from layoutcli.geometry import union
from layoutcli.outputs.markdown_text import inline_formula
from layoutcli.text.lines import lines_of
from tests.data.formulas.make import CASES, FOLDER, SLOT, WIDTH
from tests.support.pages import font, prepared, put, regions_of, rule, written

KATEX = """const katex = require("katex");
const render = tex => katex.renderToString(tex, {strict: false, displayMode: tex.includes("tag{")});
const fails = tex => { try { render(tex) } catch { return true } };
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).filter(fails)))"""


def by_typst(source, width=WIDTH):
    page = f"#set page(width: {width}pt, height: auto, margin: 0pt)\n#set block(spacing: 0pt)\n"
    return typst.compile((page + source).encode(), ignore_system_fonts=True)


def passage_of(words, label):
    lines = lines_of(words)
    text = "\n".join(line.text() for line in lines)
    return Passage(
        label, union(w.box for w in words), text, [w for line in lines for w in line.words]
    )


def strips_of(content, height=SLOT):
    strips = {}
    for word in content.words:
        strips.setdefault(int((word.top + word.bottom) / 2 // height), []).append(word)
    return [passage_of(words, "formula") for _, words in sorted(strips.items())]


def latex_in(data):
    content = prepared(data).content
    found = formulas_of(strips := strips_of(content), content.bars)
    return [found[at].latex if at in found else None for at in range(len(strips))]


@cache
def sheet(name):
    if name != "typst":
        return latex_in((FOLDER / f"{name}.pdf").read_bytes())
    formulas = (source if source[0] == "#" else f"$ {source} $" for _, source in CASES)
    strip = "#block(height: {}pt, width: 100%, align(horizon)[{}])\n"
    return latex_in(by_typst("".join(strip.format(SLOT, formula) for formula in formulas)))


def marked(passage, formulas):
    """Its text on one line, with each formula in dollars."""
    text = passage.text
    for span in reversed(formulas.spans if formulas else ()):
        if span.latex is not None:
            text = text[: span.start] + (span.latex and f"${span.latex}$") + text[span.end :]
    return " ".join(text.split())


def sentence(data, label="text"):
    content = prepared(data).content
    passage = passage_of(content.words, label)
    found = formulas_of([passage], content.bars).get(0)
    return found.latex if found and found.latex else marked(passage, found)


def unspaced(latex):
    return latex and re.sub(r"(?<!\\) ", "", latex)


def unparsed(formulas):
    if not shutil.which("npm"):
        pytest.skip("needs Node and `npm install -g katex`")
    modules = subprocess.check_output(["npm", "root", "-g"], text=True).strip()
    node = shutil.which("node")
    done = subprocess.run(
        [node, "-e", KATEX],
        input=json.dumps(formulas),
        text=True,
        capture_output=True,
        env={"NODE_PATH": modules},
    )
    if "Cannot find module" in done.stderr:
        pytest.skip("needs `npm install -g katex`")
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["computer-modern", "times", "opentype", "typst"])
def test_displayed_formulas_come_back_as_they_were_written(name):
    assert list(map(unspaced, sheet(name))) == [unspaced(latex) for latex, _ in CASES]


def test_the_order_of_drawing_does_not_matter():
    parts = [
        put(100, 100, "y", font="I"), put(107, 100, "=", font="T"), put(118, 93, "a", font="I"),
        put(123, 89, "2", 7, font="T"), put(120, 107, "b", font="I"), put(131, 100, "+", font="T"),
        put(139, 100, "x", font="I"), put(143.6, 102, "k", 7, font="I"), "0.4 w " + rule(117, 97.5, 128, 97.5),
    ]  # fmt: skip
    for seed in range(4):
        random.Random(seed).shuffle(parts)
        assert sentence(written("".join(parts)), "formula") == r"y = \frac{a^2}{b} + x_k"


def test_a_paper_has_its_formulas_in_their_sentences(detector):
    [page] = detector.detect(FOLDER / "paper.pdf")
    text = " ".join(region.latex or marked(region, region) for region in page.regions)
    for wanted in (
        r"Bounds on $\ell^2$ errors",
        r"Let $f : X \to \mathbb{R}$ be a function",
        r"every $k$-th derivative",
        r"(so that $\Vert f\Vert_{\infty} < \infty$).",
        r"10 m² cost $5 in one year and $6 in the next",
        r"with p < 0.05.¹ We write $\frac{a}{b}$ for a ratio, and $\operatorname{Hom}(V, W)$ for",
        r"as $a_1+a_2+a_3+a_4+a_5+a_6+a_7+a_8+a_9+b_1+b_2+b_3+b_4+b_5+b_6+b_7+c_1+c_2+c_3+c_4+c_5$ runs",
        r"By Theorem 2 $g$ is smooth",
        r"\bar{x} = \frac{1}{n}\sum_{i=1}^n x_i.",
        r"the slope is $s = \frac{y_2 - y_1}{x_2 - x_1}$ and sends",
        r"holds for all $\varepsilon > 0$ that",
    ):
        assert unspaced(wanted) in unspaced(text)
    printed = [r.text[s.start : s.end] for r in page.regions for s in r.spans if s.latex]
    assert any(each.startswith("a₁") and "\n" in each for each in printed)
    assert "x̄" in "".join(region.text for region in page.regions)  # the text stays as printed


def test_a_formula_that_regions_cut_apart_is_written_once():
    content = prepared(by_typst("#v(20pt)\n$ sum_(i=1)^n x_i = a/b $\n#v(20pt)")).content
    lowest = max(word.top for word in content.words)
    limit = [word for word in content.words if word.top > lowest - 2]
    rest = [word for word in content.words if word not in limit]
    passages = [passage_of(rest, "formula"), passage_of(limit, "text")]
    found = formulas_of(passages, content.bars)
    assert found[0].latex == r"\sum_{i=1}^n x_i = \frac{a}{b}"
    assert marked(passages[1], found[1]) == ""


def test_rows_in_regions_of_their_own_are_one_formula():
    content = prepared(by_typst(r"#v(5pt)$ f &= a + b \ &= c $#v(5pt)")).content
    passages = [passage_of(line.words, "formula") for line in lines_of(content.words)]
    found = formulas_of(passages, content.bars)
    assert [found[0].latex, found[1].latex] == [
        r"\begin{aligned} f &= a + b \\ &= c \end{aligned}",
        "",
    ]


def test_a_display_that_is_labelled_text_is_still_read():
    data = by_typst("#v(20pt)\n$ integral_0^1 x^2 d x = 1/3 $\n#v(20pt)")
    assert sentence(data) == r"$\int_0^1 x^2 dx = \frac{1}{3}$"


def test_a_sentence_that_is_labelled_a_formula_stays_a_sentence():
    data = by_typst(
        "#v(5pt)It follows from the lemma above that $x^2 >= 0$ holds for them all.#v(5pt)"
    )
    assert (
        sentence(data, "formula")
        == r"It follows from the lemma above that $x^2 \geq 0$ holds for them all."
    )


def test_a_bold_letter_or_an_abbreviation_beside_mathematics_is_prose():
    data = by_typst("#v(5pt)*A* case (e.g., $x$) of it#v(5pt)")
    assert sentence(data) == "A case (e.g., $x$) of it"


def test_a_tall_fraction_keeps_its_place_in_the_sentence():
    data = by_typst("#v(20pt)The slope of the line is $display(a/b)$ at every point.#v(20pt)")
    assert sentence(data) == r"The slope of the line $\text{is }\frac{a}{b}$ at every point."


def test_emphasis_does_not_open_with_the_comma_after_a_formula():
    content = prepared(by_typst("#v(5pt)_Take any $x^2$, and go on._#v(5pt)")).content
    passage = passage_of(content.words, "text")
    spans = PageSpans(content, [passage]).spans(0)
    assert [passage.text[span.start : span.end] for span in spans if span.italic] == [
        "Take any",
        "and go on.",
    ]


def test_a_limit_under_a_name_survives_markdown():
    latex = sentence(
        by_typst('#v(9pt)$ op("argmax", limits: #true)_(t > 0) f(t) $#v(9pt)'), "formula"
    )
    assert latex == r"\mathop{\operatorname{arg\,max}}\limits_{t>0} f(t)"
    assert r"\operatorname{arg" in inline_formula(latex)


def test_an_algorithm_has_formulas_and_a_program_has_none():
    assert sentence(by_typst("#v(5pt)while $x_t > 0$ do#v(5pt)"), "code") == "while $x_t > 0$ do"
    assert "$" not in sentence(by_typst("#v(5pt)`while it is` $x_t$ `do this`#v(5pt)"), "code")


def test_the_bar_of_a_fraction_strikes_nothing():
    source = (
        "Let $(beta_1^2)/sqrt(beta_2) < 1$ and $a_(i_j)/b$ hold, but #strike[not $x > 0$ here]."
    )
    content = prepared(by_typst(f"#v(9pt){source}#v(9pt)")).content
    passage = passage_of(content.words, "text")
    struck = [span for span in PageSpans(content, [passage]).spans(0) if span.struck]
    assert [
        span.latex or passage.text[span.start : span.end]
        for span in struck
        if span.latex != "x > 0"
    ] == ["not", "here"]


def test_a_cell_has_its_formula():
    rows = "[Name], [Value], [Area], [$pi r^2$], [Volume], [$4/3 pi r^3$], [Price], [\\$5]"
    data = by_typst(f"#pad(40pt, table(columns: (100pt, 100pt), inset: 8pt, {rows}))")
    [table] = regions_of(data, [("table", (38, 38, 242, 136))], certainty=1)
    formulas = [span.latex for cell in table.cells for span in cell.spans if span.latex]
    assert formulas == [r"\pi r^2", r"\frac{4}{3}\pi r^3"]


@pytest.mark.parametrize(
    "source",
    [
        "The room has 10 m#super[2] and H#sub[2]O, as the note#super[a] says.",
        "The effect was _large_ ($p < 0.05$), at $3 times 4$ and $plus.minus 2$ degrees.",
        "We cut slices of $300 mu$m, and `type = x^2` gave them.",
        r"It costs \$5 or \$6, and a_b^2 \\frac is only text.".replace("_", r"\_"),
    ],
)
def test_prose_stays_prose(source):
    content = prepared(by_typst(f"#v(5pt){source}#v(5pt)")).content
    assert formulas_of([passage_of(content.words, "text")], content.bars) == {}


def test_a_greek_letter_from_the_symbol_font_is_no_formula():
    def add_symbol(pdf, page):
        page.Resources.Font.S = font(pdf, "Symbol")
        del page.Resources.Font.S.Encoding

    data = written(
        put(50, 100, "The", font="T")
        + put(68, 100, "a", font="S")
        + put(74.4, 100, "-helix turns", font="T"),
        add_symbol,
    )
    assert sentence(data) == "The α-helix turns"


def test_letters_that_are_mapped_twice_are_read_once():
    """Word's PDFs give each mathematical letter two characters."""

    def add_cambria(pdf, page):
        page.Resources.Font.H = font(pdf, "CambriaMath", {"x": "𝑥𝑥", "y": "𝑦𝑦"})

    data = written(put(100, 100, "y = x") + put(122.5, 96.3, "2", 7.3), add_cambria)
    assert sentence(data) == "$y = x^2$"


def test_words_in_a_formula_cannot_become_commands():
    data = by_typst(
        r'#v(5pt)$ x = 1 quad #text(font: "Libertinus Serif")[see \\href\{a\}\{b\} \$ 5%] $#v(5pt)'
    )
    latex = sentence(data, "formula")
    assert latex.startswith("x = 1")
    assert r"\href" not in latex
    assert not re.search(r"(?<!\\)[$%]", latex)


@pytest.mark.parametrize(
    "source",
    [
        "$ x = ⨋ y $",  # a symbol that KaTeX lacks
        "$ A quad quad B \\ C quad quad D $#place(top + center, dy: 10pt, line(length: 15pt))",  # a diagram
    ],
)
def test_what_cannot_be_read_is_not_guessed(source):
    content = prepared(by_typst(f"#v(5pt){source}#v(5pt)")).content
    assert formulas_of([passage_of(content.words, "formula")], content.bars) == {}


@pytest.mark.parametrize(("layer", "latex"), [("native", "x = y + z"), ("ocr", None)])
def test_the_layer_of_a_scan_gives_no_formula(layer, latex):
    content = prepared(written(put(100, 100, "x = y + z", font="I"))).content
    passages = [passage_of(content.words, "formula")]
    assert PageSpans(replace(content, text_layer=layer), passages).latex(0) == latex


@cache
def scattered_formulas():
    """From signs that are strewn over a page, with checks of the spans on the way."""
    chance, formulas = random.Random(1), []
    signs = "a b x y 1 2 + - = < ( ) [ ] { } | , . ' sum integral sqrt(x) hat(x) lim -> oo & ; dot.op".split()
    for _ in range(3):
        placed = []
        for _ in range(250):
            sign = chance.choice([*signs, '"if"', "backslash"])
            sign = f"\\{sign}" if sign in tuple("()[]{}&") else sign
            x, y, size = (
                chance.uniform(5, 150),
                chance.uniform(5, 170),
                chance.choice([5, 7, 10, 10, 10]),
            )
            placed.append(f"#place(dx: {x}pt, dy: {y}pt, text({size}pt, ${sign}$))")
        for _ in range(25):
            x, y = chance.uniform(5, 150), chance.uniform(5, 170)
            placed.append(
                f"#place(dx: {x}pt, dy: {y}pt, line(length: {chance.uniform(4, 14)}pt, stroke: 0.4pt))"
            )
        content = prepared(by_typst("".join(placed) + "#v(190pt)", 170)).content
        passages = [
            Passage(chance.choice(["text", "formula"]), p.box, p.text, p.words)
            for p in strips_of(content, 20)
        ]
        for at, found in formulas_of(passages, content.bars).items():
            ends = [offset for span in found.spans for offset in (span.start, span.end)]
            assert ends == sorted(ends)
            assert all(0 <= end <= len(passages[at].text) for end in ends)
            formulas += filter(None, [found.latex, *(span.latex for span in found.spans)])
    return formulas


def test_scattered_signs_give_balanced_latex():
    assert len(scattered_formulas()) > 30
    for latex in scattered_formulas():
        bare = re.sub(r"\\[{}\\]", "", latex)
        assert bare.count("{") == bare.count("}")
        assert len(re.findall(r"\\left\b", bare)) == len(re.findall(r"\\right\b", bare))


def test_katex_parses_all_that_can_be_written():
    skipped = (symbols.Role.PIECE, symbols.Role.PROSE)
    commands = [f"{latex}{{x}}" for latex, role in symbols.SYMBOLS.values() if role not in skipped]
    text = symbols.as_text("".join(map(chr, range(32, 127))) + "–“é§")
    formulas = [
        *commands,
        *symbols.FUNCTIONS.values(),
        text,
        *sheet("typst"),
        *scattered_formulas(),
    ]
    assert unparsed([r"\nonsense", *formulas]) == [r"\nonsense"]
