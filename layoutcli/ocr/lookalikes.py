"""Settles characters that look alike, such as 0 and O, by the page's script, its columns and its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from layoutcli.geometry import Box
from layoutcli.ocr.engine import Reading
from layoutcli.text.scripts import CJK

# What a reader that also knows Chinese makes of a lone mark.
PLAIN_MARKS = str.maketrans("一二十〇ー，。、：；！？（）％－", "-=+0-,.,:;!?()%-")
AS_DIGITS = str.maketrans("OoОо〇Il|一ー", "00000111--")
NUMBER = re.compile(r"[(\[]?[-–−+]?[$€£¥]?\s?[\d.,' ]*\d[\d.,' ]*[%€]?[)\]]?|[-–—−]")
BETWEEN_DIGITS = re.compile(r"(?<=\d)[Oo]+(?=[.,]?\d)|(?<=\d[.,])[Oo]+(?=\d)")
TYPED_ONE = re.compile(r"l(?=\d\d)")  # many typewriters had no other
WORD = re.compile(r"[^\W_]{2,}")
SHAPES = str.maketrans("iIl1O0ec", "llllOOee")  # what worn type cannot tell apart
SHORTEST_WITH_C = 5  # letters: shorter words differ in "c" and "e" too often
SURE = 0.95  # confidence in a word's weakest character
CHINESE_PAGE = 0.05  # share of the characters
NEIGHBOURS = 6  # the cells of a column that are asked
MOSTLY = 2 / 3
SAME_COLUMN = 3  # times as wide as one another, at most: a paragraph is no cell


def _is_chinese_or_japanese(text: str) -> bool:
    return len(CJK.findall(text.translate(PLAIN_MARKS))) > CHINESE_PAGE * len(text)


def _stands_among_numbers(index: int, texts: Sequence[str], boxes: Sequence[Box]) -> bool:
    left, top, right, bottom = np.array(boxes).T
    widths, height = right - left, bottom[index] - top[index]
    in_column = np.minimum(right, right[index]) > np.maximum(left, left[index])
    in_column &= widths < SAME_COLUMN * max(widths[index], 2 * height)
    in_column[index] = False
    others: list[int] = np.flatnonzero(in_column).tolist()
    nearest = sorted(others, key=lambda other: abs(top[other] - top[index]))[:NEIGHBOURS]
    if all(top[other] > top[index] for other in nearest):
        return False  # it is the column's heading
    # Those in the same doubt have no say, and one that is no number may be the heading.
    votes = [bool(NUMBER.fullmatch(texts[at])) for at in nearest if not _may_be_number(texts[at])]
    return sum(votes) >= max(1, MOSTLY * (len(votes) - 1))


def _may_be_number(text: str) -> bool:
    digits = text.translate(AS_DIGITS)
    is_roman = not text.strip("I.")
    return digits != text and not is_roman and bool(NUMBER.fullmatch(digits))


def settled(lines: Sequence[Sequence[str]], boxes: Sequence[Box]) -> list[list[str]]:
    """The words of each of a page's lines. In a table, a line is what one cell holds."""
    texts = [" ".join(words) for words in lines]
    is_chinese = _is_chinese_or_japanese("".join(texts))
    result = []
    for index, (words, text) in enumerate(zip(lines, texts, strict=True)):
        if _may_be_number(text) and _stands_among_numbers(index, texts, boxes):
            words = [word.translate(AS_DIGITS) for word in words]
        elif not is_chinese and not _is_chinese_or_japanese(text):
            words = [word.translate(PLAIN_MARKS) for word in words]
        result.append([_with_digits(word) for word in words])
    return result


def _with_digits(word: str) -> str:
    """A letter O or l inside a number is a digit. In a code with other letters, it may be meant."""
    mended = BETWEEN_DIGITS.sub(lambda letters: "0" * len(letters[0]), word)
    mended = TYPED_ONE.sub("1", mended)
    return mended if NUMBER.fullmatch(mended) else word


def respelt(lines: Sequence[Reading]) -> list[list[str]]:
    """The words of each line. A doubted one is spelt as the page surely spells its shape elsewhere."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for token in (token for line in lines for token in line if token.weakest >= SURE):
        for word in WORD.findall(token.text):
            spellings[word.translate(SHAPES)][word] += 1

    def usual(word: str, opens_sentence: bool) -> str:
        known = spellings[word.translate(SHAPES)]
        best = max(known, key=known.__getitem__, default=word)
        is_risky = len(word) < SHORTEST_WITH_C and word.count("c") != best.count("c")
        is_risky |= opens_sentence and word[0].isupper() != best[0].isupper()
        is_risky |= not best.isalpha()  # numbers and codes are not spelt alike
        is_risky |= word.isdigit() or (len(word) == 2 and word.isalpha())
        return word if is_risky or known[best] <= known[word] else best

    result = []
    for line in lines:
        words: list[str] = []
        for token in line:
            opens = not words or not words[-1][-1].isalpha()
            parts = WORD.findall(token.text) if token.weakest < SURE else []
            words.append(
                token.text.replace(parts[0], usual(parts[0], opens), 1) if parts else token.text
            )
        result.append(words)
    return result
