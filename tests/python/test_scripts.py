import os
import signal
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

import pytest
from local_ray import private_environment
from ray_run import ShardError, default_shards, open_workspace

PROJECT = Path(__file__).resolve().parents[2]
UNOLAB = str(Path(os.environ.get("UNOLAB", PROJECT / "target/debug/unolab")).resolve())
DRIVER = [sys.executable, PROJECT / "scripts/ray_run.py", "--unolab", UNOLAB]


def data(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".csv", ".jsonl")}


def workers_in_a_shard():
    """The Ray workers that are the parent of a unolab process."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if b"\0run.json\0--shard\0" in (process / "cmdline").read_bytes():
                yield int((process / "stat").read_text().rsplit(")", 1)[1].split()[1])
        except OSError:
            continue


def is_below(pid, ancestor):
    while pid not in (0, 1, ancestor):
        pid = int(Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[1])
    return pid == ancestor


@pytest.fixture
def cluster():
    with private_environment():
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        for _ in range(2):
            cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
        yield cluster
        cluster.shutdown()


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_single_run(cluster, tmp_path):
    bots = f"{PROJECT}/strategies/python-bot.toml,mcts:iterations=10"
    study = ["compare", "--bots", bots, "--vary", "rules=classic,super", "--games", "400", "--per-game"]
    options = ["--address", cluster.address, "--shards", "5", "--out", "ray"]
    driver = subprocess.Popen([*DRIVER, *options, "--", *study, "--record", "ray/r.jsonl"], cwd=tmp_path)
    while not (ours := [pid for pid in workers_in_a_shard() if is_below(pid, os.getpid())]):
        assert driver.poll() is None
        time.sleep(0.02)
    os.kill(ours[0], signal.SIGKILL)
    assert driver.wait(timeout=300) == 0

    subprocess.run([UNOLAB, *study, "--record", "one/r.jsonl", "--out", "one"], cwd=tmp_path, check=True)
    assert len(data(tmp_path / "one")) == 11
    assert data(tmp_path / "ray") == data(tmp_path / "one")
    assert not (tmp_path / "ray.shards").exists()


def drive(folder, *arguments):
    command = [*DRIVER, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=300)


def test_a_shard_that_fits_no_node_is_refused(cluster, tmp_path):
    ran = drive(tmp_path, "--address", cluster.address, "--threads", "2", "--out", "x", "--", "run")
    assert ran.returncode == 2
    assert "no node has more cores than 1" in ran.stderr
    assert not list(tmp_path.iterdir())


def test_a_run_that_a_fault_stopped_goes_on_with_forfeits_and_keeps_the_logs(cluster, tmp_path):
    (tmp_path / "dead.toml").write_text('command = ["sh", "-c", "echo farewell >&2"]')
    command = ["--address", cluster.address, "--shards", "2", "--out", "ray", "--"]
    command += ["run", "--bots", "dead.toml,random", "--games", "4"]
    assert drive(tmp_path, *command).returncode == 1
    (tmp_path / "ray.shards/notes.txt").write_text("mine")
    ran = drive(tmp_path, *command, "--on-fault", "forfeit")
    assert ran.returncode == 0, ran.stderr
    assert "Forfeited games: 4" in ran.stdout
    assert "farewell" in (tmp_path / "ray/bot-dead.shard-2.log").read_text()
    assert [path.name for path in (tmp_path / "ray.shards").iterdir()] == ["notes.txt"]


def test_a_cluster_gets_shards_for_its_study_and_not_only_for_its_present_nodes(cluster, tmp_path):
    ran = drive(tmp_path, "--address", cluster.address, "--out", "ray", "--", "run", "--games", "150")
    assert ran.returncode == 0, ran.stderr
    assert "12 of 12 shards done" in ran.stderr
    growing, local = (Namespace(address=address, threads=1) for address in ("auto", None))
    assert [default_shards(growing, games, [0]) for games in (3, 10**4, 10**9)] == [1, 100, 1000]
    assert default_shards(local, 10**9, [2]) == 8


def test_a_new_number_of_shards_counts_unless_finished_ones_would_be_lost(tmp_path):
    settings = subprocess.check_output([UNOLAB, "run", "--dry-run"], text=True)

    def folders(shards):
        options = Namespace(shards=shards, address=None, threads=1)
        return open_workspace(options, settings, tmp_path / "shards", [1]).folders

    assert [len(folders(shards)) for shards in (None, 7, None)] == [4, 7, 7]
    folders(7)[0].mkdir()
    with pytest.raises(ShardError, match="go on with --shards 7"):
        folders(9)
    assert folders(None)[0].exists()


def test_the_slurm_recipe_waits_for_the_job_id_without_the_cluster(tmp_path):
    recipe = (PROJECT / "docs/long-runs.md").read_text().split("### Slurm")[1].split("```")[1]
    mock = 'sbatch() { echo "$*" >> calls; echo "7;big"; }'
    subprocess.run(["bash", "-ec", mock + recipe.removeprefix("sh")], cwd=tmp_path, check=True)
    assert (tmp_path / "calls").read_text().splitlines()[1].startswith("--dependency=afterok:7 ")
    assert "--time=" in (tmp_path / "shard.sbatch").read_text()


def test_bad_input_is_refused_before_ray_starts(tmp_path):
    ran = subprocess.run(
        [*DRIVER, "--out", "x", "--", "run", "--rules", "supr"],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert ran.returncode == 2
    assert b"did you mean `super`" in ran.stderr


def test_estimates_agree_with_scipy_and_statsmodels():
    script = [sys.executable, PROJECT / "scripts/check_statistics.py"]
    assert subprocess.run(script, env={**os.environ, "UNOLAB": UNOLAB}, check=False).returncode == 0
