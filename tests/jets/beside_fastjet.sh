#!/bin/sh
# beside_fastjet.sh check|bench WARPLAB BACKEND FOLDER
# FOLDER holds fastjet_peer and FastJet's example events. The peer does each case, and then check.lua or
# bench.lua does the same with the stages.
set -eu
job=$1 warplab=$2 backend=$3 folder=$4
answers=$(mktemp -d)
trap 'rm -rf "$answers"' EXIT
cases=0

add_case() {
    cases=$((cases + 1))
    "$folder/fastjet_peer" "$answers/$cases" "$@"
}

check_cases() {
    for algorithm in antikt kt ca; do
        for file in "$folder"/*.dat tests/jets/edge_cases.dat; do
            for r in 0.4 1.0; do
                add_case "$file" 0 $algorithm $r
            done
        done
        for r in 0.05 0.7 1.6 2.5 3.5 10; do
            add_case 23 2 $algorithm $r
            add_case 400 5 $algorithm $r
        done
    done
}

bench_cases() {
    for algorithm in antikt kt ca; do
        add_case "$folder/Pythia-PtMin1000-LHC-10ev.dat" 4000 $algorithm 0.4 timed
        add_case 550 4000 $algorithm 0.4 timed
        add_case "$folder/HZ-event-Hmass115.dat" 1 $algorithm 0.4 timed
        add_case 800 1 $algorithm 0.4 timed
        add_case "$folder/Pythia-Zp2jets-lhc-pileup-1ev.dat" 1 $algorithm 0.4 timed
        add_case 3000 1 $algorithm 0.4 timed
    done
    for seed in 2 3 4 5; do
        add_case 800:$seed 1 antikt 0.4 timed
        add_case 3000:$seed 1 antikt 0.4 timed
    done
    add_case 100 20000 antikt 0.4 timed
    add_case 550 2000 antikt 0.8 timed
    add_case 3000 500 antikt 0.4 timed
    add_case 10000 1 antikt 0.4 timed
}

{
    echo "require('tests.jets.$job')({"
    "${job}_cases"
    echo "})"
} >"$answers/cases.lua"
if [ "$job" = check ]; then
    tests/support/run_lua.sh "$warplab" "$backend" "$answers/cases.lua"
else
    "$warplab" run "$answers/cases.lua" --backend "$backend"
fi
