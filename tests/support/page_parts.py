"""Pieces that the tests of the text layer put their pages together from."""

import pikepdf
import pytest

from tests.support.pages import form, put

NEW, OLD = "Each boat pays by its length", "Every berth costs forty crowns"
SEEN = put(70, 100, NEW)
PATCH = "q 1 g 60 590 300 25 re f Q\n"
PHOTO = "q 300 0 0 25 60 590 cm /Noise Do Q\n"


def in_a_form(content, **entries):
    def edit(pdf, page):
        own = {key: page.Resources.Properties[value] for key, value in entries.items()}
        page.Resources.XObject.Form = form(pdf, content, **own)

    return edit


SAVED_AS = pytest.mark.parametrize(
    "options",
    [{}, {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
     {"object_stream_mode": pikepdf.ObjectStreamMode.generate, "encryption": pikepdf.Encryption(user="", owner="o")}],
    ids=["plain", "object stream", "encrypted"],
)  # fmt: skip
