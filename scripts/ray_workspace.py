"""The folder in which a Ray run's finished shards wait. It deletes only what it can show that it wrote."""

import hashlib
import io
import itertools
import json
import shutil
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

PLAN = "plan.json"
# In each shard's folder: the SHA-256 of every file that came from the worker.
RECEIPT = "receipt.json"


class WorkspaceError(Exception):
    """The folder holds something that is not this run's."""


def identity(manifest: str) -> dict[str, Any]:
    """What two attempts must share. A second one may add --on-fault."""
    fields = json.loads(manifest)
    fields["settings"].pop("on_fault", None)
    return {key: fields[key] for key in ("play_version", "games", "settings")}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Workspace:
    def __init__(self, path: Path, manifest: str, shards: int) -> None:
        """An earlier attempt's number of shards overrides `shards`."""
        self.path = path
        if not (path / PLAN).exists():
            if path.exists() and any(path.iterdir()):
                raise WorkspaceError(f"{path} holds other files; move them, or choose another --out")
            path.mkdir(parents=True, exist_ok=True)
            with (path / PLAN).open("x") as file:
                json.dump({"shards": shards, "settings": manifest}, file)
        try:
            plan = json.loads((path / PLAN).read_text())
            shards, earlier = int(plan["shards"]), identity(plan["settings"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise WorkspaceError(
                f"{path / PLAN} is not from this script; move it, or choose another --out"
            ) from None
        if earlier != identity(manifest):
            raise WorkspaceError(f"{path} holds shards of another run; delete it, or choose another --out")
        self.folders = [path / str(index) for index in range(1, shards + 1)]

    def save(self, archive: bytes, folder: Path) -> None:
        """The folder appears whole or not at all."""
        with tempfile.TemporaryDirectory(prefix="draft-", dir=self.path) as scratch:
            draft = Path(scratch, "shard")
            with zipfile.ZipFile(io.BytesIO(archive)) as packed:
                packed.extractall(draft)
            files = [path for path in draft.rglob("*") if path.is_file()]
            receipt = {path.relative_to(draft).as_posix(): sha256(path) for path in files}
            (draft / RECEIPT).write_text(json.dumps(receipt))
            draft.rename(folder)

    def copy_logs(self, out: Path) -> None:
        """Copy the external bots' logs, each to a name that is free."""
        for log in (log for folder in self.folders for log in folder.glob("bot-*.log")):
            stem = f"{log.stem}.shard-{log.parent.name}"
            endings = itertools.chain([".log"], (f".{number}.log" for number in itertools.count(2)))
            free = next(out / (stem + ending) for ending in endings if not (out / (stem + ending)).exists())
            with log.open("rb") as source, free.open("xb") as copy:
                shutil.copyfileobj(source, copy)

    def clear(self) -> bool:
        """Delete the files that are still as they came. Returns whether nothing is left."""
        for folder in self.folders:
            # Without a receipt, the folder stays.
            with suppress(FileNotFoundError, ValueError):
                clear_shard(folder, json.loads((folder / RECEIPT).read_text()))
        (self.path / PLAN).unlink()
        remove_if_empty(self.path)
        return not self.path.exists()


def clear_shard(folder: Path, receipt: dict[str, str]) -> None:
    # Backwards, so that a folder comes after its files.
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if name in receipt and path.is_file() and sha256(path) == receipt[name]:
            path.unlink()
        elif any(written.startswith(f"{name}/") for written in receipt):
            remove_if_empty(path)
    (folder / RECEIPT).unlink()
    remove_if_empty(folder)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
