"""What the judge is told about each piece of text that it labels."""

import re
from typing import NamedTuple

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.labels import FURNITURE, LABELS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.boxes import (
    MOST_PAIRS,
    NOBODY,
    coverage,
    extents,
    gaps,
    ious,
    least,
    most,
    neighbours,
    overlaps,
)
from layoutcli.regions.grids import cell_squares
from layoutcli.regions.judge.candidates import KINDS, Verdicts
from layoutcli.regions.judge.evidence.seams import has_drawn_marker, run_votes
from layoutcli.regions.judge.network import Evidence, columns, ratio
from layoutcli.regions.judge.paragraphs import Unlabelled
from layoutcli.regions.judge.proposals import FOUND, ORIGINS
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.runs import MARKERS, Runs, Wording
from layoutcli.text import lexicon

FAR = 30.0  # ems: stands for no neighbour
INSIDE = 0.6
SAME_THING = 0.5  # IoU
MARGIN = 0.13  # of the page: headers and footers have their middle in it
SHORT_HEIGHT = 2.5  # ems: two lines
TITLE_TYPE, NOTE_TYPE = 2.6, 0.6  # larger and smaller than the body's, as `ratio` measures
MOSTLY, SYMBOLS = 0.85, 0.3
FLAGS = ("first run", "reads as")
READ = 300  # characters of a block
SHORT = 60  # characters
ENDING = Wording._fields.index("ends_bold")  # the first field that is about a run's end
SIDES = ("left", "above", "right", "below")
COMMON = LABELS[: LABELS.index("document_index")]
DIGIT = re.compile(r"\d")
ADDRESS = re.compile(r"@|://|www\.|©|\b(?:doi|DOI|ISSN)\b")
PROGRAM_SYMBOL = re.compile(r"[=(){}\[\]<>;_$#\\|]")
# A prompt, an option or a pipe after a word, or a path from home.
COMMAND = re.compile(r"^[$>#] |\w (?:--?[a-z]|\| |~/)")
CALL = re.compile(
    rf"[{lexicon.RAISED}{lexicon.NOTE_SIGNS}](?<=\S.)[{lexicon.RAISED}*]*"
)  # of a note, in the text
DIVISION = re.compile(rf"{lexicon.any_word('chapters', 'divisions')} [\dIVXA-Z]|第")


class Reading(NamedTuple):
    """What a block's text says."""

    page_number: bool = False
    later_page_number: bool = False
    number_at_an_end: bool = False
    stock_heading: bool = False
    back_matter: bool = False
    division: bool = False
    title_case: float = 0
    year: bool = False
    address: bool = False
    key_and_value: bool = False
    leader: bool = False
    command: bool = False
    program_symbols: float = 0
    digits: float = 0
    commas: float = 0
    mark_is_called: bool = False


def _reading(text: str, calls: set[str]) -> Reading:
    is_short, words, mark = len(text) < SHORT, text.split() or [""], lexicon.note_mark(text)
    name = lexicon.letters(text) if is_short else ""
    has_digit = bool(DIGIT.search(text)) or len(words) == 1
    numbers = lexicon.page_numbers_in(text) if has_digit and len(text) < 2 * SHORT else []
    numbers = [one for one in numbers if not lexicon.YEAR.fullmatch(one.number)]
    return Reading(
        page_number=any(not one.rest for one in numbers),
        later_page_number=any(one.number != "1" for one in numbers),
        number_at_an_end=bool(numbers),
        stock_heading=name in lexicon.STOCK_HEADINGS,
        back_matter=name in lexicon.BACK_MATTER,
        division=bool(DIVISION.match(text)),
        title_case=sum(map(str.istitle, words)) / len(words),
        year=bool(lexicon.YEAR.search(text)),
        address=bool(ADDRESS.search(text)),
        key_and_value=": " in text[:SHORT],
        leader=bool(lexicon.LEADER.search(text)),
        command=bool(COMMAND.search(text[:SHORT])),
        program_symbols=10 * len(PROGRAM_SYMBOL.findall(text)) / max(len(text), 1),
        digits=len(DIGIT.findall(text, 0, SHORT)) / max(len(text[:SHORT]), 1),
        commas=(text.count(",") + text.count(".")) / len(words),
        mark_is_called=mark is not None and mark.text in calls,
    )


def _padded(values: Array, count: int) -> Array:
    """With rows of zeros for the blocks that have no runs."""
    return np.concatenate([values, np.zeros((count - len(values), *values.shape[1:]))])


def _text(scene: Scene, draft: Unlabelled) -> Evidence:
    """The type, the shape and the wording of each group."""
    runs, count = draft.runs, len(draft.groups)
    (left, top, right, _), near = runs.boxes.T, runs.near
    group_of = np.full(len(runs) + 1, NOBODY)
    for group, rows in enumerate(draft.groups):
        group_of[rows] = group
    own = group_of[:-1]
    order = np.lexsort((top, own))
    sizes = np.bincount(own, minlength=count)
    first, last = order[sizes.cumsum() - sizes], order[sizes.cumsum() - 1]

    def within(rows: Array, side: Array) -> Array:
        return np.where(group_of[side[rows]] == np.arange(count), side[rows], rows)

    first, last = within(within(first, near.left), near.left), within(last, near.right)
    beside = within(first, near.right)
    second = np.where(within(beside, near.below) != beside, near.below[beside], first)
    letters = np.bincount(own, runs.letters, count)

    def mean(values: Floats) -> Floats:
        totals = np.zeros((count, values.shape[1]))
        np.add.at(totals, own, values * runs.letters[:, None])
        return np.asarray(totals / letters[:, None])

    em = mean(runs.size[:, None])[:, 0]
    x0, y0, x1, y1 = extents(runs.boxes, own, count).T
    text_left = np.where(beside != first, left[beside], left[first] + runs.opening_widths[first, 1])
    calls = {lexicon.lowered(call) for call in CALL.findall(" ".join(runs.texts))}
    texts = (
        " ".join([runs.texts[start], *(runs.texts[row] for row in rows[:6] if row != start)])[:READ]
        for start, rows in zip(first.tolist(), map(sorted, draft.groups), strict=True)
    )
    readings = np.reshape([_reading(text, calls) for text in texts], (count, len(Reading._fields)))
    return {
        "has words": np.ones(count),
        "type size": ratio(em, scene.em),
        "type size against the largest": ratio(em, em[letters > 2].max(initial=scene.em)),
        "larger blocks": count - np.sort(em).searchsorted(1.03 * em),
        "letters": letters / 10,
        "runs": sizes,
        "in a square": np.bincount(own[cell_squares(runs).ravel()], minlength=count) / sizes,
        "height in ems": (y1 - y0) / em,
        "width in ems": (x1 - x0) / em / 3,
        "one line": second == first,
        "turned": runs.turn[first] != 0,
        "hanging indent": 2 * (left[second] - left[first]) / em,
        "hangs under the second word": 2 * np.abs(left[second] - text_left) / em,
        "space after the first word": 2
        * np.maximum(text_left - left[first] - runs.opening_widths[first, 0], 0)
        / em,
        "first line short by": (x1 - right[beside]) / em,
        "drawn marker": has_drawn_marker(scene, runs)[first],
        "page calls notes": np.full(count, min(len(calls), 2)),
        **columns("face", Runs.FACE, mean(runs.face)),
        **columns("first run", Wording._fields, runs.wording(first)),
        **columns("last run", Wording._fields[ENDING:], runs.wording(last)[:, ENDING:]),
        **columns("reads as", Reading._fields, readings),
        **columns("vote for its runs", LABELS, mean(run_votes(scene, runs))),
    }


def _votes(scene: Scene, draft: Unlabelled, boxes: Floats) -> Floats:
    """For each block and label, the best vote among the boxes like its own."""
    alike = ious(boxes, scene.boxes)
    rows, others = (alike > SAME_THING / 2).nonzero()
    weight = np.minimum(alike[rows, others] / (1.5 * SAME_THING), 1) ** 2
    votes = np.zeros((len(boxes), len(LABELS)))
    np.maximum.at(votes, rows, scene.votes[others] * weight[:, None])
    for row, block in enumerate(draft.blocks):
        if block.is_container:  # settled already
            votes[row] = np.equal(LABELS, block.label)
    return votes


def _beyond(starts: Floats, ends: Floats) -> tuple[Array, Floats]:
    """How many blocks end before each one's start, anywhere across the page, and the gap to them."""
    ordered = np.sort(ends)
    count = ordered.searchsorted(starts + (ends - starts) / 10)
    return count, np.where(count > 0, starts - ordered[count - 1], np.inf)


def _place(scene: Scene, draft: Unlabelled, boxes: Floats) -> Evidence:
    (left, top, right, bottom), em = boxes.T, scene.em
    margin, far_margin = left.min(), right.max()
    evidence = {
        "left margin": 20 * left / scene.width,
        "right margin": 20 * (1 - right / scene.width),
        "top margin": 20 * top / scene.height,
        "foot margin": 20 * (1 - bottom / scene.height),
        "place down the page": top / scene.height,
        "width": 20 * (right - left) / scene.width,
        "height": 50 * (bottom - top) / scene.height,
        "indent on the page": (left - margin) / em,
        "off centre": np.abs(left + right - margin - far_margin) / em,
        "blocks": np.full(len(boxes), len(boxes) / 5),
        "page is wide": np.full(len(boxes), scene.width > scene.height),
        "page is native": np.full(len(boxes), scene.is_native),
        "page: fixed pitch": np.full(len(boxes), scene.fixed_pitch),
    }
    for side, (count, distance) in (
        ("above", _beyond(top, bottom)),
        ("below", _beyond(-bottom, -top)),
    ):
        evidence[f"blocks {side}"] = count
        evidence[f"gap to anything {side}"] = np.minimum(distance / em, FAR)
    for label in ("table", "picture"):
        figures = as_rows([block.box for block in draft.blocks if block.label == label])
        evidence[f"distance to a {label}"] = (gaps(boxes, figures) / em).min(1, initial=FAR).clip(0)
        evidence[f"share in a {label}"] = most(coverage(figures, boxes).T)
    rules = scene.horizontal_rules[:: len(scene.horizontal_rules) * len(boxes) // MOST_PAIRS + 1]
    across, down = overlaps(boxes, rules)
    is_above, length = rules[:, 1] < top[:, None], (rules[:, 2] - rules[:, 0]) / scene.width
    return evidence | {
        "distance to a rule above": least(-down / em, (across > 0) & is_above, FAR),
        "distance to a short rule above": least(
            -down / em, (across > 0) & is_above & (length < 1 / 3), FAR
        ),
        "distance to a rule below": least(-down / em, (across > 0) & ~is_above, FAR),
        "share on an image": most(coverage(scene.images, boxes).T),
    }


def marker_kinds(own: Evidence) -> Array:
    """For each block, 0 or a number for its kind of list marker."""
    return np.asarray(sum(at * own[f"first run: {name}"] for at, name in enumerate(MARKERS, 1)))


def peer_groups(own: Evidence) -> Array:
    """A number that blocks share if they have the same type and the same kind of marker."""
    traits = 3 * own["type size"], own["face: bold"], own["face: italic"], own["has words"]
    styles = zip(marker_kinds(own).tolist(), *np.round(traits).tolist(), strict=True)
    numbers: dict[tuple[float, ...], int] = {}
    return np.array([numbers.setdefault(style, len(numbers)) for style in styles])


def _company(scene: Scene, boxes: Floats, own: Evidence, votes: Floats) -> Evidence:
    """What stands next to each block, and what the detector made of others in the same type."""
    left, top, right, bottom = boxes.T
    size, bold, common = own["type size"], own["face: bold"], votes[:, : len(COMMON)]
    marker, peers = marker_kinds(own), peer_groups(own)
    counts = np.bincount(peers)
    totals = np.zeros((len(counts), len(COMMON)))
    np.add.at(totals, peers, common)
    others = counts[peers] - 1
    evidence = {
        "peers": others,
        "missed blocks on the page": np.full(len(boxes), (votes.max(axis=1) < FOUND).sum()),
        **columns("peers' vote", COMMON, (totals[peers] - common) / np.maximum(others, 1)[:, None]),
        **columns("page's best vote", COMMON, np.broadcast_to(common.max(axis=0), common.shape)),
    }
    is_furniture = common[:, [COMMON.index(label) for label in sorted(FURNITURE)]].sum(axis=1)
    evidence["page has a later number"] = np.full(
        len(boxes), (own["reads as: later_page_number"] * is_furniture).max()
    )
    evidence["page has back matter"] = np.full(len(boxes), own["reads as: back_matter"].max())
    for side, rows in zip(SIDES, neighbours(boxes, np.zeros(len(boxes))), strict=True):
        exists, other = rows != NOBODY, boxes[rows]
        distance = np.maximum(other[:, :2] - boxes[:, 2:], boxes[:, :2] - other[:, 2:]).max(axis=1)
        is_worded = exists * own["has words"][rows]
        evidence |= {
            f"{side}: gap": np.where(exists, np.minimum(distance / scene.em, FAR), FAR),
            f"{side}: type size": is_worded * (size[rows] - size),
            f"{side}: bolder": is_worded * (bold[rows] - bold),
            f"{side}: missed": exists & (votes[rows].max(axis=1) < FOUND),
            f"{side}: same style": exists & (peers[rows] == peers),
            f"{side}: height": exists * (bottom - top)[rows] / scene.em,
            **columns(f"{side}: vote", COMMON, common[rows] * exists[:, None]),
        }
        if side in ("above", "below"):
            evidence |= {
                f"{side}: indent": exists * (left[rows] - left) / scene.em,
                f"{side}: longer by": exists * (right[rows] - right) / scene.em,
                f"{side}: has a marker": exists & (marker[rows] > 0),
                f"{side}: caption": exists * own["first run: caption"][rows],
                f"{side}: opens small": exists * own["first run: opens_small"][rows],
                f"{side}: ends in a colon": exists * own["last run: ends_in_colon"][rows],
                f"{side}: ends a sentence": exists * own["last run: ends_sentence"][rows],
            }
    return evidence


def _patterns(evidence: Evidence) -> Evidence:
    """Combinations that speak for one label. Each is too rare for a network to find it alone."""
    has = {name: values > 0 for name, values in evidence.items() if name.startswith(FLAGS)}
    size, height = evidence["type size"], evidence["height in ems"]
    down, is_short = evidence["place down the page"], (height > 0) & (height < SHORT_HEIGHT)
    is_fixed = (evidence["face: fixed_pitch"] > INSIDE) & (evidence["page: fixed pitch"] < MOSTLY)
    has_symbols = (evidence["reads as: program_symbols"] > SYMBOLS) | has["reads as: command"]
    hangs = (evidence["hanging indent"] > 1) & has["first run: opens_with_capital"]
    is_reference = has["first run: citation_key"] | (hangs & has["reads as: year"])
    prose_begins = down[height > 2 * SHORT_HEIGHT].min(initial=1)
    is_section = has["reads as: stock_heading"] | has["reads as: division"]
    is_section |= has["first run: section_number"]
    is_largest = (size > TITLE_TYPE) & (size - np.sort([0, *size])[-2] > 1)
    is_first_page = evidence["page has a later number"] < SAME_THING
    body_ends = down[(size > -NOTE_TYPE) & ~is_short].max(initial=SAME_THING)
    is_at_the_foot = (down > body_ends) & ((size < -NOTE_TYPE) | has["first run: clear_note_mark"])
    figure = np.minimum(evidence["distance to a table"], evidence["distance to a picture"])
    stands_out = (size > 1) | (evidence["face: bold"] > INSIDE)
    is_number, is_unmarked = has["reads as: number_at_an_end"], ~has["first run: any_note_mark"]
    is_unmarked &= ~(
        has["first run: source"] | has["first run: opens_small"] | has["first run: caption"]
    )
    is_line = is_short & (size < TITLE_TYPE) & ~has["first run: caption"] & ~is_section
    is_high = is_line & (down < MARGIN / 2) & (evidence["blocks above"] == 0)
    beside = {
        label: evidence[f"left: vote: {label}"] + evidence[f"right: vote: {label}"] > FOUND
        for label in FURNITURE
    }
    is_low = down > 1 - MARGIN
    patterns = {
        "running header": is_high
        & (is_number | beside["page_header"] | (evidence["distance to a rule below"] < 1)),
        "running footer": is_low
        & (
            has["reads as: page_number"]
            | (is_line & beside["page_footer"])
            | (is_at_the_foot & is_unmarked & (evidence["blocks below"] < 2))
        ),
        "fixed pitch among other type": is_fixed,
        "program": is_fixed & (has_symbols | (evidence["runs"] > 2 * SHORT_HEIGHT)),
        "one of several references": is_reference & (is_reference.sum() > 2),
        "opening title": is_largest & is_first_page & ~is_section & (down <= prose_begins),
        "small print at the foot": is_at_the_foot,
        "marked note": is_at_the_foot & has["first run: any_note_mark"] & (evidence["letters"] > 1),
        "named caption": has["first run: caption"] & (figure < 2 * SHORT_HEIGHT),
        "heading beside prose": stands_out & is_short & (evidence["right: height"] > SHORT_HEIGHT),
    }
    return {f"looks like: {name}": 2 * flags for name, flags in patterns.items()}


def _figures_around(scene: Scene, verdicts: Verdicts, boxes: Floats) -> Evidence:
    """What the judge made of the tables and pictures that were proposed around each block."""
    inside = coverage(verdicts.proposals.boxes, boxes).T > INSIDE
    table, picture, index = (KINDS.index(kind) for kind in ("table", "picture", "document_index"))
    chances = verdicts.chances
    return {
        "chance of a table around it": 3 * most(inside * (chances[:, table] + chances[:, index])),
        "chance of a picture around it": 3 * most(inside * chances[:, picture]),
        **columns("lies in", ORIGINS, inside @ verdicts.proposals.origins),
        "distance to a shape": (gaps(boxes, scene.shapes) / scene.em).min(1, initial=FAR).clip(0),
    }


def label_evidence(scene: Scene, verdicts: Verdicts, draft: Unlabelled) -> Evidence:
    boxes, text = as_rows([block.box for block in draft.blocks]), _text(scene, draft)
    table = _padded(np.array(list(text.values()), float).T, len(boxes))
    own, votes = dict(zip(text, table.T, strict=True)), _votes(scene, draft, boxes)
    evidence = {
        **columns("vote", LABELS, votes),
        **own,
        **_place(scene, draft, boxes),
        **_figures_around(scene, verdicts, boxes),
        **_company(scene, boxes, own, votes),
    }
    return evidence | _patterns(evidence)
