"""Exponents, indices and note marks: characters that are raised or lowered from their line."""

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.text.glyphs import FAR, Glyphs, starts_of, usual

SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
AS_THEY_ARE = frozenset(",.;:*∗⋆†‡§¶®©™°◦′″'’")  # these cannot be taken for part of a word
# Distances are in ems of the line.
SMALLER = 0.4, 0.92  # times the line's size
RAISED, LOWERED = (0.17, 0.78), (0.08, 0.45)
FULL_SIZE_SHIFT, FULL_SIZE_DIGITS = 0.2, 3  # for digits that are moved but not made smaller
DESIGNED_LIFT, DESIGNED_HEIGHT = 0.2, 0.55
DIGITS = ord("0"), ord("9")
SHAPES = ord("■"), ord("☒")  # a large bullet or tick box has no exponent
TOUCHING = 0.13
AFTER, BEFORE = 0.4, 0.65  # the widest gap to the word that it follows or, as a note's mark, begins
OVERLAP = 0.45  # an index may stand under an exponent, or under an italic letter
LONGEST, LONGEST_APART = 24, 3  # characters; for those that touch no word
STEP = 0.05  # a change of baseline or size that begins another stretch
MOST_PAIRS = 200_000


def _shifts(glyphs: Glyphs, starts: Array, lasts: Array) -> dict[int, bool]:
    """Stretches that stand by another as its script, and whether each is raised."""
    size, length = glyphs.size[starts], lasts - starts + 1
    is_digits = np.logical_and.reduceat(glyphs.within(*DIGITS), starts)
    is_digits &= length <= FULL_SIZE_DIGITS
    small = ((length <= LONGEST) & ((size < max(SMALLER) * size.max()) | is_digits)).nonzero()[0]
    if not len(small):
        return {}
    if len(small) * len(starts) <= MOST_PAIRS:  # some programs draw all marks after the text
        hosts = np.arange(len(starts))[None]
    else:
        hosts = (small[:, None] + np.array([-2, -1, 1])).clip(0, len(starts) - 1)
    rise = (glyphs.baseline[starts[hosts]] - glyphs.baseline[starts[small], None]) / size[hosts]
    at, which = np.nonzero((np.abs(rise) > min(LOWERED)) & (np.abs(rise) < max(RAISED)))
    if not len(at):
        return {}
    own, rise = small[at], rise[at, which]
    host = hosts[at % len(hosts), which]  # one row of hosts may serve them all

    em, ratio = size[host], size[own] / size[host]
    after = (glyphs.left[starts[own]] - glyphs.right[lasts[host]]) / em
    before = (glyphs.left[starts[host]] - glyphs.right[lasts[own]]) / em
    is_brief = length[own] <= LONGEST_APART
    is_near = np.maximum(after, before) < BEFORE
    if not (is_near & (is_brief | (after > -OVERLAP))).any():  # only lines of other columns
        return {}
    touches = (after > -OVERLAP) & (after < TOUCHING)
    follows = (after > -OVERLAP) & (after < AFTER)
    leads = (before > -OVERLAP) & (before < BEFORE)
    # In a line that was drawn whole, a mark that is added later lies within its host.
    within = (after < 0) & (before < 0) & (length[host] > LONGEST) & is_brief
    is_smaller = (ratio > min(SMALLER)) & (ratio < max(SMALLER))
    raised = (rise > min(RAISED)) & (touches | ((follows | leads) & is_brief) | within)
    lowered = (-rise < max(LOWERED)) & (rise < 0) & (touches | within)
    is_moved = is_digits[own] & (np.abs(ratio - 1) < STEP) & (np.abs(rise) > FULL_SIZE_SHIFT)
    is_moved &= touches & ((rise > 0) | ~is_digits[host])
    found = np.where(is_smaller, raised | lowered, is_moved)
    found &= glyphs.turn[starts[own]] == glyphs.turn[starts[host]]
    host_code = glyphs.code[lasts[host]]
    found &= (length[host] > 1) | (host_code < min(SHAPES)) | (host_code > max(SHAPES))
    return dict(zip(own[found].tolist(), (rise[found] > 0).tolist(), strict=True))


def _raised_in_their_font(glyphs: Glyphs) -> Array:
    """The rows of digits that are small and high by design, on the line's own baseline."""
    _, top, _, bottom = glyphs.upright_ink().T
    lift = (glyphs.baseline - bottom) / glyphs.size
    high: Array = (glyphs.within(*DIGITS) & (lift > DESIGNED_LIFT)).nonzero()[0]
    if len(high) and abs(usual(lift)) > STEP:
        return high[:0]  # this page's ink does not stand on its baselines
    return np.asarray(high[(bottom - top)[high] < DESIGNED_HEIGHT * glyphs.size[high]])


def write_scripts(glyphs: Glyphs, gaps: Floats, breaks: Array, is_exempt: Array) -> Array:
    """Gives raised and lowered characters their Unicode forms, or else a word of their own.

    It changes `glyphs` and `breaks`, and returns which rows are raised or lowered.
    """
    sizes = glyphs.joint_sizes()
    step = STEP * sizes
    ends = (np.abs(np.diff(glyphs.baseline)) > step) | (np.abs(np.diff(glyphs.size)) > step)
    starts = starts_of(ends | (np.abs(gaps) > FAR))
    lasts = np.append(starts[1:], len(glyphs)) - 1
    is_script = np.zeros(len(glyphs), bool)
    for stretch, is_raised in _shifts(glyphs, starts, lasts).items():
        start, end = starts[stretch], lasts[stretch] + 1
        if is_exempt[start]:
            continue
        forms, letters = SUPERSCRIPTS if is_raised else SUBSCRIPTS, glyphs.text[start:end].tolist()
        has_forms = all(letter in forms or letter in AS_THEY_ARE for letter in letters)
        if has_forms:
            glyphs.text[start:end] = [forms.get(letter, letter) for letter in letters]
            glyphs.code[start:end] = [ord(letter[0]) for letter in glyphs.text[start:end]]
        is_script[start:end] = True
        for joint in (start - 1, end - 1):
            if not 0 <= joint < len(breaks):
                continue
            if not has_forms:
                neighbour = glyphs.text[joint if joint < start else joint + 1]
                breaks[joint] |= neighbour.isalnum()
            elif -OVERLAP < gaps[joint] < TOUCHING:  # PDFium may have guessed a space
                shift = abs(glyphs.baseline[joint + 1] - glyphs.baseline[joint])
                breaks[joint] &= shift > max(RAISED) * sizes[joint]
    for row in _raised_in_their_font(glyphs).tolist():
        if not is_exempt[row] and glyphs.text[row] in SUPERSCRIPTS:
            glyphs.text[row] = SUPERSCRIPTS[glyphs.text[row]]
            glyphs.code[row] = ord(glyphs.text[row])
    return is_script
