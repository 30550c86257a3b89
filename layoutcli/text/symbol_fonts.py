"""What the codes of symbol fonts stand for. Files give them as private characters, or as letters."""

import re
from dataclasses import dataclass, field

PRIVATE_PAGE = 0xF000  # Windows adds this to a symbol's code


@dataclass(frozen=True)
class Symbols:
    by_code: dict[int, str]
    by_glyph_number: dict[int, str] = field(default_factory=dict)  # in the TrueType font


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


def _runs(runs: dict[int, str]) -> dict[int, str]:
    """From the first code of each run of characters. A space stands for one that Unicode lacks."""
    table = {code: text for first, run in runs.items() for code, text in _from(first, run).items()}
    return {code: text for code, text in table.items() if text != " "}


def _pairs(text: str, base: int = 16) -> dict[int, str]:
    return {int(pair[:-1], base): pair[-1] for pair in text.split()}


_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_HIGH = (
    "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪€⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
SYMBOL = Symbols(_from(0x20, _LOW) | _from(0xA1, _HIGH), _from(3, _LOW + _HIGH))
# Of the picture fonts, only what stands in text: bullets, boxes, ticks, arrows and numerals.
WINGDINGS = Symbols(
    _pairs("22✂ 28☎ 2A✉ 46☞ 4A☺ 4C☹ 6C● 6D○ 6E■ 6F□ 70□ 71❑ 72❒ 73◆ 74◆ 75◆ 76❖ 77◆ 78☒ 9E• 9F•")
    | _pairs("A0▪ A1○ A2○ A3○ A4◉ A7▪ A8☐ AB★ D8➢ DF← E0→ E1↑ E2↓ E7← E8➔ EF⇦ F0⇨ FB✗ FC✓ FD☒ FE☑")
    | _from(0x81, "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    _pairs("56✗ 57✓ 58☒ 59☑ 121• 122● 131▪ 132■ 133☐ 134□ 137❑ 139◆ 153❖ 190➢", base=10),
)
WINGDINGS_2 = Symbols(
    _pairs("4F✗ 50✓ 51☒ 52☑ 53☒ 54☒ 96• 97● 98● 99○ A0▪ A1▪ A2■ A3☐") | _from(0x6A, "①②③④⑤⑥⑦⑧⑨⑩")
)
WINGDINGS_3 = Symbols(_pairs("70▲ 71▼ 74◀ 75▶ 7D▶ 81▲ 82▼ 83◄ 84►"))
WEBDINGS = Symbols(_pairs("34▶ 3C■ 3D● 61✓ 63☐ 67■ 6E● 72✕"))
DINGBATS = Symbols(
    _pairs("33✓ 34✔ 35✕ 36✖ 37✗ 38✘ 48★ 6C● 6D❍ 6E■ 6F❏ 70❐ 71❑ 72❒ 73▲ 74▼ 75◆ 76❖")
)
_BY_NAME = {
    r"symbol(?:mt|ps|ps-?mt)?(?:$|[-,])": SYMBOL,
    r"wingdings[- ]?2": WINGDINGS_2,
    r"wingdings[- ]?3": WINGDINGS_3,
    "wingdings": WINGDINGS,
    "webdings": WEBDINGS,
    "(?:itc)?zapf ?dingbats|monotype ?sorts": DINGBATS,
}
# TeX's layouts, which publishers' fonts copy under names that say nothing.
TEX_SYMBOLS = _from(
    0,
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯°•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√∐∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠",
) | _pairs("8A] BC= BD[ DE) F0( FE+ FF−")
TEX_ITALIC = _from(0, "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ") | _pairs(
    "3A. 3B, 3D/ 3F⋆ 40∂ 60ℓ"
)
TEX_LIGATURES = _from(11, "ﬀﬁﬂﬃﬄ") | _from(27, "ﬀﬁﬂﬃﬄ")  # in its older and its newer text fonts
_HAT, _CHECK, _TILDE, _BAR, _ARROW = "\u0302", "\u030c", "\u0303", "\u0305", "\u20d7"
# TeX fonts whose glyphs have false names: mathabx calls "(" `p`.
_FALSELY_NAMED = {
    "TeX-matha": _runs({
        0x00: "+−×÷⋅∘∗∗±∓⋉⋊⋄•⋆⋆", 0x10: "=≡∼≈≃≅≍∣≠≢≁≉≄≇≭∤", 0x20: "¬≪≫#⊢⊣⊬ ⊨ ⊭ ⊩ ⊮",
        0x30: "°′″‴⁗♭♮♯∞∝†‡   √", 0x40: "∀∁∂ ∃∄Ⅎ⅁∅⌀⊤⊥  ⋏⋎", 0x50: "∈∋∉∌∉∌  ∩∪⊎⊓⊔ ∧∨",
        0x60: "⊕⊖⊗ ⊙⊚⊛     ◯⊘", 0x70: "()[]{}⟦⟧⟨⟩\\/|‖", 0x80: "⊂⊃⊄⊅⊆⊇⊈⊉⊊⊋⊊⊋⫅⫆",
        0x90: "⫋⫌⫋⫌⋐⋑  ⊲⊳⋪⋫⊴⊵⋬⋭", 0xA0: "<>≮≯≤≥≰≱≤≥≰≱⪇⪈≦≧", 0xB2: "≨≩≨≩⪕⪖  ≶≷⋚⋛⪋⪌",
        0xC0: "≲≳    ⪅⪆    ⋖⋗⋘⋙", 0xD0: "←→↑↓↖↗↙↘↔↕↚↛↮−↦", 0xE0: "↼⇀↽⇁↿⇃↾⇂⇋⇌",
        0xF0: "⇐⇒⇑⇓⇔⇕⇍⇏⇎=",
    }),
    "TeX-mathb": _runs({
        0x0B: "⋇◆▪★", 0x10: "≐ ≑≓≒≔≕≏ ≎≗≖≜", 0x20: "≬⌣⌢#⋋⋌⋔⋈", 0x36: "∴∵\u030a\u0307\u0308  ∠∡∢",
        0x58: "⊼⊻⩞ ⋒⋓", 0x60: "⊞⊟⊠ ⊡       □", 0x72: "⌈⌉⌊⌋  ⌜⌝⌞⌟", 0x80: "⊏⊐  ⊑⊒",
        0x98: "△▽◁▷▲▼◀▶", 0xA0: "≺≻⊀⊁≼≽⋠⋡⪯⪰⋠⋡", 0xC0: "≾≿", 0xD0: "⇇⇉⇈⇊⇆⇄", 0xE2: "↩↪╱╲",
        0xF0: "↶↷    ↺↻ ⇝↭",
    }),
    "TeX-mathx": _runs({
        0x00: "((((⎛⎝⎜|))))⎞⎠⎟‖", 0x10: "[[[[⎡⎣⎢ ]]]]⎤⎦⎥", 0x20: "{{{{⎧⎩⎨⎪}}}}⎫⎭⎬⎪",
        0x30: "⟦⟦⟦⟦    ⟧⟧⟧⟧", 0x40: "⟨⟨⟨⟨⟩⟩⟩⟩\\\\\\\\////", 0x50: "⌈⌈⌈⌈⌉⌉⌉⌉⌊⌊⌊⌊⌋⌋⌋⌋",
        0x60: "√√√√√⎷⏐┌", 0x70: _HAT + _CHECK + _TILDE + _BAR + _ARROW,
        0x78: "".join(accent * 4 for accent in (_HAT, _CHECK, _TILDE, _BAR, _ARROW)),
        0x93: "⋂⋃⨄ ⨆ ⋀⋁", 0xA3: "⋂⋃⨄ ⨆ ⋀⋁", 0xB0: "∑∏∐∫∬∭∮∯" * 2, 0xC0: "⨁ ⨂ ⨀", 0xE0: "⨁ ⨂ ⨀",
    }),
    "LASY": _runs({1: "⊲⊴⊳⊵", 40: "‹›⌃⌄", 48: "℧⋈□◇", 58: "∼⇝⊏⊐"}),
    "esint": _runs({0x01: "∫∫∬∬∭∭", 0x0B: "∮∮∯∯"}),
}  # fmt: skip


def true_codes(font_name: str) -> dict[int, str]:
    """The characters of a font whose names are false, by code. Empty for any other font."""
    return next((each for name, each in _FALSELY_NAMED.items() if font_name.startswith(name)), {})


def symbols_of(font_name: str) -> Symbols | None:
    return next((each for name, each in _BY_NAME.items() if re.match(name, font_name, re.I)), None)
