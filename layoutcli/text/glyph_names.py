"""Which characters a glyph's name stands for: Adobe's list, TeX's names and publishers'."""

import re
import sys
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_uppercase

from layoutcli.text.fonts import Font


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Those that Adobe's list lacks, or gives a private code or another meaning.
TEX = _table("""
    Delta Δ Omega Ω mu μ epsilon1 ϵ theta1 ϑ pi1 ϖ rho1 ϱ sigma1 ς kappa1 ϰ lscript ℓ dotlessj ȷ
    weierstrass ℘ Ifractur ℑ Rfractur ℜ Ifraktur ℑ Rfraktur ℜ planckover2pi ℏ planckover2pi1 ℏ
    Digamma ϝ digamma ϝ Finv Ⅎ Gmir ⅁ Omegainv ℧ beth ℶ gimel ℷ daleth ℸ
    vector \u20d7 tie \u0361 negationslash \u0338 hatwide \u0302 hatwider \u0302 hatwidest \u0302
    tildewide \u0303 tildewider \u0303 tildewidest \u0303 suppress \u0337
    dotacc \u0307 ddotacc \u0308 Box □ Diamond ◇ leadsto ⇝
    arrowlefttophalf ↼ arrowleftbothalf ↽ arrowrighttophalf ⇀ arrowrightbothalf ⇁
    arrowhookleft ↪ arrowhookright ↩ mapsto ↦ arrownortheast ↗ arrowsoutheast ↘
    arrownorthwest ↖ arrowsouthwest ↙ arrowbothv ↕ arrowdblbothv ⇕
    triangleright ▷ triangleleft ◁ triangle △ triangleinv ▽ star ⋆ flat ♭ natural ♮ sharp ♯
    slurbelow ⌣ slurabove ⌢ diamondmath ⋄ minusplus ∓ circleminus ⊖ circledivide ⊘ circledot ⊙
    circlecopyrt ◯ openbullet ∘ equivasymptotic ≍ precedesequal ⪯ followsequal ⪰ lessmuch ≪
    greatermuch ≫ follows ≻ similarequal ≃ prime ′ owner ∋ latticetop ⊤ unionmulti ⊎
    turnstileleft ⊢ turnstileright ⊣ floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉
    angbracketleft ⟨ angbracketright ⟩ angleleft ⟨ angleright ⟩ bardbl ‖ wreathproduct ≀
    coproduct ∐ nabla ∇ unionsq ⊔ intersectionsq ⊓ subsetsqequal ⊑ supersetsqequal ⊒
    contintegral ∮ integraldbl ∬ integraltrpl ∭ vextendsingle | vextenddouble ‖
    dblbracketleft ⟦ dblbracketright ⟧ llbracket ⟦ rrbracket ⟧
    parenlefttp ⎛ parenleftex ⎜ parenleftbt ⎝ parenrighttp ⎞ parenrightex ⎟ parenrightbt ⎠
    bracketlefttp ⎡ bracketleftex ⎢ bracketleftbt ⎣ bracketrighttp ⎤ bracketrightex ⎥
    bracketrightbt ⎦ bracelefttp ⎧ braceleftmid ⎨ braceleftbt ⎩ braceex ⎪ bracerighttp ⎫
    bracerightmid ⎬ bracerightbt ⎭ integralex ⎮ radicalbt ⎷ radicalvertex ⏐ radicaltp ┌
    radicalex ‾ arrowvertex ⏐ arrowvertexdbl ‖ arrowhorizex ⎯ arrowtp ↑ arrowbt ↓ arrowdbltp ⇑
    arrowdblbt ⇓ bracehtipdownleft ╭ bracehtipdownright ╮ bracehtipupleft ╰ bracehtipupright ╯
    registerserif ® registersans ® copyrightserif © copyrightsans © trademarkserif ™
    trademarksans ™ visiblespace ␣ visualspace ␣ hyphenchar - sfthyphen -
    squaredot ⊡ squareplus ⊞ squaremultiply ⊠ squareminus ⊟ square □ squaresolid ■
    squaresmallsolid ▪ diamondsolid ◆ clockwise ↻ anticlockwise ↺ harpoonleftright ⇌
    harpoonrightleft ⇋ forces ⊩ forcesbar ⊪ satisfies ⊨ dblarrowheadright ↠ dblarrowheadleft ↞
    dblarrowleft ⇇ dblarrowright ⇉ dblarrowup ⇈ dblarrowdwn ⇊ harpoonupright ↾ harpoondownright ⇂
    harpoonupleft ↿ harpoondownleft ⇃ arrowtailright ↣ arrowtailleft ↢ arrowparrleftright ⇆
    arrowparrrightleft ⇄ shiftleft ↰ shiftright ↱ squiggleright ⇝ squiggleleftright ↭
    curlyleft ↫ curlyright ↬ circleequal ≗ followsorequal ≿ greaterorsimilar ≳
    greaterorapproxeql ⪆ multimap ⊸ equalsdots ≑ defines ≜ precedesorequal ≾ lessorsimilar ≲
    lessorapproxeql ⪅ equalorless ⪕ equalorgreater ⪖ equalorprecedes ⋞ equalorfollows ⋟
    precedesorcurly ≼ followsorcurly ≽ lessdblequal ≦ greaterdblequal ≧ lessorequalslant ⩽
    greaterorequalslant ⩾ primereverse ‵ axisshort - equaldotrightleft ≓ equaldotleftright ≒
    squareimage ⊏ squareoriginal ⊐ trianglerightequal ⊵ triangleleftequal ⊴ between ≬
    triangledownsld ▼ trianglerightsld ▶ triangleleftsld ◀ trianglesolid ▲ arrowaxisright →
    arrowaxisleft ← ringinequal ≖ lessequalgreater ⋚ greaterlessequal ⋛ lessdbleqlgreater ⪋
    greaterdbleqlless ⪌ Yen ¥ arrowtripleright ⇛ arrowtripleleft ⇚ check ✓ orunderscore ⊻ nand ⊼
    perpcorrespond ⩞ measuredangle ∡ sphericalangle ∢ smile ⌣ frown ⌢ subsetdbl ⋐ supersetdbl ⋑
    uniondbl ⋓ intersectiondbl ⋒ uprise ⋏ downfall ⋎ multiopenleft ⋋ multiopenright ⋌
    subsetdblequal ⫅ supersetdblequal ⫆ difference ≏ geomequivalent ≎ muchless ⋘ muchgreater ⋙
    rightanglenw ⌜ rightanglene ⌝ rightanglesw ⌞ rightanglese ⌟ circleR ® circleS Ⓢ fork ⋔
    dotplus ∔ revsimilar ∽ revasymptequal ⋍ maltesecross ✠ complement ∁ intercal ⊺ circlering ⊚
    circleasterisk ⊛ lessornotequal ≨ greaterornotequal ≩ notlessequal ≰ notgreaterequal ≱
    notfollows ⊁ lessornotdbleql ≨ greaterornotdbleql ≩ notlessorslnteql ≰ notgreaterorslnteql ≱
    lessnotequal ⪇ greaternotequal ⪈ notprecedesoreql ⋠ notfollowsoreql ⋡ notsimilar ≁
    notapproxequal ≇ upslope ╱ downslope ╲ notsubsetoreql ⊊ notsupersetoreql ⊋ subsetnoteql ⊊
    supersetnoteql ⊋ subsetornotdbleql ⫋ supersetornotdbleql ⫌ subsetornoteql ⫋
    supersetornoteql ⫌ notsubseteql ⊈ notsuperseteql ⊉ notbar ∤ notshortbar ∤
    notshortparallel ∦ notturnstile ⊬ notforces ⊮ notsatisfies ⊭ notforcesextra ⊯
    nottriangeqlright ⋭ nottriangeqlleft ⋬ nottriangleleft ⋪ nottriangleright ⋫ notarrowleft ↚
    notarrowright ↛ notdblarrowleft ⇍ notdblarrowright ⇏ notdblarrowboth ⇎ notarrowboth ↮
    dividemultiply ⋇ notexistential ∄ equalorsimilar ≂ lessdot ⋖ greaterdot ⋗ multicloseleft ⋉
    multicloseright ⋊ barshort ∣ parallelshort ∥ integerdivide ∖ approxorequal ≊
    followsorapproxeql ⪸ precedesorapproxeql ⪷ archleftdown ↶ archrightdown ↷ epsiloninv ϶
    nequal ≠ nelement ∉ nowner ∌ simequal ≅ doteq ≐ colonequal ≔ equalcolon ≕ nequivalence ≢
    nsimilar ≁ napproxequal ≉ nsimilarequal ≄ notsimequal ≇ npropersubset ⊄ npropersuperset ⊅
    nparallel ∦ parallel1 ∥ mapsfrom ↤ medcircle ○ medbullet ● lhd ⊲ rhd ⊳ unlhd ⊴ unrhd ⊵ Bowtie ⋈
    apprle ≲ apprge ≳ sqsubset ⊏ sqsupset ⊐ diameter ⌀ iinteg ∬ iiinteg ∭ dblcontinteg ∯ iint ∬
    iiint ∭ varint ∫ dispvarint ∫
""")
# The numbers in Linotype's mathematical fonts, the bullet of IBM's manuals, and Wingdings' names.
PUBLISHERS = _table("""
    H11001 + H11002 − H11003 × H11004 ÷ H11005 = H11006 ± H11007 ∓ H11008 ∝ H11009 ∞ H11011 ∼
    H11013 ≡ H11015 ≈ H11021 < H11022 > H11032 ′ H11033 ″ H11034 ° H11080 · H11128 ∂ H11229 ≃
    H11270 ≪ H11271 ≫ H11349 ≤ H11350 ≥ H18528 · H20648 ‖ H20841 | H20849 ( H20850 ) H20851 [
    H20852 ] H20853 { H20854 } H20855 ⟨ H20856 ⟩ H20858 ∑ H20862 / H20885 ∫ H20906 √
    H9003 Γ H9004 Δ H9008 Θ H9011 Λ H9016 Π H9018 Σ H9021 Φ H9023 Ψ H9024 Ω H9251 α H9252 β H9253 γ
    H9254 δ H9255 ε H9256 ζ H9257 η H9258 θ H9259 ι H9260 κ H9261 λ H9262 μ H9263 ν H9264 ξ H9266 π
    H9267 ρ H9268 σ H9270 τ H9271 υ H9272 φ H9273 χ H9274 ψ H9275 ω H9278 ϕ H9280 ϵ
    SM590000 ► box2 □ box3 □ box4 ☐ boxshadowdwn ❑ boxshadowup ❒ boxcheckbld ☑ boxxmarkbld ☒
    checkbld ✓ xmarkbld ✗ square4 ▪ square6 ■ circle4 • circle6 ● rhombus4 ◆ rhombus6 ◆ xrhombus ❖
    head2right ➢ barb2right → barb4right ➔
""")
DINGBATS = _table("""
    a4 ☎ a12 ☞ a19 ✓ a20 ✔ a21 ✕ a22 ✖ a23 ✗ a24 ✘ a35 ★ a71 ● a72 ❍ a73 ■ a74 ❏ a75 ❑ a76 ▲
    a77 ▼ a78 ◆ a79 ❖ a109 ♠ a110 ♥ a111 ♦ a112 ♣ a117 ✉ a160 ➔ a161 → a173 ➢ a174 ➤ a203 ❐
    a204 ❒
""")
# In mathematical fonts alone. Adobe's list has the two phis the other way round.
MATHEMATICAL = _table("phi ϕ phi1 φ bbk 𝕜") | {
    f"bb{letter}": double
    for letter, double in zip(ascii_uppercase, "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ", strict=True)
}
VARIANT_LETTERS = _table("g1 g v1 v w1 w y1 y")  # of txmia and pxmia: elsewhere `g1` is a number
# What an extension font adds to the name of a larger delimiter or operator; and a figure's style.
_VARIANT = re.compile(r"(?:[Bb]igg?|text|display|(?:tab)?oldstyle|fitted|small)$")
PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_CODE_POINTS = re.compile(r"uni((?:[0-9A-F]{4})+)|u([0-9A-F]{4,6})")


@cache
def _adobe_list() -> dict[str, str]:
    """Each name's code points, in hexadecimal."""
    lines = Path(__file__).with_name("glyphlist.txt").read_text("ascii").splitlines()
    return dict(line.split(";") for line in lines if not line.startswith("#"))


def _by_adobe(name: str) -> str:
    """A name of the list, or one that spells out code points, such as `uni2212`."""
    points = _adobe_list().get(name, "").split()
    if spelt := _CODE_POINTS.fullmatch(name):
        points = re.findall("....", spelt[1]) if spelt[1] else [spelt[2]]
    return "".join(chr(min(int(point, 16), sys.maxunicode)) for point in points)


def _in_font(name: str, font: Font) -> str | None:
    if font.mathematical:
        return MATHEMATICAL.get(name) or (
            VARIANT_LETTERS.get(name) if "xmia" in font.name.lower() else None
        )
    return DINGBATS.get(name) if "dingbats" in font.name.lower() else None


def text_of_name(name: str, font: Font) -> str:
    """Empty for a name that says nothing, such as `g17`."""
    plain = name.partition(".")[0]
    return _in_font(plain, font) or _in_any_font(plain)


@lru_cache(maxsize=4096)
def _in_any_font(plain: str) -> str:
    """What a name means whatever its font. A ligature's parts are joined by `_`."""
    for each in (plain, _VARIANT.sub("", plain)):
        parts = [
            TEX.get(part) or PUBLISHERS.get(part) or _by_adobe(part) for part in each.split("_")
        ]
        if all(parts) and not PRIVATE_USE.search(text := "".join(parts)):
            return text
    return ""
