"""The characters of TeX fonts whose glyphs have false names, by code: mathabx's "(" is named `p`."""

import re

UNKNOWN = "\ufffd"
_HAT, _CHECK, _TILDE, _BAR, _ARROW = "\u0302", "\u030c", "\u0303", "\u0305", "\u20d7"


def _by_code(runs: dict[int, str]) -> dict[int, str]:
    """From the first code of each run of characters. A space stands for one that Unicode lacks."""
    return {
        first + step: character
        for first, run in runs.items()
        for step, character in enumerate(run)
        if character != " "
    }


_FONTS = {
    "TeX-matha": _by_code({
        0x00: "+−×÷⋅∘∗∗±∓⋉⋊⋄•⋆⋆", 0x10: "=≡∼≈≃≅≍∣≠≢≁≉≄≇≭∤", 0x20: "¬≪≫#⊢⊣⊬ ⊨ ⊭ ⊩ ⊮",
        0x30: "°′″‴⁗♭♮♯∞∝†‡   √", 0x40: "∀∁∂ ∃∄Ⅎ⅁∅⌀⊤⊥  ⋏⋎", 0x50: "∈∋∉∌∉∌  ∩∪⊎⊓⊔ ∧∨",
        0x60: "⊕⊖⊗ ⊙⊚⊛     ◯⊘", 0x70: "()[]{}⟦⟧⟨⟩\\/|‖", 0x80: "⊂⊃⊄⊅⊆⊇⊈⊉⊊⊋⊊⊋⫅⫆",
        0x90: "⫋⫌⫋⫌⋐⋑  ⊲⊳⋪⋫⊴⊵⋬⋭", 0xA0: "<>≮≯≤≥≰≱≤≥≰≱⪇⪈≦≧", 0xB2: "≨≩≨≩⪕⪖  ≶≷⋚⋛⪋⪌",
        0xC0: "≲≳    ⪅⪆    ⋖⋗⋘⋙", 0xD0: "←→↑↓↖↗↙↘↔↕↚↛↮−↦", 0xE0: "↼⇀↽⇁↿⇃↾⇂⇋⇌",
        0xF0: "⇐⇒⇑⇓⇔⇕⇍⇏⇎=",
    }),
    "TeX-mathb": _by_code({
        0x0B: "⋇◆▪★", 0x10: "≐ ≑≓≒≔≕≏ ≎≗≖≜", 0x20: "≬⌣⌢#⋋⋌⋔⋈", 0x36: "∴∵\u030a\u0307\u0308  ∠∡∢",
        0x58: "⊼⊻⩞ ⋒⋓", 0x60: "⊞⊟⊠ ⊡       □", 0x72: "⌈⌉⌊⌋  ⌜⌝⌞⌟", 0x80: "⊏⊐  ⊑⊒",
        0x98: "△▽◁▷▲▼◀▶", 0xA0: "≺≻⊀⊁≼≽⋠⋡⪯⪰⋠⋡", 0xC0: "≾≿", 0xD0: "⇇⇉⇈⇊⇆⇄", 0xE2: "↩↪╱╲",
        0xF0: "↶↷    ↺↻ ⇝↭",
    }),
    "TeX-mathx": _by_code({
        0x00: "((((⎛⎝⎜|))))⎞⎠⎟‖", 0x10: "[[[[⎡⎣⎢ ]]]]⎤⎦⎥", 0x20: "{{{{⎧⎩⎨⎪}}}}⎫⎭⎬⎪",
        0x30: "⟦⟦⟦⟦    ⟧⟧⟧⟧", 0x40: "⟨⟨⟨⟨⟩⟩⟩⟩\\\\\\\\////", 0x50: "⌈⌈⌈⌈⌉⌉⌉⌉⌊⌊⌊⌊⌋⌋⌋⌋",
        0x60: "√√√√√⎷⏐┌", 0x70: _HAT + _CHECK + _TILDE + _BAR + _ARROW,
        0x78: "".join(accent * 4 for accent in (_HAT, _CHECK, _TILDE, _BAR, _ARROW)),
        0x93: "⋂⋃⨄ ⨆ ⋀⋁", 0xA3: "⋂⋃⨄ ⨆ ⋀⋁", 0xB0: "∑∏∐∫∬∭∮∯" * 2, 0xC0: "⨁ ⨂ ⨀", 0xE0: "⨁ ⨂ ⨀",
    }),
    "esint": _by_code({0x01: "∫∫∬∬∭∭", 0x0B: "∮∮∯∯"}),
}  # fmt: skip
_NAME = re.compile("|".join(_FONTS))


def text_of_code(font: str, code: int) -> str | None:
    """None for any other font. `font` is a name without the letters of its subset."""
    family = _NAME.match(font)
    return _FONTS[family[0]].get(code, UNKNOWN) if family else None
