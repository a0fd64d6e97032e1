import io
import json
import zipfile
from pathlib import Path

import pytest
from ray_workspace import Workspace, WorkspaceError

MANIFEST = json.dumps({"play_version": 1, "games": 10, "settings": {"seed": 0}})


def archive() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        for name in ("run.json", "bots.csv", "charts/seats.svg"):
            packed.writestr(name, "from the worker")
    return buffer.getvalue()


def test_only_unchanged_files_of_its_own_are_deleted(tmp_path: Path) -> None:
    workspace = Workspace(tmp_path, MANIFEST, 2)
    mine = ["1.draft/run.json", "1/bots.csv", "1/charts/mine.svg", "notes.txt"]
    (tmp_path / "1.draft").mkdir()
    for folder in workspace.folders:
        workspace.save(archive(), folder)
    for name in mine:
        (tmp_path / name).write_text("mine")
    assert not workspace.clear()
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {*mine, "1", "1.draft", "1/charts"}


@pytest.mark.parametrize("plan", ["my plan", "[]", '{"shards": 2}', '{"shards": 2, "settings": "{}"}'])
def test_a_plan_from_elsewhere_is_refused_and_kept(tmp_path: Path, plan: str) -> None:
    (tmp_path / "plan.json").write_text(plan)
    with pytest.raises(WorkspaceError, match="not from this script"):
        Workspace(tmp_path, MANIFEST, 2)
    assert (tmp_path / "plan.json").read_text() == plan


def test_a_second_attempt_keeps_the_shards_of_the_first_and_refuses_another_run(tmp_path: Path) -> None:
    Workspace(tmp_path, MANIFEST, 2)
    assert len(Workspace(tmp_path, MANIFEST, 5).folders) == 2
    with pytest.raises(WorkspaceError, match="another run"):
        Workspace(tmp_path, MANIFEST.replace("10", "11"), 2)
