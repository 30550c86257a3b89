"""Finds the formulas in lines of prose, and where each begins and ends."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from layoutcli.content.formulas.atoms import Atom
from layoutcli.content.formulas.latex import INFIXES, gaps_between
from layoutcli.content.formulas.symbols import COMMON_WORDS, GREEK, Role
from layoutcli.content.formulas.terms import Term

WORD_SPACE = 0.21  # the narrowest; TeX's thin space, as after "dim", is 0.17
THINNER = 0.8  # a thin space is narrower than so many word spaces of its line
SENTENCE_SPACE = 0.36  # after a colon, wider than TeX's own in f: X → Y
TAB = 4.0
SHORT_NAME, LONG_NAME = 3, 5  # letters
LONGEST_ASIDE = 8  # words within a formula's braces
# Prose has these too, and reads as well with their characters as with LaTeX.
PLAIN = frozenset(
    r"""+ - * / = < > : ; , . ! ( ) [ ] | \% \# \& \_ @ \pm \times \cdot \div \leq \geq \neq \sim
    \approx \simeq \leqslant \geqslant \circ \text{°} \bullet \dagger \ddagger \star \prime \ldots
    \cdots ... \to \leftarrow \Rightarrow \uparrow \downarrow \leftrightarrow \square \blacksquare
    \checkmark \backslash \{ \} \langle \rangle \diamond \diamondsuit \clubsuit \spadesuit
    \heartsuit \triangleright \triangle \blacktriangleright \blacktriangle \blacklozenge \lozenge
    \bigstar \bigcirc \hookrightarrow \hookleftarrow \Vert \sharp \surd \centerdot""".split()
)
_GREEK = frozenset(command for command in GREEK.values() if not command.isalpha())
_BRACKETS_OF_MATHEMATICS = frozenset(
    {r"\{", r"\}", r"\Vert", "|", r"\langle", r"\cdot", r"\leftrightarrow"}
)
_ENDS_OF_PROOF = (r"\square", r"\blacksquare")
_BULLETS = (r"\bullet", r"\triangleright", r"\blacktriangleright")
# A p-value, and a measurement whose unit has a Greek letter.
_PLAIN_STATEMENT = re.compile(
    r"\(?[pP](?:[<>=]|\\[lg]eq)\d*\.\d+\)?"
    r"|\(?(?:\d|[-.,=<>]|\\pm|\\sim)*(?:\\mu[A-Za-z]{1,3}|\d\\mu|\d[kMGm]?\\Omega)\)?"
)
_JOINS_BEFORE = frozenset({*INFIXES, Role.OPERATOR, Role.FENCE, Role.CLOSE, Role.PUNCTUATION})
_JOINS_AFTER = frozenset({*INFIXES, Role.OPERATOR, Role.FUNCTION, Role.OPEN, Role.PUNCTUATION})
_OF_PROSE = frozenset({Role.WORD, Role.PROSE, Role.PUNCTUATION, Role.DIGIT, Role.OPEN, Role.CLOSE})
_JOINING = frozenset({"–", r"\ldots", r"\cdots"})
# What stands beyond a passage, and in place of a line that has only words.
EDGE = Term(Atom("", Role.PROSE, 0, 0, 0, 0, 0, 1, 0, []), 0, 0, 1)


class Place(NamedTuple):
    """A term among its neighbours. The gaps are those before it, after it, and after the next."""

    before: Term
    term: Term
    after: Term
    gap_before: float
    gap_after: float
    gap_beyond: float


def shows_mathematics(atom: Atom) -> bool:
    is_number = atom.role == Role.DIGIT and not atom.alphabet
    return atom.is_math and not is_number and atom.latex not in PLAIN


def may_hold_formula(atoms: Sequence[Atom]) -> bool:
    """A quick test of a line. One that begins with a number may end the formula of the line above."""
    return atoms[0].role != Role.WORD or not all(atom.role in _OF_PROSE for atom in atoms)


def _is_variable(atom: Atom | None) -> bool:
    return atom is not None and atom.role == Role.VARIABLE and atom.latex not in PLAIN


def _has_variable(term: Term) -> bool:
    for atom in term.atoms():
        if atom.latex not in PLAIN and (atom.role == Role.VARIABLE or shows_mathematics(atom)):
            return True
    return False


def _is_operand(term: Term) -> bool:
    """Of a sign that a word processor has set between spaces, in fonts for text."""
    is_from_text_font = term.base is not None and not term.base.is_math
    return is_from_text_font and term.role in (Role.VARIABLE, Role.DIGIT, Role.OPEN, Role.CLOSE)


def _is_operator_name(place: Place, stands_out: bool) -> bool:
    """Whether the narrow space after a word is TeX's thin one, and not a word space of a tight line."""
    before, term, _, gap_before, gap_after, _ = place
    if before.symbol in (".", "") and term.symbol.istitle():  # it may begin a sentence
        return len(term.symbol) <= SHORT_NAME
    if term.base and term.base.alphabet == "mathit":  # it leans into the space
        return False
    if before.role in (*INFIXES, Role.OPEN) or (stands_out and before.role != Role.WORD):
        return True
    return gap_after < THINNER * gap_before


def _is_name(place: Place, stands_out: bool) -> bool:
    """Whether a word names something in a formula, as "Hom" and "Re" may.

    It `stands_out` if its type or its capitals set it off from the prose.
    """
    before, term, after, gap_before, gap_after, gap_beyond = place
    word = term.symbol
    is_close_before, is_close_after = gap_before < WORD_SPACE, gap_after < WORD_SPACE
    if not word.isalpha():
        return False
    if len(word) > 1 and word.lower() in COMMON_WORDS and not term.below:
        return False
    if is_close_after and (after.role == Role.OPEN or _has_variable(after)):
        return gap_after < WORD_SPACE / 2 or _is_operator_name(place, stands_out)
    if before.symbol == r"\mu" and gap_before < WORD_SPACE / 2:
        return True  # a unit
    if after.role == Role.DIGIT and gap_after < WORD_SPACE / 2 and word.isupper():
        return True
    if term.below or (term.above and len(word) <= SHORT_NAME and _has_variable(term)):
        return True  # what is raised after a longer word is a note's mark
    if before.role in INFIXES and before.symbol != ":":
        return stands_out or is_close_before or (before.symbol == "=" and len(word) <= LONG_NAME)
    if after.role in INFIXES:
        is_colon = after.symbol == ":" and is_close_after
        is_sign = after.role == Role.BINARY and gap_beyond < WORD_SPACE / 2 and not is_close_after
        begins_sentence = len(word) > LONG_NAME and word.istitle()
        return stands_out and not (is_colon or is_sign or begins_sentence)
    if not (stands_out and is_close_before) or before.role == Role.PROSE:
        return False
    if is_close_after and after.role in (Role.CLOSE, Role.FENCE, Role.PUNCTUATION):
        return len(word) <= LONG_NAME and (after.symbol != "." or word.isupper())
    return len(word) == 1 and word.isupper() and _has_variable(before)


def _may_belong(place: Place, prose_alphabet: str) -> bool:
    """Whether a term can be part of a formula."""
    base = place.term.base
    if base is None:
        return place.gap_after < WORD_SPACE
    word = base.latex
    if base.is_math:
        return base.role != Role.PROSE
    if base.role == Role.WORD:
        if place.before.role == Role.WORD == place.after.role and not place.term.has_scripts:
            return False
        stands_out = base.alphabet != prose_alphabet or not word.islower() or len(word) == 1
        return _is_name(place, stands_out)
    is_like_prose = not base.is_math and prose_alphabet == (base.alphabet or "mathit")
    if base.role == Role.VARIABLE and is_like_prose and word.isalpha():
        return (len(word) == 1 and word != "a") or _is_name(place, stands_out=True)
    if word == "–":  # a word processor's minus sign
        is_spaced = min(place.gap_before, place.gap_after) > WORD_SPACE / 2
        return is_spaced and all(_is_operand(term) for term in (place.before, place.after))
    is_slanted = base.role == Role.DIGIT and base.alphabet == "mathit"
    return base.role != Role.PROSE and not is_slanted


def _take_in_asides(terms: Sequence[Term], belongs: list[bool]) -> None:
    """Takes in the prose inside a formula, such as the words in {x : x is even}."""
    opened = None
    for at, term in enumerate(terms):
        if term.symbol == r"\{" and term.base and term.base.is_math:
            opened = at
        elif term is EDGE:
            opened = None
        elif term.symbol == r"\}" and opened is not None:
            is_short = belongs[opened:at].count(False) <= LONGEST_ASIDE
            if is_short and any(map(_has_variable, terms[opened:at])):
                belongs[opened:at] = [True] * (at - opened)
            opened = None


def _ends_clause(place: Place, depth: int) -> bool:
    """Whether a formula must end with this term. `depth` counts the brackets that are open."""
    _, term, after, gap_before, gap, _ = place
    if gap < WORD_SPACE:
        return False
    if gap > TAB or after.symbol in _ENDS_OF_PROOF or term.symbol == ".":
        return True
    if depth:
        return False
    is_text_mark = term.base is not None and not term.base.is_math
    if is_text_mark and term.symbol == ":":
        return gap_before < WORD_SPACE / 4 and gap > SENTENCE_SPACE
    if term.role == Role.PUNCTUATION:
        return is_text_mark
    is_last_in_line = after.right < term.left
    return is_last_in_line and term.role not in _JOINS_AFTER and after.role not in INFIXES


def _clauses(terms: Sequence[Term]) -> Iterator[list[list[Term]]]:
    """The runs of terms that may be formulas, each cut at its spaces that no operator spans."""
    gaps = [TAB, *gaps_between(terms)[1:-1], TAB, TAB]
    padded = [EDGE, *terms, EDGE]
    places = list(map(Place, padded, terms, padded[2:], gaps, gaps[1:], gaps[2:]))
    alphabets = [term.base.alphabet for term in terms if term.base and term.role == Role.WORD]
    usual = max(sorted(set(alphabets)), key=alphabets.count, default="")
    belongs = [_may_belong(place, usual) for place in places]
    _take_in_asides(terms, belongs)
    phrases: list[list[Term]] = [[]]
    depth = 0
    for place, is_in, is_next_in in zip(places, belongs, [*belongs[1:], False], strict=True):
        if not is_in:
            continue
        term = place.term
        phrases[-1].append(term)
        depth = max(0, depth + (term.role == Role.OPEN) - (term.role == Role.CLOSE))
        if not is_next_in or _ends_clause(place, depth):
            yield phrases
            phrases, depth = [[]], 0
        elif place.gap_after > WORD_SPACE and not depth:
            is_joined = term.role in _JOINS_AFTER or place.after.role in _JOINS_BEFORE
            if not is_joined and _JOINING.isdisjoint((term.symbol, place.after.symbol)):
                phrases.append([])


def _runs(terms: Sequence[Term]) -> Iterator[list[Term]]:
    """A number or a citation that only stands next to a formula is not part of it."""
    for phrases in _clauses(terms):
        run: list[Term] = []
        for phrase in phrases:
            if len(phrases) == 1 or any(map(_has_variable, phrase)):
                run += phrase
            else:
                yield from (run, phrase)
                run = []
        yield run


def _trimmed(terms: Sequence[Term]) -> Sequence[Term]:
    """Without the punctuation and the brackets of the sentence around it."""
    opened, unmatched = [], []
    for term in terms:
        if term.role == Role.OPEN:
            opened.append(term)
        elif term.role == Role.CLOSE:
            unmatched += [] if opened else [term]
            del opened[-1:]

    def is_outside(term: Term, bracket: str) -> bool:
        is_mark = term.role == Role.PUNCTUATION or term.symbol in (":", *_ENDS_OF_PROOF)
        is_stray = term.symbol == bracket and term in opened + unmatched
        return (is_mark or is_stray) and not term.below

    while terms and (is_outside(terms[0], "(") or terms[0].symbol in _BULLETS):
        terms = terms[1:]
    while terms and (is_outside(terms[-1], ")") or (terms[-1] in opened and not unmatched)):
        terms = terms[:-1]
    return terms


def _is_formula(terms: Sequence[Term], among_mathematics: bool) -> bool:
    """Whether these terms say more than prose can: "10 m²" and "p < 0.05" do not."""
    bases = [term.base for term in terms if term.base]
    has_scripts = any(term.has_scripts for term in terms)
    if not bases or (
        not has_scripts and _PLAIN_STATEMENT.fullmatch("".join(b.latex for b in bases))
    ):
        return False
    if any(shows_mathematics(atom) for term in terms for atom in term.atoms()):
        return len(terms) > 1 or has_scripts or bases[0].role not in INFIXES
    variables = list(filter(_is_variable, bases))
    if not among_mathematics:
        has_relation = any(base.role == Role.RELATION and base.latex != ":" for base in bases[1:-1])
        return has_relation and len(variables) > 1
    if not variables:
        signs = {base.latex for base in bases if base.is_math}
        is_power = any(term.role == Role.DIGIT and _has_variable(term) for term in terms)
        return is_power or (len(terms) > 2 and not signs.isdisjoint(_BRACKETS_OF_MATHEMATICS))
    first = bases[0]
    if len(bases) == 1 and not has_scripts:
        return (len(first.latex) == 1 and not first.alphabet) or first.latex in _GREEK
    is_applied = len(bases) > 3 and first.role != Role.OPEN and bases[1].role == Role.OPEN
    return has_scripts or is_applied or any(b.role in INFIXES or b.is_math for b in bases)


def formulas_in(terms: Sequence[Term], among_mathematics: bool) -> Iterator[Sequence[Term]]:
    """The terms are those of a passage's lines, one after another.

    On a page with other mathematics, a letter in a text font's italic is taken for a variable.
    """
    for run in map(_trimmed, filter(None, _runs(terms))):
        if _is_formula(run, among_mathematics):
            yield run
