"""What files, scanners and OCR do to a table's words and rules."""

from dataclasses import replace

import msgspec

from layoutcli.geometry import Box
from layoutcli.text.words import Word
from models.pagegen.dice import Dice
from models.tables.truth import KnownTable

MISREAD = str.maketrans("0158,l", "OlSB.1")


def reordered(table: KnownTable, dice: Dice) -> KnownTable:
    """Files store a table cell by cell, line by line, column by column, or in a mixture."""
    style = dice.weighted(
        {"cells": 5, "lines": 4, "columns": 0.4, "header": 0.4, "body": 0.4, "pairs": 0.3}
    )
    header = table.header or 0

    def key(index: int) -> tuple[float, ...]:
        place, (left, _, _, bottom) = table.places[index], table.words[index].body
        is_body = place.row >= header
        if style == "columns":
            return place.column, index
        if style == "pairs":  # as when a number and its standard error were typed into one cell
            return (place.row - header) // 2, place.column, index
        by_line = style == "lines" or style == ("body" if is_body else "header")
        return (is_body, round(bottom), left) if by_line else (is_body, index)

    order = sorted(range(len(table.words)), key=key)
    return replace(
        table, words=[table.words[i] for i in order], places=[table.places[i] for i in order]
    )


def with_stray_rules(table: KnownTable, dice: Dice) -> KnownTable:
    """Underlines, double rules, and the edges of shading that covers only some cells."""
    rules = list(table.rules)
    if dice.chance(0.1):
        for word in dice.sample(table.words, min(len(table.words), dice.randint(1, 12))):
            left, _, right, bottom = word.body
            rules.append((left, bottom - 0.5, right, bottom - 0.5))
    if dice.chance(0.15):
        share, shift = dice.pick(0.2, 1), dice.uniform(1.2, 3)
        rules += [
            (x0 + shift, y0 + shift, x1 + shift, y1 + shift)
            for x0, y0, x1, y1 in table.rules
            if dice.chance(share)
        ]
    if dice.chance(0.06):
        left, top, right, bottom = dice.choice(table.words).body
        left, top, right, bottom = left - 2, top - 1.5, right + dice.uniform(2, 20), bottom + 1
        rules += [
            (left, top, right, top),
            (left, bottom, right, bottom),
            (left, top, left, bottom),
            (right, top, right, bottom),
        ]
    return replace(table, rules=rules)


def _broken(rule: Box, dice: Dice) -> list[Box]:
    x0, y0, x1, y1 = rule
    start = dice.random()
    end = min(1, start + dice.uniform(0, 0.2))
    return [
        (x0 + a * (x1 - x0), y0 + a * (y1 - y0), x0 + b * (x1 - x0), y0 + b * (y1 - y0))
        for a, b in ((0, start), (end, 1))
    ]


def scanned(table: KnownTable, dice: Dice) -> KnownTable:
    """A little askew, with boxes and sizes that wander, and with words and rules lost or false."""
    left, top, right, bottom = table.box
    skew, jitter = dice.pick(0, dice.gauss(0, 0.005)), dice.pick(0.2, 0.5, 1)
    lost, misread, resized = (
        dice.pick(0, 0.02, 0.06),
        dice.pick(0, 0.05, 0.3),
        dice.pick(0.02, 0.1, 0.2),
    )
    shrunk, is_fixed = dice.pick(0, 0, dice.uniform(0, 2)), dice.chance(0.05)
    scale = dice.uniform(0.8, 1.25)
    words: list[Word] = []
    places = []
    for word, place in zip(table.words, table.places, strict=True):
        if words and dice.chance(lost * (3 if len(word.text) == 1 else 1)):
            continue
        x0, _, x1, y1 = word.body
        size = word.size * scale * (1 + dice.uniform(-resized, resized))
        x0, x1, y1 = (
            x0 - skew * (y1 - top),
            x1 - skew * (y1 - top),
            y1 + skew * (x0 - left) + dice.gauss(0, jitter / 2),
        )
        x0 += dice.gauss(0, jitter / 2)
        x1 = max(x0 + 1, x1 + dice.gauss(0, jitter / 2) - shrunk * dice.random())
        body = (x0, y1 - 0.95 * size, x1, y1)
        text = word.text.translate(MISREAD) if dice.chance(misread) else word.text
        words.append(Word(text, body, body, size, fixed_pitch=is_fixed))
        places.append(place)
    rules = []
    damage = dice.pick(0, 0.05, 0.3)
    for x0, y0, x1, y1 in table.rules:
        across, down = skew * ((y0 + y1) / 2 - top), skew * ((x0 + x1) / 2 - left)
        rule = (x0 - across, y0 + down, x1 - across, y1 + down)
        rules += (
            []
            if dice.chance(damage / 6)
            else _broken(rule, dice)
            if dice.chance(damage)
            else [rule]
        )
    for _ in range(dice.pick(0, 0, 0, 2, 6)):
        x, y, length = dice.uniform(left, right), dice.uniform(top, bottom), dice.uniform(18, 50)
        rules.append(dice.pick((x, y, x, y + length), (x, y, x + length, y)))
    return replace(table, words=words, places=places, rules=rules)


def worn(table: KnownTable, dice: Dice) -> KnownTable:
    table = with_stray_rules(reordered(table, dice), dice)
    if dice.chance(0.2):
        return scanned(table, dice)
    if dice.chance(0.1):  # fonts whose names do not say how they look
        plain = {"bold": False, "italic": False, "fixed_pitch": False}
        return replace(table, words=[msgspec.structs.replace(w, **plain) for w in table.words])
    return table


def with_fewer_rules(table: KnownTable, dice: Dice) -> KnownTable:
    """A real table without its vertical rules, its horizontal ones, or both."""
    wide, tall = dice.pick((True, False), (False, False), (False, True))
    rules = [r for r in table.rules if (wide if r[2] - r[0] > r[3] - r[1] else tall)]
    return replace(table, rules=rules)
