#!/usr/bin/env bash
# Plays the studies of experiments/ again: all of them, or those named (scripts/reproduce.sh presets).
# The whole results go to results/NAME, and what the manual cites is copied to results/reference/ and docs/charts/.
# The studies of rules take about a quarter of an hour on two cores, and those with search bots about an hour.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${UNOLAB:-}" ] || cargo build --release
unolab=${UNOLAB:-target/release/unolab}

cited() {
    case $1 in
    strength-* | forgetting-uno | slow-jumper) echo bots.csv ;;
    restricted-play) echo bots.csv differences.csv ;;
    network-tables) echo summary.csv ;;
    match-length) echo bots.csv summary.csv ;;
    cards-*) echo cards.csv panel.csv summary.csv verdicts.csv ;;
    most-skill) echo baseline.csv best.toml designs.csv panel.csv verdicts.csv ;;
    *) echo panel.csv summary.csv verdicts.csv ;;
    esac
}

[ $# -gt 0 ] || set -- experiments/*.toml
for experiment in "$@"; do
    name=$(basename "$experiment" .toml)
    "$unolab" run "experiments/$name.toml" --out "results/$name" --force --quiet
    mkdir -p "results/reference/$name"
    for file in $(cited "$name"); do
        cp "results/$name/$file" "results/reference/$name/"
    done
    # docs/charts/STUDY.CHART.svg is a copy of that study's chart.
    for copy in docs/charts/"$name".*.svg; do
        [ ! -e "$copy" ] || cp "results/$name/charts/${copy#docs/charts/"$name".}" "$copy"
    done
done
