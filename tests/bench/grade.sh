#!/usr/bin/env bash
# grade.sh WARPLAB LAB STUDENTS...: marks a Canvas download of each size, from a cold cache. No two submissions are
# alike, so each is compiled. Every tenth is broken: it does not compile, is wrong, faults, or never ends.
set -euo pipefail
warplab=$1 lab=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
faults=('oops' 'return;' '*(volatile int *)8 = 1;' 'for (volatile int i = 0; i >= 0;) {}')

"$warplab" lab pack "$lab" --solutions "$lab" --out pack.zip >/dev/null
"$warplab" update pack.zip --work work >/dev/null
"$warplab" check "$lab" --work work >/dev/null || true
cp work/*/solutions/*.{cu,lua} work/*/ 2>/dev/null || true
"$warplab" submit "$lab" --work work --out right.zip >/dev/null

memory_of() { # Kilobytes, of a process and all below it, with shared pages counted once.
    local total child children=()
    total=$(awk '/^Pss:/ { print $2 }' "/proc/$1/smaps_rollup" 2>/dev/null) || true
    read -ra children 2>/dev/null <"/proc/$1/task/$1/children" || true
    for child in "${children[@]}"; do
        total=$((total + $(memory_of "$child")))
    done
    echo "${total:-0}"
}

for students in "${@:3}"; do
    rm -rf class class.zip marks cache own
    mkdir class
    unzip -q right.zip -d own
    kernels=(own/*.cu)
    for ((i = 1; i <= students; i++)); do
        rm -rf one && cp -r own one
        sed -i "\$a // student $i" one/*.cu
        ((i % 10)) || sed -i "/^__global__/,/^{/s/^{/{ ${faults[i / 10 % 4]}/" "one/${kernels[i / 10 % ${#kernels[@]}]#own/}"
        zip -qj "class/student_${i}_${i}_work.zip" one/*
    done
    (cd class && zip -q ../class.zip ./*)

    TIMEFORMAT="$students students: %R s on the clock, %U s of user and %S s of system CPU"
    time XDG_CACHE_HOME=$PWD/cache "$warplab" grade "$lab" class.zip --out marks >said 2>/dev/null &
    peak=0
    while kill -0 $! 2>/dev/null; do
        now=$(memory_of $!)
        peak=$((now > peak ? now : peak))
        sleep 1
    done
    echo "  at most $((peak >> 10)) MB in all its processes, sampled each second"
    awk -F, 'NR > 1 { count[$5 " with " $3 " points"]++ } END { for (key in count) print "  " count[key], key }' \
        marks/gradebook.csv | sort -rn
done
