"""An output folder that a later run can resume."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from layoutcli.errors import InputError, LayoutError, UsageError
from layoutcli.files import as_text, remove_stale_temporaries, sha256_if_readable, write_atomically
from layoutcli.inputs.finding import Input
from layoutcli.inputs.page_ranges import select_pages
from layoutcli.outputs.naming import Names
from layoutcli.outputs.reading import read_results
from layoutcli.outputs.records import document_lines
from layoutcli.results.types import Document, Page, Settings
from layoutcli.runners.manifest import (
    locked,
    read_manifest,
    write_manifest,
)
from layoutcli.runners.origins import Origins
from layoutcli.runners.stream import Job

FOLDER_FORMATS = ("json", "jsonl", "markdown", "chunks")
TEXT_ENDINGS = {"markdown": ".md", "chunks": ".chunks.jsonl"}
logger = logging.getLogger("layoutcli")


class OutputFolder:
    """One result for each input. Runs with the same settings may share a folder.

    Markdown and chunks are made by `render`, and written beside the JSON that records them as
    done. `notify` receives one-line remarks. A saved page is done again unless `is_whole` finds
    its other files, such as pictures.
    """

    def __init__(
        self,
        path: Path,
        form: str = "json",
        overwrite: bool = False,
        render: Callable[[Document], str] | None = None,
        notify: Callable[[str], None] = logger.warning,
        is_whole: Callable[[Document, Page], bool] = lambda *_: True,
    ) -> None:
        if form not in FOLDER_FORMATS:
            raise UsageError(
                f"--format {form} is one output for all inputs: use --output, not --out-dir"
            )
        if form == "chunks" and render is None:
            raise UsageError("a folder of chunks needs `render`, the function that makes them")
        self.path, self._form, self._overwrite = Path(path), form, overwrite
        self._render, self._notify, self._is_whole = render or _markdown, notify, is_whole
        self._ending = ".jsonl" if form == "jsonl" else ".json"
        self._names, self._origins = Names(), Origins(self.path, self._saved)
        self._targets: dict[Input, PurePath] = {}
        self._on_skip: Callable[[Input], None] = lambda _: None
        self._begun: Settings | None = None
        self._has_kept = False
        self.recorded = self._recorded()

    def _recorded(self) -> Settings | None:
        try:
            return read_manifest(self.path)
        except UsageError:
            if self._overwrite:
                return None
            raise

    def begin(self, settings: Settings) -> None:
        """Records the settings, or refuses to mix them with other ones."""
        with locked(self.path):
            self.recorded = self._recorded()  # another run may have begun while the model loaded
            if self.recorded and not self._overwrite:
                self._admit(settings, self.recorded)
            write_manifest(self.path, settings)
        self._begun = settings
        remove_stale_temporaries(self.path)

    def _admit(self, settings: Settings, recorded: Settings) -> None:
        if changes := settings.conflicts_with(recorded):
            raise UsageError(
                f"{as_text(self.path)} holds results with other settings ({'; '.join(changes)}): "
                "use the same ones, another folder, or --overwrite"
            )
        if settings.is_upgrade_of(recorded):
            self._notify(
                f"{as_text(self.path)} was made with an earlier wren ({recorded.model_sha256[:12]}): "
                f"finished results stay, and the rest get the new weights "
                f"({settings.model_sha256[:12]}); --overwrite redoes all"
            )

    def _file(self, name: PurePath, ending: str) -> Path:
        return self.path / f"{name}{ending}"

    def _saved(self, name: PurePath) -> Document | None:
        with suppress(LayoutError, ValueError):  # missing or damaged: it is made again
            (document,) = read_results(self._file(name, self._ending))
            return document
        return None

    def _place(self, item: Input) -> tuple[PurePath, Document | None]:
        """The name of the input's result, and what is there now."""
        saved: Document | None = None

        def is_anothers(name: PurePath) -> bool:
            nonlocal saved
            saved = self._saved(name)
            return saved is not None and self._origins.is_anothers(name, saved, item)

        return self._names.claim(item, is_anothers), saved

    def jobs(
        self, inputs: Iterable[Input], settings: Settings, on_skip: Callable[[Input], None]
    ) -> Iterator[Job]:
        """What is missing or failed. Of a result with failed pages, the good ones are kept."""
        self._on_skip, seen = on_skip, set()
        for item in inputs:
            if item.path in seen:
                on_skip(item)
                continue
            seen.add(item.path)
            name, saved = self._place(item)
            if saved:
                whole = tuple(page for page in saved.pages if self._is_whole(saved, page))
                saved = replace(saved, pages=whole)
            job = _job(item, None if self._overwrite else saved, settings)
            if saved and job.kept and _is_finished(saved):
                self._adopt(name, item)
                if self._has_text(name, saved, settings):
                    on_skip(item)
                    continue
            self._targets[item] = name
            yield job

    def _adopt(self, name: PurePath, item: Input) -> None:
        """Notes where the file of a finished result has gone."""
        if self._origins.is_lost(name):
            with locked(self.path):
                self._origins.catch_up()
                self._origins.record(name, item)

    def _has_text(self, name: PurePath, saved: Document, settings: Settings) -> bool:
        """A run in another format may have renewed the JSON and left the text behind."""
        if self._form not in TEXT_ENDINGS:
            return True
        path = self._file(name, TEXT_ENDINGS[self._form])
        made_with = saved.settings or settings
        if made_with.version != settings.version or settings.is_upgrade_of(made_with):
            return path.is_file()  # what an earlier version finished stays as it is
        return _holds(path, self._render(saved).encode())

    def write(self, item: Input, document: Document) -> None:
        """A failure never replaces a success."""
        name, files = self._targets.pop(item), {}
        if ending := TEXT_ENDINGS.get(self._form):
            files[ending] = b"" if document.error else self._render(document).encode()
        lines = document_lines(document, per_page=self._form == "jsonl")
        files[self._ending] = "".join(lines).encode()  # last, since it marks the input as done
        with locked(self.path):
            self._refuse_a_takeover()
            self._origins.catch_up()
            saved = self._saved(name)
            if saved and self._origins.is_anothers(name, saved, item):  # another run was quicker
                name, saved = self._place(item)
            if saved and _loses_pages(saved, document):
                if not self._has_kept:
                    self._notify("an input that fails now keeps the result that it had")
                self._has_kept = True
                return
            if saved and not self._overwrite and _is_repeat(saved, document):
                del files[self._ending]
                if all(_holds(self._file(name, end), data) for end, data in files.items()):
                    self._on_skip(item)  # its text differed only by the bookmarks, now read
                    return
            self._origins.record(name, item)
            for ending, data in files.items():
                write_atomically(self._file(name, ending), data)

    def _refuse_a_takeover(self) -> None:
        recorded = self._recorded()
        if self._begun and recorded and (changes := recorded.conflicts_with(self._begun)):
            raise UsageError(
                f"{as_text(self.path)}: another run has overwritten it with other settings "
                f"({'; '.join(changes)})"
            )


def _markdown(document: Document) -> str:
    from layoutcli.outputs.markdown import markdown  # a run that writes JSON does not wait for it

    return markdown(document)


def _good_pages(document: Document) -> dict[int, Page]:
    return {page.page: page for page in document.pages if page.error is None}


def _is_finished(saved: Document) -> bool:
    ranges = saved.settings.options.pages if saved.settings else None
    try:
        return list(_good_pages(saved)) == select_pages(ranges, saved.page_count)
    except InputError:  # it selects no page
        return False


def _job(item: Input, saved: Document | None, settings: Settings) -> Job:
    """With the saved pages that still hold."""
    if saved is None or saved.settings is None or settings.conflicts_with(saved.settings):
        return Job(item)
    if not (settings.same_model(saved.settings) or _is_finished(saved)):
        return Job(item)  # a result has one hash of weights, so half of one cannot be continued
    if sha256_if_readable(item.path) != saved.source_sha256:
        return Job(item)
    return Job(item, _good_pages(saved), saved.source_sha256)


def _is_same_task(saved: Document, new: Document) -> bool:
    if saved.settings is None or new.settings is None:
        return False
    is_same_file = saved.source_sha256 == new.source_sha256
    return is_same_file and not new.settings.conflicts_with(saved.settings)


def _is_repeat(saved: Document, new: Document) -> bool:
    return saved.ok and saved.pages == new.pages and _is_same_task(saved, new)


def _loses_pages(saved: Document, new: Document) -> bool:
    """Good pages of a changed file, or by other settings, do supersede the old ones."""
    had, has = _good_pages(saved).keys(), _good_pages(new).keys()
    return bool(had - has) and (not has or _is_same_task(saved, new))


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False
