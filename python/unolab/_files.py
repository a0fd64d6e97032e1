"""Writes files so that a failure, such as a full disk, leaves nothing broken and loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from . import _arguments


@contextmanager
def whole_file(path: Path, force: bool) -> Iterator[BinaryIO]:
    """Gives a draft, which takes the name once it is complete."""
    taken = ValueError(f"{path} exists; pass force=True to replace it")
    if not force and os.path.lexists(path):
        raise taken
    target = Path(os.path.realpath(path))
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise ValueError(f"{path} is not a file that may be written; choose another name")
    draft = target.with_name(f".unolab-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        # Without `force` this claims the name, which another process may have taken meanwhile.
        target.touch(exist_ok=force)
        shutil.copymode(target, draft)
        draft.replace(target)
    except FileExistsError:
        raise taken from None
    except OSError as cause:
        raise OSError(cause.errno, cause.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


class RecordFile:
    """A new file that appears with its first record, and only ever holds whole ones."""

    def __init__(self, path: object) -> None:
        self._path, self._size = Path(_arguments.text("record", path)).absolute(), 0
        if os.path.lexists(self._path):
            raise ValueError(f"record: {path} exists; remove it, or choose another name")

    def add(self, lines: list[str]) -> None:
        if not lines:
            return
        try:
            file = self._path.open("ab" if self._size else "xb")
        except OSError as cause:
            raise ValueError(f"record: cannot write {self._path}: {cause.strerror}") from None
        try:
            with file:
                written = file.write("".join(lines).encode())
        except OSError as cause:
            if self._size:
                os.truncate(self._path, self._size)
            else:
                self._path.unlink()
            raise OSError(cause.errno, cause.strerror, str(self._path)) from None
        self._size += written
