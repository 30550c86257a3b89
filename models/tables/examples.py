"""Each network's features for a known table, and the right answers. NaN marks an unknown one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.columns import (
    Columns,
    EdgeCandidates,
    candidates_of,
    chosen_edges,
    columns_at,
    edge_features,
)
from layoutcli.content.tables.fragments import cell_ends, gap_features
from layoutcli.content.tables.merged_cells import slot_features, slots_of
from layoutcli.content.tables.network import squashed
from layoutcli.content.tables.rows import Rows, line_features, rows_at
from layoutcli.content.tables.upright import UprightTable, upright_table
from models.tables.truth import KnownTable

BLANK_COLUMN = 1.5  # ems between two rules, from which they hold a column


@dataclass(frozen=True, slots=True)
class Example:
    features: Floats  # squashed
    answers: Floats  # rows, columns and questions; one row or column if they are for all of it

    @classmethod
    def of(cls, features: Floats, *answers: Array) -> "Example":
        return cls(squashed(features).astype(np.float16), np.stack(answers, -1).astype(np.float16))


@dataclass(frozen=True, slots=True)
class Case:
    table: UprightTable
    places: Array  # for each of its words, the fields of `Place`
    header: int | None


def case_of(known: KnownTable) -> Case | None:
    table = upright_table(known.words, known.rules, known.box)
    if table is None or table.ends_line.all():
        return None
    by_body = {word.body: place for word, place in zip(known.words, known.places, strict=True)}
    return Case(table, np.array([by_body[word.body] for word in table.words]), known.header)


def gap_example(case: Case) -> Example:
    before = np.flatnonzero(~case.table.ends_line)
    differ = (case.places[before] != case.places[before + 1]).any(axis=1)
    return Example.of(gap_features(case.table), differ[None])


def _true_edges(case: Case, candidates: EdgeCandidates) -> tuple[Array, Array, bool]:
    """Which candidates are edges, which repeat the one before, and whether every gutter has one.

    A gutter's edges are the candidates that leave the fewest words on the wrong side.
    """
    table, (_, _, first, last) = case.table, case.places.T
    is_before = ((table.left + table.right) / 2)[:, None] < candidates.at
    counted = table.begins_line | np.append(True, np.diff(first) != 0) | (first < last)
    # A line that runs on under the next columns counts only by its first word.
    weights = np.where(counted, 1, 0.05)
    gutter, is_whole, sides = np.full(len(candidates.at), -1), True, set()
    for column in range(last.max()):
        before, after = last <= column, first > column
        if before.any() and after.any() and (key := (before.sum(), after.sum())) not in sides:
            sides.add(key)
            wrong = (weights * before).dot(~is_before) + (weights * after).dot(is_before)
            best = (wrong <= wrong.min() + 1e-6) & (gutter < 0)
            if wrong.min() >= 1 or not best.any():
                is_whole = False
            else:
                gutter[best] = column
    chosen = np.flatnonzero(gutter >= 0)
    repeats = np.zeros(len(gutter), bool)
    holds_column = (np.diff(candidates.at[chosen]) > BLANK_COLUMN) & (np.diff(chosen) == 1)
    holds_column &= candidates.is_rule[chosen[1:]] & candidates.is_rule[chosen[:-1]]
    repeats[chosen[1:]] = (np.diff(gutter[chosen]) == 0) & ~holds_column
    return gutter >= 0, repeats, is_whole


def _true_rows(case: Case) -> Array:
    """The row of each line. One that has only words which span rows goes by the rules."""
    table, (first, last, _, _) = case.table, case.places.T
    starts = np.flatnonzero(table.begins_line)
    lowest, highest = np.maximum.reduceat(first, starts), np.minimum.reduceat(last, starts)
    is_ruled = np.asarray(table.horizontal.between(table.middle[:-1], table.middle[1:]).any(axis=1))
    rows = lowest.copy()
    for line in np.flatnonzero(lowest != highest):
        if lowest[line] > highest[line]:  # its words are of two rows
            rows[line] = np.bincount(first[table.line == line]).argmax()
        elif line:
            rows[line] = np.clip(rows[line - 1] + is_ruled[line - 1], lowest[line], highest[line])
    return np.asarray(np.minimum.accumulate(rows[::-1])[::-1])


def _true_joins(
    case: Case, columns: Columns, rows: Rows, true_rows: Array, gutters: Array
) -> list[Array]:
    """For each slot, whether it is one cell with the slot on its left, and with the one above."""
    owner = np.full((len(rows), len(columns)), -1)
    for index, (top, bottom, left, right) in enumerate(np.unique(case.places, axis=0)):
        in_rows = (top <= true_rows[rows.starts]) & (true_rows[rows.starts] <= bottom)
        owner[np.ix_(in_rows, (left <= gutters) & (gutters <= right))] = index
    joins = [(owner >= 0) & (owner == np.roll(owner, 1, axis)) for axis in (1, 0)]
    joins[0][:, 0] = joins[1][0] = False
    return joins


def _true_columns(case: Case, columns: Columns) -> Array:
    """For each column, its number in the known table."""
    _, _, first, last = case.places.T
    found = columns.first[columns.fragments.of_word]
    numbers: list[int] = []
    for column in range(len(columns)):
        own = first[(found == column) & (first == last)]
        numbers.append(int(np.bincount(own).argmax()) if len(own) else max(numbers, default=-1) + 1)
    return np.array(numbers)


def grid_examples(case: Case) -> Iterator[tuple[str, Example]]:
    """For the networks after the first. Each sees the right answers of those before it."""
    table, ends = case.table, cell_ends(case.table)
    candidates = candidates_of(table, ends)
    if not len(candidates.at):
        return
    is_edge, repeats, is_whole = _true_edges(case, candidates)
    asked = np.where(is_edge, repeats, np.nan)
    yield "columns", Example.of(edge_features(table, ends, candidates), is_edge[None], asked[None])
    if not is_whole:
        return
    columns, true_rows = (
        columns_at(table, ends, chosen_edges(table, candidates, is_edge, repeats)),
        _true_rows(case),
    )
    begins = np.append(np.nan, np.diff(true_rows) > 0)
    is_header = np.full(len(begins), np.nan) if case.header is None else true_rows < case.header
    yield "rows", Example.of(line_features(table, columns), begins[:, None], is_header[:, None])
    if case.header is not None:
        rows = rows_at(table, begins > 0, len(set(true_rows[true_rows < case.header])))
        joins = _true_joins(case, columns, rows, true_rows, _true_columns(case, columns))
        yield (
            "merges",
            Example.of(slot_features(table, columns, rows, slots_of(table, columns, rows)), *joins),
        )
