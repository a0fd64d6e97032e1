#!/usr/bin/env bash
# Makes results/reference/ again from experiments/: all of them, or those named (scripts/reproduce.sh presets).
# The studies of rules take a few minutes on two cores, and those with search bots about half an hour.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${UNOLAB:-}" ] || cargo build --release
unolab=${UNOLAB:-target/release/unolab}

[ $# -gt 0 ] || set -- experiments/*.toml
for experiment in "$@"; do
    name=$(basename "$experiment" .toml)
    "$unolab" run "experiments/$name.toml" --out "results/reference/$name" --force --quiet
done

# docs/charts/STUDY.CHART.svg is a copy of that study's chart.
for copy in docs/charts/*.svg; do
    IFS=. read -r study chart _ <<<"$(basename "$copy")"
    original=results/reference/$study/charts/$chart.svg
    [ ! -e "$original" ] || cp "$original" "$copy"
done
