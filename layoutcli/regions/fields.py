"""Brings each field's label and value into one region, and side by side in its text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from layoutcli.geometry import shared_area, union
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.text.entries import Entry
from layoutcli.text.lexicon import AMOUNT
from layoutcli.text.lines import Line, type_size
from layoutcli.text.words import Word

# A table's cells show such a value with its label. Any other they would part from it, or bury.
TABULAR = ("right", "blank", "column", "described")
RULED_FORM = 0.5  # share of a table's words that are in fields, when it is no table
ONE_COLUMN = 0.75  # share of a table's fields that begin at its left edge
STACK, GUTTER = 3, 6  # fields; ems between them and a text that has nothing to do with them

Owners = Mapping[Word, Block]


def _owners_of(entry: Entry, owners: Owners) -> set[Block]:
    return {owners[word] for word in entry.words}


def _stands_beside_fields(table: Block, entries: Sequence[Entry]) -> bool:
    """Whether it is a stack of fields with an address at its left, as a letter's head is."""
    in_fields = {word for entry in entries for word in entry.words}
    rest = [word for word in table.words if word not in in_fields]
    if len(entries) < STACK or len(rest) < 2 * STACK:
        return False
    gutter = min(word.left for word in in_fields) - max(word.right for word in rest)
    are_words = sum(any(map(str.isalpha, word.text)) for word in rest) > len(rest) / 2
    are_amounts = all(AMOUNT.search(entry.field.value) for entry in entries)
    return gutter > GUTTER * table.size and are_words and not are_amounts


def _leaving(table: Block, entries: Sequence[Entry], owners: Owners) -> tuple[list[Entry], bool]:
    """The fields that the table gives up, and whether it is a table without them."""
    if _stands_beside_fields(table, entries):
        return list(entries), False
    loose = [e for e in entries if e.place not in TABULAR or len(_owners_of(e, owners)) > 1]
    # In a table of one column, each cell shows its field whole.
    at_the_left = sum(entry.words[0].left - table.left < 2 * table.size for entry in entries)
    is_inline = all(entry.place == "inline" for entry in entries)
    is_one_column = is_inline and at_the_left > ONE_COLUMN * len(entries)
    if not loose or is_one_column:
        return [], True
    in_fields = {word for entry in entries for word in entry.words}
    is_mostly_loose = 2 * len(loose) >= len(entries)
    if is_mostly_loose and len(in_fields.intersection(table.words)) > RULED_FORM * len(table.words):
        return list(entries), False
    # One that a cell holds whole, such as an item's serial number, is part of its row.
    loose = [e for e in loose if e.place != "inline" or len(_owners_of(e, owners)) > 1]
    gone = {word for entry in loose for word in entry.words}
    rest = [word.box for word in table.words if word not in gone]
    if not rest:
        return loose, False
    kept = union(rest)
    return [e for e in loose if not any(shared_area(w.box, kept) for w in e.words)], True


def _set_out(block: Block, entries: Sequence[Entry]) -> Block:
    """With a line for each field, where its first word stood."""
    entry_of = {word: entry for entry in entries for word in entry.words}
    lines, seen = list[Line](), set[Entry]()
    for line in block.lines:
        for entry, stretch in groupby(line.words, entry_of.get):
            if entry is None:
                words = tuple(stretch)
                lines.append(Line(words, union(word.body for word in words), type_size(words)))
            elif entry not in seen:
                seen.add(entry)
                lines += entry.lines
    return block.with_lines(lines)


def _own_block(entry: Entry, owners: Owners) -> Block:
    owner = owners[entry.words[0]]
    label = owner.label if owner.label in FURNITURE else "text"
    return owner.labelled(label).holding(entry.words)


def with_fields_set_out(
    blocks: Sequence[Block], entries: Sequence[Entry]
) -> tuple[list[Block], list[list[Entry]]]:
    """The blocks with a line for each field that lies in one of them, and the fields of each."""
    if not entries:
        return list(blocks), [[] for _ in blocks]
    entry_of = {word: entry for entry in entries for word in entry.words}
    set_out, whole = [], []
    for block in blocks:
        words = set(block.words)
        touched = dict.fromkeys(entry_of[word] for word in block.words if word in entry_of)
        own = [entry for entry in touched if words.issuperset(entry.words)]
        is_text = block.label not in ("table", "code")
        set_out.append(_set_out(block, own) if own and is_text else block)
        whole.append(own)
    return set_out, whole


def with_fields_gathered(blocks: list[Block], entries: Sequence[Entry]) -> list[Block]:
    """A field that straddles blocks becomes a block of its own, as do the others in those blocks.

    It gives the same list if nothing moves.
    """
    if not entries:
        return blocks
    owners = {word: block for block in blocks for word in block.words}
    held = defaultdict[Block, list[Entry]](list)
    for entry in entries:
        for block in _owners_of(entry, owners):
            held[block].append(entry)
    tables = {b: _leaving(b, own, owners) for b, own in held.items() if b.label == "table"}
    staying = {e for table, (gone, _) in tables.items() for e in held[table] if e not in gone}
    straddling = {entry for entry in entries if len(_owners_of(entry, owners)) > 1}
    opened = {block for entry in straddling - staying for block in _owners_of(entry, owners)}
    opened.update(table for table, (gone, _) in tables.items() if gone)
    moved = [e for e in entries if e not in staying and _owners_of(e, owners) <= opened]
    if not moved:
        return blocks
    taken = {word for entry in moved for word in entry.words}

    gathered = [_own_block(entry, owners) for entry in moved]
    for block in blocks:
        if block not in opened:
            gathered.append(block)
        elif block in tables and tables[block][1]:
            gathered.append(block.holding(word for word in block.words if word not in taken))
        elif block in tables and _stands_beside_fields(block, held[block]):
            gathered.append(
                block.labelled("text").holding(w for w in block.words if w not in taken)
            )
        else:
            gathered += (block.labelled("text") if block in tables else block).without(taken)
    return gathered
