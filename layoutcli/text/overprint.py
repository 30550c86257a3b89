"""Text that lies over other text: a second copy of it, another run, or a watermark."""

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.text.glyphs import FAR, SLANTED, Glyphs, changes, either, groups_of, usual

OFFSET = 0.2  # ems between the copies of a character, at most
LEVEL = 0.02  # ems: copies on one baseline must be nearer than the letters of "ll" ...
LEVEL_OFFSET = 0.5  # ... so within this share of their width
NEIGHBOURS = 8  # in the sorted order, that a character is compared with
LINE_WEIGHT = 7.3  # spreads the lines out in that order
OVERPRINTED = 0.25, 0.5  # ems by which a digit, and a letter, overlaps what is no part of its word
HUGE = 2.5  # times the page's usual size
CROSSINGS, CROSSING_SHARE = 2, 0.15  # of a watermark's letters, that lie on other words
SAMPLE = 100  # letters
MOST_STYLES = 16


def _close_pairs(glyphs: Glyphs) -> tuple[Array, Array]:
    """The rows of equal characters that may lie at one place."""
    place = glyphs.code * 1e7 + glyphs.left + LINE_WEIGHT * glyphs.baseline
    order = place.argsort()
    place, reach = place[order], ((1 + LINE_WEIGHT) * OFFSET * glyphs.size)[order]
    near = (np.diff(place) < reach[1:]).nonzero()[0]
    firsts, seconds = [near], [near + 1]
    for step in range(2, NEIGHBOURS + 1):
        near = near[: near.searchsorted(len(place) - step)]
        others = near + step
        is_near = place[others] - place[near] < reach[others]
        if not len(near := near[is_near]):
            break
        firsts.append(near)
        seconds.append(others[is_near])
    return order[np.concatenate(firsts)], order[np.concatenate(seconds)]


def _copies(glyphs: Glyphs) -> tuple[Array, Array, Array]:
    """For each character that is printed twice: the lower row, the upper, and their distance."""
    one, other = _close_pairs(glyphs)
    size = glyphs.size[one]
    across = np.abs(glyphs.left[one] - glyphs.left[other])
    down = np.abs(glyphs.baseline[one] - glyphs.baseline[other])
    offset = np.maximum(across, down)
    twins = offset < OFFSET * size
    width, same_object = glyphs.right[one] - glyphs.left[one], glyphs.row[one] == glyphs.row[other]
    twins &= (across < LEVEL_OFFSET * width) | ((down > LEVEL * size) & ~same_object)
    twins &= np.abs(glyphs.size[other] - size) < LEVEL * size
    twins &= ~(same_object & (across == 0))  # the letters of the ligature "ff"
    one, other = one[twins], other[twins]
    turn = glyphs.row * len(glyphs) + np.arange(len(glyphs))
    lower = np.where(turn[one] < turn[other], one, other)
    return lower, one + other - lower, offset[twins]


def without_copies(glyphs: Glyphs, is_shown: Array, colours: Floats) -> Glyphs:
    """The glyphs that are shown, each once. Two copies in one colour are bold; else one is a shadow."""
    lower, upper, offset = _copies(glyphs)
    is_fake_bold = (colours[glyphs.row[lower]] == colours[glyphs.row[upper]]).all(axis=1)
    glyphs.bold[upper[is_fake_bold & (offset > 0)]] = True
    is_shown[upper[is_shown[lower]]] = True
    is_top = np.ones(len(glyphs), bool)
    is_top[lower] = False
    glyphs.hidden = (is_top & ~is_shown).cumsum()
    return glyphs.take(is_top & is_shown)


def overprinted(glyphs: Glyphs) -> Array:
    """For each joint, whether glyphs of two objects lie on one another there, on one baseline."""
    # An italic letter overhangs its neighbour, and many a symbol is built of two.
    is_plain = glyphs.within(ord("!"), ord("z")) | glyphs.within(ord("¢"), ord("¥"))
    is_plain = (is_plain | (glyphs.code == ord("€"))) & ~glyphs.italic & ~glyphs.is_stand_in
    is_plain &= np.abs(glyphs.slant) < SLANTED
    least = np.where(either(glyphs.within(ord("0"), ord("9"))), *OVERPRINTED)
    is_level = np.abs(np.diff(glyphs.baseline)) < OFFSET * glyphs.joint_sizes()
    return np.asarray(
        (glyphs.gaps() < -least) & is_level & changes(glyphs.row) & ~either(~is_plain)
    )


def untangled(glyphs: Glyphs) -> Glyphs:
    """With runs that are printed over one another in their order of drawing, not woven by place."""
    if not (is_overprinted := overprinted(glyphs)).any():
        return glyphs
    ends = glyphs.line_ends() | (glyphs.gaps() > FAR)
    stretch = groups_of(ends)
    is_tangled = np.bincount(stretch[1:], is_overprinted & ~ends, stretch[-1] + 1) > 0
    return glyphs.take(np.lexsort((glyphs.row * is_tangled[stretch], stretch)))


def watermarked(glyphs: Glyphs) -> Array:
    """Whether each belongs to slanted or huge text that runs across the page's other text."""
    odd = glyphs.size > HUGE * usual(glyphs.size)
    if glyphs.slant.any():
        odd |= np.abs(glyphs.slant - usual(glyphs.slant)) > SLANTED
    marked = np.zeros(len(glyphs), bool)
    if not odd.any():
        return marked
    style = (glyphs.turn + glyphs.slant).round() * 1e6 + glyphs.size.round()
    left, top, right, bottom = glyphs.ink[~odd].T
    x, y = (left + right) / 2, (top + bottom) / 2
    for value in sorted(set(style[odd].tolist()))[-MOST_STYLES:]:
        members = np.flatnonzero(odd & (style == value))
        x0, y0, x1, y1 = glyphs.ink[members[:: len(members) // SAMPLE + 1]].T[:, :, None]
        crossing = ((x0 < x) & (x < x1) & (y0 < y) & (y < y1)).any(axis=1)
        marked[members] = crossing.sum() >= CROSSINGS and crossing.mean() >= CROSSING_SHARE
    return marked
