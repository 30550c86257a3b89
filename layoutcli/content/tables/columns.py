"""Finds the edges between a table's columns, among its gutters and its vertical rules."""

from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.fragments import Fragments
from layoutcli.content.tables.network import expected_errors, logits, stacked
from layoutcli.content.tables.tolerances import GRAZE, MAY_PART, MOST_EDGES, OVERHANG, RULES_MEET
from layoutcli.content.tables.traits import CURRENCY
from layoutcli.content.tables.upright import UprightTable


@dataclass(frozen=True, slots=True)
class EdgeCandidates:
    """Where columns may part, from the left: rules, and stretches that few fragments cover."""

    low: Floats
    high: Floats
    is_rule: Array

    @property
    def at(self) -> Floats:
        return (self.low + self.high) / 2


@dataclass(frozen=True, slots=True)
class Columns:
    sides: Floats  # where each begins, and where the last one ends
    fragments: Fragments
    first: Array  # for each fragment, the column that holds it
    last: Array  # and the last one that it reaches into
    text_left: Floats  # for each column, where the fragments that stay within it begin and end
    text_right: Floats
    ruled: Array  # for each line and each side, whether a rule stands there

    def __len__(self) -> int:
        return len(self.sides) - 1

    @property
    def centres(self) -> Floats:
        return (self.text_left + self.text_right) / 2


def _gutters(fragments: Fragments) -> tuple[Floats, Floats]:
    """The stretches that fewer fragments cover than cover both their sides, the clearest first."""
    places = np.concatenate([fragments.left, fragments.right])
    order = places.argsort(kind="stable")
    steps = np.where(order < len(fragments.left), 1, -1)
    valleys = np.flatnonzero((steps[:-1] < 0) & (steps[1:] > 0))
    valleys = valleys[steps.cumsum()[valleys].argsort(kind="stable")[:MOST_EDGES]]
    return places[order[valleys]], places[order[valleys + 1]]


def candidates_of(table: UprightTable, cell_ends: Floats) -> EdgeCandidates:
    fragments = Fragments.cut(table, cell_ends > MAY_PART)
    low, high = _gutters(fragments)
    centres, at = (fragments.left + fragments.right) / 2, table.vertical.at
    at = at[(centres.min() < at) & (at < centres.max())]
    firsts = at[np.diff(at, prepend=-np.inf) > RULES_MEET][:MOST_EDGES]
    lasts = at[np.diff(at, append=np.inf) > RULES_MEET][:MOST_EDGES]
    rules = (firsts + lasts) / 2
    is_bare = rules.searchsorted(low - GRAZE) == rules.searchsorted(high + GRAZE)
    low, high = np.append(firsts, low[is_bare]), np.append(lasts, high[is_bare])
    order = (low + high).argsort()
    return EdgeCandidates(low[order], high[order], order < len(rules))


def edge_features(table: UprightTable, cell_ends: Floats, candidates: EdgeCandidates) -> Floats:
    """A slot for each line and each candidate: what the line has on its two sides, or across it."""
    fragments, x = Fragments.cut(table, cell_ends > MAY_PART), candidates.at
    line = np.arange(len(table.top))[:, None]
    # With the lines laid end to end, one search finds the words around every slot.
    stride = table.right.max() - table.left.min() + 1
    found = (table.left + table.line * stride).searchsorted(x + line * stride)
    before, after = np.maximum(found - 1, 0), np.minimum(found, len(table.words) - 1)
    has_before = (found > 0) & (table.line[before] == line)
    has_after = (found < len(table.words)) & (table.line[after] == line)
    one, other = fragments.of_word[before], fragments.of_word[after]
    left, right, following = fragments.left[one], fragments.right[one], fragments.left[other]
    crosses = has_before & (right > x)
    parts = has_before & has_after & ~crosses
    last_x, next_x = np.append(-np.inf, x[:-1]), np.append(x[1:], np.inf)
    is_near_before, is_near_after = has_before & (right > last_x), has_after & (following < next_x)
    rivals = x.searchsorted(following) - x.searchsorted(right)
    holds = (has_before & (left > last_x)).sum(axis=0)
    crossings, width = crosses.sum(axis=0), candidates.high - candidates.low
    walls = table.vertical.cross(candidates.low - GRAZE, candidates.high + GRAZE, table.middle).T
    ruled, ruled_beside = (
        table.ruled_between_lines(x),
        table.ruled_between_lines(candidates.low - 1),
    )
    plain = [
        has_before, has_after, crosses, parts, is_near_before, is_near_after,
        parts & is_near_before & is_near_after, parts * rivals, parts & (rivals == 1),
        has_before & (table.right[before] > x), (has_before & has_after) * cell_ends[before],
        has_before * (x - right), has_before * (x - left), has_after * (following - x),
        has_before & (left > last_x), has_after & (fragments.right[other] < next_x),
        has_before * fragments.letters[one], has_after * fragments.letters[other],
        has_before * fragments.word_count[one], has_after * fragments.word_count[other],
        np.bincount(fragments.line)[line], line, len(table.top) - line,
        np.diff(table.top, prepend=table.top[0])[line],
        walls, candidates.is_rule, ruled[:-1], ruled[1:], ruled_beside[1:],
        width, np.diff(width, prepend=0), np.diff(x, prepend=table.left.min()),
        crossings, np.diff(crossings, prepend=0), parts.sum(axis=0), holds, np.append(holds[1:], 0),
    ]  # fmt: skip
    sides = table.traits[before] * has_before[..., None], table.traits[after] * has_after[..., None]
    return stacked(found.shape, plain, *sides)


def chosen_edges(
    table: UprightTable, candidates: EdgeCandidates, is_edge: Array, repeats: Array
) -> Floats:
    """One edge for each gutter. `repeats` marks a candidate in the gutter of the one before it.

    A gutter has several when a short heading stands in it, or a double rule. What has words on
    most lines is no gutter.
    """
    chosen = np.flatnonzero(is_edge)
    worded = np.zeros((len(table.top), len(chosen) + 1), bool)
    worded[table.line, candidates.at[chosen].searchsorted((table.left + table.right) / 2)] = True
    is_new = ~repeats[chosen[1:]] | (worded.mean(axis=0)[1:-1] > 0.5)
    edges = []
    for group in np.split(chosen, np.flatnonzero(is_new) + 1) if len(chosen) else ():
        rules = group[candidates.is_rule[group]]
        first, last = (rules[0], rules[0]) if len(rules) else (group[0], group[-1])
        low, high = candidates.low[first], candidates.high[first]
        edges.append((low + high) / 2 if first == last else (high + candidates.low[last]) / 2)
    return np.array(edges)


def columns_at(table: UprightTable, cell_ends: Floats, edges: Floats) -> Columns:
    """The columns that these edges make, with every fragment in one of them."""
    # A currency sign may stand anywhere before its number, so the number tells the column.
    telling = np.arange(len(table.words)) + (
        (table.traits[:, CURRENCY] > 0) & (cell_ends <= MAY_PART)
    )
    centre_column = edges.searchsorted((table.left + table.right)[telling] / 2)
    is_parted = np.append(np.diff(centre_column) > 0, True) & (cell_ends > MAY_PART)
    fragments = Fragments.cut(table, is_parted)
    start = table.left[telling[fragments.first]]
    overhang = np.minimum(OVERHANG, (fragments.right - start) / 2)
    first = edges.searchsorted(start + overhang)
    last = np.maximum(first, edges.searchsorted(fragments.right - overhang))
    # A wide text that reaches into its neighbour's column is not its neighbour's.
    first[1:] += (np.diff(fragments.line) == 0) & (first[1:] == first[:-1]) & (first < last)[1:]
    sides = np.concatenate([[0], edges.clip(0, table.width), [table.width]])
    within = first == last
    left, right = np.full(len(edges) + 1, np.inf), np.full(len(edges) + 1, -np.inf)
    np.minimum.at(left, first[within], fragments.left[within])
    np.maximum.at(right, first[within], fragments.right[within])
    is_empty = left > right
    left[is_empty], right[is_empty] = sides[:-1][is_empty], sides[1:][is_empty]
    lows = np.minimum(sides - RULES_MEET, np.append(-np.inf, right))
    highs = np.maximum(sides + RULES_MEET, np.append(left, np.inf))
    ruled = table.vertical.cross(lows, highs, table.middle).T
    return Columns(sides, fragments, first, last, left, right, ruled)


def find_columns(table: UprightTable, cell_ends: Floats) -> tuple[Columns, float]:
    """The columns, and how many of their edges are likely to be wrong."""
    candidates = candidates_of(table, cell_ends)
    if not len(candidates.low):
        return columns_at(table, cell_ends, np.zeros(0)), 0
    is_edge, repeats = logits("columns", edge_features(table, cell_ends, candidates)).mean(axis=0).T
    edges = chosen_edges(table, candidates, is_edge > 0, repeats > 0)
    return columns_at(table, cell_ends, edges), expected_errors(is_edge)
