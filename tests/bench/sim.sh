#!/bin/bash
# The simulator, with every check on, beside Oclgrind --data-races: work done in a CPU second.
# Each gets a size that takes it a few seconds, and the time of a tiny run, its start-up, is taken off.
set -euo pipefail
warplab=$1
source=$(realpath "$(dirname "$0")/sim_kernels.cu")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

cpu_seconds() {
    local TIMEFORMAT='%3U %3S'
    { time "$@" >"$folder/log" 2>&1; } 2>"$folder/time" || { cat "$folder/log" >&2 && exit 1; }
    awk '{ print $1 + $2 }' "$folder/time"
}

is_product() { [[ $1 == tiled || $1 == naive ]]; }

ours() {
    local kernel=$1 n=$2
    if is_product "$kernel"; then
        set -- --grid $((n / 16))x$((n / 16)) --block 16x16 f32:$((n * n)):{zero,iota,iota}
    else
        set -- --grid $((n / 256)) --block 256 u32:"$n":{zero,iota}
    fi
    cpu_seconds "$warplab" launch "$source" "$kernel" --backend sim "$@" "$n"
}

theirs() {
    local kernel=$1 n=$2
    local shape="$n 1 1 256 1 1" type=uint count=$n inputs=1
    if is_product "$kernel"; then shape="$n $n 1 16 16 1" type=float count=$((n * n)) inputs=2; fi
    {
        printf '%s\n' "$source" "$kernel" "$shape" "<size=$((4 * count)) $type fill=0>"
        for _ in $(seq $inputs); do echo "<size=$((4 * count)) $type range=0:1:$((count - 1))>"; done
        echo "<size=4 int> $n"
    } >"$folder/run.sim"
    cpu_seconds oclgrind-kernel --data-races "$folder/run.sim"
}

# Millions of multiply-adds, or else of threads, in a CPU second.
rate() {
    local runner=$1 kernel=$2 n=$3 tiny=256 power=1 start whole
    if is_product "$kernel"; then tiny=16 power=3; fi
    "$runner" "$kernel" $tiny >/dev/null # Fills the compiler's cache.
    start=$("$runner" "$kernel" $tiny)
    whole=$("$runner" "$kernel" "$n")
    awk "BEGIN { print ($n ^ $power - $tiny ^ $power) / ($whole - $start) / 1e6 }"
}

compare() {
    local our_rate their_rate
    our_rate=$(rate ours "$1" "$2")
    their_rate=$(rate theirs "$1" "$3")
    awk "BEGIN { printf \"%-10s %10.4g %10.4g %8.0fx   %s\n\", \"$1\", $our_rate, $their_rate, $our_rate / $their_rate, \"$4\" }"
}

printf '%-10s %10s %10s %9s   %s\n' kernel warplab Oclgrind ratio "millions in a CPU second of"
compare tiled 1024 128 multiply-adds
compare naive 1024 96 multiply-adds
compare divergent $((1 << 22)) $((1 << 15)) threads
compare atomic $((1 << 22)) $((1 << 16)) threads
compare gather $((1 << 22)) $((1 << 16)) threads
