#!/bin/bash
# interface.sh WARPLAB: how long a student waits. It drives the program in tmux and polls the screen, so each
# time includes a few milliseconds of that.
set -eu
warplab=$(realpath "$1")
folder=$(mktemp -d)
export WARPLAB_WORK=$folder/work XDG_CACHE_HOME=$folder/cache LC_ALL=C.UTF-8
terminal() { tmux -u -f /dev/null -S "$folder/socket" "$@"; }
trap 'terminal kill-server; sleep 0.2; rm -rf "$folder"' EXIT

shows() { [[ $(terminal capture-pane -p) == *"$1"* ]]; }
await() { until shows "$1"; do sleep 0.002; done; }
await_end_of() { while shows "$1"; do sleep 0.01; done; }
start_clock() { started=${EPOCHREALTIME/./}; }
stop_clock() { echo $(((${EPOCHREALTIME/./} - started) / 1000)) "${2:-}" >>"$folder/$1"; }
report() {
    sort -n "$folder/$1" | awk -v what="$2" '{ ms[NR] = $1; where = $2 }
        END { printf "%-28s median %4d ms, worst %5d ms, of %d %s\n", what, ms[int((NR + 1) / 2)], ms[NR], NR, where }'
}

terminal new-session -d -x 80 -y 25 "while read -r; do '$warplab' --backend sim; clear; done"
for _ in $(seq 15); do
    start_clock
    terminal send-keys Enter
    await "free bench"
    stop_clock start
    terminal send-keys q
    await_end_of "free bench"
done
report start "first screen"

terminal send-keys Enter
await "free bench"
program=$(pgrep -P "$(terminal display -p '#{pane_pid}')")
terminal send-keys b l l G Space l g j Space Enter
for _ in $(seq 30); do
    await "x stop"
    start_clock
    terminal send-keys '?'
    await "List the keys"
    stop_clock key
    terminal send-keys '?'
    await_end_of "List the keys"
    sleep 0.1
done
report key "a key during a sweep"

# Every step of every lab. The comment makes the source new, so that it is compiled again.
terminal send-keys Escape
await "free bench"
for lab in $(seq "$("$warplab" lab list | grep -cE '^ *[0-9]+ ')"); do
    terminal send-keys g
    for _ in $(seq 2 "$lab"); do terminal send-keys j; done
    terminal send-keys Enter
    await Handout
    while shows Handout; do
        await_end_of marking
        read -r name step < <(sed -E 's/.*"lab": *"([^"]*)".*"step": *"([^"]*)".*/\1 \2/' <<<"$(tr -d '\n' <"$WARPLAB_WORK/.resume.json")")
        file=$WARPLAB_WORK/$name/$step
        start_clock
        if [ -e "$file.cu" ]; then echo "// saved" >>"$file.cu"; elif [ -e "$file.lua" ]; then echo "-- saved" >>"$file.lua"; else file=; fi
        if [ "$file" ]; then
            saved=$(find "$file".* -printf '%T@ %p\n' | sort -n | tail -1 | cut -d' ' -f2-)
            until [ "$WARPLAB_WORK/$name/.progress/$step.json" -nt "$saved" ]; do sleep 0.01; done
            await_end_of marking
            stop_clock save "($name/$step)"
        fi
        title=$(terminal capture-pane -p | head -1 | cut -c1-50)
        terminal send-keys n
        await_end_of "$title"
    done
done
report save "from a save to its mark"

terminal send-keys Enter
await Handout
await_end_of "x stop"
used() { cut -d' ' -f1 "/proc/$program/schedstat"; }
before=$(used)
sleep 10
echo "idle in a lab: $((($(used) - before) / 10000)) µs of CPU a second"
