"""Keeps a Ray that is started on this machine on this machine."""

import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

REAL_HOME = "UNOLAB_REAL_HOME"


@contextmanager
def private_environment() -> Iterator[None]:
    """Enter this before importing ray, and stay in it while Ray runs.

    Left alone, Ray listens on the machine's outside address. Even with usage reporting off, it also
    asks the cloud's metadata service where it is, unless it finds a cluster file in the home folder.
    """
    with tempfile.TemporaryDirectory(prefix="unolab-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        settings = {
            "RAY_USAGE_STATS_ENABLED": "0",
            # Despite its name, this binds Ray to loopback on every system.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "PYTHONUSERBASE": site.getuserbase(),
            REAL_HOME: str(Path.home()),
            "HOME": home,
        }
        with mock.patch.dict(os.environ, settings):
            yield
