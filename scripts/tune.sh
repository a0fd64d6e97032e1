#!/usr/bin/env bash
# Trains weights and networks like those in strategies/. Rebuild afterwards, since they are built in.
# The general network takes about two hours of one core. A seed gives other weights once the training's code has changed,
# and is then a new trial of the same recipe. Earlier commits of this script have the recipes of the earlier networks.
# Usage: scripts/tune.sh [weights] [general] [specialists]. With GAMES=512 each stage is only tried out.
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
    local out=results/training/$1 opening=--force
    shift
    [ ! -e "$out.training" ] || opening=--resume
    "$unolab" tune --method network --players 2 "$@" ${GAMES:+--games "$GAMES"} --out "$out.toml" $opening
}

# The second stage wins back the strength at two seats that the first gives up, and the third spreads it over all rules.
general() {
    local greedy=greedy,greedy,greedy,greedy,greedy,greedy stage=results/training/stage
    network stage1 --league --start general --any-rules --games 24m --bots $greedy,tuned,random:wild_weight=4
    network stage2 --league --start ${stage}1.network --vary rules=classic,classic112 --vary draw_stacking=off,same \
        --games 1200k --bots greedy,network:network=general,network:network=classic-duel-2
    network stage3 --league --start ${stage}2.network --any-rules --seed 1 --games 1200k --bots $greedy,network:network=general
    rm -f $stage-mean.network
    scripts/average_networks.py $stage-mean.network ${stage}1.network ${stage}3.network ${stage}3.network
    network general-2 --value-only --start $stage-mean.network --any-rules --seed 2 --games 1m
    cp results/training/general-2.network strategies/
}

specialists() {
    network classic-league --league --start general --vary wild4=restricted,free --games 2500k \
        --bots greedy,random:wild_weight=4,network:network=classic-duel
    network classic-duel-3 --value-only --start results/training/classic-league.network --vary wild4=restricted,free --games 400k
    network super-league --league --rules super --start strategies/general-2.network --games 1800k \
        --bots greedy,greedy,network:network=super-duel
    network super-rivals --rules super --start results/training/super-league.network --seed 1 --games 2m \
        --bots greedy,greedy,greedy,network:network=super-duel
    network super-duel-2 --value-only --rules super --start results/training/super-rivals.network --games 400k
    cp results/training/{classic-duel-3,super-duel-2}.network strategies/
}

[ $# -gt 0 ] || set -- weights general specialists
for part in "$@"; do "$part"; done
