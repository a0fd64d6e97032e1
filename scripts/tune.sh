#!/usr/bin/env bash
# Trains weights and networks like those in strategies/. Rebuild afterwards, since they are built in.
# The networks take about two hours of one core. The same seed gives a shipped one again only at the commit that added
# it, which `git log` tells. The scripts of earlier commits have the commands for the networks that are no longer here.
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

# After an interruption this goes on from the checkpoint in results/training/.
network() {
    local name=$1 out=results/training/$1 opening=--force
    shift
    [ ! -e "$out.training" ] || opening=--resume
    "$unolab" tune --method network --league --players 2 "$@" --out "$out.toml" $opening
    cp "$out.network" "strategies/$name.network"
}

networks() {
    network general --start blank --any-rules --games 10m \
        --bots greedy,greedy,greedy,greedy,tuned,random:wild_weight=4
    network classic-duel-2 --start strategies/general.network --vary wild4=restricted,free --games 2500k \
        --bots greedy,random:wild_weight=4,network:network=classic-duel
}

[ $# -gt 0 ] || set -- weights networks
for part in "$@"; do "$part"; done
