#!/bin/sh
# run_lua.sh WARPLAB BACKEND SCRIPT...: runs Lua tests, and fails unless each has tests and all pass.
warplab=$1 backend=$2
shift 2
passed=0 failed=0
for script; do
    output=$("$warplab" run "$script" --backend "$backend" 2>&1)
    status=$?
    good=$(printf '%s\n' "$output" | grep -c '^PASS ')
    bad=$(printf '%s\n' "$output" | grep -c '^FAIL ')
    printf '%s\n' "$output" | grep -E '^(PASS|FAIL|SKIP) '
    # Status 1 only says that some row failed, which many tests are after.
    if [ "$status" -gt 1 ] || [ $((good + bad)) -eq 0 ]; then
        printf 'FAIL %s ended with status %s:\n%s\n' "$script" "$status" "$(printf '%s\n' "$output" | tail -n 40)"
        bad=$((bad + 1))
    fi
    passed=$((passed + good)) failed=$((failed + bad))
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
