"""What made-up lines say: words in each script, and the things that look like foreign words."""

import string
import unicodedata
from functools import cache

from layoutcli.ocr.spotter import FOREIGN, KNOWN, NO_WRITING
from models.pagegen.dice import Dice
from models.pagegen.material import real_lines
from models.upright.sheets import vocabulary

UNTAUGHT = -1
# Each language's words, as sources of `vocabulary`, and its weight among the foreign ones.
FOREIGN_WORDS: dict[str, tuple[tuple[str | int, ...], float]] = {
    "ru": (("lorem.ru_RU", "person.ru_RU", "person.uk_UA", "person.bg_BG"), 34),
    "el": (("lorem.el_GR", "person.el_GR"), 15),
    "ar": (("lorem.ar_AA", "lorem.fa_IR", "person.ar_AA"), 9),
    "he": (("lorem.he_IL", "person.he_IL"), 8),
    "ko": (("hangul", "person.ko_KR"), 9),
    "hi": (("person.hi_IN", 0x0900), 5),
    "th": (("lorem.th_TH",), 5),
    "hy": (("lorem.hy_AM",), 3),
    "ka": (("person.ka_GE",), 2),
    "bn": (("lorem.bn_BD",), 1.5),
    "ta": (("person.ta_IN",), 1.5),
    "gu": (("person.gu_IN",), 1),
    "pa": ((0x0A00,), 0.7), "or": ((0x0B00,), 0.7), "te": ((0x0C00,), 1), "kn": ((0x0C80,), 1),
    "ml": ((0x0D00,), 1), "si": ((0x0D80,), 0.7), "lo": ((0x0E80,), 0.7), "my": ((0x1000,), 0.7),
    "am": ((0x1200,), 1), "km": ((0x1780,), 0.7),
}  # fmt: skip
LATIN_WORDS = ("lorem.en_US", "lorem.de_DE", "lorem.fr_FR", "lorem.pl_PL", "lorem.cs_CZ",
               "lorem.az_AZ", "lorem.vi_VN", "lorem.la", "person.en_US", "person.fi_FI")  # fmt: skip
CJK_WORDS = {"ja": ("lorem.ja_JP",), "zh-cn": ("lorem.zh_CN", "lorem.zh_TW")}
LOOK_LATIN = frozenset("АВЕЗКМНОРСТУХІЈЅабеорсухіјѕΑΒΕΖΗΙΚΜΝΟΡΤΥΧοόνιί")
FEWEST_GREEK = 3  # letters of a word: fewer are a formula's
GREEK_SYMBOLS = "αβγδεζηθλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ"
ALPHANUMERIC = 2 * string.ascii_uppercase + string.ascii_lowercase + string.digits
LEADERS = ".·-_=*•■▪●–—…|~"


def kind_of(word: str) -> int:
    """What the network should say of a word. Nothing is taught where the eye could not tell."""
    letters = [letter for letter in word if letter.isalpha()]
    if not any(map(str.isalnum, word)):
        return NO_WRITING if len(word) > 3 and set(word) <= set(LEADERS + " ") else UNTAUGHT
    scripts = [unicodedata.name(letter, "").split(" ")[0] for letter in letters]
    foreign = [
        letter
        for letter, script in zip(letters, scripts, strict=True)
        if 0x370 <= ord(letter) < 0x1E00 or script in ("GREEK", "HANGUL", "ARABIC", "HEBREW")
    ]
    is_formula = len(foreign) < FEWEST_GREEK or len(foreign) < len(word.strip(string.punctuation))
    if not foreign or (is_formula and "GREEK" in scripts):
        return KNOWN
    is_plain = len(foreign) == len(letters) and not set(foreign) <= LOOK_LATIN
    return FOREIGN if is_plain and (len(foreign) > 1 or scripts == ["HANGUL"]) else UNTAUGHT


@cache
def _prose(language: str) -> list[str]:
    return [word for line in real_lines(language) for word in line.split() if len(word) < 24]


def _dressed(dice: Dice, word: str) -> str:
    word = dice.choices((word, word.title(), word.upper()), (6, 2.5, 2))[0]
    return dice.weighted({"{}": 40, "{},": 4, "{}.": 4, "({})": 1, '"{}"': 1, "{}:": 1}).format(
        word
    )


def foreign_word(dice: Dice, language: str) -> str:
    if _prose(language) and dice.chance(0.6):
        return dice.choice(_prose(language))
    words = vocabulary(dice.choice(FOREIGN_WORDS[language][0]))
    return _dressed(dice, dice.choice(words))


def cjk_phrase(dice: Dice, language: str) -> str:
    if (lines := real_lines(language[:2])) and dice.chance(0.6):
        line = dice.choice(lines).replace(" ", "")
        start = dice.randrange(len(line) or 1)
        return line[start : start + dice.randint(1, 8)]
    if dice.chance(0.2):
        return "".join(chr(dice.randint(0x4E00, 0x9FA0)) for _ in range(dice.randint(1, 5)))
    return dice.choice(vocabulary(dice.choice(CJK_WORDS[language])))


def formula(dice: Dice) -> str:
    signs = "+−=×/()<≤±∞√∂∑∫"
    parts = (GREEK_SYMBOLS, string.ascii_letters, "abxyn", string.digits, signs, "+−±²²³")
    return "".join(dice.choice(dice.choice(parts)) for _ in range(dice.skewed(1, 7)))


def leader(dice: Dice) -> str:
    return ((dice.choice(LEADERS) + " " * dice.pick(0, 0, 1, 2)) * dice.skewed(4, 40)).strip()


def known_word(dice: Dice) -> str:
    """Mostly prose, and else numbers, codes and jumbles, which have no familiar shape."""
    kind = dice.weighted({"prose": 9, "list": 6, "number": 3, "jumble": 2, "capitals": 1, "one": 1})
    if kind == "one":  # initials, and the labels of lists and cells
        return dice.pick("{}.", "{}", "[{}]", "({})").format(dice.choice(ALPHANUMERIC))
    if kind == "prose" and (words := _prose(dice.pick("en", "en", "de", "fr", "es", "vi", "code"))):
        return dice.choice(words)
    if kind == "number":
        return dice.choice(vocabulary("digits"))
    if kind in ("jumble", "capitals"):
        small = string.ascii_lowercase + "äéøåçñßæłšžþð" * dice.chance(0.2)
        marks = string.ascii_uppercase + string.digits + "-/.&§#"
        letters = marks if kind == "capitals" else small * dice.pick(1, 6) + marks
        return "".join(dice.choices(letters, k=dice.skewed(1, 10)))
    return _dressed(dice, dice.choice(vocabulary(dice.choice(LATIN_WORDS))))
