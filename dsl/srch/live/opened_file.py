"""The model's file, which an editor may change while the page has it open."""

import os
import threading
from hashlib import sha256
from typing import NamedTuple

from srch.data.files import check_target, normalised, read_text, write_whole
from srch.errors import UsageError


class Contents(NamedTuple):
    text: str
    version: str  # changes whenever the text does; empty if there is no file


class ChangedElsewhere(UsageError):
    pass


class OpenedFile:
    def __init__(self, name: str) -> None:
        self.name = name
        self._saving = threading.Lock()

    def read(self) -> Contents:
        return _contents(read_text(self.name)) if os.path.exists(self.name) else Contents("", "")

    def save(self, text: str, version: str) -> Contents:
        """Replace the file, if it is still the `version` that the text was made from."""
        with self._saving:
            check_target(os.path.abspath(self.name), (), is_model=True)
            if self.read().version not in (version, ""):
                raise ChangedElsewhere(f"`{self.name}` was changed elsewhere, so it was not saved.")
            write_whole(self.name, normalised(text))
            return _contents(normalised(text))


def _contents(text: str) -> Contents:
    return Contents(text, sha256(text.encode(errors="backslashreplace")).hexdigest())
