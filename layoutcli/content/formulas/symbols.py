"""The LaTeX for a character, and the role that it has in a formula.

These tables hold every command that a page's characters can become, and KaTeX knows them all.
"""

import re
import unicodedata


class Role:
    """What a symbol does in a formula. An `Enum`'s look-ups would cost 2 ms a page in Python 3.11."""

    VARIABLE = "variable"  # also a symbol such as ∞, and anything built of parts
    DIGIT = "digit"
    WORD = "word"  # letters of a text font
    FUNCTION = "function"  # sin, lim
    OPERATOR = "operator"  # ∑, ∫
    BINARY = "binary"
    RELATION = "relation"
    OPEN = "open"
    CLOSE = "close"
    FENCE = "fence"  # |, which may open or close
    PUNCTUATION = "punctuation"
    ACCENT = "accent"
    RADICAL = "radical"
    PIECE = "piece"  # of a tall delimiter, a long arrow or a horizontal brace
    PROSE = "prose"  # a quotation mark or a dash
    NUMBER = "number"  # of an equation
    UNKNOWN = "unknown"


DELIMITERS = frozenset({Role.OPEN, Role.CLOSE, Role.FENCE})


def _commands(pairs: str) -> dict[str, str]:
    """From characters and their commands' names, in turn. A name of `.` keeps the character."""
    words = pairs.split()
    return {
        character: character if name == "." else "\\" + name
        for character, name in zip(words[::2], words[1::2], strict=True)
    }


GREEK = _commands("""
    α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta ϑ vartheta ι iota
    κ kappa ϰ varkappa λ lambda μ mu µ mu ν nu ξ xi π pi ϖ varpi ρ rho ϱ varrho σ sigma ς varsigma
    τ tau υ upsilon ϕ phi φ varphi χ chi ψ psi ω omega ϝ digamma Γ Gamma Δ Delta ∆ Delta Θ Theta
    Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon ϒ Upsilon Φ Phi Ψ Psi Ω Omega \u2126 Omega
""") | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
LETTERLIKE = _commands("""
    ℓ ell ℘ wp ℑ Im ℜ Re ℏ hbar ℵ aleph ℶ beth ℷ gimel ℸ daleth ı imath ȷ jmath ∂ partial ∇ nabla
    ð eth ℧ mho Ⅎ Finv ⅁ Game ∞ infty ∅ emptyset ⌀ varnothing
""")
_ORDINARY = _commands("""
    ∀ forall ∃ exists ∄ nexists ¬ neg ⊤ top ′ prime ‵ backprime ∠ angle ∡ measuredangle
    ∢ sphericalangle △ triangle ▽ triangledown □ square ◻ square ■ blacksquare ∎ blacksquare
    ◇ Diamond ⌜ ulcorner ⌝ urcorner ⌞ llcorner ⌟ lrcorner ◊ lozenge ♢ diamondsuit ♦ diamondsuit
    ◆ blacklozenge ★ bigstar ▲ blacktriangle ▼ blacktriangledown ♣ clubsuit ♠ spadesuit ♡ heartsuit
    ♥ heartsuit ♭ flat ♮ natural ♯ sharp ∁ complement … ldots ⋯ cdots ⋮ vdots ⋱ ddots ✓ checkmark
    ✠ maltese † dagger ‡ ddagger / . ! . @ . # # % % & & _ _ ╱ diagup ╲ diagdown
""") | {"°": r"\text{°}", "∕": "/", "⁄": "/", "″": r"\prime\prime", "‴": r"\prime\prime\prime"}
_BINARY = _commands("""
    \\ backslash ⧵ setminus ● bullet + . ± pm ∓ mp × times ÷ div · cdot ⋅ cdot ∗ ast ⋆ star ∘ circ
    ◦ circ • bullet ∙ bullet ⋄ diamond ∩ cap ∪ cup ⊎ uplus ⊓ sqcap ⊔ sqcup ∧ wedge ∨ vee ∖ setminus
    ≀ wr ⊕ oplus ⊖ ominus ⊗ otimes ⊘ oslash ⊙ odot ◯ bigcirc ○ bigcirc ◁ triangleleft
    ▷ triangleright ⊲ lhd ⊳ rhd ⊞ boxplus ⊟ boxminus ⊠ boxtimes ⊡ boxdot ⋉ ltimes ⋊ rtimes
    ⋋ leftthreetimes ⋌ rightthreetimes ⋏ curlywedge ⋎ curlyvee ⊻ veebar ⊼ barwedge ⩞ doublebarwedge
    ⋒ Cap ⋓ Cup ∔ dotplus ⊺ intercal ⊚ circledcirc ⊛ circledast ⊝ circleddash ⋇ divideontimes
    ⨿ amalg ▪ centerdot ⋖ lessdot ⋗ gtrdot
""") | {"−": "-", "∗": "*", "*": "*"}
_RELATIONS = _commands("""
    = . < . > . : . ≠ neq ≤ leq ≥ geq ≦ leqq ≧ geqq ⩽ leqslant ⩾ geqslant ≪ ll ≫ gg ⋘ lll ⋙ ggg
    ≡ equiv ∼ sim ≃ simeq ≈ approx ≅ cong ≊ approxeq ≂ eqsim ≍ asymp ∝ propto ≐ doteq ≑ doteqdot
    ≜ triangleq ≗ circeq ≖ eqcirc ≓ risingdotseq ≒ fallingdotseq ≏ bumpeq ≎ Bumpeq ∽ backsim
    ⋍ backsimeq ≺ prec ≻ succ ⪯ preceq ⪰ succeq ≼ preccurlyeq ≽ succcurlyeq ⋞ curlyeqprec
    ⋟ curlyeqsucc ≾ precsim ≿ succsim ⪷ precapprox ⪸ succapprox ≲ lesssim ≳ gtrsim ⪅ lessapprox
    ⪆ gtrapprox ⪕ eqslantless ⪖ eqslantgtr ≶ lessgtr ≷ gtrless ⋚ lesseqgtr ⋛ gtreqless
    ⪋ lesseqqgtr ⪌ gtreqqless ∈ in ∊ in ∋ ni ∉ notin ⊂ subset ⊃ supset ⊆ subseteq ⊇ supseteq
    ⫅ subseteqq ⫆ supseteqq ⊊ subsetneq ⊋ supsetneq ⫋ subsetneqq ⫌ supsetneqq ⊈ nsubseteq
    ⊉ nsupseteq ⋐ Subset ⋑ Supset ⊏ sqsubset ⊐ sqsupset ⊑ sqsubseteq ⊒ sqsupseteq ⊥ perp ⟂ perp
    ⊢ vdash ⊣ dashv ⊨ models ⊧ models ⊩ Vdash ⊪ Vvdash ⊬ nvdash ⊭ nvDash ⊮ nVdash ⊯ nVDash ∤ nmid
    ∦ nparallel ≮ nless ≯ ngtr ≰ nleq ≱ ngeq ⪇ lneq ⪈ gneq ≨ lneqq ≩ gneqq ⊀ nprec ⊁ nsucc
    ⋠ npreceq ⋡ nsucceq ≁ nsim ≇ ncong ⊴ unlhd ⊵ unrhd ⋪ ntriangleleft ⋫ ntriangleright
    ⋬ ntrianglelefteq ⋭ ntrianglerighteq ▶ blacktriangleright ◀ blacktriangleleft ⌣ smile ⌢ frown
    ⋈ bowtie ⋔ pitchfork ≬ between ∴ therefore ∵ because ϶ backepsilon ⊸ multimap
    ← leftarrow → to ↔ leftrightarrow ⇐ Leftarrow ⇒ Rightarrow ⇔ Leftrightarrow ↑ uparrow
    ↓ downarrow ↕ updownarrow ⇑ Uparrow ⇓ Downarrow ⇕ Updownarrow ↗ nearrow ↘ searrow ↖ nwarrow
    ↙ swarrow ↦ mapsto ⟼ longmapsto ⟵ longleftarrow ⟶ longrightarrow ⟷ longleftrightarrow
    ⟸ Longleftarrow ⟹ Longrightarrow ⟺ Longleftrightarrow ↪ hookrightarrow ↩ hookleftarrow
    ↼ leftharpoonup ↽ leftharpoondown ⇀ rightharpoonup ⇁ rightharpoondown ⇌ rightleftharpoons
    ⇋ leftrightharpoons ↾ upharpoonright ⇂ downharpoonright ↿ upharpoonleft ⇃ downharpoonleft
    ↠ twoheadrightarrow ↞ twoheadleftarrow ↣ rightarrowtail ↢ leftarrowtail ⇇ leftleftarrows
    ⇉ rightrightarrows ⇈ upuparrows ⇊ downdownarrows ⇆ leftrightarrows ⇄ rightleftarrows ↰ Lsh
    ↱ Rsh ⇝ rightsquigarrow ↭ leftrightsquigarrow ↫ looparrowleft ↬ looparrowright ⇛ Rrightarrow
    ⇚ Lleftarrow ↶ curvearrowleft ↷ curvearrowright ↺ circlearrowleft ↻ circlearrowright
    ↚ nleftarrow ↛ nrightarrow ↮ nleftrightarrow ⇍ nLeftarrow ⇏ nRightarrow ⇎ nLeftrightarrow
    ⇢ dashrightarrow ⇠ dashleftarrow
""") | {
    "≉": r"\not\approx",
    "≄": r"\not\simeq",
    "⊅": r"\not\supset",
    "≭": r"\not\asymp",
    "⩴": "::=",
    "∶": ":",
    "≔": ":=",
    "≕": "=:",
    "≢": r"\not\equiv",
    "⊄": r"\not\subset",
    "∌": r"\not\ni",
}
_OPERATORS = _commands("""
    ∑ sum ∏ prod ∐ coprod ∫ int ∬ iint ∭ iiint ∮ oint ∯ oiint ⋃ bigcup ⋂ bigcap ⨄ biguplus
    ⨆ bigsqcup ⋀ bigwedge ⋁ bigvee ⨁ bigoplus ⨂ bigotimes ⨀ bigodot
""")
_OPENING = _commands(
    "( . [ . { { ⟨ langle \u2329 langle \u3008 langle ⌊ lfloor ⌈ lceil ⟦ llbracket"
)
_CLOSING = _commands(
    ") . ] . } } ⟩ rangle \u232a rangle \u3009 rangle ⌋ rfloor ⌉ rceil ⟧ rrbracket"
)
_ACCENTS = _commands("""
    ˆ hat ^ hat \u0302 hat ˜ tilde ~ tilde \u0303 tilde ¯ bar ˉ bar \u0304 bar \u0305 bar ‾ bar
    ˙ dot \u0307 dot ¨ ddot \u0308 ddot ˇ check \u030c check ˘ breve \u0306 breve ´ acute
    \u0301 acute ` grave \u0300 grave ˚ mathring \u030a mathring \u20d7 vec \u20d6 overleftarrow
""")
NOT = r"\not"
# A piece stands for itself until it is joined to the others.
PIECES = "⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⎷⏐┌╭╮╰╯⏞⏟⎯"
_TABLES = {
    Role.VARIABLE: GREEK | LETTERLIKE | _ORDINARY,
    Role.DIGIT: {digit: digit for digit in "0123456789"},
    Role.OPERATOR: _OPERATORS,
    Role.BINARY: _BINARY,
    Role.RELATION: _RELATIONS | {"\u0338": NOT},
    Role.OPEN: _OPENING,
    Role.CLOSE: _CLOSING,
    Role.FENCE: {"|": "|", "∣": "|", "‖": r"\Vert", "∥": r"\Vert"},
    Role.PUNCTUATION: {mark: mark for mark in ",;."},
    Role.ACCENT: _ACCENTS,
    Role.RADICAL: {"√": r"\surd"},
    Role.PIECE: {piece: piece for piece in PIECES},
    Role.PROSE: {mark: mark for mark in "-‐–—'\"‘’“”?$§¶£€¥®©"},
}
SYMBOLS = {
    character: (latex, role)
    for role, table in _TABLES.items()
    for character, latex in table.items()
}
# An extension font's large union has the name of the small one.
ENLARGED = dict(zip("∪∩⊎⊔∧∨⊕⊗⊙ΣΠ", "⋃⋂⨄⨆⋀⋁⨁⨂⨀∑∏", strict=True))

# These are never the name of something in a formula, nor a product of variables.
COMMON_WORDS = frozenset(
    """a all also an and any are as at be but by each else for from has have if iff in into is it its
    let no not of on onto or otherwise over per so some such than that the then thus to was we when
    where with""".split()
)
FUNCTIONS = {
    name: "\\" + name
    for name in """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg
    lim liminf limsup ln log max min Pr sec sin sinh sup tan tanh""".split()
} | {
    "argmax": r"\operatorname{arg\,max}",
    "argmin": r"\operatorname{arg\,min}",
    "esssup": r"\operatorname{ess\,sup}",
    "essinf": r"\operatorname{ess\,inf}",
    "mod": r"\bmod",
}

# Words in the Unicode names of mathematical letters, and the commands for those alphabets.
_ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb",
    "SCRIPT": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "SANS-SERIF": "mathsf",
    "MONOSPACE": "mathtt",
    "BOLD ITALIC": "boldsymbol",
    "BOLD": "mathbf",
    "ITALIC": "",
    "PLANCK": "",
}
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffℂℊ-ℎℐℒℕℙ-ℛℝℤℨℬℭℯ-ℱℳℴⅅ-ⅉ]")
_ESCAPED = str.maketrans(
    {mark: "\\" + mark for mark in "{}&#%_"}
    | {
        "\\": r"\textbackslash{}",
        "$": r"\textdollar{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "`": "‘",
    }
)


def styled_letter(character: str) -> tuple[str, str] | None:
    """For one of Unicode's mathematical letters: the plain letter, and its alphabet's command."""
    if not _STYLED_LETTER.fullmatch(character):
        return None
    name = unicodedata.name(character, "")
    alphabet = next((command for word, command in _ALPHABETS.items() if word in name), "")
    # One step only: all of them would make ϵ an ε.
    code = unicodedata.decomposition(character).rpartition(" ")[2]
    return (chr(int(code, 16)), alphabet) if code else None


def as_text(words: str) -> str:
    """LaTeX that prints these characters, whatever they are."""
    return rf"\text{{{words.translate(_ESCAPED)}}}"
