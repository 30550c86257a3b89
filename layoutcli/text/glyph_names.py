"""Which characters a glyph's name stands for: Adobe's list, and the names in TeX's fonts."""

import re
from functools import lru_cache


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
""")
# What an extension font adds to the name of a larger delimiter or operator; and a figure's style.
_VARIANT = re.compile(r"(?:[Bb]igg?|text|display|(?:tab)?oldstyle|fitted|small)$")
PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


@lru_cache(maxsize=4096)
def text_of_name(name: str) -> str:
    """Empty for a name that says nothing, such as `g17`."""
    from fontTools.agl import toUnicode

    plain = name.partition(".")[0]
    for each in (plain, _VARIANT.sub("", plain)):
        text: str = TEX.get(each) or toUnicode(each)
        if text and not PRIVATE_USE.search(text):
            return text
    return ""
