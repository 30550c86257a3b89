"""Made-up lines, in every typeface that is installed, with the kind of ink at each column."""

import subprocess
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import freetype
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from layoutcli.arrays import Array, Pixels
from layoutcli.ocr.spotter import FOREIGN, KNOWN, NO_WRITING
from models.pagegen.dice import Dice
from models.spotter import phrases
from models.spotter.phrases import UNTAUGHT

EM = 36  # pixels
HEIGHT, BASELINE, WIDTH = 2 * EM, 50, 16 * EM
HELD_OUT = 7  # one family in so many is only scored
JOINED_SCRIPTS = 0x600  # letters before this code can be set apart
NOT_LETTERS = ("D050000L", "Standard Symbols PS", "esint10")
# Hands and black letter are rare among typefaces, and common in old scans.
HANDS = ("Breip", "Dancing Script", "DkgHandwriting", "Joscelyn", "Kristi",
         "Kaushan Script", "Purisa", "TeX Gyre Chorus", "femkeklaver", "GNUTypewriter",
         *["Blankenburg_UNZ1A"] * 3)  # fmt: skip

Face = tuple[str, int]  # a file, and the number of a font in it


@dataclass(frozen=True)
class TaughtLine:
    pixels: Pixels
    kinds: Array  # of each column


@cache
def _families(language: str, held_out: bool) -> dict[str, list[Face]]:
    command = ["fc-list", "-f", "%{family[0]}\t%{file}\t%{index}\n", f":lang={language}:scalable"]
    families = defaultdict(list)
    for row in sorted(subprocess.check_output(command, text=True).splitlines()):
        family, file, index = row.split("\t")
        if family not in NOT_LETTERS and file.endswith(("tf", "ttc")) and int(index) < 100:
            families[family].append((file, int(index)))
    apart = {name for name in families if zlib.crc32(name.encode()) % HELD_OUT == 0} - {*HANDS}
    if len(families) < HELD_OUT:  # too few to spare one
        return families
    return {
        name: faces for name, faces in families.items() if (name in apart) == held_out
    } or families


@lru_cache(maxsize=4096)
def _font(face: Face) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face[0], EM, face[1])


@lru_cache(maxsize=4096)
def _characters(face: Face) -> frozenset[int]:
    return frozenset(code for code, _ in freetype.Face(*face).get_chars())


def _has(face: Face, text: str) -> bool:
    return _characters(face).issuperset(map(ord, text))


@dataclass(frozen=True)
class Compositor:
    dice: Dice
    held_out: bool = False

    def face(self, language: str = "en") -> Face:
        families = _families(language, self.held_out)
        hands = [name for name in HANDS if name in families]
        names = hands if language == "en" and hands and self.dice.chance(0.25) else list(families)
        return self.dice.choice(families[self.dice.choice(names)])

    def _known(self, face: Face) -> Iterator[tuple[str, Face]]:
        dice, formulas = self.dice, self.dice.pick(0, 0, 0, 0.05, 0.5)
        maths, other = self.face("el"), self.face()
        while True:
            if dice.chance(formulas):
                yield phrases.formula(dice), maths
            elif dice.chance(0.02):
                yield phrases.leader(dice), face
            else:
                word = phrases.known_word(dice)
                yield word, face if _has(face, word) and dice.chance(0.9) else other

    def words(self, share: float) -> Iterator[tuple[str, Face]]:
        """For ever, with about this share of them in one foreign language."""
        dice = self.dice
        language = dice.weighted({name: each[1] for name, each in phrases.FOREIGN_WORDS.items()})
        # The same typeface for both, or a change of typeface would give a foreign word away.
        foreign = self.face(language)
        is_shared = _has(foreign, "a") and dice.chance(0.8 if share else 0.3)
        known = self._known(foreign if is_shared else self.face())
        cjk = dice.choice(list(phrases.CJK_WORDS)) if dice.chance(0.13) else None
        ideographs = self.face(cjk or "ja")
        while True:
            if dice.chance(share):
                yield phrases.foreign_word(dice, language), foreign
            elif cjk and dice.chance(0.8):
                yield phrases.cjk_phrase(dice, cjk), ideographs
            else:
                yield next(known)

    def line(self) -> TaughtLine:
        dice = self.dice
        share = dice.weighted({0.0: 10, 0.3: 8, 0.9: 2})
        image, kinds = Image.new("L", (WIDTH, HEIGHT), 255), np.full(WIDTH, NO_WRITING, np.int8)
        left, space = dice.randint(3, 14), dice.pick(dice.randint(7, 14), dice.randint(5, 30))
        end = dice.pick(WIDTH, WIDTH, WIDTH, dice.randint(EM // 2, 6 * EM))
        in_capitals = dice.chance(0.08)
        is_spaced = dice.chance(0.2 if in_capitals else 0.02)
        for written, face in self.words(share):
            if left >= end:
                break
            word = written.upper() if in_capitals else written
            if not word or not _has(face, word):
                continue
            font, kind = _font(face), phrases.kind_of(word)
            if is_spaced and max(map(ord, word)) < JOINED_SCRIPTS and _has(face, " "):
                word = " ".join(word)
            right = left + round(font.getlength(word))
            if right > WIDTH + EM:  # too little of it shows
                kind = UNTAUGHT
            ImageDraw.Draw(image).text((left, BASELINE), word, 0, font, anchor="ls")
            kinds[left:right], kinds[right : right + space] = kind, UNTAUGHT
            left = right + space
        return TaughtLine(np.array(image)[:, :left], kinds[:left])


def sideways(dice: Dice, line: TaughtLine) -> TaughtLine:
    """Its letters one under another, as in a fraction, which the line finder takes for a line."""
    side = dice.randint(EM * 2 // 3, EM)
    starts = range(0, min(line.pixels.shape[1] - side, dice.randint(1, 4) * side), side)
    pixels = line.pixels[:, : (len(starts) or 1) * side].copy()
    for start in starts:
        square = pixels[BASELINE + 4 - side : BASELINE + 4, start : start + side]
        square[:] = np.rot90(square, dice.pick(1, 3)).copy()
    return TaughtLine(
        pixels, np.full(pixels.shape[1], UNTAUGHT if FOREIGN in line.kinds else KNOWN)
    )


def upside_down(line: TaughtLine) -> TaughtLine:
    """That is illegible, and no other script."""
    kinds = np.where(line.kinds > KNOWN, UNTAUGHT, line.kinds)
    return TaughtLine(line.pixels[::-1, ::-1].copy(), kinds[::-1].copy())


def clutter(dice: Dice) -> TaughtLine:
    """What the line finder takes for a line: specks, blots, bars and bar codes."""
    width = dice.skewed(EM, WIDTH)
    pixels, shape = np.full((HEIGHT, width), 255, np.uint8), dice.pick("specks", "bars", "rules")
    for _ in range(dice.skewed(1, width // 5)):
        x, y = dice.randrange(width), dice.randint(BASELINE - EM, BASELINE)
        if shape == "specks":
            axes = dice.skewed(1, 12), dice.skewed(1, 12)
            cv2.ellipse(pixels, (x, y), axes, dice.uniform(0, 180), 0, 360, 0, -1)
        elif shape == "bars":
            pixels[BASELINE - EM : BASELINE, x : x + dice.skewed(1, 6)] = 0
        elif dice.chance(0.3):
            pixels[y : y + dice.skewed(1, 8), x : x + dice.skewed(10, 200)] = 0
    return TaughtLine(pixels, np.full(width, NO_WRITING, np.int8))
