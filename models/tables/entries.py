"""What the cells of one column say. A maker gives a new entry at each call; "\\n" ends a line."""

import string
from collections.abc import Callable
from functools import cache

from layoutcli.text.lexicon import is_caseless
from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.material import real_lines

Maker = Callable[[], str]

LANGUAGES = {"en": 62, "de": 12, "fr": 11, "es": 6, "ru": 4, "zh": 5}
CASES: dict[str, Callable[[str], str]] = {
    "sentence": lambda text: text[:1].upper() + text[1:],
    "title": lambda text: " ".join(w.capitalize() if len(w) > 3 else w for w in text.split()),
    "upper": str.upper,
    "lower": str.lower,
}
UNITS = "kg mm m h ms mg/L °C Stk. pcs St. uur ea days GB km² years Std. x".split()
NOTES = ("(%)", "(n)", "($)", "(mm)", "(in €)", "(n = 24)", "(95% CI)", "(SD)", "%", "EUR", "[kg]")
MARKS = (
    ("x",), ("X",), ("✓",), ("●",), ("•",), ("Yes", "No"), ("yes", "no"), ("+", "−", "++"),
    ("Y", "N", "N/A"), ("☐", "☒"), ("*", "**"), ("M", "F"), ("√",), ("ja", "nein"),
)  # fmt: skip


@cache
def _running_words(language: str) -> list[str]:
    """Real prose if there is any, and otherwise random words."""
    text = " ".join(real_lines(language)[:4000]) or prose.words(Dice(language), 20_000, language)
    if language in prose.UNSPACED:
        letters = "".join(filter(is_caseless, text))
        return [letters[at : at + 2 + at % 3] for at in range(0, len(letters) - 4, 4)]
    return [word for word in text.split() if len(word) < 20]


class Writer:
    """Writes the entries of one table, in one language and one style of numbers."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        language = dice.weighted(LANGUAGES)
        self._words = _running_words(language)
        self.case = dice.weighted({"sentence": 6, "title": 2.5, "upper": 0.8, "lower": 0.7})
        is_english = language in ("en", "zh") or dice.chance(0.2)
        self._point = "." if is_english else ","
        self._group = (
            dice.pick(",", ",", ",", "", " ") if is_english else dice.pick(".", " ", " ", "")
        )
        self.currency = (
            dice.pick("$", "$", "$", "£", "€", "US$")
            if is_english
            else dice.pick("€", "€", "EUR", "CHF")
        )

    def _run(self, count: int) -> list[str]:
        start = self.dice.randrange(len(self._words) - count)
        return self._words[start : start + count]

    def label(self, low: int, high: int, case: str | None = None) -> str:
        """A few words that begin and end as a name does."""
        count = self.dice.skewed(low, high)
        words = [word.strip(".:;()[]\"'“”«»<>") for word in self._run(count + 12)]
        words = [word for word in words if word[:1].isalpha()] or ["item"]
        start = next((at for at, word in enumerate(words) if len(word) > 3), 0)
        words = words[start : start + count]
        while len(words) > 1 and len(words[-1]) <= 3:
            words.pop()
        if self.dice.chance(0.06):
            words.append(self.dice.pick(*NOTES, self.whole(2), self.year(), f"({self._run(1)[0]})"))
        text = CASES[case or self.case](" ".join(words).rstrip(","))
        return text if (case or self.case) == "lower" else CASES["sentence"](text)

    def sentence(self, low: int, high: int, stop: str = ".") -> str:
        words = [self.label(1, 1, "sentence"), *self._run(self.dice.skewed(low, high))]
        return " ".join([*words, self.label(1, 1, "lower")]) + stop

    def whole(self, digits: int) -> str:
        return str(self.dice.skewed(1, 10**digits - 1))

    def year(self) -> str:
        return str(prose.year(self.dice))

    def number(self, digits: int | None = None, decimals: int | None = None) -> Maker:
        dice = self.dice
        most = dice.pick(0, 1, 2, 2, 3, 4, 5, 7) if digits is None else digits
        places = dice.pick(0, 0, 1, 2, 2, 3) if decimals is None else decimals
        places, spread = places if most else max(places, 2), dice.pick(0.5, 1, 2, max(most, 1))
        negative = dice.pick(0, 0, 0, 0.1, 0.4)
        minus = dice.pick("-{}", "−{}", "({})", "-{}", "–{}")
        signs = str.maketrans({",": self._group, ".": self._point})

        def make() -> str:
            text = f"{10 ** (most - dice.uniform(0, spread)):,.{places}f}".translate(signs)
            return minus.format(text) if dice.chance(negative) else text

        return make

    def amount(self) -> Maker:
        number, sign = self.number(self.dice.randint(2, 5), 2), self.currency
        form = self.dice.pick(
            "{0}", "{0}", "{1} {0}", "{0} {1}", "{1}{0}" if len(sign) == 1 else "{0}"
        )
        return lambda: form.format(number(), sign)

    def date(self) -> Maker:
        dice = self.dice
        form = dice.pick("{d:02}.{m:02}.{y}", "{m}/{d}/{y}", "{y}-{m:02}-{d:02}", "{d} {M} {y}",
                         "{M} {d}, {y}", "{d:02}-{M:.3}-{s}", "{d:02} {M:.3}", "{M:.3} {y}",
                         "{d:02}/{m:02}", "{d}–{m} {M:.3} {s}", "{m}:{d:02}", "{m}:{d:02} - {d}:30",
                         "{m}:30 pm", "{y}-{s}", "{y}")  # fmt: skip
        return lambda: form.format(
            d=dice.randint(1, 28), m=dice.randint(1, 12), y=self.year(), s=self.year()[2:],
            M=dice.choice(prose.MONTHS),
        )  # fmt: skip

    def code(self) -> Maker:
        dice = self.dice
        form = dice.pick("AA-999", "9999", "999999", "A9", "AAA 999", "AA99-9999", "9.9.9", "AAAA",
                         "999-999-9999", "(999) 999-9999", "aaaa_aaa", "aaaaa@aaaa.aaa", "99 999 99",
                         "--aaaaa", "aaaAaaa()", "A", "99", "AA", "0x99A9", "Aaaa9")  # fmt: skip
        kinds = {"A": string.ascii_uppercase, "9": string.digits, "a": string.ascii_lowercase}
        return lambda: "".join(dice.choice(kinds.get(sign, sign)) for sign in form)

    def counter(self) -> Maker:
        numbers = iter(range(self.dice.pick(1, 1, 1, 17, 1990), 9999))
        form = self.dice.pick("{}", "{}", "{}", "{}.", "{:03}", "1.{}", "({})", "{}0")
        return lambda: form.format(next(numbers))

    def statistic(self) -> Maker:
        """A number with what papers put beside it."""
        dice = self.dice
        one = self.number()
        other = self.number(dice.randint(0, 2), dice.randint(1, 2))
        unit = dice.choice(UNITS)
        forms = dice.weighted({
            ("{0}",): 14, ("{0}%",): 2, ("{0} %",): 1, ("{0} ± {1}",): 2, ("{0} ({1})",): 2,
            ("{0} ({1}%)",): 1, ("{0} ({1}–{2})",): 1, ("{0} ({1}, {2})",): 0.7,
            ("{0} [{1}; {2}]",): 0.3, ("{1} to {2}",): 0.3, ("{1} - {2}",): 0.5, ("{1}–{2}",): 0.5,
            ("({1}, {2})",): 0.4, ("({1})",): 0.5, ("{0} {3}",): 1, ("{1}", "<0.001", "< 0.05"): 1,
            ("{0}", "{0}*", "{0}**", "{0} ***"): 1, ("{0} a", "{0} b", "{0} ab"): 0.4,
            ("{1}E-03", "{1}E+01"): 0.4, ("{1} × 10⁻³",): 0.3, ("{0} / {1}",): 0.3, ("+{1}", "-{1}"): 0.4,
            ("{4}{0}",): 1, ("{4} {0}",): 0.7, ("{0} {4}",): 0.7, ("p = {1}",): 0.2,
        })  # fmt: skip
        return lambda: dice.choice(forms).format(one(), other(), other(), unit, self.currency)

    def marks(self) -> Maker:
        marks = self.dice.choice(MARKS)
        return lambda: self.dice.choice(marks)

    def names(self) -> Maker:
        dice, form = (
            self.dice,
            self.dice.pick("{} {}", "{}, {}", "{:.1}. {}", "{} et al. (2019)", "{}"),
        )
        return lambda: form.format(*dice.choices(prose.surnames(), k=2))

    def labels(self, most: int | None = None) -> Maker:
        dice = self.dice
        high = most or dice.pick(1, 2, 3, 4, 6, 10)
        case = dice.pick(self.case, self.case, self.case, self.case, "lower", "title")
        if dice.chance(0.25) and not most:
            pool = [self.label(1, high, case) for _ in range(dice.randint(1, 4))]
            return lambda: dice.choice(pool)
        return lambda: self.label(1, high, case)

    def paragraphs(self, may_break: bool) -> Maker:
        dice = self.dice
        longest, stop = dice.pick(6, 10, 16, 30), dice.pick(".", ".", "")
        listed, several = (dice.pick(0, 0, 0.3, 0.9) * may_break for _ in range(2))
        bullet = dice.pick("• ", "• ", "- ", "– ", "▪ ", "{}. ", "{}) ")

        def make() -> str:
            if dice.chance(listed):
                count = dice.randint(1, 4)
                return "\n".join(
                    bullet.format(n + 1) + self.sentence(1, 10, stop) for n in range(count)
                )
            count = dice.randint(2, 3) if dice.chance(several / 2) else 1
            between = dice.pick("\n", "\n", "\n\n")
            return between.join(self.sentence(2, longest, stop) for _ in range(count))

        return make

    def stacked(self, make: Maker, most: int) -> Maker:
        """Several entries in one cell, each on a line."""
        return lambda: "\n".join(make() for _ in range(self.dice.skewed(1, most)))

    def with_gaps(self, make: Maker, empty: float) -> Maker:
        dice = self.dice
        nil = dice.pick(
            "", "", "", "–", "-", "—", "NA", "n.a.", "0", "...", "ref", "Not known", "---"
        )
        return lambda: nil if dice.chance(empty) else make()
