"""How what a region holds has changed: a table's grid and, if asked, the text."""

from difflib import SequenceMatcher

from layoutcli.results.cells import column_count, row_count
from layoutcli.results.types import Region

QUOTED = 60  # characters of a changed text that are shown


def _filled(region: Region) -> set[tuple[int, int]]:
    return {(cell.row, cell.column) for cell in region.cells or () if cell.text}


def _grid_change(old: Region, new: Region, loose: bool) -> str | None:
    if old.cells is None or new.cells is None:
        return None
    counts = {"columns": (column_count(old.cells), column_count(new.cells))}
    if not loose:
        counts["rows"] = row_count(old.cells), row_count(new.cells)
        counts["filled cells"] = len(_filled(old)), len(_filled(new))
    if changed := [
        f"had {was} {what}, has {now}" for what, (was, now) in counts.items() if was != now
    ]:
        return "; ".join(changed)
    return None if loose or _filled(old) == _filled(new) else "has other cells filled"


def _text_change(old: Region, new: Region) -> str | None:
    """The first words that differ. Where a line breaks does not count."""
    was, now = (old.text or "").split(), (new.text or "").split()
    for step, *cuts in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if step != "equal":
            gone, come = " ".join(was[cuts[0] : cuts[1]]), " ".join(now[cuts[2] : cuts[3]])
            return f'had "{gone[:QUOTED]}", has "{come[:QUOTED]}"'
    return None


def content_change(old: Region, new: Region, loose: bool, text: bool) -> str | None:
    """In words, or None. With `loose`, only a table's columns count, since its data may vary."""
    return _grid_change(old, new, loose) or (_text_change(old, new) if text else None)
