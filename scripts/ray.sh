#!/usr/bin/env bash
# Runs ray_run.py with these arguments, after installing Ray if need be.
#
# A cluster accepts only a driver with its own versions of Python and Ray. So with --address, a Ray that
# PYTHON (default: python3) already has is used as it is. RAY_VERSION installs that version for PYTHON.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
python=${PYTHON:-python3}

has() { "$1" -c 'import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))' "${@:2}"; }

joins_a_cluster=false
for word in "$@"; do
    case $word in
        --) break ;;
        --address | --address=*) joins_a_cluster=true ;;
    esac
done

if [ -n "${RAY_VERSION:-}" ] || ! $joins_a_cluster || ! has "$python" ray; then
    venv=$project/.venv
    wanted=(-r "$project/scripts/requirements-ray.txt")
    if [ -n "${PYTHON:-}${RAY_VERSION:-}" ]; then
        venv+=/python-$("$python" -c 'import platform; print(platform.python_version())')-ray${RAY_VERSION:+-$RAY_VERSION}
    fi
    [ -z "${RAY_VERSION:-}" ] || wanted=("ray[client]==$RAY_VERSION")
    [ -x "$venv/bin/python" ] || "$python" -m venv "$venv"
    python=$venv/bin/python
    has "$python" ray grpc || "$python" -m pip install --quiet "${wanted[@]}"
fi
exec "$python" "$project/scripts/ray_run.py" "$@"
