"""What the Ray driver sends to its workers, where `unolab` is the command that pip installed."""

import io
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

from ray_run import play_shard, program_of


def test_a_worker_without_the_package_plays_the_same_shard(tmp_path, monkeypatch):
    command = Path(sys.executable).with_name("unolab")
    study = [command, "run", "--games", "50", "--shard", "1/1"]
    settings = subprocess.check_output([*study, "--dry-run"], text=True)
    subprocess.run([*study, "--out", tmp_path / "here"], check=True)
    program = program_of(command)
    assert program.name.startswith("_native.")

    venv.create(tmp_path / "bare")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bare/bin/python"))
    with zipfile.ZipFile(io.BytesIO(play_shard(program, settings, {}, "1/1", 1))) as shard:
        assert shard.read("summary.csv") == (tmp_path / "here/summary.csv").read_bytes()
