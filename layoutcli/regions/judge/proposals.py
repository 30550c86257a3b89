"""The boxes that the judge chooses from: the detector's, and those that the page itself suggests."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, gap, union
from layoutcli.labels import LABELS
from layoutcli.pages.frame import as_boxes, as_rows
from layoutcli.regions.boxes import areas, coverage, gaps, ious, most
from layoutcli.regions.grids import SECTION_GAP, aligned_grids, cell_squares, lattices, rule_stacks
from layoutcli.regions.judge.scene import SAME_BOX, VOTES, Scene

ORIGINS = ("lattice", "rule stack", "aligned grid", "larger table", "image", "larger picture")
MOST_OF_A_KIND = 30  # the largest are proposed
SMALLEST_IMAGE = 1.5  # ems, each way
PANEL_REACH, LABEL_REACH = 4, 2.5  # ems from a picture to another panel, and to its legend
INSIDE = 0.5
FOUND = VOTES[1]  # the vote of a box at the detector's threshold


@dataclass(frozen=True)
class Proposals:
    """Each array has a row for each. The first rows are the scene's own boxes."""

    boxes: Floats
    votes: Floats
    origins: Array  # a column for each of ORIGINS, true if it proposed about this box
    squares: Array  # of the page's runs, as `cell_squares` gives them


def _voted(scene: Scene, *labels: str, least: float) -> list[Box]:
    votes = scene.votes[:, [LABELS.index(label) for label in labels]].sum(axis=1)
    return as_boxes(scene.boxes[votes >= least][:MOST_OF_A_KIND])


def _larger_tables(scene: Scene, grids: list[Box]) -> Iterator[Box]:
    """A detected table with a grid or another table that it touches: its header, or a column."""
    tables = _voted(scene, "table", "document_index", least=FOUND)
    for table in tables:
        for other in tables + grids:
            if gap(table, other) < SECTION_GAP * scene.em:
                yield union((table, other))


def _larger_pictures(scene: Scene) -> Iterator[Box]:
    """A detected picture with the panels next to it, or with the short runs that nothing covers."""
    if not (pictures := _voted(scene, "picture", least=FOUND)):
        return
    boxes, runs = as_rows(pictures), scene.runs
    is_near = gaps(boxes, boxes) < PANEL_REACH * scene.em
    for panels in np.linalg.matrix_power(is_near, len(pictures)):  # near ones of near ones
        yield union(as_boxes(boxes[panels]))
    is_covered = (coverage(scene.boxes[scene.text_votes >= FOUND], runs.placed) > INSIDE).any(0)
    loose = runs.placed[~is_covered & ~runs.is_prose]
    for picture, near in zip(pictures, gaps(boxes, loose) < LABEL_REACH * scene.em, strict=True):
        yield union([picture, *as_boxes(loose[near])])


def _images(scene: Scene) -> list[Box]:
    boxes = np.clip(scene.images, 0, (scene.width, scene.height) * 2)
    return as_boxes(boxes[(boxes[:, 2:] - boxes[:, :2]).min(axis=1) > SMALLEST_IMAGE * scene.em])


def proposals_of(scene: Scene) -> Proposals:
    squares = cell_squares(scene.runs)
    grids = [
        lattices(scene.horizontal_rules, scene.vertical_rules, scene.em),
        list(rule_stacks(scene.horizontal_rules, scene.runs, scene.em)),
        aligned_grids(scene.runs, squares),
    ]
    tables = _larger_tables(scene, [box for kind in grids for box in kind[:MOST_OF_A_KIND]])
    boxes, origins = scene.boxes, np.zeros((len(scene.boxes), len(ORIGINS)), bool)
    for origin, found in enumerate([*grids, tables, _images(scene), _larger_pictures(scene)]):
        if not len(own := as_rows(sorted(set(found)))):
            continue
        own = own[np.argsort(-areas(own), kind="stable")[:MOST_OF_A_KIND]]
        # A table's box must be exact, or it loses a row: only the very same box is no proposal.
        alike = ious(own, np.vstack([boxes, own]))
        is_new = most(np.tril(alike, len(boxes) - 1)) < (1 + SAME_BOX) / 2
        boxes = np.vstack([boxes, own[is_new]])
        origins = np.vstack([origins, np.zeros((is_new.sum(), len(ORIGINS)), bool)])
        origins[:, origin] = most(ious(boxes, own)) > SAME_BOX
    votes = np.vstack([scene.votes, np.zeros((len(boxes) - len(scene.boxes), len(LABELS)))])
    return Proposals(boxes, votes, origins, squares)
