"""A file that goes missing is reported as such, at whatever moment it goes."""

import os
from pathlib import Path

import pytest

from layoutcli import InputError, Options, Page
from layoutcli.inputs import identity
from layoutcli.inputs.identity import REMOVED, identify, stamp_of
from layoutcli.runners import handlers
from layoutcli.runners.tasks import Paint
from tests.support import pdfs


@pytest.fixture
def file():
    path = Path(pdfs.save("a.pdf", pdfs.articles(1))).absolute()
    return identify(path, stamp_of(path))


def remove_just_before(monkeypatch, module, name):
    read = getattr(module, name)

    def too_late(path, *arguments):
        path.unlink()
        return read(path, *arguments)

    monkeypatch.setattr(module, name, too_late)


def test_removed_between_its_stamp_and_its_hash(file, monkeypatch):
    os.utime(file.data, (1, 1))
    remove_just_before(monkeypatch, identity, "sha256_if_readable")
    assert file.change() == REMOVED


def test_removed_between_the_check_and_the_opening(file, monkeypatch):
    remove_just_before(monkeypatch, handlers, "open_source")
    with pytest.raises(InputError, match=REMOVED.message):
        handlers.Handler()(Paint(file, Page(1), Options(), painting=None))
