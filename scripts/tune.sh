#!/usr/bin/env bash
# Makes the shipped weights and networks in strategies/ again. Rebuild afterwards, since they are built in.
# Usage: scripts/tune.sh [weights] [networks]
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${UNOLAB:-}" ] || cargo build --release
unolab=${UNOLAB:-target/release/unolab}

weights() {
    for rules in classic super extreme; do
        "$unolab" tune --rules $rules --players 2 --games 15m --out strategies/tuned-$rules-duel.toml --force
        "$unolab" tune --rules $rules --players 4 --games 25m --out strategies/tuned-$rules-table.toml --force
    done
}

network() {
    local name=$1 scratch
    shift
    scratch=$(mktemp -d)
    "$unolab" tune --method network --bots "greedy,random:wild_weight=4,strategies/tuned-$name.toml" "$@" --out "$scratch/$name.toml"
    mv "$scratch/$name.network" strategies/
    rm -r "$scratch"
}

networks() {
    network classic-duel --rules classic --players 2 --vary wild4=restricted,free --games 1.5m
    network super-duel --rules super --players 2 --games 1.5m
    network extreme-duel --rules extreme --players 2 --games 1m
    for rules in classic super extreme; do
        network $rules-table --rules $rules --vary players=4,3,4,6 --games 2.5m
    done
}

[ $# -gt 0 ] || set -- weights networks
for part in "$@"; do "$part"; done
