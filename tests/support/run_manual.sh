#!/bin/bash
# run_manual.sh WARPLAB PAGE...: runs each page's `sh` blocks in an empty folder that has a link to kernels/.
program=$1
shift
passed=0 failed=0

# `check` is shown on work that is not done yet, where its status is 1.
warplab() { "$program" "$@" || { [ $? -eq 1 ] && [ "$1" = check ]; }; }
export -f warplab
export program

for page; do
    commands=$(awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page")
    [ -n "$commands" ] || continue
    folder=$(mktemp -d)
    ln -s "$(dirname "$page")/../kernels" "$folder"
    if (cd "$folder" && WARPLAB_WORK=$folder/work bash -e -c "$commands") >"$folder/log" 2>&1; then
        echo "PASS the commands in ${page##*/}" && passed=$((passed + 1))
    else
        echo "FAIL the commands in ${page##*/}" && tail "$folder/log" && failed=$((failed + 1))
    fi
    rm -rf "$folder"
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
