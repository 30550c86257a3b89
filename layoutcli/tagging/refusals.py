"""Opens a PDF for tagging, unless it must be left as it is."""

import hashlib
import io
import stat
from pathlib import Path

import pikepdf

from layoutcli.errors import InputError, first_line
from layoutcli.inputs.identity import CHANGED
from layoutcli.inputs.kinds import kind_of, unreadable
from layoutcli.inputs.limits import check_bytes
from layoutcli.pages.dictionaries import entry, inherited, members, text_of


def read_pdf(path: Path, sha256: str | None = None) -> bytes:
    """Raises InputError unless it is a PDF, and has this hash."""
    try:
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise InputError("unreadable", "not a regular file")
        check_bytes(status.st_size)
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(error) from error
    if sha256 and hashlib.sha256(data).hexdigest() != sha256:
        raise CHANGED.as_error()
    if kind_of(data) != "pdf":
        raise InputError("unsupported", "not a PDF, and only a PDF can be tagged")
    return data


def _opened(data: bytes, password: str | None) -> pikepdf.Pdf:
    # The password first, as it may be the owner's. It may also be meant for another file.
    for attempt in dict.fromkeys((password or "", "")):
        try:
            return pikepdf.open(
                io.BytesIO(data), password=attempt.encode("utf-8", "surrogateescape")
            )
        except pikepdf.PasswordError:
            continue
        except pikepdf.PdfError as error:
            cause = first_line(error).rpartition(": ")[2]
            raise InputError("unreadable", f"the PDF is too damaged to tag: {cause}") from error
    raise InputError(
        "password", "wrong password" if password else "the PDF needs a password: give --password"
    )


def _is_signed(pdf: pikepdf.Pdf) -> bool:
    waiting = members(entry(pdf.Root, "/AcroForm", "/Fields"))
    waiting += [each for page in pdf.pages for each in members(entry(page.obj, "/Annots"))]
    seen = set()
    while waiting:
        field = waiting.pop()
        if text_of(inherited(field, "/FT")) == "Sig" and entry(inherited(field, "/V"), "/Contents"):
            return True
        if (kids := members(entry(field, "/Kids"))) and field.objgen not in seen:
            seen |= {field.objgen} if field.is_indirect else set()
            waiting += kids
    return entry(pdf.Root, "/Perms", "/DocMDP") is not None


def _has_tags(pdf: pikepdf.Pdf) -> bool:
    """Whether its structure tree has an element: some programs leave an empty one."""
    kids = entry(pdf.Root, "/StructTreeRoot", "/K")
    return kids is not None and bool(members(kids))


def _refusal(pdf: pikepdf.Pdf, password: str | None, replace_tags: bool) -> str | None:
    if _is_signed(pdf):
        return "the PDF is signed, and tags would break the signature: tag it before it is signed"
    if pdf.is_encrypted and not pdf.allow.modify_other:
        # An empty one opens the file for anyone as its owner, so it counts only if it is given.
        is_empty = pdf.user_password_matched and not pdf.encryption.user_password
        if not pdf.owner_password_matched:
            return "the PDF's permissions forbid changes: give its owner's password with --password"
        if is_empty and password != "":
            return "the PDF's permissions forbid changes: if it is yours, give --password ''"
    if entry(pdf.Root, "/NeedsRendering") is True:
        return "this is an XFA form, whose pages a viewer makes anew: it cannot be tagged"
    if _has_tags(pdf) and not replace_tags:
        return "the PDF has tags already: --replace-tags replaces them"
    return None


def open_for_tagging(data: bytes, password: str | None, replace_tags: bool) -> pikepdf.Pdf:
    """Raises InputError, with the reason, for a file that is not to be tagged."""
    pdf = _opened(data, password)
    if refusal := _refusal(pdf, password, replace_tags):
        pdf.close()
        raise InputError("unsupported", refusal)
    return pdf
