"""An output folder that a later run can resume."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from layoutcli.errors import InputError, LayoutError, UsageError
from layoutcli.files import as_text, sha256_if_readable
from layoutcli.inputs.finding import Input
from layoutcli.inputs.page_ranges import select_pages
from layoutcli.outputs.formats import TEXT_ENDINGS, TEXT_WRITERS
from layoutcli.outputs.ledger import Ledger, Owner, owner_of
from layoutcli.outputs.origins import Provenance
from layoutcli.outputs.reading import read_results
from layoutcli.outputs.records import document_lines
from layoutcli.results.types import LACKS_OCR, Document, Page, Settings
from layoutcli.runners.manifest import read_manifest, write_manifest
from layoutcli.runners.stream import Job

FOLDER_FORMATS = ("json", "jsonl", *TEXT_ENDINGS)
RESULT_ENDINGS = (".json", ".jsonl")
COMMAND = "detect"
logger = logging.getLogger("layoutcli")


class OutputFolder:
    """One result for each input. Runs with the same settings may share a folder.

    Markdown, chunks and fields are written beside the JSON that records them as done; `render`
    makes them in another way than the default. `notify` receives one-line remarks. A saved page
    is done again unless `is_whole` finds its other files, such as pictures.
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
        self.path, self._form, self._overwrite = Path(path), form, overwrite
        self._render = render or (lambda document: TEXT_WRITERS[form](document))
        self._notify, self._is_whole = notify, is_whole
        self._ending = ".jsonl" if form == "jsonl" else ".json"
        self._ledger = Ledger(self.path, overwrite, notify, self._provenance)
        self._targets: dict[Input, PurePath] = {}
        self._continued: set[Input] = set()  # their new results hold the saved pages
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
        with self._ledger.changing():
            self.recorded = self._recorded()  # another run may have begun while the model loaded
            if self.recorded and not self._overwrite:
                self._admit(settings, self.recorded)
            write_manifest(self.path, settings)
        self._begun = settings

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
        if settings.adds_ocr_to(recorded):
            self._notify(
                f"{as_text(self.path)} was made without OCR: "
                "documents with pages that lacked words are read again"
            )

    def _file(self, name: PurePath, ending: str) -> Path:
        return self.path / f"{name}{ending}"

    def _saved(self, name: PurePath) -> Document | None:
        with suppress(LayoutError, ValueError):  # missing or damaged: it is made again
            (document,) = read_results(self._file(name, self._ending))
            return document
        return None

    def _provenance(self, name: PurePath) -> Provenance | None:
        saved = self._saved(name)
        return Provenance(saved.source, saved.source_sha256) if saved else None

    def jobs(
        self,
        inputs: Iterable[Input],
        settings: Settings,
        on_skip: Callable[[Input], None],
        recall: Callable[[Document], None] = lambda _: None,
    ) -> Iterator[Job]:
        """What is missing or failed. Of a result with failed pages, the good ones are kept.

        `recall` is given each finished result that is skipped, to tell of its warnings.
        """
        self._on_skip, seen = on_skip, set()
        for item in inputs:
            if item.path in seen:
                on_skip(item)
                continue
            seen.add(item.path)
            name = self._ledger.name_for(item)
            if saved := self._saved(name):
                whole = tuple(page for page in saved.pages if self._is_whole(saved, page))
                saved = replace(saved, pages=whole)
            job = _job(item, None if self._overwrite else saved, settings)
            if saved and job.kept and _is_finished(saved):
                self._ledger.follow(item, name)
                if self._has_text(name, saved, settings):
                    on_skip(item)
                    recall(saved)
                    continue
            self._targets[item] = name
            if saved and job.kept and not _is_finished(saved):
                self._continued.add(item)
            yield job

    def _has_text(self, name: PurePath, saved: Document, settings: Settings) -> bool:
        """Whether the Markdown or chunks of a finished result need not be made again."""
        if self._form not in TEXT_ENDINGS:
            return True
        path = self._file(name, TEXT_ENDINGS[self._form])
        made_with = saved.settings or settings
        if made_with.version != settings.version or settings.is_upgrade_of(made_with):
            return path.is_file()  # what an earlier version finished stays as it is
        try:
            return _holds(path, self._render(saved).encode())
        except Exception:  # it is tried again in `write`, where it costs this document alone
            return False

    def write(self, item: Input, document: Document) -> None:
        """A failure never replaces a success, and nothing replaces what the user has changed."""
        name, texts = self._targets.pop(item), {}
        if (ending := TEXT_ENDINGS.get(self._form)) and not document.error:
            texts[ending] = self._render(document).encode()
        result = "".join(document_lines(document, per_page=self._form == "jsonl")).encode()
        with self._ledger.changing():
            self._refuse_a_takeover()
            name = self._ledger.secure(item, name)
            owner, saved = owner_of(COMMAND, name, document), self._saved(name)
            if saved and _loses_pages(saved, document):
                if not self._has_kept:
                    self._notify("an input that fails now keeps the result that it had")
                self._has_kept = True
                return
            if saved:
                self._adopt(name, saved)
            is_repeat = saved and not self._overwrite and _is_repeat(saved, document)
            if is_repeat and all(_holds(self._file(name, e), data) for e, data in texts.items()):
                self._on_skip(item)  # its text differed only by the bookmarks, now read
                return
            for ending, data in texts.items():
                self._ledger.write(owner, owner.name + ending, data)
            if not is_repeat:  # last, since it marks the input as done
                fresh = {owner.name + ending for ending in texts}
                self._replace_result(owner, result, fresh, item in self._continued)

    def _adopt(self, name: PurePath, saved: Document) -> None:
        """Files beside a result that has no entry in the ledger were written with it."""
        owner, result = owner_of(COMMAND, name, saved), self._file(name, self._ending)
        if not self._ledger.knows(owner.name + self._ending):
            for ending in (*TEXT_ENDINGS.values(), self._ending):
                self._ledger.adopt(owner, owner.name + ending, witness=result)

    def _replace_result(
        self, owner: Owner, result: bytes, fresh: set[str], is_continued: bool
    ) -> None:
        """Writes the JSON, and retires what was made from the one before it."""
        file = owner.name + self._ending
        path = self.path / file
        if owner.sha256 and not _holds(path, result):
            made = self._ledger.files_of(owner)
            results = {owner.name + ending for ending in RESULT_ENDINGS}
            current = {f for f in results if f in made and made[f].sha256 == owner.sha256}
            self._ledger.retire(owner, keep={file, *fresh, *current})
        # Completing a result of the same file keeps its good pages, edited or not.
        self._ledger.write(owner, file, result, force=is_continued or _is_cut_off(path, result))

    def _refuse_a_takeover(self) -> None:
        recorded = self._recorded()
        if self._begun and recorded and (changes := recorded.conflicts_with(self._begun)):
            raise UsageError(
                f"{as_text(self.path)}: another run has overwritten it with other settings "
                f"({'; '.join(changes)})"
            )


def _good_pages(document: Document) -> dict[int, Page]:
    return {page.page: page for page in document.pages if page.error is None}


def _is_finished(saved: Document) -> bool:
    ranges = saved.settings.options.pages if saved.settings else None
    try:
        return list(_good_pages(saved)) == select_pages(ranges, saved.page_count)
    except InputError:  # it selects no page
        return False


def _lacks_words(page: Page) -> bool:
    is_unread = bool(page.regions) and not any(region.text for region in page.regions)
    return is_unread or any(warning.code in LACKS_OCR for warning in page.warnings)


def _job(item: Input, saved: Document | None, settings: Settings) -> Job:
    """The job for an input, with the saved pages that need not be done again."""
    if saved is None or saved.settings is None or settings.conflicts_with(saved.settings):
        return Job(item)
    if settings.has_other_corrections(saved.settings):
        return Job(item)
    if settings.changes_from(saved.settings) and not _is_finished(saved):
        return Job(item)  # a result has one set of settings, so half of one cannot be continued
    if settings.adds_ocr_to(saved.settings) and any(map(_lacks_words, saved.pages)):
        return Job(item)
    if sha256_if_readable(item.path) != saved.source_sha256:
        return Job(item)
    return Job(item, _good_pages(saved), saved.source_sha256)


def _is_same_task(saved: Document, new: Document) -> bool:
    if saved.settings is None or new.settings is None:
        return False
    is_same_file = saved.source_sha256 == new.source_sha256
    return is_same_file and not new.settings.conflicts_with(saved.settings)


def _is_repeat(saved: Document, new: Document) -> bool:
    if saved.settings and new.settings and new.settings.has_other_corrections(saved.settings):
        return False  # the result must record the new ones, or it would be redone each time
    return saved.ok and saved.pages == new.pages and _is_same_task(saved, new)


def _loses_pages(saved: Document, new: Document) -> bool:
    """Good pages of a changed file, or by other settings, do supersede the old ones."""
    had, has = _good_pages(saved).keys(), _good_pages(new).keys()
    return bool(had - has) and (not has or _is_same_task(saved, new))


def _is_cut_off(path: Path, result: bytes) -> bool:
    """Whether the file is the start of this result, spaces aside, as a broken copy leaves it."""
    with suppress(OSError):
        return b"".join(result.split()).startswith(b"".join(path.read_bytes().split()))
    return False


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False
