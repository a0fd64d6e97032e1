"""Run a unolab study as shards on a Ray cluster, and merge them.

    python scripts/ray_run.py --out results/big -- run experiments/presets.toml --games 10m

Everything after `--` is a unolab command. With no --address, a local Ray is started.
Workers need no shared file system: they get the binary, the resolved settings and the bots' files
from the driver, and send their results back. Run the same command again to go on after a failure.
"""

import argparse
import ast
import importlib.util
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from local_ray import REAL_HOME, private_environment
from ray_workspace import Workspace, WorkspaceError

Json = dict[str, Any]
# Files by the folder of their bot and their path from there: the content, and the permissions.
Files = dict[tuple[str, str], tuple[bytes, int]]

PROJECT = Path(__file__).resolve().parent.parent
# Room above a bot's folder, for paths such as ../common/bot.py.
DEPTH = "a/b/c/d"
CANCEL_SECONDS = 15
NODE_CHECK_SECONDS = 5
MOST_SHARDS = 1000
# Runs the command from the Python package's extension module alone, which needs no other package.
RUN_EXTENSION = "import sys, _native; sys.exit(_native.main(['unolab', *sys.argv[1:]]))"


class Program(NamedTuple):
    """The file that the workers get: a binary, or the extension module that holds the same command."""

    name: str
    content: bytes


class ShardError(Exception):
    """unolab refused a shard or a bot failed, which no retry would change."""


def bots_with_files(manifest: Json) -> Iterator[Json]:
    for variant in manifest["settings"]["variants"]:
        bots = variant["bots"] + (variant["skill"] or []) + variant.get("panel", [])
        yield from (bot for bot in bots if "folder" in bot)


def gather_files(manifest: Json) -> Files:
    """Files that a bot names by an absolute path must be on the workers already."""
    files: Files = {}
    for bot in bots_with_files(manifest):
        for name in bot.get("files", {}):
            if not Path(name).is_absolute():
                path = Path(bot["folder"], name)
                files[bot["folder"], name] = (path.read_bytes(), path.stat().st_mode)
    return files


def unpack(manifest: Json, files: Files, scratch: Path) -> None:
    """Write the bots' files, and point the manifest at them."""
    homes: dict[str, Path] = {}
    for bot in bots_with_files(manifest):
        home = homes.setdefault(bot["folder"], scratch / f"bot-{len(homes)}" / DEPTH)
        home.mkdir(parents=True, exist_ok=True)
        bot["folder"] = str(home)
    for (folder, name), (content, mode) in files.items():
        path = (homes[folder] / name).resolve()
        if not path.is_relative_to(scratch.resolve()):
            raise ShardError(f"{name} is too far above its strategy file; move it closer")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(mode)


def play_shard(program: Program, settings: str, files: Files, shard: str, threads: int) -> bytes:
    """Runs on a worker. Returns the shard's folder as a zip archive."""
    with tempfile.TemporaryDirectory(prefix="unolab-") as name:
        scratch, manifest = Path(name), json.loads(settings)
        path = scratch / program.name
        path.write_bytes(program.content)
        path.chmod(0o755)
        start = [str(path)] if program.name == "unolab" else [sys.executable, "-c", RUN_EXTENSION]
        unpack(manifest, files, scratch)
        (scratch / "run.json").write_text(json.dumps(manifest))
        command = [*start, "run", "run.json", "--shard", shard, "--out", "out"]
        # The driver's dry run has refused any program that the user did not name or allow.
        command += ["--threads", str(threads), "--quiet", "--allow-programs"]
        if manifest["settings"]["record"]:
            command += ["--record", "out/records.jsonl"]
        env = os.environ | ({"HOME": os.environ[REAL_HOME]} if REAL_HOME in os.environ else {})
        ran = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True, check=False)
        if ran.returncode in (1, 2):
            raise ShardError(f"shard {shard}: {ran.stderr.strip()}")
        # Any other status means that it was killed, and is worth a retry.
        ran.check_returncode()
        return Path(shutil.make_archive(str(scratch / "shard"), "zip", scratch / "out")).read_bytes()


def find_binary(given: str | None) -> Path:
    """The given one, or else this checkout's, or else the one on PATH."""
    if given is None and (PROJECT / "Cargo.toml").exists() and shutil.which("cargo"):
        target = PROJECT / "target"
        subprocess.run(["cargo", "build", "--release", "--target-dir", target], cwd=PROJECT, check=True)
        return target / "release" / "unolab"
    found = shutil.which(given or "unolab")
    if found is None:
        raise ShardError("found no unolab binary; install it, or name it with --unolab")
    return Path(found).resolve()


def program_of(binary: Path) -> Program:
    """pip's `unolab` only imports the package, which workers lack. Python tells which file it loads."""
    verbose = os.environ | {"PYTHONVERBOSE": "1"}
    said = subprocess.run([binary, "--version"], env=verbose, capture_output=True, text=True, check=True)
    if loaded := re.search(r"extension module 'unolab\._native' loaded from (.+)", said.stderr):
        extension = Path(ast.literal_eval(loaded[1]))
        return Program(extension.name, extension.read_bytes())
    return Program("unolab", binary.read_bytes())


def connect(address: str | None) -> None:
    if importlib.util.find_spec("ray") is None:
        raise ShardError(f"{sys.executable} has no Ray; use scripts/ray.sh, which installs it")
    import ray  # It reads the environment when it is imported.

    if (address or "").startswith("ray://") and importlib.util.find_spec("grpc") is None:
        install = f"{sys.executable} -m pip install 'ray[client]=={ray.__version__}'"
        raise ShardError(f"a ray:// address needs Ray's client; install it with: {install}")
    try:
        if address:
            ray.init(address=address)
        else:
            ray.init(address="local", include_dashboard=False)
    except (RuntimeError, OSError, ValueError) as error:
        if "Version mismatch" not in str(error):
            raise ShardError(f"cannot use Ray at {address or 'this machine'}: {error}") from None
        raise ShardError(
            f"{str(error).strip()}\nThe driver needs the cluster's versions of both. Name them, as in:\n"
            "PYTHON=/path/to/python RAY_VERSION=X.Y.Z scripts/ray.sh ..."
        ) from None


def cores_by_node() -> list[int]:
    import ray

    nodes: list[Json] = ray.nodes()  # type: ignore[no-untyped-call]
    return [int(node["Resources"].get("CPU", 0)) for node in nodes if node["Alive"]]


def check_a_shard_fits(options: argparse.Namespace, seconds_waited: float) -> bool:
    """Ray would wait for ever for a node that is large enough. Returns whether there is one now."""
    most = max(cores_by_node(), default=0)
    if most < options.threads and seconds_waited >= options.wait_for_nodes:
        grows = ", or give a cluster that grows time with --wait-for-nodes" if options.address else ""
        raise ShardError(
            f"--threads is {options.threads}, but no node has more cores than {most}; lower it{grows}"
        )
    return bool(most >= options.threads)


def default_shards(options: argparse.Namespace, games: int, cores: list[int]) -> int:
    """A cluster adds nodes only for tasks that wait, so there the size of the study counts too."""
    for_now: int = 4 * sum(node // options.threads for node in cores)
    return max(1, min(MOST_SHARDS, games, max(for_now, math.isqrt(games) if options.address else 0)))


def open_workspace(options: argparse.Namespace, settings: str, path: Path, cores: list[int]) -> Workspace:
    """Without --shards, an earlier attempt's number stands."""
    shards = options.shards or default_shards(options, json.loads(settings)["games"], cores)
    workspace = Workspace(path, settings, shards)
    planned, finished = len(workspace.folders), sum(folder.exists() for folder in workspace.folders)
    if options.shards in (None, planned):
        return workspace
    if finished:
        raise ShardError(
            f"--shards is {shards}, but {path} holds {finished} finished of {planned} shards, and shards of "
            f"different splits do not merge; go on with --shards {planned}, or choose another --out"
        )
    workspace.clear()
    return Workspace(path, settings, shards)


def play_shards(options: argparse.Namespace, binary: Path, settings: str, path: Path) -> Workspace:
    """Play those that the workspace at `path` lacks."""
    connect(options.address)
    import ray

    running: dict[Any, Path] = {}
    try:
        check_a_shard_fits(options, seconds_waited=0)
        workspace = open_workspace(options, settings, path, cores_by_node())
        shards = len(workspace.folders)
        retry = {"max_retries": options.retries, "retry_exceptions": [subprocess.CalledProcessError]}
        task = ray.remote(num_cpus=options.threads, **retry)(play_shard)
        program, files = ray.put(program_of(binary)), ray.put(gather_files(json.loads(settings)))
        running = {
            task.remote(program, settings, files, f"{index}/{shards}", options.threads): folder
            for index, folder in enumerate(workspace.folders, start=1)
            if not folder.exists()
        }
        last_fitted = time.monotonic()
        while running:
            done, _ = ray.wait(list(running), timeout=NODE_CHECK_SECONDS)
            if done:
                workspace.save(ray.get(done[0]), running.pop(done[0]))
                print(f"{shards - len(running)} of {shards} shards done", file=sys.stderr)
            if done or check_a_shard_fits(options, time.monotonic() - last_fitted):
                last_fitted = time.monotonic()
        return workspace
    except ray.exceptions.RayError as error:
        # A task that is still starting when its driver leaves can block the cluster's next job.
        for unfinished in running:
            ray.cancel(unfinished)
        ray.wait(list(running), num_returns=len(running), timeout=CANCEL_SECONDS)
        cause = getattr(error, "cause", error)
        raise RuntimeError(
            f"{cause}\nFinished shards are kept; the same command goes on from them."
        ) from None
    finally:
        ray.shutdown()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, help="folder for the merged results")
    parser.add_argument("--address", help="a Ray cluster, such as auto or ray://head:10001")
    parser.add_argument(
        "--shards", type=int, help="1 to 1000 (default: by the cores, and on a cluster by the games too)"
    )
    parser.add_argument("--threads", type=int, default=1, help="cores for each shard (default: 1)")
    parser.add_argument("--retries", type=int, default=3, help="for a shard whose worker dies (default: 3)")
    parser.add_argument(
        "--wait-for-nodes",
        type=int,
        default=0,
        metavar="SECONDS",
        help="how long a cluster may have no node with --threads cores (default: 0)",
    )
    parser.add_argument("--unolab", help="a binary or pip's command (default: build this checkout)")
    parser.add_argument("--force", action="store_true", help="replace a run that is already in --out")
    parser.add_argument("command", nargs="+", help="the unolab command, after --")
    options = parser.parse_args()
    if options.threads < 1 or (options.shards is not None and not 1 <= options.shards <= MOST_SHARDS):
        parser.error("--threads must be at least 1, and --shards from 1 to 1000")
    if (options.out / "run.json").exists() and not options.force:
        parser.error(f"{options.out} already holds a run; choose another --out, or add --force")
    return options


def run(options: argparse.Namespace) -> int:
    binary = find_binary(options.unolab)
    # With --shard, unolab itself refuses what cannot be split.
    check: list[str] = [str(binary), *options.command, "--shard", "1/1", "--dry-run"]
    resolved = subprocess.run(check, stdout=subprocess.PIPE, text=True, check=False)
    if resolved.returncode != 0:
        return resolved.returncode
    beside_out = options.out.resolve().with_name(options.out.resolve().name + ".shards")
    with nullcontext() if options.address else private_environment():
        workspace = play_shards(options, binary, resolved.stdout, beside_out)
    merge: list[str | Path] = [
        binary,
        "merge",
        *workspace.folders,
        "--out",
        options.out,
        *(["--force"] if options.force else []),
    ]
    if record := json.loads(resolved.stdout)["record"]:
        merge += ["--record", record]
    status = subprocess.run(merge, check=False).returncode
    if status == 0:
        # The shards know the bots' files only by the workers' scratch folders. This plays no game.
        again: list[str | Path] = [binary, *options.command, "--resume", "--out", options.out, "--quiet"]
        if any(bots_with_files(json.loads(resolved.stdout))):
            subprocess.run(again, capture_output=True, check=False)
        workspace.copy_logs(options.out)
        if not workspace.clear():
            print(f"{workspace.path} is kept, since it holds other or changed files.", file=sys.stderr)
    return status


def main() -> int:
    try:
        return run(parse_options())
    except RuntimeError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except (ShardError, WorkspaceError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from the finished shards.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
