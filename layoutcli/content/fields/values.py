"""What may be a value, wherever it stands, and how far it goes on."""

from dataclasses import replace

from layoutcli.content.fields.cues import COLONS, LARGER
from layoutcli.content.fields.phrases import PagePhrase, Pair, PhraseIndex, middle
from layoutcli.content.fields.wording import ATTENTION
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.text.lexicon import breaks_off, ends_sentence
from layoutcli.text.scripts import UNREAD_MARK

# Lengths are in ems.
NEXT_LINE = 0.9  # between the lines of one value
UNDER = 1.7  # between a label and the value under it
FAR = 16.0  # between a label and the value beside it; a datum may lie further
TOUCHING = 0.9  # between a rule and a label that hangs from it, or a value that sits on it
VALUE_WORDS = 9  # at most
TERSE_WORDS = 3  # at most, in a label and in a value that need no other sign than a colon


def is_value(phrase: PagePhrase) -> bool:
    """Whether it is short, and neither a label nor a sentence."""
    if phrase.is_prose or phrase.has_colon or len(phrase.words) > VALUE_WORDS:
        return False
    text = phrase.text
    if phrase.word_count > VALUE_WORDS or CHECKED in text or UNCHECKED in text:
        return False
    if len(text) == 1 and not text.isascii():  # what OCR makes of a tick
        return False
    is_sentence = len(phrase.words) > 4 and (ends_sentence(text) or breaks_off(text.rstrip(",")))
    has_words = any(map(str.isalnum, text)) or UNREAD_MARK in text
    return has_words and (phrase.datum is not None or not is_sentence)


def has_label(phrase: PagePhrase) -> bool:
    has_colon = any(word.text.endswith(COLONS) for word in phrase.words)
    return has_colon and not ATTENTION.match(phrase.text)


def stands_out(label: PagePhrase, value: PagePhrase) -> bool:
    """Whether the label is bolder than the value, or smaller."""
    return (label.is_bold and not value.is_bold) or value.size > LARGER * label.size


def is_free_value(phrase: PagePhrase, taken: set[PagePhrase]) -> bool:
    return phrase not in taken and is_value(phrase) and not has_label(phrase)


def has_datum_beside(phrase: PagePhrase, page: PhraseIndex) -> bool:
    return any(other.datum for other in page.right_of(phrase.box)[:1])


def with_further_lines(pair: Pair, page: PhraseIndex, taken: set[PagePhrase]) -> Pair:
    """With the lines that hang under a value in words, as an address's do."""
    label, lines = pair.label, list(pair.value)
    is_under = pair.place == "below"
    while not lines[0].datum and (line := page.under(lines[-1].box, NEXT_LINE * lines[-1].size)):
        last = lines[-1]
        is_flush = label.topic == "party" and line.starts_with(label)
        is_in_line = line.is_aligned_with(last) if is_under else line.starts_with(last) or is_flush
        has_own_label = any(other.right > label.left for other in page.left_of(line.box))
        is_label = line.topic and (has_datum_beside(line, page) or stands_out(line, last))
        is_parted = page.rules.horizontal(
            middle(last.box)[1], middle(line.box)[1], middle(last.box)[0]
        )
        is_alike = line.has_type_of(last) or (last.is_bold and len(lines) == 1 and not line.is_bold)
        if not (is_in_line and is_alike and is_free_value(line, taken)):
            break
        if has_own_label or is_label or is_parted:
            break
        lines.append(line)
    return replace(pair, value=tuple(lines))
