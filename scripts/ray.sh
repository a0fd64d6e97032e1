#!/usr/bin/env bash
# Runs ray_run.py with these arguments, after installing Ray into .venv if it is not there yet.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
python=$project/.venv/bin/python
[ -x "$python" ] || python3 -m venv "$project/.venv"
"$python" -c 'import ray, tqdm' 2>/dev/null || "$python" -m pip install --quiet -r "$project/scripts/requirements-ray.txt"
exec "$python" "$project/scripts/ray_run.py" "$@"
