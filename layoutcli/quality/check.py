"""What differs between a saved result and a new one."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePath

from layoutcli.quality.changes import Offset, Tolerance, changes_between, in_page_units, sentences
from layoutcli.quality.second_look import Dispute, SecondLook, standing_changes
from layoutcli.results.types import Document, Page

# As a `SecondLook`, for any of the new documents.
LookAt = Callable[[Document, Mapping[int, Offset]], Mapping[int, Page]]


def _fate(old: Page | None, new: Page | None) -> str | None:
    """Why the two cannot be compared."""
    if old is None or new is None:
        return "the page appeared" if new else "the page vanished"
    if new.error:
        return f"failed: {new.error.message}"
    return f"had failed in the saved result: {old.error.message}" if old.error else None


def _page_differences(
    old: Document, new: Document, coords: str, tolerance: Tolerance, look: SecondLook | None
) -> Iterator[tuple[int, str]]:
    olds, news = ({page.page: page for page in document.pages} for document in (old, new))
    disputes = {}
    for number in olds | news:
        if fate := _fate(olds.get(number), news.get(number)):
            yield number, fate
            continue
        was, now = in_page_units(olds[number], coords), in_page_units(news[number], coords)
        if abs(was.width - now.width) + abs(was.height - now.height) > tolerance.shift:
            yield (
                number,
                f"size was {was.width:g} x {was.height:g}, is {now.width:g} x {now.height:g}",
            )
        if changes := changes_between(was, now, tolerance):
            disputes[number] = Dispute(was, now, changes)
    standing = {number: dispute.changes for number, dispute in disputes.items()}
    if look:
        standing = standing_changes(disputes, look, coords, tolerance)
    for number, changes in standing.items():
        yield from ((number, sentence) for sentence in sentences(changes))


def _document_differences(
    old: Document, new: Document, tolerance: Tolerance, look_at: LookAt | None
) -> list[str]:
    if new.error or new.settings is None:
        return [f"{new.source}: cannot be opened"]
    if old.settings is None:
        return [f"{new.source}: could not be opened when the result was saved"]
    was, now = old.settings, new.settings
    # The very same file must give its saved result at the first try: that tests the tool.
    is_excusable = old.source_sha256 != new.source_sha256
    look = partial(look_at, new) if look_at and is_excusable else None
    found = _page_differences(old, new, was.options.coords, tolerance, look)
    lines = [f"{new.source}: page {n}: {line}" for n, line in sorted(found, key=lambda f: f[0])]
    if now.is_upgrade_of(was):
        upgrade = (
            f"newer wren: saved with the weights {was.model_sha256[:12]}, and this version has "
            f"{now.model_sha256[:12]}: if the upgrade explains the differences, --update accepts them"
        )
        return [upgrade, *lines] if lines else []
    return (
        lines if now.same_model(was) else [f"different model: {now.changes_from(was)[0]}", *lines]
    )


def counterparts(saved: Sequence[Document], found: Sequence[Document]) -> list[int | None]:
    """For each new document, its place among the saved. A checkout may live anywhere, so the
    ends of the paths decide, and a lone file may have any name."""
    if len(saved) == len(found) == 1:
        return [0]
    olds, news = (
        {index: PurePath(document.source).parts for index, document in enumerate(documents)}
        for documents in (saved, found)
    )
    places: list[int | None] = [None] * len(found)
    deepest = max(map(len, news.values()), default=0)
    # First the whole path, then ever shorter endings.
    for ending in (slice(None), *(slice(-length, None) for length in range(deepest, 0, -1))):
        waiting: dict[Hashable, deque[int]] = {}
        for index, parts in olds.items():
            waiting.setdefault(parts[ending], deque()).append(index)
        for index, parts in list(news.items()):
            if alike := waiting.get(parts[ending]):
                places[index] = place = alike.popleft()
                del olds[place], news[index]
    return places


def differences(
    saved: Sequence[Document],
    found: Sequence[Document],
    tolerance: Tolerance | None = None,
    whole: bool = True,
    look_at: LookAt | None = None,
) -> list[str]:
    """One line for each. With `whole`, a saved document that was not found again is one too.
    With `look_at`, a changed file's differences must outlast a second look."""
    lines: list[str] = []
    places = counterparts(saved, found)
    for new, place in zip(found, places, strict=True):
        if place is None:
            lines.append(f"{new.source}: the document appeared")
        else:
            lines += _document_differences(saved[place], new, tolerance or Tolerance(), look_at)
    if whole:
        gone = sorted(set(range(len(saved))).difference(places))
        lines += [f"{saved[index].source}: the document vanished" for index in gone]
    return list(dict.fromkeys(lines))
