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
lacks() { ! shows "$1"; }
wait_until() {
    local deadline=$((SECONDS + 30))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "gave up on: $*" && terminal capture-pane -p && exit 1; }
        sleep 0.004
    done
}
await() { wait_until shows "$1"; }
await_end_of() { wait_until lacks "$1"; }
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
        await_end_of "marking x stop"
        place=$(cat "$WARPLAB_WORK/.resume.json")
        name=$(sed -n 's/.*"lab": "\([^"]*\)".*/\1/p' <<<"$place")
        step=$(sed -n 's/.*"step": "\([^"]*\)".*/\1/p' <<<"$place")
        file=$WARPLAB_WORK/$name/$step.cu comment=//
        [ -e "$file" ] || file=${file%.cu}.lua comment=--
        if [ -e "$file" ]; then
            start_clock
            echo "$comment saved" >>"$file"
            wait_until test "$WARPLAB_WORK/$name/.progress/$step.json" -nt "$file"
            await_end_of "marking x stop"
            stop_clock save "($name/$step)"
        fi
        number=$(terminal capture-pane -p | grep -om1 '› [0-9]*/[0-9]* ')
        terminal send-keys n
        await_end_of "$number"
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
