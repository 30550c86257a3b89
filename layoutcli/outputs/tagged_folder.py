"""A folder with a tagged copy of each input."""

from collections.abc import Callable, Iterable
from pathlib import Path, PurePath

from layoutcli.errors import InputError
from layoutcli.files import as_text
from layoutcli.inputs.finding import Input
from layoutcli.outputs.ledger import Ledger, Receipt, owner_of, recipe_of
from layoutcli.results.types import Document, Settings
from layoutcli.tagging.request import TaggedPdf, TagOptions

COMMAND = "tag"


class TaggedFolder:
    """A receipt's warnings are what a person still has to do."""

    def __init__(
        self,
        path: Path,
        inputs: Iterable[Input],
        options: TagOptions,
        overwrite: bool,
        notify: Callable[[str], None],
    ) -> None:
        self._ledger, self._options = Ledger(path, overwrite, notify), options
        self._inputs = {item.path.resolve() for item in inputs}
        self._names: dict[Input, PurePath] = {}

    def _recipe(self, settings: Settings) -> str:
        return recipe_of(settings, self._options)

    def receipt(self, item: Input, settings: Settings) -> Receipt | None:
        """The input's receipt, if it is done already. Call it for each input before `save`."""
        name = self._names[item] = self._ledger.name_for(item)
        if receipt := self._ledger.receipt(COMMAND, name, item, self._recipe(settings)):
            self._ledger.follow(item, name)
        return receipt

    def save(self, item: Input, document: Document, tagged: TaggedPdf) -> Path | None:
        """None if a file of the user's is in the way. Raises InputError if that is an input."""
        assert document.settings is not None
        with self._ledger.changing():
            owner = owner_of(COMMAND, self._ledger.secure(item, self._names[item]), document)
            file = as_text(owner.name) + ("" if owner.name.lower().endswith(".pdf") else ".pdf")
            path = self._ledger.folder / file
            if path.resolve() in self._inputs:
                raise InputError("unsupported", f"its copy would replace the input {as_text(path)}")
            is_written = self._ledger.write(owner, file, tagged.data)
            receipt = Receipt(self._recipe(document.settings), (file,), tagged.to_do)
            self._ledger.finish(owner, receipt if is_written else None)
        return path if is_written else None
